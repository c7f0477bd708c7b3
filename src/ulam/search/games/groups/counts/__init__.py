"""The game by counts, which forgets where the built cards lie.

A card is *left* until it first moves. But one that lies on its host, or starts its pile, with no
left card above it, is as good as moved. Any other card is *out*: at home, or *loose* on the
*builders*, which are the piles that take cards from the player.

Faces of a *class* fit the same hosts, and are hosts to the same class. Runs move whole, so the
loose cards can take any arrangement in which each has a host or a space, and only their number in
each class matters. Those that lack a host are *heads*, and each needs a space. A card has a *place*
if its class has more hosts than loose cards, or if a space is spare and it may start one.

Each real move either changes no count, or is a move here, and `unfold.py` makes each move here by
real ones. `form.py` has the rules that this needs.
"""

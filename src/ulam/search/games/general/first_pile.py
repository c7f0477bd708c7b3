"""Positions of a game like Cruel in which some card can never leave the first pile.

A redeal in order gives the first pile its own top cards back, as many as it was dealt. Take a card
there, and some cards just beneath it. Those stay beneath it unless enough are put on top to push
them out of that packet. If too few can be, and they include its host and a lower card of its suit,
the card can go neither to a host nor home, and the position is lost.

It needs one deck, built down in suit card by card, and no use for a space. A game with such a
redeal has no stock, cell or reserve, and no card comes back from a foundation.
"""

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.games.general.nodes import card_beneath, face_of, height, top
from ulam.search.games.general.plan import NO_CARD


@inner
def is_anchored(plan: Record, node: Array) -> bool:
    """`plan.left` is free without a hole, and takes the packet's faces from the top down."""
    card, count = top(plan, node, 0), 0
    while card != NO_CARD and count < plan.packet:
        plan.left[count] = face_of(plan, card)
        card, count = card_beneath(plan, node, card), count + 1
    for depth in range(count):
        face, beneath = plan.left[depth], 0
        for below in range(1, count - depth):
            beneath |= 1 << plan.left[depth + below]
            waits = beneath & ONE_SUIT << (face & 3) & (1 << face) - 1
            is_stuck = waits != 0 and plan.hosts[face] & ~beneath == 0
            if is_stuck and _most_above(plan, node, depth, beneath) + below < plan.packet:
                return True
    return False


@inline
def _most_above(plan: Record, node: Array, depth: int, out_of_reach: int) -> int:
    """The most cards that can lie on the one at this depth: some of today's, and a run on those."""
    most = 0
    for host in range(depth + 1):
        face, cards = plan.left[host] - 4, depth - host
        home = height(plan, node, face & 3)
        while face >= 4 * home and not out_of_reach >> face & 1:
            face, cards = face - 4, cards + 1
        most = max(most, cards)
    return most

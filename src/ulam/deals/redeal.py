"""Gather a tableau, and deal it again.

The cards are gathered pile by pile from the left, each pile from its top card down.
"""

from ulam.deals.layout import hide_as_dealt
from ulam.deals.position import Position
from ulam.deals.reshuffle import reshuffled
from ulam.rules.schema import Rules
from ulam.rules.shape import face_down_of, shape_of
from ulam.rules.table import Kind


def receiving_piles(rules: Rules) -> list[int]:
    """The pile that gets each gathered card, for as many cards as there can be."""
    depths = shape_of(rules).depths
    if rules.stock.redeal == "zigzag":
        order = _zigzag(depths, face_down_of(rules))
    else:
        order = [pile for pile, depth in enumerate(depths) for _ in range(depth)]
    return order + [i % len(depths) for i in range(rules.deck.size - len(order))]


def _zigzag(depths: tuple[int, ...], face_down: tuple[int, ...]) -> list[int]:
    """Rows to and fro up to each pile's first face-up card, and then rows from the left."""
    firsts = [min(down + 1, depth) for down, depth in zip(face_down, depths, strict=True)]
    piles, order = range(len(depths)), list[int]()
    for row in range(max(firsts)):
        order += [pile for pile in piles[:: -1 if row % 2 else 1] if row < firsts[pile]]
    for row in range(max(depths)):
        order += [pile for pile in piles if firsts[pile] + row < depths[pile]]
    return order


def redeal(rules: Rules, position: Position) -> None:
    piles = position.of_kind(Kind.TABLEAU)
    gathered = [card for pile in piles for card in reversed(pile)]
    if rules.stock.redeal == "shuffled":
        gathered = reshuffled(gathered, position.reshuffle_seed, position.passes)
    for pile in piles:
        pile.clear()
    dealt = list(zip(gathered, receiving_piles(rules), strict=False))
    # In packets, the first card of each stays on top, so that untouched piles come back alike.
    for card, index in dealt if rules.stock.redeal == "zigzag" else reversed(dealt):
        piles[index].append(card)
    hide_as_dealt(rules, position)
    position.passes += 1

"""Cards that cover others. A set of cards is a mask, with a bit for each card's number."""

from functools import lru_cache

from ulam.jit import Record, inline, lowest_bit
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind


@lru_cache(maxsize=64)
def covers_of_places(rules: Rules) -> list[int]:
    """For each place, those that lie right on it."""
    shape = shape_of(rules)
    bit = {name: 1 << number for number, name in enumerate(shape.names[Kind.PLACE])}
    return [sum(bit[cover] for cover in shape.piles[name].covered_by) for name in bit]


@inline
def uncovered(plan: Record, left: int) -> int:
    free, rest = 0, left
    while rest:
        card = lowest_bit(rest)
        free |= (plan.covers[card] & left == 0) << card
        rest &= rest - 1
    return free


@inline
def list_unseen(plan: Record, cards: int, first: int, count: int) -> int:
    """Add a mask of cards, numbered from `first`, to the `count` in `plan.unseen`."""
    while cards:
        plan.unseen[count] = first + lowest_bit(cards)
        cards, count = cards & cards - 1, count + 1
    return count

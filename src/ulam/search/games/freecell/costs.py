"""What cards cost where they lie, in ROW positions at once: each has a lane of every vector."""

from typing import NamedTuple

from ulam.jit import Array, Record, inline
from ulam.jit.byte_rows import FULL_BYTE, look_up, minus, narrow, plus, row_at
from ulam.jit.vectors import Vector, least, where
from ulam.search.games.freecell.plan import FLOOR, WANTED

BySuit = tuple[Vector, Vector, Vector, Vector]


class Homes(NamedTuple):
    wanted: BySuit
    lowest: Vector  # The lowest rank in play.


class Pile(NamedTuple):
    """What some cards, from the bottom of a pile up, mean to one that lies on them."""

    top: Vector
    lowest: Vector  # Rank.
    lowest_of_suit: BySuit  # Rank, or else a larger number.
    burden: Vector  # The cost of burying the urgent cards among them.


@inline
def rank_of(card: Vector) -> Vector:
    return card & 15


@inline
def _of_suit(values: BySuit, card: Vector) -> Vector:
    is_black = card & 16 == 0
    first, second = where(is_black, values[0], values[1]), where(is_black, values[2], values[3])
    return where(card & 32 == 0, first, second)


@inline
def fits(plan: Record, card: Vector, host: Vector) -> Vector:
    """A host is of the next rank, in the same lane of suits or in an adjacent one."""
    return (card + 1 ^ host) & (31 | 32 * plan.same_suit) == 16 - 16 * plan.same_suit


@inline
def homes_in(rows: Array) -> Homes:
    a, b = row_at(rows, WANTED), row_at(rows, WANTED + 1)
    c, d = row_at(rows, WANTED + 2), row_at(rows, WANTED + 3)
    return Homes((a, b, c, d), least(least(a, b - 16), least(c - 32, d - 48)))


@inline
def distance(homes: Homes, card: Vector) -> Vector:
    """How many of its suit must go home first."""
    return rank_of(card - _of_suit(homes.wanted, card))


@inline
def lead(homes: Homes, card: Vector) -> Vector:
    """How far it is above the lowest rank in play."""
    return minus(rank_of(card), homes.lowest)


@inline
def no_pile() -> Pile:
    none = narrow(FULL_BYTE)
    return Pile(narrow(FLOOR), narrow(FLOOR), (none, none, none, none), narrow(0))


@inline
def with_card(plan: Record, homes: Homes, pile: Pile, card: Vector) -> Pile:
    """In a lane where the card is FLOOR, the pile stays as it is."""
    urgency = look_up(plan.over_distance, distance(homes, card))
    urgency = urgency + look_up(plan.over_lead, lead(homes, card))
    a, b, c, d = pile.lowest_of_suit
    return Pile(
        where(card == FLOOR, pile.top, card),
        least(pile.lowest, rank_of(card)),
        (least(a, card), least(b, card - 16), least(c, card - 32), least(d, card - 48)),
        plus(pile.burden, where(card == FLOOR, 0, urgency)),
    )


@inline
def cost_on(plan: Record, pile: Pile, card: Vector) -> Vector:
    """For a pile that is not empty."""
    rank = rank_of(card)
    gap, over_own_suit = minus(rank, pile.lowest), _of_suit(pile.lowest_of_suit, card) < rank
    built = look_up(plan.built, gap) + where(over_own_suit, narrow(plan.built_own_suit), 0)
    cost = where(fits(plan, card, pile.top), built, look_up(plan.loose, gap))
    return plus(plus(cost, where(gap == 0, 0, look_up(plan.blocker, rank))), pile.burden)


@inline
def cost_on_floor(plan: Record, card: Vector) -> Vector:
    return look_up(plan.on_floor, rank_of(card))


@inline
def cost_in_cell(plan: Record, homes: Homes, card: Vector) -> Vector:
    return look_up(plan.in_cell, rank_of(card)) + look_up(plan.cell_distance, distance(homes, card))

"""How bad a position of Spider looks to the expert. A group is a run of one suit."""

import numpy as np

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.players.fair.sight import numbers
from ulam.search.games.general.nodes import (
    byte,
    face_of,
    hidden_beneath,
    put,
    rows_to_come,
    top,
    under,
)
from ulam.search.games.general.plan import FLOOR, NO_CARD, ON_HIDDEN, UNKNOWN
from ulam.search.games.general.score import COST_BIAS, cards_out

# Each is the cost of one such thing. The functions below say what they count.
TASTES = np.dtype(
    numbers(
        """out group built ace long_groups long_top king floor_king hidden hiding_pile
        hiding_king hiding_groups kingless_groups unbroken space lost_space
        first_space more_spaces top_ranks fitting digging"""
    )
)


@inner
def cost_of(plan: Record, node: Array, parent: Array, afresh: bool) -> int:
    """Piles with the parent's top card keep their stored cost, unless `afresh`."""
    cost, shows = plan.tastes.out * cards_out(plan, node), False
    for pile in range(plan.piles):
        card, stored = top(plan, node, pile), plan.costs + 2 * pile
        if afresh or card != top(plan, parent, pile):
            own = min(max(pile_cost(plan, node, card) + COST_BIAS, 0), 0xFFFF)
            put(node, stored, own & 255)
            put(node, stored + 1, own >> 8)
            shows |= card != NO_CARD and face_of(plan, card) == UNKNOWN
        cost += (byte(node, stored) | byte(node, stored + 1) << 8) - COST_BIAS
    return int(cost + (_freedom(plan, node) if shows else 0))


@inline
def tapping(plan: Record, node: Array) -> int:
    spaces = 0
    for pile in range(plan.piles):
        spaces += top(plan, node, pile) == NO_CARD
    return int(plan.tastes.lost_space * spaces * rows_to_come(plan, node))


@inline
def head_of(plan: Record, node: Array, card: int) -> int:
    """The highest card of the group that ends in this one."""
    while under(node, card) < FLOOR and face_of(plan, under(node, card)) == face_of(plan, card) + 4:
        card = under(node, card)
    return card


@inner
def pile_cost(plan: Record, node: Array, card: int) -> int:
    """Of the pile that ends in this card, which may be about to show."""
    tastes, king = plan.tastes, plan.ranks - 1
    if card == NO_CARD:
        return int(tastes.space)
    cost, groups, has_king, is_unbroken = 0, 0, False, True
    while True:
        head = head_of(plan, node, card)
        low, high, beneath = face_of(plan, card) >> 2, face_of(plan, head) >> 2, under(node, head)
        squares = tastes.long_groups + tastes.long_top * (groups == 0)
        cost += tastes.group + tastes.ace * (low == 0) + (squares * (high - low + 1) ** 2 >> 5)
        if high == king:
            cost += tastes.floor_king if FLOOR <= beneath < ON_HIDDEN else tastes.king
        groups, has_king = groups + 1, has_king or high == king
        if beneath >= FLOOR:
            break
        is_built = face_of(plan, beneath) >> 2 == high + 1
        cost, is_unbroken = cost + tastes.built * is_built, is_unbroken and is_built
        card = beneath
    cost += 0 if has_king else tastes.kingless_groups * min(groups, 4)
    if beneath != ON_HIDDEN:
        return int(cost + tastes.unbroken * is_unbroken)
    while under(node, head) == ON_HIDDEN:
        cost, head = cost + tastes.hidden, hidden_beneath(plan, node, head)
    cost += tastes.hiding_pile + tastes.hiding_king * has_king
    return int(cost + tastes.hiding_groups * min(groups, 6))


@inner
def _freedom(plan: Record, node: Array) -> int:
    """What is left to work with once the next card shows."""
    tastes, spaces = plan.tastes, 0
    tops, fitting, digging = 0, 0, 0  # Ranks: on top, and sought by groups that lie on no host.
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        spaces += card == NO_CARD
        if card != NO_CARD and face_of(plan, card) != UNKNOWN:
            head = head_of(plan, node, card)
            host, beneath = (face_of(plan, head) >> 2) + 1, under(node, head)
            tops |= 1 << (face_of(plan, card) >> 2)
            fitting |= (beneath >= FLOOR or face_of(plan, beneath) >> 2 != host) << host
            digging |= (beneath >= FLOOR) << host
    return int(
        tastes.first_space * (spaces > 0)
        + tastes.more_spaces * max(spaces - 1, 0)
        + tastes.top_ranks * count_bits(tops >> 1)
        + tastes.fitting * count_bits(tops & fitting)
        + tastes.digging * count_bits(tops & digging)
    )

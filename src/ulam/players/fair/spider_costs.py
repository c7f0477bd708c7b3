"""How bad a position of Spider looks to the expert. A group is a run of one suit."""

import numpy as np

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.players.fair.encoding import numbers
from ulam.players.fair.pile_costs import store_cost, stored_cost
from ulam.rules.schema import Rules
from ulam.search.games.general.nodes import face_of, hidden_beneath, rows_to_come, top, under
from ulam.search.games.general.plan import FLOOR, NO_CARD, ON_HIDDEN, UNKNOWN
from ulam.search.games.general.score import cards_out

# Each is the cost of one such thing. The functions below say what they count.
WEIGHTS = np.dtype(
    numbers(
        """out group built ace long_groups long_top king floor_king hidden hiding_pile
        hiding_king hiding_groups kingless_groups unbroken space lost_space
        first_space more_spaces top_ranks fitting digging"""
    )
)


def kind_of(rules: Rules) -> str:
    return "spider"


@inner
def cost_of(plan: Record, node: Array, parent: Array, afresh: bool) -> int:
    """Piles with the parent's top card keep their stored cost, unless `afresh`."""
    cost, shows = plan.player_weights.out * cards_out(plan, node), False
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        if afresh or card != top(plan, parent, pile):
            store_cost(plan, node, pile, pile_cost(plan, node, card))
            shows |= card != NO_CARD and face_of(plan, card) == UNKNOWN
        cost += stored_cost(plan, node, pile)
    return int(cost + (_freedom(plan, node) if shows else 0))


@inline
def stock_cost(plan: Record, node: Array) -> int:
    spaces = 0
    for pile in range(plan.piles):
        spaces += top(plan, node, pile) == NO_CARD
    return int(plan.player_weights.lost_space * spaces * rows_to_come(plan, node))


@inline
def head_of(plan: Record, node: Array, card: int) -> int:
    """The highest card of the group that ends in this one."""
    while under(node, card) < FLOOR and face_of(plan, under(node, card)) == face_of(plan, card) + 4:
        card = under(node, card)
    return card


@inner
def pile_cost(plan: Record, node: Array, card: int) -> int:
    """Of the pile that ends in this card, which may be about to show."""
    weights, king = plan.player_weights, plan.ranks - 1
    if card == NO_CARD:
        return int(weights.space)
    cost, groups, has_king, is_unbroken = 0, 0, False, True
    while True:
        head = head_of(plan, node, card)
        low, high, beneath = face_of(plan, card) >> 2, face_of(plan, head) >> 2, under(node, head)
        squares = weights.long_groups + weights.long_top * (groups == 0)
        cost += weights.group + weights.ace * (low == 0) + (squares * (high - low + 1) ** 2 >> 5)
        if high == king:
            cost += weights.floor_king if FLOOR <= beneath < ON_HIDDEN else weights.king
        groups, has_king = groups + 1, has_king or high == king
        if beneath >= FLOOR:
            break
        is_built = face_of(plan, beneath) >> 2 == high + 1
        cost, is_unbroken = cost + weights.built * is_built, is_unbroken and is_built
        card = beneath
    cost += 0 if has_king else weights.kingless_groups * min(groups, 4)
    if beneath != ON_HIDDEN:
        return int(cost + weights.unbroken * is_unbroken)
    while under(node, head) == ON_HIDDEN:
        cost, head = cost + weights.hidden, hidden_beneath(plan, node, head)
    cost += weights.hiding_pile + weights.hiding_king * has_king
    return int(cost + weights.hiding_groups * min(groups, 6))


@inner
def _freedom(plan: Record, node: Array) -> int:
    """What is left to work with once the next card shows."""
    weights, spaces = plan.player_weights, 0
    tops, fitting, digging = 0, 0, 0  # Ranks: on top, and sought by groups that lie on no host.
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        spaces += card == NO_CARD
        if card != NO_CARD and face_of(plan, card) != UNKNOWN:
            head = head_of(plan, node, card)
            host, beneath = (face_of(plan, head) >> 2) + 1, under(node, head)
            tops |= 1 << (face_of(plan, card) >> 2)
            if beneath >= FLOOR or face_of(plan, beneath) >> 2 != host:
                fitting |= 1 << host
            if beneath >= FLOOR:
                digging |= 1 << host
    return int(
        weights.first_space * (spaces > 0)
        + weights.more_spaces * max(spaces - 1, 0)
        + weights.top_ranks * count_bits(tops >> 1)
        + weights.fitting * count_bits(tops & fitting)
        + weights.digging * count_bits(tops & digging)
    )

"""How bad a position with piles looks to the expert, who can't read the masked cards."""

import numpy as np

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.players.fair.sight import numbers
from ulam.rules.schema import Rules
from ulam.search.core.face_sets import ONE_SUIT
from ulam.search.games.general.nodes import (
    byte,
    card_beneath,
    face_of,
    is_built,
    put,
    top,
    under,
    wanted_faces,
)
from ulam.search.games.general.plan import (
    CARDS,
    FLOOR,
    IN_STOCK,
    NO_CARD,
    PASSES,
    POINTER,
    TO_WASTE,
    UNKNOWN,
)
from ulam.search.games.general.score import COST_BIAS, cards_out

# Each is the cost of one such thing. `_pile_cost` and `cost_of` say what they count.
TASTES = np.dtype(
    numbers(
        """pile clean_pile hidden hiding_pile hiding_groups unbuilt ascent off_suit long_runs
        low_floor buried_king inversions suit_inversions wanted_depth tall stuck
        out no_space top_ranks cell reserve stock waste low_waste passes"""
    )
)


def kind_of(rules: Rules) -> str:
    if rules.foundations.kind != "cards":
        return "hole" if rules.foundations.kind == "hole" else "whole-suits"
    if rules.stock.to != "waste":
        return "any-groups" if rules.tableau.groups == "any" else "no-waste"
    return "endless-stock" if rules.stock.passes == "unlimited" else "limited-stock"


@inner
def cost_of(plan: Record, node: Array, parent: Array, afresh: bool) -> int:
    """Piles with the parent's top card keep their stored cost, unless `afresh`."""
    tastes, wanted = plan.tastes, 0
    if plan.kind == CARDS:
        wanted = wanted_faces(plan, node)
        afresh |= wanted != wanted_faces(plan, parent)
    cost, has_space, top_ranks = tastes.out * cards_out(plan, node), False, 0
    for pile in range(plan.piles):
        card, stored = top(plan, node, pile), plan.costs + 2 * pile
        if afresh or card != top(plan, parent, pile):
            own = 0 if card == NO_CARD else _pile_cost(plan, node, card, wanted)
            own = min(max(own + COST_BIAS, 0), 0xFFFF)
            put(node, stored, own & 255)
            put(node, stored + 1, own >> 8)
        cost += (byte(node, stored) | byte(node, stored + 1) << 8) - COST_BIAS
        has_space |= card == NO_CARD
        top_ranks |= 1 << (face_of(plan, card) >> 2)
    for slot in range(plan.piles, plan.slots):
        card = top(plan, node, slot)
        while card != NO_CARD:
            cost += tastes.cell if slot < plan.piles + plan.cells else tastes.reserve
            card = card_beneath(plan, node, card)
    # Nothing is built on an ace, and spaces and unknown cards have the rank past all others.
    cost += tastes.no_space * (not has_space) + tastes.top_ranks * count_bits(top_ranks & 0x7FFE)
    return int(cost + _stock_cost(plan, node))


@inline
def _pile_cost(plan: Record, node: Array, card: int, wanted: int) -> int:
    tastes = plan.tastes
    cost, above, depth, groups, run = tastes.pile, 0, 0, 0, 0  # `above` is a mask of faces.
    is_broken = False
    hidden = -1 if face_of(plan, card) == UNKNOWN else 0  # Such a card is about to show.
    while card != NO_CARD:
        face, beneath = face_of(plan, card), under(node, card)
        if face == UNKNOWN:
            hidden, card = hidden + 1, card_beneath(plan, node, card)
            continue
        higher = above & -16 << (face & 60)
        cost += tastes.inversions * count_bits(higher) >> 2
        cost += tastes.suit_inversions * count_bits(higher & ONE_SUIT << (face & 3))
        cost += tastes.wanted_depth * depth * (wanted >> face & 1)
        above, depth, run = above | 1 << face, depth + 1, run + 1
        lower, is_king = card_beneath(plan, node, card), face >> 2 == plan.ranks - 1
        cost += tastes.buried_king * (is_king and lower != NO_CARD)
        is_joined = False
        if lower == NO_CARD:
            cost += tastes.low_floor * (plan.ranks - 1 - (face >> 2)) >> 2
        elif beneath < FLOOR and is_built(plan, card, lower):
            is_joined = (face ^ face_of(plan, lower)) & 3 == 0
            cost += 0 if is_joined else tastes.off_suit
        elif beneath < FLOOR:
            cost += tastes.unbuilt + tastes.ascent * (face >> 2 > face_of(plan, lower) >> 2)
            is_broken = True
        if not is_joined:
            cost, groups, run = cost + (tastes.long_runs * run * run >> 4), groups + 1, 0
        card = lower
    if hidden > 0:
        cost += tastes.hidden * hidden + tastes.hiding_pile + tastes.hiding_groups * groups
    elif groups <= 1:
        cost += tastes.clean_pile
    cost += tastes.stuck * is_broken
    return int(cost + (tastes.tall * (depth + hidden) ** 2 >> 4))


@inline
def _stock_cost(plan: Record, node: Array) -> int:
    tastes, pointer = plan.tastes, byte(node, POINTER)
    cost = tastes.passes * byte(node, PASSES)
    if plan.stock_to != TO_WASTE:
        return int(cost)
    size, lowness = 0, 0
    for card in range(plan.stock):
        present = under(node, card) == IN_STOCK
        size += present
        if present and face_of(plan, card) != UNKNOWN:
            lowness += plan.ranks - 1 - (face_of(plan, card) >> 2)
    cost += tastes.stock * size + (tastes.low_waste * lowness >> 2)
    # Turning the waste over gains nothing, so the cards of earlier passes still count.
    return int(cost + tastes.waste * (pointer + size * byte(node, PASSES)))

"""How bad a position with piles looks to the expert, who can't read the masked cards."""

import numpy as np

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.players.fair.encoding import numbers
from ulam.rules.schema import Rules
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.games.general.nodes import (
    card_beneath,
    face_of,
    height,
    is_built,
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
WEIGHTS = np.dtype(
    numbers(
        """pile clean_pile hidden hiding_pile hiding_groups unbuilt ascent off_suit long_runs
        low_floor buried_king inversions suit_inversions wanted_depth tall stuck
        out lead twin_lead no_space top_ranks cell reserve stock waste low_waste passes"""
    )
)


def kind_of(rules: Rules) -> str:
    if rules.foundations.kind == "hole":
        return "hole"
    if rules.foundations.kind != "cards":
        return "whole-suits" if rules.tableau.build == "same-suit" else "whole-suits-from-mixed"
    if rules.tableau.groups == "any":
        return "any-groups-waste" if rules.stock.to == "waste" else "any-groups"
    if rules.stock.to != "waste":
        return "no-waste"
    kind = "endless-stock" if rules.stock.passes == "unlimited" else "limited-stock"
    return f"{kind}-twins" if rules.deck.copies > 1 else kind


@inline
def store_cost(plan: Record, node: Array, pile: int, cost: int) -> None:
    """In two bytes of the node, the low one first."""
    biased = min(max(cost + COST_BIAS, 0), 0xFFFF)
    put(node, plan.costs + 2 * pile, biased & 255)
    put(node, plan.costs + 2 * pile + 1, biased >> 8)


@inline
def stored_cost(plan: Record, node: Array, pile: int) -> int:
    low = plan.costs + 2 * pile
    return (byte(node, low) | (byte(node, low + 1) << 8)) - COST_BIAS


@inner
def cost_of(plan: Record, node: Array, parent: Array, afresh: bool) -> int:
    """Piles with the parent's top card keep their stored cost, unless `afresh`."""
    weights, wanted = plan.player_weights, 0
    if plan.kind == CARDS:
        wanted = wanted_faces(plan, node)
        afresh |= wanted != wanted_faces(plan, parent)
    cost, has_space, top_ranks = weights.out * cards_out(plan, node), False, 0
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        if afresh or card != top(plan, parent, pile):
            own = 0 if card == NO_CARD else _pile_cost(plan, node, card, wanted)
            store_cost(plan, node, pile, own)
        cost += stored_cost(plan, node, pile)
        has_space |= card == NO_CARD
        top_ranks |= 1 << (face_of(plan, card) >> 2)
    for slot in range(plan.piles, plan.slots):
        card = top(plan, node, slot)
        while card != NO_CARD:
            cost += weights.cell if slot < plan.piles + plan.cells else weights.reserve
            card = card_beneath(plan, node, card)
    # Nothing is built on an ace, and spaces and unknown cards have the rank past all others.
    cost += weights.no_space * (not has_space) + weights.top_ranks * count_bits(top_ranks & 0x7FFE)
    return int(cost + _waste_cost(plan, node) + (_lead_cost(plan, node) if wanted else 0))


@inline
def _lead_cost(plan: Record, node: Array) -> int:
    """A foundation that runs ahead takes the cards on which those of the others could be built."""
    weights, foundations = plan.player_weights, plan.suits * plan.copies
    lowest, cards, squares, twin_leads = plan.ranks, 0, 0, 0
    for first in range(0, foundations, plan.copies):
        lowest_twin = plan.ranks
        for foundation in range(first, first + plan.copies):
            own = height(plan, node, foundation)
            lowest_twin, cards, squares = min(lowest_twin, own), cards + own, squares + own * own
        lowest, twin_leads = min(lowest, lowest_twin), twin_leads - plan.copies * lowest_twin
    leads = squares - 2 * lowest * cards + foundations * lowest * lowest  # Each is squared.
    return int((weights.lead * leads >> 4) + weights.twin_lead * (twin_leads + cards))


@inline
def _pile_cost(plan: Record, node: Array, card: int, wanted: int) -> int:
    weights = plan.player_weights
    cost, above, depth, groups, run = weights.pile, 0, 0, 0, 0  # `above` is a mask of faces.
    is_broken = False
    hidden = -1 if face_of(plan, card) == UNKNOWN else 0  # Such a card is about to show.
    while card != NO_CARD:
        face, beneath = face_of(plan, card), under(node, card)
        if face == UNKNOWN:
            hidden, card = hidden + 1, card_beneath(plan, node, card)
            continue
        rank, suit = face >> 2, face & 3
        higher = above & (-16 << (4 * rank))  # A rank has four bits.
        cost += (weights.inversions * count_bits(higher)) >> 2
        cost += weights.suit_inversions * count_bits(higher & (ONE_SUIT << suit))
        cost += weights.wanted_depth * depth * ((wanted >> face) & 1)
        above, depth, run = above | (1 << face), depth + 1, run + 1
        lower, is_king = card_beneath(plan, node, card), rank == plan.ranks - 1
        cost += weights.buried_king * (is_king and lower != NO_CARD)
        is_joined = False
        if lower == NO_CARD:
            cost += (weights.low_floor * (plan.ranks - 1 - rank)) >> 2
        elif beneath < FLOOR and is_built(plan, card, lower):
            is_joined = (face ^ face_of(plan, lower)) & 3 == 0
            cost += 0 if is_joined else weights.off_suit
        elif beneath < FLOOR:
            cost += weights.unbuilt + weights.ascent * (rank > face_of(plan, lower) >> 2)
            is_broken = True
        if not is_joined:
            cost, groups, run = cost + (weights.long_runs * run * run >> 4), groups + 1, 0
        card = lower
    if hidden > 0:
        cost += weights.hidden * hidden + weights.hiding_pile + weights.hiding_groups * groups
    elif groups <= 1:
        cost += weights.clean_pile
    cost += weights.stuck * is_broken
    return int(cost + (weights.tall * (depth + hidden) ** 2 >> 4))


@inline
def _waste_cost(plan: Record, node: Array) -> int:
    weights, pointer = plan.player_weights, byte(node, POINTER)
    cost = weights.passes * byte(node, PASSES)
    if plan.stock_to != TO_WASTE:
        return int(cost)
    size, lowness = 0, 0
    for card in range(plan.stock):
        present = under(node, card) == IN_STOCK
        size += present
        if present and face_of(plan, card) != UNKNOWN:
            lowness += plan.ranks - 1 - (face_of(plan, card) >> 2)
    cost += weights.stock * size + (weights.low_waste * lowness >> 2)
    # Turning the waste over gains nothing, so the cards of earlier passes still count.
    return int(cost + weights.waste * (pointer + size * byte(node, PASSES)))

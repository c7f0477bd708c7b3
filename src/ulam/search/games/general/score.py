"""How promising a node looks: lower is better. `weights.py` names the features."""

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.games.general.nodes import (
    card_beneath,
    face_of,
    height,
    hidden_beneath,
    top,
    under,
    wanted_faces,
)
from ulam.search.games.general.plan import (
    CARDS,
    FLOOR,
    HOME,
    IN_STOCK,
    NO_CARD,
    ON_HIDDEN,
    ONE_HOLE,
    PASSES,
    POINTER,
    TO_WASTE,
    UNKNOWN,
)
from ulam.search.games.general.weights import (
    BLOCKERS,
    CELLS,
    CRAMPED,
    HIDDEN,
    INVERSIONS,
    LOW_DEPTH,
    LOW_FLOOR,
    LOW_WASTE,
    OFF_SUIT,
    OUT,
    PASSES_USED,
    PILES,
    RESERVE,
    STOCK_LEFT,
    SUIT_INVERSIONS,
    TALL,
    UNBUILT,
    UNEVEN,
    WANTED_DEPTH,
    WASTE_SIZE,
)

COST_BIAS = 1 << 12  # A pile's cost is stored in two bytes, and may be a little below zero.


@inline
def cards_out(plan: Record, node: Array) -> int:
    out = 0
    if plan.kind == ONE_HOLE:
        for card in range(plan.cards):
            out += under(node, card) != HOME
        return out
    for foundation in range(plan.suits * plan.copies):
        out += plan.ranks - height(plan, node, foundation)
    return out


@inner
def score_of(plan: Record, node: Array, parent: Array, afresh: bool) -> int:
    """Piles with the parent's top card keep their stored cost, unless `afresh`."""
    weights, wanted = plan.weights, wanted_faces(plan, node) if plan.kind == CARDS else 0
    score, full_piles, full_cells = weights[OUT] * cards_out(plan, node), 0, 0
    for pile in range(plan.piles):
        card, stored = top(plan, node, pile), plan.costs + 2 * pile
        if afresh or card != top(plan, parent, pile):
            cost = min(max(_pile_cost(plan, node, card, wanted) + COST_BIAS, 0), 0xFFFF)
            put(node, stored, cost & 255)
            put(node, stored + 1, cost >> 8)
        score += (byte(node, stored) | byte(node, stored + 1) << 8) - COST_BIAS
        full_piles += card != NO_CARD
    for slot in range(plan.piles, plan.piles + plan.cells):
        full_cells += top(plan, node, slot) != NO_CARD
    for slot in range(plan.piles + plan.cells, plan.slots):
        card = top(plan, node, slot)
        while card != NO_CARD:
            score, card = score + weights[RESERVE], card_beneath(plan, node, card)
    score += weights[PILES] * full_piles + weights[CELLS] * full_cells
    score += weights[CRAMPED] * (full_piles + full_cells == plan.piles + plan.cells)
    return int(score + _stock_cost(plan, node) + weights[UNEVEN] * _unevenness(plan, node))


@inline
def _pile_cost(plan: Record, node: Array, card: int, wanted: int) -> int:
    above, blockers, depth, hidden, lowness = 0, 0, 0, 0, 0  # The first two are masks of faces.
    inversions, suit_inversions, wanted_depth, low_depth, unbuilt, off_suit = 0, 0, 0, 0, 0, 0
    while card != NO_CARD:
        face, beneath = face_of(plan, card), under(node, card)
        higher = above & -16 << (face & 60)
        lowness = 0 if face == UNKNOWN else plan.ranks - 1 - (face >> 2)
        blockers |= higher
        inversions += count_bits(higher)
        suit_inversions += count_bits(higher & ONE_SUIT << (face & 3))
        wanted_depth += depth * (wanted >> face & 1)
        low_depth += depth * lowness
        above, depth = above | (face != UNKNOWN) << face, depth + 1
        if beneath < FLOOR:
            built = plan.hosts[face] >> face_of(plan, beneath) & 1
            unbuilt += 1 - built
            off_suit += built & ((face ^ face_of(plan, beneath)) & 3 != 0)
            card = beneath
        elif beneath == ON_HIDDEN:
            card, hidden = hidden_beneath(plan, node, card), hidden + 1
        else:
            break
    weights = plan.weights
    return int(
        weights[HIDDEN] * hidden
        + weights[BLOCKERS] * count_bits(blockers)
        + weights[SUIT_INVERSIONS] * suit_inversions
        + weights[WANTED_DEPTH] * wanted_depth
        + weights[UNBUILT] * unbuilt
        + weights[OFF_SUIT] * off_suit
        + (weights[INVERSIONS] * inversions + weights[LOW_FLOOR] * lowness >> 2)
        + (weights[TALL] * depth * depth >> 3)
        + (weights[LOW_DEPTH] * low_depth >> 5)
    )


@inline
def _stock_cost(plan: Record, node: Array) -> int:
    weights, pointer = plan.weights, byte(node, POINTER)
    if plan.stock_to != TO_WASTE:
        redeals = weights[PASSES_USED] * byte(node, PASSES)
        return int(weights[STOCK_LEFT] * (plan.stock - pointer) + redeals)
    size, lowness = 0, 0
    for card in range(plan.stock):
        present = under(node, card) == IN_STOCK
        size += present
        if present and (size <= pointer or plan.stock_at_hand):
            lowness += plan.ranks - 1 - (face_of(plan, card) >> 2)
    return int(
        weights[STOCK_LEFT] * (size - pointer)
        + weights[WASTE_SIZE] * pointer
        + weights[PASSES_USED] * byte(node, PASSES)
        + (weights[LOW_WASTE] * lowness >> 3)
    )


@inline
def ranks_left(plan: Record, node: Array) -> None:
    """Count the cards of each rank that are still out, into `plan.left`."""
    for rank in range(16):
        plan.left[rank] = 0
    for card in range(plan.cards):
        plan.left[face_of(plan, card) >> 2] += under(node, card) != HOME


@inline
def _unevenness(plan: Record, node: Array) -> int:
    if plan.kind == ONE_HOLE:
        ranks_left(plan, node)
        uneven = 0
        for rank in range(plan.ranks):
            gap = plan.left[rank] - plan.left[(rank + 1) % plan.ranks]
            uneven += gap * gap
        return uneven >> 1
    lowest, highest = plan.ranks, 0
    for foundation in range(plan.suits * plan.copies):
        cards = height(plan, node, foundation)
        lowest, highest = min(lowest, cards), max(highest, cards)
    return int(highest - lowest)

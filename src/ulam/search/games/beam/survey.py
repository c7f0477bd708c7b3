"""Lay a node's slots out by height, and score it. A slot's cost is summed from the bottom up."""

from ulam.jit import Array, Record, as_bytes, inline, inner
from ulam.jit.vectors import LANES, as_bits, load, store
from ulam.search.core.sets_by_rank import minus
from ulam.search.games.beam.costs import link_to, row_cost, sums_of, with_card, worth
from ulam.search.games.beam.nodes import (
    face_of,
    height,
    is_on_hidden,
    is_skipped,
    rows_to_come,
    top,
    under,
)
from ulam.search.games.beam.plan import FACE_DOWN, NO_CARD, UNDER
from ulam.search.games.beam.waste import cost_on_waste, faces_in_waste, waste_link
from ulam.search.games.beam.weights import ASIDE, BREAK


@inner
def survey(plan: Record, layers: Array, words: Array) -> None:
    node, in_play, spaces, top_faces = as_bytes(words), 0, 0, 0
    score = plan.worth[plan.waste] = _lay_out_waste(plan, layers[plan.waste], words)
    moved = _moved_since_the_last(plan, node)
    for slot in range(plan.waste):
        cards = height(plan, node, slot)
        _lay_out(plan, layers[slot], node, slot, moved)
        plan.worth[slot] = worth(plan, sums_of(layers[slot, cards]))
        score += plan.worth[slot]
        if slot < plan.piles:
            in_play, spaces = in_play + cards, spaces + (cards == 0)
            top_faces |= 1 << layers[slot, cards].face
    plan.score, plan.in_play = score + plan.space_costs[spaces], in_play
    plan.spaces, plan.top_faces = spaces, top_faces
    if rows_to_come(plan, node):
        card, plan.row_score = top(plan, node, plan.stock), 0
        for pile in range(plan.piles):
            layer = layers[pile, height(plan, node, pile)]
            dealt = NO_CARD if is_skipped(plan, node, pile) else card
            plan.row_faces[pile] = face_of(plan, dealt)
            plan.row_costs[pile] = row_cost(plan, pile, sums_of(layer), layer.face)
            plan.row_score += plan.row_costs[pile]
            card = card if dealt == NO_CARD else under(node, card)


@inline
def _lay_out_waste(plan: Record, layers: Array, words: Array) -> int:
    """Only as much as a move of its top card needs. Returns its cost."""
    cards = height(plan, as_bytes(words), plan.waste)
    if not cards:
        return 0
    layer, face = layers[cards], face_of(plan, top(plan, as_bytes(words), plan.waste))
    layer.face, layer.link, cost = face, waste_link(words), words[plan.waste_word]
    beneath = minus(faces_in_waste(plan, words), 1 << face)
    layers[cards - 1].cost = cost - cost_on_waste(plan, beneath, face, layer.link)
    layers[cards - 1].load = 0
    return int(cost)


@inline
def _moved_since_the_last(plan: Record, node: Array) -> int:
    """The cards that lie on another than in the node last surveyed, as in a layer's `cards`."""
    moved = 0
    for row in range((plan.cards + LANES - 1) // LANES):
        now, lanes = load(node[UNDER:], row), min(plan.cards - row * LANES, LANES)
        moved |= ~as_bits(now == load(plan.surveyed_under, row)) & (2 << lanes - 1) - 1
        store(plan.surveyed_under, row, now)
    return moved


@inline
def _lay_out(plan: Record, layers: Array, node: Array, slot: int, moved: int) -> None:
    """Most cards lie as in the node before, and then their layers stand."""
    cards, card = height(plan, node, slot), top(plan, node, slot)
    changed = min(plan.surveyed[slot], cards) + 1
    for level in range(cards, 0, -1):
        tag = card | FACE_DOWN * is_on_hidden(node, card)
        if layers[level].tag != tag:
            changed = min(changed, level)
        elif level <= plan.surveyed[slot] and not layers[level].cards & moved:
            break
        layers[level].tag, card = tag, under(node, card)
    for level in range(changed, cards + 1):
        layer, lower = layers[level], layers[level - 1]
        layer.face = face_of(plan, layer.tag & ~FACE_DOWN)
        layer.cards = lower.cards | 1 << (layer.tag & 63)
        link = BREAK if layer.tag & FACE_DOWN else link_to(plan, layer.face, lower.face)
        layer.link = link if slot < plan.piles else ASIDE
        layer.cost, layer.load, layer.faces = with_card(
            plan, sums_of(lower), layer.face, layer.link
        )
    plan.surveyed[slot] = cards

"""Lay a node's slots out by height, and score it. A slot's cost is summed from the bottom up."""

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.jit.vectors import LANES, as_bits, load, store
from ulam.search.beam.nodes import face_of, height, rows_to_come, top, under
from ulam.search.beam.plan import FACE_DOWN, KNOWN_WASTES, NO_CARD, NO_FACE, REDEALS, UNDER
from ulam.search.beam.weights import ASIDE, BREAK, IN_WASTE, ON_FLOOR
from ulam.search.general.nodes import byte
from ulam.search.workspace import mixed

Sums = tuple[int, int, int]  # The cost, the load and the set of faces of some cards in a slot.


@inline
def sums_of(layer: Record) -> Sums:
    return layer.cost, layer.load, layer.faces


@inline
def link_to(plan: Record, face: int, lower: int) -> int:
    return ON_FLOOR if lower == NO_FACE else byte(plan.link[face], lower)


@inline
def with_card(plan: Record, sums: Sums, face: int, link: int) -> Sums:
    cost, load, faces = sums
    cost += plan.costs[link, face]
    cost += plan.blocking[link, 0, count_bits(faces & plan.blocked[0, face])]
    cost += plan.blocking[link, 1, count_bits(faces & plan.blocked[1, face])]
    return cost, load + plan.loads[link], faces | 1 << face


@inline
def worth(plan: Record, sums: Sums) -> int:
    return int(sums[0] + plan.load_costs[sums[1]])


@inner
def row_cost(plan: Record, pile: int, sums: Sums, top_face: int) -> int:
    """What the next row adds to a pile."""
    face = plan.row_faces[pile]
    if face == NO_FACE:
        return 0
    return worth(plan, with_card(plan, sums, face, link_to(plan, face, top_face))) - worth(
        plan, sums
    )


@inline
def waste_cost(plan: Record, beneath: Record, face: int) -> int:
    """By the spaces that all other cards would need, once the waste is played down to this one."""
    once, twice = beneath.faces | 1 << face, beneath.twice | beneath.faces & 1 << face
    key = mixed(mixed(0, once), twice) & ~255
    entry = key >> 32 & KNOWN_WASTES - 1
    if plan.known_wastes[entry] & ~255 != key:
        plan.known_wastes[entry] = key | _heads_beside(plan, once, twice)
    heads = plan.known_wastes[entry] & 255
    return int(heads * heads * plan.waste_heads >> 6)


@inner
def _heads_beside(plan: Record, once: int, twice: int) -> int:
    """The loose cards of a rank are a byte: the suits with a first card, then with a second."""
    suits = (1 << plan.suits) - 1
    first_home, second_home, heads, riders = suits, suits, 0, 0
    for rank in range(plan.ranks + 1):
        firsts = ~(twice >> 4 * rank) & suits * (rank < plan.ranks)
        seconds = ~(once >> 4 * rank) & suits * (rank < plan.ranks)
        first_home, second_home = first_home & firsts, second_home & seconds
        loose = firsts & ~first_home | (seconds & ~second_home) << 4
        for kind in plan.kinds:
            heads += max(
                count_bits(riders & 0x11 * kind[0]) - count_bits(loose & 0x11 * kind[1]), 0
            )
        riders = loose
    return heads


@inner
def survey(plan: Record, layers: Array, node: Array) -> None:
    score, in_play, spaces, top_faces = 0, 0, 0, 0
    moved = _moved_since_the_last(plan, node)
    for slot in range(plan.stock):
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
            plan.row_faces[pile] = face_of(plan, card)
            plan.row_costs[pile] = row_cost(plan, pile, sums_of(layer), layer.face)
            plan.row_score += plan.row_costs[pile]
            card = card if card == NO_CARD else under(node, card)


@inline
def link_outside(plan: Record, node: Array, slot: int) -> int:
    return IN_WASTE if slot == plan.waste and byte(node, REDEALS) == 0 else ASIDE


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
    outside, changed = link_outside(plan, node, slot), min(plan.surveyed[slot], cards) + 1
    for level in range(cards, 0, -1):
        beneath = under(node, card)
        tag = card | beneath & FACE_DOWN | outside << 8
        if layers[level].tag != tag:
            changed = min(changed, level)
        elif level <= plan.surveyed[slot] and not layers[level].cards & moved:
            break
        layers[level].tag, card = tag, beneath & NO_CARD
    for level in range(changed, cards + 1):
        layer, lower = layers[level], layers[level - 1]
        layer.face, layer.cards = face_of(plan, layer.tag), lower.cards | 1 << (layer.tag & 63)
        link = BREAK if layer.tag & FACE_DOWN else link_to(plan, layer.face, lower.face)
        layer.link = link if slot < plan.piles else outside
        layer.cost, layer.load, layer.faces = with_card(
            plan, sums_of(lower), layer.face, layer.link
        )
        if outside == IN_WASTE and plan.waste_heads:
            layer.twice = lower.twice | lower.faces & 1 << layer.face
            layer.cost += waste_cost(plan, lower, layer.face)
    plan.surveyed[slot] = cards

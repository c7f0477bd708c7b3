"""What a card adds to the cost of the slot that it lies in."""

from ulam.jit import Record, count_bits, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.games.beam.plan import NO_FACE
from ulam.search.games.beam.weights import ON_FLOOR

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

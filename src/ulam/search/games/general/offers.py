"""Add the moves of one card, with any that lie on it, to the plan's list."""

from ulam.jit import Array, Record, inline
from ulam.search.games.general.nodes import (
    face_of,
    foundation_at,
    is_built,
    move_of,
    piles_differ,
    top,
)
from ulam.search.games.general.plan import (
    FOUNDATION,
    HOLE,
    KINGS,
    MAX_MOVES,
    NEVER,
    NO_CARD,
    ONE_HOLE,
    RESERVE_THEN_WASTE,
    WASTE,
)


@inline
def offer(plan: Record, card: int, source: int, target: int) -> None:
    """A full list stops growing. The search sees that, and gives up."""
    plan.moves[min(plan.listed, MAX_MOVES - 1)] = move_of(card, source, target)
    plan.listed = min(plan.listed + 1, MAX_MOVES)


@inline
def offer_alone(plan: Record, node: Array, card: int, source: int) -> None:
    """The moves that take only single cards: home, and to a cell."""
    face = face_of(plan, card)
    if plan.wanted >> face & 1:
        if plan.kind == ONE_HOLE:
            offer(plan, card, source, HOLE)
        else:
            offer(plan, card, source, FOUNDATION + foundation_at(plan, node, face & 3, face >> 2))
    if plan.free_cells and not plan.piles <= source < plan.piles + plan.cells:
        offer(plan, card, source, plan.free_cell)


@inline
def offer_to_piles(
    plan: Record, node: Array, card: int, source: int, to_hosts: bool, to_spaces: bool
) -> None:
    face = face_of(plan, card)
    if to_hosts and plan.hosts[face] & plan.top_faces:
        for pile in range(plan.piles):
            host = top(plan, node, pile)
            if host != NO_CARD and pile != source and is_built(plan, card, host):
                offer(plan, card, source, pile)
    if to_spaces and plan.empty_piles and _space_takes(plan, face, source):
        for pile in range(plan.piles):
            if top(plan, node, pile) == NO_CARD:
                offer(plan, card, source, pile)
                if not piles_differ(plan, node):
                    break


@inline
def _space_takes(plan: Record, face: int, source: int) -> bool:
    if plan.spaces == KINGS:
        return bool(face >> 2 == plan.ranks - 1)
    return bool(source == WASTE if plan.spaces == RESERVE_THEN_WASTE else plan.spaces != NEVER)

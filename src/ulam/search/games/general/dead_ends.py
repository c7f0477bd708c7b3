"""Positions of a game with a hole in which some card can never be reached.

Each card enters the hole straight after one of a neighbouring rank, its lead, unless the stock
deals it there. No card leads twice. Both tests ignore where the cards lie, so they hold under
any other rules.
"""

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.games.general.nodes import face_of
from ulam.search.games.general.plan import COVERED, EMPTY_HOLE, EXTRA, ONE_HOLE, POINTER, TO_HOLE
from ulam.search.games.general.score import ranks_left


@inner
def is_dead_end(plan: Record, node: Array) -> bool:
    if plan.kind != ONE_HOLE or not plan.dead_ends:
        return False
    hole = byte(node, EXTRA) & ~COVERED
    if hole == EMPTY_HOLE:
        return False
    ranks_left(plan, node)
    first_dealt = byte(node, POINTER) if plan.stock_to == TO_HOLE else plan.stock
    for rank in range(plan.ranks):
        plan.to_lead[rank] = plan.left[rank]
    for card in range(first_dealt, plan.stock):
        plan.to_lead[face_of(plan, card) >> 2] -= 1
    return _lacks_leads(plan, hole) or (first_dealt == plan.stock and _is_cut_off(plan, hole))


@inline
def _leads(plan: Record, hole: int, rank: int) -> int:
    wraps = plan.near[0] >> 4 * (plan.ranks - 1) & 1
    if not (wraps or 0 <= rank < plan.ranks):
        return 0
    rank = plan.ranks - 1 if rank < 0 else 0 if rank == plan.ranks else rank
    return int(plan.left[rank] + (rank == hole))


@inline
def _lacks_leads(plan: Record, hole: int) -> bool:
    """Every second rank shares leads. Taking them from below first leaves most for the next.

    Where ranks wrap, the ends' leads are counted twice, which can only hide a shortage.
    """
    for lowest in range(2):
        spare = _leads(plan, hole, lowest - 1)
        for rank in range(lowest, plan.ranks, 2):
            spare = _leads(plan, hole, rank + 1) - max(0, plan.to_lead[rank] - spare)
            if spare < 0:
                return True
    return False


@inline
def _is_cut_off(plan: Record, hole: int) -> bool:
    """The ranks still out must all be joined to the hole's by ranks still out."""
    out = 0
    for rank in range(plan.ranks):
        out |= (plan.left[rank] > 0) << 4 * rank
    reached, before = plan.near[hole] & out, 0
    while reached != before:
        before, last = reached, 4 * (plan.ranks - 1)
        reached |= (reached << 4 | reached >> 4) & out
        reached |= (plan.near[0] * (reached & 1) | plan.near[last >> 2] * (reached >> last)) & out
    return bool(reached != out)

"""A card leaves the reserve for the tableau only to take another at once.

Until then it is as free to go home from the reserve, and covers nothing there. So a winning line
can be copied with each such move put off until a card from elsewhere is built on it, or on a run of
such cards. A node's EXTRA is the pile that waits for that card, counted from 1.
"""

from ulam.jit import Array, Record, inline
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.general.plan import EXTRA, FOUNDATION


@inline
def note_a_late_host(plan: Record, node: Array, move: int) -> None:
    source, target = move >> 8 & 255, move >> 16
    is_brought_out = plan.piles + plan.cells <= source < FOUNDATION and target < plan.piles
    put(node, EXTRA, (target + 1) * is_brought_out)


@inline
def keep_moves_to_the_late_host(plan: Record, node: Array) -> None:
    kept = 0
    for i in range(plan.listed):
        plan.moves[kept] = move = plan.moves[i]
        kept += move >> 16 == byte(node, EXTRA) - 1
    plan.listed = kept

"""The complete search. Wins are the beam's job, so this spends nothing on a score."""

from ulam.jit import Array, Record, inline
from ulam.rulebook.goal import cards_placed, is_won
from ulam.rulebook.nodes import PASSES, height
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.games.groups.dead_ends import is_dead_end
from ulam.search.games.groups.keys import stands_for
from ulam.search.games.groups.moves import list_choices, settle_root, write_child


@inline
def _begin(plan: Record, root: Array) -> bool:
    settle_root(plan, root)
    return is_won(plan, root)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    write_child(plan, child, parent, plan.moves[index])


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    """A position with less of the stock turned may stand for others, so it comes first."""
    if is_won(plan, child):
        return WINNING, 0
    turned = 256 * child[PASSES] - height(child, plan.stock) if plan.forgets_turns else 0
    return cards_placed(plan, child), 4 * turned + depth


advance = best_first(
    begin=_begin,
    list_moves=list_choices,
    make_child=_make_child,
    rate=_rate,
    stands_for=stands_for,
    is_dead_end=is_dead_end,
)

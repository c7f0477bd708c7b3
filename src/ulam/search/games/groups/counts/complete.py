"""The complete search of the game by counts."""

from ulam.jit import Array, Record, count_bits, inline
from ulam.search.core.best_first import WINNING, best_first, copy_node, has_same_words, hash_words
from ulam.search.core.workspace import mixed
from ulam.search.games.groups.counts.dead_ends import is_dead_end
from ulam.search.games.groups.counts.game import NO_MOVE, advance_node, list_moves
from ulam.search.games.groups.counts.moves import is_cleared
from ulam.search.games.groups.counts.plan import HOMES, LEFT, NODE_WORDS, PASS, TURN


@inline
def _begin(plan: Record, root: Array) -> bool:
    advance_node(plan, root, NO_MOVE)
    return is_cleared(plan, root)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    advance_node(plan, child, plan.moves[index])


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    """A node with less of the stock turned may stand for others, so it comes first."""
    if is_cleared(plan, child):
        return WINNING, 0
    left = 0
    for copy in range(plan.copies):
        left += count_bits(child[LEFT + copy])
    return plan.cards - left, child[PASS] * plan.talon_size + child[TURN]


@inline
def hash_of(plan: Record, node: Array) -> int:
    return mixed(hash_words(node, LEFT, LEFT + plan.copies), hash_words(node, HOMES, NODE_WORDS))


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    """One card at a time, a stock at hand can be turned to any later place."""
    if not (
        has_same_words(known, node, LEFT, TURN) and has_same_words(known, node, HOMES, NODE_WORDS)
    ):
        return False
    if plan.at_hand and plan.listed_passes == plan.draws[1] == 1:
        return bool((known[PASS], known[TURN]) <= (node[PASS], node[TURN]))
    return has_same_words(known, node, TURN, PASS + 1)


advance = best_first(
    begin=_begin,
    list_moves=list_moves,
    make_child=_make_child,
    rate=_rate,
    hash_of=hash_of,
    stands_for=_stands_for,
    is_dead_end=is_dead_end,
)

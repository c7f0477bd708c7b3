"""The main loop of every complete search: cyclic best-first, with a table of known positions.

A node is a row of words. A plan is a record of all that never changes, with these fields among
its own: `moves` and `hashes` (scratch arrays of one length), and `node_words`.
"""

from collections.abc import Callable
from typing import Any

from ulam.jit import Array, Record, inline, inner, kernel, prefetch
from ulam.search.core.frontier import (
    DEPTH,
    MOVE,
    NEXT,
    NO_NODE,
    PARENT,
    clear,
    hold,
    pop,
    push,
    release,
    stay,
    take_held,
)
from ulam.search.core.workspace import (
    FIRST_TABLE,
    FULL,
    LOST,
    NODE_MASK,
    PAUSED,
    ROOT,
    WON,
    enter,
    mixed,
    resize_table,
)

WINNING = -(1 << 40)  # In place of a level: the game is won.
Advance = Callable[..., int]


@inline
def copy_node(plan: Record, target: Array, source: Array) -> None:
    for word in range(plan.node_words):
        target[word] = source[word]


@inline
def hash_words(node: Array, first: int, end: int) -> int:
    state = 0
    for word in range(first, end):
        state = mixed(state, node[word])
    return mixed(state, 0)


@inline
def has_same_words(known: Array, node: Array, first: int, end: int) -> bool:
    differences = 0
    for word in range(first, end):
        differences |= known[word] ^ node[word]
    return differences == 0


@inline
def hash_of(plan: Record, node: Array) -> int:
    """For a plan whose nodes begin with `key_words` words that tell positions apart."""
    return hash_words(node, 0, plan.key_words)


@inline
def has_same_key(plan: Record, known: Array, node: Array) -> bool:
    return has_same_words(known, node, 0, plan.key_words)


@inline
def never(plan: Record, node: Array) -> bool:
    return False


@inline
def _one_move(plan: Record, node: Array, move: int) -> int:
    return 1


@inline
def _no_second_look(context: Any, node: Array, nodes: int) -> tuple[bool, int]:
    return False, 0


def best_first(
    *,
    begin: Callable[[Record, Array], bool],
    list_moves: Callable[[Record, Array], int],
    make_child: Callable[[Record, Array, Array, int], None],
    rate: Callable[[Record, Array, Array, int], tuple[int, int]],
    hash_of: Callable[[Record, Array], int] = hash_of,
    stands_for: Callable[[Record, Array, Array], bool] = has_same_key,
    is_dead_end: Callable[[Record, Array], bool] = never,
    cost: Callable[[Record, Array, int], int] = _one_move,
    refute: Callable[[Any, Array, int], tuple[bool, int]] = _no_second_look,
    dives: bool = False,
    compiled: Callable[[Advance], Advance] = kernel,
) -> Advance:
    """A kernel `advance(plans, context, *workspace, budget)`, built from a game's own kernels.

    - `begin(plan, root)` tidies the root, and says whether it is won.
    - `list_moves(plan, node)` fills `plan.moves`, and counts them. A full list ends the search.
    - `make_child(plan, child, parent, i)` writes the node after the move listed at `i`.
    - `rate(plan, child, parent, depth)` gives the level and score for the frontier, or WINNING.
    - `stands_for(plan, known, node)`: may the node be dropped, as the known one is as good?
    - `is_dead_end(plan, node)` drops a new node, and `cost(plan, parent, move)` adds to its depth.
    - `refute(context, node, nodes)` may show a loss just before a node is expanded. It also gives
      its work, in expansions.
    - With `dives`, the best child of the last expansion goes next, and the frontier is asked only
      when there is none. Each early move is then played out, however good the others look.
    - `compiled` is the decorator that makes the kernel.
    """

    @inline
    def is_known(
        plan: Record, progress: Record, table: Array, words: Array, node: int, hashed: int
    ) -> bool:
        slot = hashed & (progress.table_size - 1)
        while table[slot]:
            may_be = (table[slot] ^ hashed) & ~NODE_MASK == 0
            if may_be and stands_for(plan, words[table[slot] & NODE_MASK], words[node]):
                return True
            slot = (slot + 1) & (progress.table_size - 1)
        return False

    @inner
    def grow_table(plan: Record, progress: Record, table: Array, words: Array) -> None:
        resize_table(progress, table, 4 * progress.table_size)
        for node in range(ROOT, progress.nodes):
            enter(progress, table, hash_of(plan, words[node]), node)

    @compiled
    def advance(
        plans: Array,
        context: Any,
        frontiers: Array,
        progresses: Array,
        table: Array,
        links: Array,
        words: Array,
        budget: int,
    ) -> int:
        plan, frontier, progress = plans[0], frontiers[0], progresses[0]
        if progress.nodes == 0:
            clear(frontier, links)
            resize_table(progress, table, FIRST_TABLE)
            progress.nodes, progress.last_node, links[ROOT, DEPTH] = ROOT + 1, ROOT, 0
            if begin(plan, words[ROOT]):
                return WON
            enter(progress, table, hash_of(plan, words[ROOT]), ROOT)
            push(frontier, links, ROOT, 0, 0)
        spent, first = 0, progress.nodes
        for expanded in range(budget):
            if expanded + spent > budget:
                break
            parent = take_held(links, first, progress.nodes) if dives else NO_NODE
            is_of_frontier = parent == NO_NODE
            if is_of_frontier:
                if frontier.size == 0:
                    return LOST
                parent = pop(frontier, links)
                prefetch(words, links[parent, NEXT] * plan.node_words)  # Likely this level's next.
                prefetch(links, links[parent, NEXT] * links.shape[1])
            is_lost, work = refute(context, words[parent], progress.nodes)
            spent += work
            if is_lost:
                if is_of_frontier:
                    stay(frontier)
                continue
            if dives:
                release(frontier, links, first, progress.nodes)
            count = list_moves(plan, words[parent])
            if count == len(plan.moves) or progress.nodes + count > len(words):
                return FULL
            if 2 * (progress.nodes + count) > progress.table_size < len(table):
                grow_table(plan, progress, table, words)
            # All children are made first, so that their table slots load from memory together.
            first = progress.nodes
            for i in range(count):
                make_child(plan, words[first + i], words[parent], i)
                plan.hashes[i] = hash_of(plan, words[first + i])
                prefetch(table, plan.hashes[i] & (progress.table_size - 1))
            for i in range(count):  # Most children are known, and then their twins must load too.
                twin = table[plan.hashes[i] & (progress.table_size - 1)] & NODE_MASK
                prefetch(words, twin * plan.node_words)
            for i in range(count):
                if is_known(plan, progress, table, words, first + i, plan.hashes[i]):
                    continue
                if is_dead_end(plan, words[first + i]):
                    continue
                child, move = progress.nodes, plan.moves[i]
                progress.nodes += 1
                copy_node(plan, words[child], words[first + i])
                enter(progress, table, plan.hashes[i], child)
                links[child, PARENT], links[child, MOVE] = parent, move
                links[child, DEPTH] = links[parent, DEPTH] + cost(plan, words[parent], move)
                level, score = rate(plan, words[child], words[parent], links[child, DEPTH])
                if level == WINNING:
                    progress.last_node = child
                    return WON
                if dives:
                    hold(links, child, level, score)
                else:
                    push(frontier, links, child, level, score)
        if dives:
            release(frontier, links, first, progress.nodes)
        return PAUSED

    return advance

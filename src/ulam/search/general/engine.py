"""The general search: cyclic best-first, with a table that compares whole positions."""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, inner, kernel, prefetch
from ulam.rules.schema import Rules
from ulam.search.frontier import DEPTH, MOVE, PARENT, clear, pop, push
from ulam.search.general.dead_ends import is_dead_end
from ulam.search.general.moves import list_moves
from ulam.search.general.nodes import byte, copy_node, hash_of, stock_size, top, under
from ulam.search.general.plan import (
    CARDS,
    MAX_MOVES,
    POINTER,
    SINGLES,
    TO_WASTE,
    Pruning,
    encode,
)
from ulam.search.general.play import play, settle
from ulam.search.general.score import cards_out, score_of
from ulam.search.general.unfold import unfold
from ulam.search.general.weights import (
    LEVEL_HOME,
    LEVEL_MOVES,
    LEVEL_SCORE,
    LEVEL_TURNED,
    MOVES,
    SUPERMOVES,
)
from ulam.search.workspace import (
    FIRST_TABLE,
    FULL,
    LOST,
    NODE_MASK,
    PAUSED,
    ROOT,
    WON,
    Found,
    Limits,
    enter,
    resize_table,
    run_slices,
    states_in,
    winning_path,
    workspace,
)

ALL_PRUNING = Pruning()
EXTRA_MOVE = 1 << 16  # A node's DEPTH is its moves, plus this for each card parked.
SCORE_SHIFT = 2  # Scores are filed in steps of four.
ROOT_BUCKET = 1500  # Scores are filed relative to the root's, and mostly fall.


def search(
    rules: Rules, start: Position, limits: Limits, moves: bool, pruning: Pruning = ALL_PRUNING
) -> Found:
    plans, root = encode(rules, start, pruning)
    return search_encoded(rules, start, plans, root, limits, moves)


def search_encoded(
    rules: Rules, start: Position, plans: Array, root: Array, limits: Limits, moves: bool
) -> Found:
    space = workspace(limits.memory, len(root) // 8)
    nodes = space.words.view(np.uint8)
    nodes[ROOT] = root
    space.progress["nodes"] = 0
    won = run_slices(lambda budget: _advance(plans, *space, nodes, budget), space, limits)
    if not (won and moves):
        return Found(won, states_in(space))
    path = space.links[winning_path(space), MOVE]
    return Found(True, states_in(space), unfold(rules, start, plans, root, path))


@kernel
def _advance(
    plans: Array,
    frontiers: Array,
    progresses: Array,
    table: Array,
    links: Array,
    words: Array,
    nodes: Array,
    budget: int,
) -> int:
    """Expand up to `budget` nodes. `words` and `nodes` are two views of the same rows."""
    plan, frontier, progress = plans[0], frontiers[0], progresses[0]
    if progress.nodes == 0:
        clear(frontier, links)
        resize_table(progress, table, FIRST_TABLE)
        settle(plan, nodes[ROOT])
        progress.nodes, progress.last_node = ROOT + 1, ROOT
        if cards_out(plan, nodes[ROOT]) == 0:
            return WON
        plan.root_score, links[ROOT, DEPTH] = score_of(plan, nodes[ROOT], nodes[ROOT], True), 0
        enter(progress, table, hash_of(plan, words[ROOT]), ROOT)
        push(frontier, links, ROOT, 0, 0)
    for _ in range(budget):
        if frontier.size == 0:
            return LOST
        parent = pop(frontier, links)
        count = list_moves(plan, nodes[parent])
        if count == MAX_MOVES or progress.nodes + count > len(nodes):
            return FULL
        if 2 * (progress.nodes + count) > progress.table_size < len(table):
            _grow_table(plan, progress, table, words)
        # All children are made first, so that their table slots load from memory together.
        first = progress.nodes
        for i in range(count):
            copy_node(plan, words[first + i], words[parent])
            play(plan, nodes[first + i], plan.moves[i])
            plan.hashes[i] = hash_of(plan, words[first + i])
            prefetch(table, plan.hashes[i] & (progress.table_size - 1))
        out = cards_out(plan, nodes[parent])
        for i in range(count):  # Most children are known, and then their twins must load too.
            twin = table[plan.hashes[i] & (progress.table_size - 1)] & NODE_MASK
            prefetch(words, twin * plan.node_words)
        for i in range(count):
            if _is_known(plan, progress, table, words, first + i, plan.hashes[i]):
                continue
            if is_dead_end(plan, nodes[first + i]):
                continue
            child = progress.nodes
            progress.nodes += 1
            copy_node(plan, words[child], words[first + i])
            enter(progress, table, plan.hashes[i], child)
            links[child, PARENT], links[child, MOVE] = parent, plan.moves[i]
            links[child, DEPTH] = links[parent, DEPTH] + _cost(plan, nodes[parent], plan.moves[i])
            moves, extras = links[child, DEPTH] % EXTRA_MOVE, links[child, DEPTH] // EXTRA_MOVE
            child_out = cards_out(plan, nodes[child])
            if child_out == 0:
                progress.last_node = child
                return WON
            afresh = plan.kind == CARDS and child_out != out
            score = score_of(plan, nodes[child], nodes[parent], afresh) - plan.root_score
            level = _level(plan, nodes[child], moves, child_out, score)
            score += plan.weights[MOVES] * moves + plan.weights[SUPERMOVES] * extras >> 2
            push(frontier, links, child, level, ROOT_BUCKET + (score >> SCORE_SHIFT))
    return PAUSED


@inline
def _cost(plan: Record, node: Array, move: int) -> int:
    """One move, and for a supermove the cards that must be parked on the way."""
    card, source, cost = move & 255, move >> 8 & 255, 1
    if plan.groups == SINGLES and source < plan.piles and move >> 16 < plan.piles:
        rider = top(plan, node, source)
        while rider != card:
            rider, cost = under(node, rider), cost + EXTRA_MOVE
    return cost


@inline
def _level(plan: Record, node: Array, moves: int, out: int, score: int) -> int:
    turned, weights = byte(node, POINTER), plan.weights
    if plan.stock_to == TO_WASTE:
        turned = plan.stock - stock_size(plan, node) + (0 if plan.stock_at_hand else turned)
    level = weights[LEVEL_MOVES] * moves + weights[LEVEL_TURNED] * turned
    level += weights[LEVEL_HOME] * (plan.cards - out) - (weights[LEVEL_SCORE] * score >> 6)
    return int(level >> 4)


@inline
def _is_known(
    plan: Record, progress: Record, table: Array, words: Array, node: int, hashed: int
) -> bool:
    slot = hashed & (progress.table_size - 1)
    while table[slot]:
        if (table[slot] ^ hashed) & ~NODE_MASK == 0:
            known, differences = table[slot] & NODE_MASK, 0
            for word in range(plan.key_words):
                differences |= words[known, word] ^ words[node, word]
            if differences == 0:
                return True
        slot = (slot + 1) & (progress.table_size - 1)
    return False


@inner
def _grow_table(plan: Record, progress: Record, table: Array, words: Array) -> None:
    resize_table(progress, table, 4 * progress.table_size)
    for node in range(ROOT, progress.nodes):
        enter(progress, table, hash_of(plan, words[node]), node)

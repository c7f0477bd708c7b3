"""One run of a beam, at one width. It only finds wins.

Nodes compete within a *layer*: first for each place of the stock, and once that is spent or at
hand, for each number of cards out. A move waits as an entry of a heap, which holds its layer, its
score, its parent and the move. Its node is only kept once it is expanded.
"""

from ulam.jit import Array, Record, inline, kernel
from ulam.jit.across_lanes import total
from ulam.search.core.best_first import copy_node
from ulam.search.core.heaps import pop, push
from ulam.search.core.records import record
from ulam.search.core.workspace import FULL, LOST, PAUSED, WON, mixed
from ulam.search.games.groups.counts.complete import hash_of
from ulam.search.games.groups.counts.counting import cards_out, could_be_home
from ulam.search.games.groups.counts.dead_ends import is_dead_end
from ulam.search.games.groups.counts.game import NO_MOVE, advance_node, list_moves
from ulam.search.games.groups.counts.moves import MOVE_BITS, is_cleared, may_tap
from ulam.search.games.groups.counts.plan import ENTRY, NO_CARD, PASS, TURN
from ulam.search.games.groups.counts.prices import price_the_cards
from ulam.search.games.groups.counts.score import score_of

# An entry, from its lowest bit: the move, the parent, the score and the layer.
PARENT_BITS, SCORE_BITS = 22, 17
SCORE_SHIFT, LAYER_SHIFT = MOVE_BITS + PARENT_BITS, MOVE_BITS + PARENT_BITS + SCORE_BITS
MOST_NODES, SCORES, LAYERS = 1 << PARENT_BITS, 1 << SCORE_BITS, 1 << 63 - LAYER_SHIFT
FINENESS = 8  # A cost is so many times as much in a plan.
# `room` is what the width leaves of this layer. `closest` is the node that could have most at home.
RUN = record("width nodes work heaped layer room most_placed closest")


@kernel
def advance(plans: Array, runs: Array, seen: Array, heap: Array, words: Array, budget: int) -> int:
    """The first row of `words` holds the root. `seen` has the hashes of recent nodes.

    A run starts from zeros but for its width. A win is the last node.
    """
    plan, run = plans[0], runs[0]
    if run.nodes == 0:
        run.nodes, run.layer = 1, -1
        price_the_cards(plan, words[0])
        advance_node(plan, words[0], NO_MOVE)
    end = run.work + budget
    while run.work < end:
        if is_cleared(plan, words[run.nodes - 1]):
            return WON
        if run.nodes + 1 >= min(len(words), MOST_NODES) or run.heaped + len(plan.moves) > len(heap):
            return FULL
        if is_dead_end(plan, words[run.nodes - 1]):
            run.work, run.room = run.work + 2, run.room + 1
        else:
            _expand(plan, run, seen, heap, words)
        entry = _next_entry(run, heap)
        if entry == NO_MOVE:
            return LOST
        parent = words[entry >> MOVE_BITS & MOST_NODES - 1]
        _write_child(plan, words[run.nodes], parent, entry & (1 << MOVE_BITS) - 1)
        words[run.nodes, ENTRY], run.nodes = entry, run.nodes + 1
    return PAUSED


@inline
def _write_child(plan: Record, child: Array, parent: Array, move: int) -> None:
    copy_node(plan, child, parent)
    advance_node(plan, child, move)


@inline
def _expand(plan: Record, run: Record, seen: Array, heap: Array, words: Array) -> None:
    parent, child = words[run.nodes - 1], words[run.nodes]
    placed = total(could_be_home(cards_out(plan, parent)))
    if placed >= run.most_placed:
        run.most_placed, run.closest = placed, run.nodes - 1
    count = list_moves(plan, parent)
    run.work += count + 1
    for i in range(count):
        _write_child(plan, child, parent, plan.moves[i])
        hashed = mixed(hash_of(plan, child), child[PASS] << 8 | child[TURN])
        if seen[hashed & len(seen) - 1] != hashed:
            seen[hashed & len(seen) - 1] = hashed
            score = min(max(score_of(plan, child) // FINENESS + SCORES // 2, 0), SCORES - 1)
            entry = _layer(plan, child) << LAYER_SHIFT | score << SCORE_SHIFT
            push(heap, run.heaped, entry | run.nodes - 1 << MOVE_BITS | plan.moves[i])
            run.heaped += 1


@inline
def _layer(plan: Record, node: Array) -> int:
    if plan.at_hand:
        return total(cards_out(plan, node))
    turns = (node[PASS] - 1) * (plan.talon_size + 1) + node[TURN]
    return int(turns if may_tap(plan, node) else turns + total(cards_out(plan, node)))


@inline
def _next_entry(run: Record, heap: Array) -> int:
    while run.heaped:
        entry, run.heaped = heap[0], run.heaped - 1
        pop(heap, run.heaped)
        if entry >> LAYER_SHIFT != run.layer:
            run.layer, run.room = entry >> LAYER_SHIFT, run.width
        if run.room:
            run.room -= 1
            return int(entry)
    return NO_MOVE


def path_to(node: int, words: Array) -> tuple[list[int], Array]:
    """The moves from the root, and a copy of the node after each."""
    nodes = []
    while node:
        nodes.append(node)
        node = words.item(node, ENTRY) >> MOVE_BITS & MOST_NODES - 1
    rows = words[nodes[::-1]]
    return (rows[:, ENTRY] & (1 << MOVE_BITS) - 1).tolist(), rows


@kernel
def retrace(plans: Array, node: Array, move: int) -> int:
    """Put the move and the safe ones after it in `plan.log`, and count them."""
    plan = plans[0]
    plan.logged = 0
    advance_node(plan, node, move)
    count, plan.logged = plan.logged, NO_CARD
    return int(count)

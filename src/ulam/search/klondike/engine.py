"""The Klondike search: cyclic best-first over compact states."""

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, kernel, prefetch
from ulam.rules.schema import Rules
from ulam.search.frontier import DEPTH, MOVE, PARENT, clear, pop, push, stay
from ulam.search.klondike.deadlock import is_deadlocked
from ulam.search.klondike.moves import list_children, promise, settled
from ulam.search.klondike.plan import (
    BROUGHT,
    MAX_CHILDREN,
    NODE_WORDS,
    PASS,
    UNLIMITED,
    Pruning,
    State,
    encode,
    is_won,
    state_at,
    store,
)
from ulam.search.klondike.probe import PROBE, forget, this_threads_probe, try_to_win
from ulam.search.klondike.unfold import unfold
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
    mixed,
    resize_table,
    run_slices,
    states_in,
    winning_path,
    workspace,
)

ALL_PRUNING = Pruning()
PROBE_AFTER = 500  # Smaller searches end sooner without it.
PROBE_BUDGET = 3000


def search(
    rules: Rules, start: Position, limits: Limits, moves: bool, pruning: Pruning = ALL_PRUNING
) -> Found:
    plans, root = encode(rules, start, pruning)
    space = workspace(limits.memory - PROBE.itemsize, NODE_WORDS)
    space.words[ROOT], space.progress["nodes"] = (*root, 0), 0
    probes = this_threads_probe()
    won = run_slices(lambda budget: _advance(plans, probes, *space, budget), space, limits)
    states = states_in(space) + int(probes["visits"][0])
    if not (won and moves):
        return Found(won, states)
    path = [(space.links[node, MOVE], space.words[node, BROUGHT]) for node in winning_path(space)]
    return Found(True, states, unfold(rules, start, plans, root, path))


@kernel
def _advance(
    plans: Array,
    probes: Array,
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
        forget(probes[0])
        resize_table(progress, table, FIRST_TABLE)
        root = settled(plan, state_at(words[ROOT]))
        store(words[ROOT], root, 0)
        progress.nodes, progress.last_node, links[ROOT, DEPTH] = ROOT + 1, ROOT, 0
        if is_won(plan, root):
            return WON
        enter(progress, table, _hash(root), ROOT)
        push(frontier, links, ROOT, 0, 0)
    visits = probes[0].visits
    for expanded in range(budget):
        if frontier.size == 0:
            return LOST
        if expanded + probes[0].visits - visits > budget:
            break
        parent = pop(frontier, links)
        if _is_refuted(plans, probes[0], state_at(words[parent]), progress.nodes):
            stay(frontier)
            continue
        count = list_children(plan, state_at(words[parent]))
        if count == MAX_CHILDREN or progress.nodes + count > len(words):
            return FULL
        if 2 * (progress.nodes + count) > progress.table_size < len(table):
            _grow_table(progress, table, words)
        for i in range(count):
            prefetch(table, _hash(state_at(plan.children[i])) & (progress.table_size - 1))
        for i in range(count):
            state = state_at(plan.children[i])
            hashed = _hash(state)
            if _is_known(plan, progress, table, words, state, hashed):
                continue
            child = progress.nodes
            progress.nodes += 1
            store(words[child], state, plan.children[i, BROUGHT])
            enter(progress, table, hashed, child)
            links[child, PARENT], links[child, MOVE] = parent, plan.moves[i]
            links[child, DEPTH] = links[parent, DEPTH] + 1
            if is_won(plan, state):
                progress.last_node = child
                return WON
            push(frontier, links, child, _level(plan, state), promise(plan, state))
    return PAUSED


@inline
def _is_refuted(plans: Array, probe: Record, state: State, nodes: int) -> bool:
    """Under `plans[1]` all the stock is at hand and cards come back. What it loses is lost."""
    if is_deadlocked(plans[0], state):
        return True
    if not plans[0].easier_games or nodes < PROBE_AFTER:
        return False
    at_hand = State(state.unmoved, state.home, state.hidden, 0)
    return try_to_win(plans[1], probe, at_hand, PROBE_BUDGET) == LOST


@inline
def _level(plan: Record, state: State) -> int:
    return 52 - count_bits(state.unmoved & ~plan.stock if plan.lazy_stock else state.unmoved)


@inline
def _hash(state: State) -> int:
    return mixed(mixed(mixed(0, state.unmoved), state.home), 0)


@inline
def _is_known(
    plan: Record, progress: Record, table: Array, words: Array, state: State, hashed: int
) -> bool:
    slot = hashed & (progress.table_size - 1)
    while table[slot]:
        if (table[slot] ^ hashed) & ~NODE_MASK == 0:
            known = state_at(words[table[slot] & NODE_MASK])
            same_cards = known.unmoved == state.unmoved and known.home == state.home
            if same_cards and _is_no_later(plan, known.clock, state.clock):
                return True
        slot = (slot + 1) & (progress.table_size - 1)
    return False


@inline
def _is_no_later(plan: Record, known: int, clock: int) -> bool:
    """Does turning lead from the known place in the stock to this one, with no later pass?"""
    if plan.redeals == UNLIMITED and clock == 0:
        return True
    if known >= clock:
        return known == clock
    ahead = clock % PASS - known % PASS
    in_step = ahead >= 0 and ahead % plan.draw == 0
    return bool(in_step or (known // PASS < clock // PASS and clock % PASS % plan.draw == 0))


@inner
def _grow_table(progress: Record, table: Array, words: Array) -> None:
    resize_table(progress, table, 4 * progress.table_size)
    for node in range(ROOT, progress.nodes):
        enter(progress, table, _hash(state_at(words[node])), node)

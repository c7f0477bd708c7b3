"""Short wins of Klondike: the search's own states, ranked also by the moves spent on them.

Every card goes home once, so only the other moves count: turns, and moves to the tableau. Shifts
between twins are not foreseen, and states are dropped freely, so nothing here is a proof.
"""

from collections.abc import Iterator

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, large_kernel
from ulam.rules.schema import Rules
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.probe import LEAST_MEMORY, NODE_WORDS, State, beside_a_probe, state_at, store
from ulam.search.core.stages import WIN, Share, Stage
from ulam.search.core.workspace import PAUSED, ROOT, SLICE, WON, mixed, states_in, workspace
from ulam.search.games.klondike.deadlock import is_deadlocked
from ulam.search.games.klondike.engine import winning_line
from ulam.search.games.klondike.moves import list_children, promise, settled
from ulam.search.games.klondike.plan import (
    BROUGHT,
    CLOCK,
    HIDDEN,
    HOME,
    PASS,
    TO_HOME,
    UNMOVED,
    Pruning,
    covers,
    encode,
    is_won,
)

SPENT_SHIFT = 16  # A node's clock word holds the moves spent too, above the clock.
PLAIN = Pruning(lazy_stock=False, eager_home=False)  # Those two hide moves.
SHARE = Share(1300)  # For an everyday solution.
MOVE_WEIGHT = 8


def _runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    """One brief look for a win that a person would play."""
    yield _shortest(rules, start, budget.left_in_turn())


def _shortest(rules: Rules, start: Position, limits: Limits) -> Found:
    (plans, root), budget = encode(rules, start, PLAIN), Budget(limits)
    # With a limit on passes, a state's clock is the true place in the stock.
    plans["redeals"] = min(plans["redeals"][0], PASS)
    plans["bound"], is_won_yet = 1 << 20, False
    space = workspace(beside_a_probe(limits).memory, NODE_WORDS)  # As the next stage has it.
    space.words[ROOT], space.progress["nodes"] = (*root, 0), 0
    status = PAUSED
    while status in (PAUSED, WON) and not budget.ran_out():
        status = _advance(plans, None, *space, min(100 + states_in(space) // 8, SLICE))
        budget.states = states_in(space)
        if status == WON:
            clock = space.words[space.progress["last_node"][0], CLOCK]
            plans["bound"], is_won_yet = clock >> SPENT_SHIFT, True
    if not is_won_yet:
        return Found(None, budget.states)
    return Found(True, budget.states, winning_line(rules, start, plans, root, space))


@inline
def _state(node: Array) -> State:
    return State(node[UNMOVED], node[HOME], node[HIDDEN], node[CLOCK] & (1 << SPENT_SHIFT) - 1)


@inline
def _spent(node: Array) -> int:
    return int(node[CLOCK] >> SPENT_SHIFT)


@inline
def _begin(plan: Record, root: Array) -> bool:
    store(root, settled(plan, _state(root)), 0)
    return is_won(plan, _state(root))


@inline
def _list_moves(plan: Record, parent: Array) -> int:
    return list_children(plan, _state(parent))


@inline
def _turns_for(plan: Record, cards: int) -> int:
    return int((cards + plan.draw - 1) // plan.draw)


@inline
def _turns_to_the_end(plan: Record, state: State) -> int:
    return _turns_for(plan, count_bits(state.unmoved & plan.stock) - state.clock % PASS)


@inline
def _turns_between(plan: Record, before: State, after: State) -> int:
    """To bring up the stock card that was played, which lay on top of the new waste."""
    place = after.clock % PASS + 1
    if after.clock // PASS == before.clock // PASS:
        return _turns_for(plan, place - before.clock % PASS)
    return _turns_to_the_end(plan, before) + 1 + _turns_for(plan, place)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    before, after = _state(parent), state_at(plan.children[index])
    move, brought = plan.moves[index], plan.children[index, BROUGHT]
    spent = _spent(parent) + (move & TO_HOME == 0) + 2 * count_bits(brought)
    if (before.unmoved & plan.stock) >> (move & 63) & 1:
        spent += _turns_between(plan, before, after)
    store(child, after, brought)
    child[CLOCK] |= spent << SPENT_SHIFT


@inline
def _is_dead_end(plan: Record, node: Array) -> bool:
    is_too_long = _spent(node) + _turns_to_the_end(plan, _state(node)) >= plan.bound
    return is_too_long or is_deadlocked(plan, _state(node))


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    state = _state(child)
    if is_won(plan, state):
        return WINNING, 0
    promised = promise(plan, State(state.unmoved, state.home, state.hidden, 0))
    return 52 - count_bits(state.unmoved), promised + MOVE_WEIGHT * _spent(child)


@inline
def _hash(plan: Record, node: Array) -> int:
    return mixed(mixed(mixed(0, node[UNMOVED]), node[HOME]), node[CLOCK] % PASS)


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    same_cards = known[UNMOVED] == node[UNMOVED] and known[HOME] == node[HOME]
    same_place = known[CLOCK] % PASS == node[CLOCK] % PASS
    return bool(same_cards and same_place and _spent(known) <= _spent(node))


_advance = best_first(
    begin=_begin,
    list_moves=_list_moves,
    make_child=_make_child,
    rate=_rate,
    hash_of=_hash,
    stands_for=_stands_for,
    is_dead_end=_is_dead_end,
    compiled=large_kernel,
)
KLONDIKE_SHORT_WINS = Stage(
    "klondike-short-wins",
    covers,
    _runs,
    WIN,
    SHARE,
    LEAST_MEMORY,
    is_for_moves=True,
    short_win=_shortest,
)

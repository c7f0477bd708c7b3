"""The Klondike search: cyclic best-first over compact states."""

import numpy as np

from ulam.deals.position import Position
from ulam.deals.rows import Pattern
from ulam.jit import Array, Record, count_bits, inline, kernel, large_kernel
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.batches import batched
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.frontier import MOVE
from ulam.search.core.limits import Draft, Found, Limits
from ulam.search.core.probe import (
    LEAST_MEMORY,
    State,
    beside_a_probe,
    forget,
    prober,
    state_at,
    store,
    this_threads_probe,
)
from ulam.search.core.stages import Batch, Stage, afresh
from ulam.search.core.workspace import (
    Workspace,
    explore,
    mixed,
    states_in,
    winning_path,
)
from ulam.search.games.klondike.deadlock import is_deadlocked
from ulam.search.games.klondike.moves import list_children, promise, rivalry, settled
from ulam.search.games.klondike.plan import (
    BROUGHT,
    PASS,
    UNLIMITED,
    Pruning,
    covers,
    encode,
    is_won,
    redealt,
)
from ulam.search.games.klondike.refuting import begin_refuting, refute
from ulam.search.games.klondike.unfold import unfold

ALL_PRUNING = Pruning()
NOISE = 7  # Up to so much is added to a score, so that dives differ.
try_to_win = prober(
    settled=settled,
    is_won=is_won,
    is_dead_end=is_deadlocked,
    list_children=list_children,
    promise=promise,
)


def search(
    rules: Rules, start: Position, limits: Limits, moves: bool, pruning: Pruning = ALL_PRUNING
) -> Found:
    plans, root = encode(rules, start, pruning)
    _forget(probes := this_threads_probe())
    won, space = explore(_advance, plans, (*root, 0), beside_a_probe(limits), (plans, probes))
    line = winning_line(rules, start, plans, root, space) if won and moves else None
    return Found(won, states_in(space) + int(probes["visits"][0]), line)


def winning_line(
    rules: Rules, start: Position, plans: Array, root: State, space: Workspace
) -> Draft:
    path = [(space.links[node, MOVE], space.words[node, BROUGHT]) for node in winning_path(space)]
    return unfold(rules, start, plans, root, path)


def _batch(rules: Rules, pattern: Pattern) -> Batch | None:
    like, columns = pattern
    piles = {name: columns[name] for name in like.shape.names[Kind.TABLEAU]}
    if any(len(pile) > like.hidden.get(name, 0) + 1 for name, pile in piles.items()):
        return None  # Only in some deals would the open cards be runs.
    plans, heights = encode(rules, like, ALL_PRUNING)[0], np.array([*map(len, piles.values())])
    decide = _in_batches(plans, (plans, this_threads_probe()), heights)
    order = columns[Kind.STOCK][::-1] + [card for pile in piles.values() for card in pile]
    return Batch(order, lambda rows, limits: decide(rows, beside_a_probe(limits)))


@inline
def _load(
    plans: Array, context: tuple[Array, Array], heights: Array, cards: Array, root: Array
) -> None:
    forget(context[1][0])
    store(root, redealt(plans[0], heights, cards), 0)


@kernel
def _forget(probes: Array) -> None:
    forget(probes[0])


@inline
def _begin(plan: Record, root: Array) -> bool:
    store(root, settled(plan, state_at(root)), 0)
    begin_refuting(plan, state_at(root))
    return is_won(plan, state_at(root))


@inline
def _list_moves(plan: Record, parent: Array) -> int:
    return list_children(plan, state_at(parent))


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    store(child, state_at(plan.children[index]), plan.children[index, BROUGHT])


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    state = state_at(child)
    if is_won(plan, state):
        return WINNING, 0
    noise = _hash(plan, child) >> 40 & NOISE
    score = promise(plan, state) + rivalry(plan, state) + 3 * (state.clock != 0) + noise
    return _level(plan, state), score


@inline
def _level(plan: Record, state: State) -> int:
    return 52 - count_bits(state.unmoved & ~plan.stock if plan.lazy_stock else state.unmoved)


@inline
def _hash(plan: Record, node: Array) -> int:
    state = state_at(node)
    return mixed(mixed(mixed(0, state.unmoved), state.home), 0)


@inline
def _stands_for(plan: Record, known_node: Array, node: Array) -> bool:
    known, state = state_at(known_node), state_at(node)
    same_cards = known.unmoved == state.unmoved and known.home == state.home
    return same_cards and _is_no_later(plan, known.clock, state.clock)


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


_advance = best_first(
    begin=_begin,
    list_moves=_list_moves,
    make_child=_make_child,
    rate=_rate,
    hash_of=_hash,
    stands_for=_stands_for,
    refute=refute,
    dives=True,
    compiled=large_kernel,
)
_in_batches = batched(_advance, _load)
KLONDIKE = Stage("klondike", covers, afresh(search), least_memory=LEAST_MEMORY, batch=_batch)

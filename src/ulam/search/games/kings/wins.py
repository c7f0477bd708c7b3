"""Look for a win by real moves, taking positions with the same heights and foundations for one.

A move sends a card home, takes one back for a cell's card to lie on, or lowers a pile. What lies on
that card goes to a spare host, and to the cells as far as it must. As some moves are never tried,
this shows no loss.
"""

from ulam.jit import Array, Record, as_bytes, count_bits, highest_bit, inline, inner, lowest_bit
from ulam.search.core.best_first import WINNING, best_first, copy_node
from ulam.search.core.model import offer
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.sets_by_rank import bag_at, keep, minus, plus, riders_of, wanted_by
from ulam.search.games.kings.plan import A_CELL, A_FOUNDATION, CELLS, HOME, MAX_HEIGHT, RUNS

A_HOST = A_FOUNDATION + 1  # A move is source | target << 8 | face << 16. A target may be this.
CELL_COST = 5  # In the score, beside one for each card that is not home.


@inline
def _size(node: Array, word: int) -> int:
    return count_bits(node[word]) + count_bits(node[word + 1])


@inline
def _hosted(plan: Record, node: Array) -> int:
    """The faces that have a spare host."""
    bare = 0
    for pile in range(plan.piles):
        bare |= node[RUNS + pile] & -node[RUNS + pile]
    return riders_of(bare)


@inline
def _load(run: int, face: int) -> int:
    return run & (1 << face) - 1


@inline
def _cells_to_clear(load: int, hosted: int) -> int:
    return count_bits(load >> highest_bit(load & hosted) + 1)


@inline
def _list_moves(plan: Record, node: Array) -> int:
    hosted, wanted = _hosted(plan, node), wanted_by(bag_at(node, HOME))
    free, plan.listed = plan.cells - _size(node, CELLS), 0
    for pile in range(plan.piles):
        run = node[RUNS + pile]
        if byte(as_bytes(node), pile) > 1 and _cells_to_clear(run, hosted) <= free:
            base = highest_bit(run)
            offer(plan, pile | (A_HOST if hosted >> base & 1 else A_CELL) << 8 | base << 16)
        going = run & wanted
        while going:
            face, going = lowest_bit(going), going & going - 1
            if _cells_to_clear(_load(run, face), hosted) <= free:
                offer(plan, pile | A_FOUNDATION << 8 | face << 16)
    tops = node[HOME] & ~(node[HOME] >> 4) | node[HOME + 1] & ~(node[HOME + 1] >> 4)
    coming = tops & hosted * plan.removable
    while coming:
        face, coming = lowest_bit(coming), coming & coming - 1
        if riders_of(1 << face) & node[CELLS]:
            offer(plan, A_FOUNDATION | A_HOST << 8 | face << 16)
    return int(plan.listed)


@inner
def _step(plan: Record, node: Array, source: int, target: int, face: int) -> None:
    """One real move, of a card with its load."""
    cards = 1 << face
    if target == A_HOST:
        target = 0
        while not riders_of(node[RUNS + target] & -node[RUNS + target]) & cards:
            target += 1
    if source < A_CELL:
        cards |= _load(node[RUNS + source], face)
        node[RUNS + source] ^= cards
        if not node[RUNS + source]:
            height = byte(as_bytes(node), source) - 1
            put(as_bytes(node), source, height)
            node[RUNS + source] = plan.runs[source, height]
    else:
        word = CELLS if source == A_CELL else HOME
        keep(node, word, minus(bag_at(node, word), cards))
    if target < A_CELL:
        node[RUNS + target] |= cards
    else:
        word = CELLS if target == A_CELL else HOME
        keep(node, word, plus(bag_at(node, word), cards))
    entry = plan.log[plan.logged]
    entry[0], entry[1], entry[2], plan.logged = source, target, face, plan.logged + 1


@inner
def play(plan: Record, node: Array, move: int) -> None:
    source, target, face, plan.logged = move & 255, move >> 8 & 255, move >> 16, 0
    if source < A_CELL and target != A_HOST:
        movable = _load(node[RUNS + source], face) & _hosted(plan, node)
        if movable:
            _step(plan, node, source, A_HOST, highest_bit(movable))
        while _load(node[RUNS + source], face):
            _step(plan, node, source, A_CELL, lowest_bit(node[RUNS + source]))
    _step(plan, node, source, target, face)
    settle(plan, node, source != A_FOUNDATION)


@inner
def settle(plan: Record, node: Array, sends_home: bool) -> None:
    """Empty the cells as far as may be, and send home each bare card that lies on a host."""
    logged = -1
    while logged < plan.logged:
        logged, wanted = plan.logged, wanted_by(bag_at(node, HOME)) * sends_home
        dropping = node[CELLS] & _hosted(plan, node)
        if dropping:
            _step(plan, node, A_CELL, A_HOST, highest_bit(dropping))
        elif node[CELLS] & wanted:
            _step(plan, node, A_CELL, A_FOUNDATION, lowest_bit(node[CELLS] & wanted))
        else:
            for pile in range(plan.piles):
                run = node[RUNS + pile]
                if run & -run & wanted and run & run - 1:
                    _step(plan, node, pile, A_FOUNDATION, lowest_bit(run))
                    break


@inline
def runs_to_move(plan: Record, node: Array) -> int:
    """With none, the lowest card out is always bare, so the game is won."""
    runs = 0
    for pile in range(plan.piles):
        runs += max(byte(as_bytes(node), pile) - 1, 0)
    return runs


@inline
def _begin(plan: Record, root: Array) -> bool:
    plan.logged = 0
    settle(plan, root, True)
    return runs_to_move(plan, root) == 0


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    play(plan, child, plan.moves[index])


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    runs = runs_to_move(plan, node)
    score = CELL_COST * _size(node, CELLS) + MAX_HEIGHT - _size(node, HOME)
    return MAX_HEIGHT - runs if runs else WINNING, score


advance = best_first(begin=_begin, list_moves=_list_moves, make_child=_make_child, rate=_rate)

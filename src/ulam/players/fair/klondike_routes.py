"""How the lookahead player decides in Klondike with an endless stock.

Nothing is learned until a card turns up, so a decision is a whole route to the next one. The
shortest routes are tried on guesses of the face-down cards, each with a short search for a win.
After each round of guesses, the half of the routes that won least is dropped.
"""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, inner, kernel, lowest_bit
from ulam.players.fair.scratch import forget_all, is_new, seed_dice, shuffle
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.workspace import WON, mixed
from ulam.search.games.klondike.moves import list_children, moved, settled
from ulam.search.games.klondike.plan import (
    BROUGHT,
    CLOCK,
    NODE_WORDS,
    Pruning,
    State,
    covers,
    covers_position,
    encode,
    face_up,
    state_at,
    store,
)
from ulam.search.games.klondike.probe import forget, this_threads_probe, try_to_win
from ulam.search.games.klondike.unfold import steps_of, take_step

MAX_NODES = 4096
MAX_ROUTES = 16
TRIES = 400  # In each round, shared among the routes that are left.
SEARCH_BUDGET = 250
_ROUTES = np.dtype(
    [
        ("words", np.int64, (MAX_NODES, NODE_WORDS)),  # A tree of states. A route ends in a leaf.
        *[(name, np.int64, MAX_NODES) for name in ("parent", "move", "turning")],
        *[(name, np.int64, MAX_ROUTES) for name in ("leaf", "score")],
        ("met", np.int64, 2 * MAX_NODES),
        ("unseen", np.int64, 64),
        ("dice", np.int64, 1),
    ],
    align=True,
)


def has_routes(rules: Rules, start: Position) -> bool:
    return rules.stock.passes == "unlimited" and covers(rules) and covers_position(rules, start)


def take_best_route(line: Line, disguised: Position, seed: int, number: int) -> bool:
    """Play on until a card turns up, if any can. Only the disguised position is looked at."""
    plans, root = encode(line.referee.rules, disguised, Pruning())
    routes, path = np.zeros(1, _ROUTES), np.zeros((64, 2), np.int64)
    length = _decide(plans, routes, this_threads_probe(), root, path, seed, number)
    if length < 0:
        return False
    for step in steps_of(plans, root, path[:length][::-1], to_the_end=False):
        if take_step(line, step).position.hidden != disguised.hidden:
            break
    return True


@kernel
def _decide(
    plans: Array, all_routes: Array, probes: Array, root: State, path: Array, seed: int, number: int
) -> int:
    """Write the best route, last move first, and return its length. It is -1 if there is none."""
    plan, routes = plans[0], all_routes[0]
    start = settled(plan, root)
    if start.hidden != root.hidden:
        return 0
    count = _find_routes(plan, routes, start)
    if count == 0:
        return -1
    seed_dice(routes.dice, seed, number + root.hidden)
    plans[1] = plans[0]  # The second plan holds each guess.
    while count > 1:
        for _ in range(TRIES // count):
            _guess(plans[1], routes, start)
            forget(probes[0])
            for i in range(count):
                routes.score[i] += _wins(plans[1], routes, probes[0], routes.leaf[i])
        _sort(routes, count)
        count = (count + 1) // 2
    node, length = routes.leaf[0], 0
    while node:
        path[length, 0], path[length, 1] = routes.move[node], routes.words[node, BROUGHT]
        node, length = routes.parent[node], length + 1
    return length


@inner
def _find_routes(plan: Record, routes: Record, start: State) -> int:
    """Breadth first. A move that turns a card up counts only where it first becomes possible."""
    forget_all(routes.met)
    store(routes.words[0], start, 0)
    is_new(routes.met, _hash(start))
    routes.parent[0], routes.turning[0], nodes, count = 0, 0, 1, 0
    for node in range(MAX_NODES):
        if node == nodes:
            break
        if state_at(routes.words[node]).hidden != start.hidden:
            continue
        before, routes.turning[node] = routes.turning[routes.parent[node]], 0
        for i in range(list_children(plan, state_at(routes.words[node]))):
            child = state_at(plan.children[i])
            turned = start.hidden & ~child.hidden
            routes.turning[node] |= turned
            if nodes == MAX_NODES or count == MAX_ROUTES:
                return count
            if turned & before or not is_new(routes.met, _hash(child)):
                continue
            store(routes.words[nodes], child, plan.children[i, BROUGHT])
            routes.parent[nodes], routes.move[nodes] = node, plan.moves[i]
            if turned:
                routes.leaf[count], routes.score[count], count = nodes, 0, count + 1
            nodes += 1
    return count


@inline
def _hash(state: State) -> int:
    return mixed(mixed(mixed(0, state.unmoved), state.home), state.clock)


@inner
def _guess(plan: Record, routes: Record, start: State) -> None:
    """Deal the hidden cards afresh beneath the piles' bases."""
    count, cards = 0, start.hidden
    while cards:
        routes.unseen[count], count, cards = lowest_bit(cards), count + 1, cards & cards - 1
    shuffle(routes.dice, routes.unseen, count)
    bases = face_up(plan, start) & start.unmoved
    plan.floors &= ~start.hidden
    while bases:
        upper = lowest_bit(bases)
        for depth in range(plan.depth[upper] - 1, -1, -1):
            count -= 1
            lower = routes.unseen[count]
            plan.beneath[upper], plan.depth[lower], upper = 1 << lower, depth, lower
        plan.beneath[upper] = 0
        plan.floors |= 1 << upper
        bases &= bases - 1


@inner
def _wins(plan: Record, routes: Record, probe: Record, leaf: int) -> bool:
    unmoved, home, hidden, clock = state_at(routes.words[routes.parent[leaf]])
    before = State((unmoved | hidden) & ~(hidden & plan.floors & plan.kings), home, hidden, clock)
    words = routes.words[leaf]
    after = moved(plan, before, routes.move[leaf], words[BROUGHT], words[CLOCK])
    return try_to_win(plan, probe, after, SEARCH_BUDGET) == WON


@inline
def _sort(routes: Record, count: int) -> None:
    """Best first. Of equal routes, the shorter stays ahead."""
    for i in range(1, count):
        leaf, score, place = routes.leaf[i], routes.score[i], i
        while place and routes.score[place - 1] < score:
            routes.leaf[place], routes.score[place] = (
                routes.leaf[place - 1],
                routes.score[place - 1],
            )
            place -= 1
        routes.leaf[place], routes.score[place] = leaf, score

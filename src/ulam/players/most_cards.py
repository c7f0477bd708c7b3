"""The line that brings most cards home, with every card known.

A win is the most there is. Failing that, a search meets every position that could beat the richest
so far. It drops no dead ends, as a lost position still gains cards. The other pruning rules only
put a move off or send a card home sooner, so the line that they keep in place of another has at
least as many cards home at its end.
"""

from collections.abc import Callable
from dataclasses import replace
from functools import cache
from typing import NamedTuple

import numpy as np
from msgspec import structs

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, kernel
from ulam.players.fair.encoding import INDEX, MOVE, Encoding
from ulam.players.fair.roster import quickest_encoding
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.families.pyramid import Pyramid
from ulam.rules.schema import Rules
from ulam.search import solver
from ulam.search.core.best_first import WINNING, Advance, best_first, has_same_key
from ulam.search.core.limits import Budget, Found, Limit, Limits
from ulam.search.core.workspace import ROOT, explore, release_if_large, states_in, winning_path
from ulam.search.roster import search_for

ZERO_COST = 512  # The frontier's score for it.


class MostCards(NamedTuple):
    cards: int
    bound: int  # No line brings more home. If it equals `cards`, they are proved the most.
    states: int
    line: Line | None = None
    ran_out: Limit | None = None
    won: bool | None = None  # Can the game be won? None if that is undecided.


def most_cards(rules: Rules, start: Position, limits: Limits, moves: bool) -> MostCards:
    """The search for a win gets half of the time. `moves` asks for the line, which is replayed."""
    budget, halved = Budget(limits), replace(limits, seconds=limits.seconds / 2)
    if isinstance(rules.layout, Pyramid) and not rules.pyramid.clear_stock:
        # Its win may leave cards that could still be paired, so the strict game has the most.
        won = solver.solve_position(rules, start, halved, False).won
        strict = structs.replace(rules, pyramid=structs.replace(rules.pyramid, clear_stock=True))
        found = most_cards(strict, start, budget.left(), moves)
        return found._replace(won=found.won or won)
    win = solver.solve_position(rules, start, halved, moves or rules.layout is not None)
    if win.won:
        line = _replayed(rules, start, win.line.moves) if win.line else None
        cards = line.referee.cards_home(line.position) if line else rules.deck.size
        return MostCards(cards, cards, win.states, line, won=True)
    found = _richest(rules, start, budget.left(), moves)
    release_if_large()
    won = win.won if found.won is None else found.won
    return found._replace(states=found.states + win.states, won=won)


def _replayed(rules: Rules, start: Position, moves: list[Move]) -> Line:
    line = Line(rules, start, is_draft=True)
    line.moves = moves
    line.position = referee_for(rules).replay(start, line.moves)
    return line


def _richest(rules: Rules, start: Position, limits: Limits, moves: bool) -> MostCards:
    stages, budget = search_for(rules, start, limits.memory), Budget(limits)
    if richest := next((stage.richest for stage in stages if stage.richest), None):
        found, cards = richest(rules, start, limits, moves)
        line = _replayed(rules, start, found.line.moves) if found.line else None
        bound = rules.deck.size
    else:
        found, cards, bound, line = _richest_by_best_first(rules, start, limits, moves)
    assert not line or line.referee.cards_home(line.position) == cards, "the referee disagrees"
    if found.won is not None or cards == bound:
        return MostCards(cards, cards, found.states, line, won=bool(found.won))
    ran_out = limits.reached(budget.seconds(), found.states) or "memory"
    return MostCards(cards, bound, found.states, line, ran_out)


def _richest_by_best_first(
    rules: Rules, start: Position, limits: Limits, moves: bool
) -> tuple[Found, int, int, Line | None]:
    """How the search ended, the most cards that it found, a bound on them, and their line."""
    encoding = quickest_encoding(rules, start)
    advance, find_richest, retrace = _kernels_for(encoding)
    plans, root = encoding.encode(rules, start, {})
    won, space = explore(advance, plans, root, limits, (plans, np.zeros(1, np.int64)))
    states = states_in(space)
    space.progress["last_node"], cards, bound = find_richest(plans, space.words[: states + 1])
    line = None
    if moves:
        nodes = space.words[[ROOT, *winning_path(space)]]
        path = np.zeros((len(nodes) - 1, 2), np.int64)
        retrace(plans, nodes, root.copy(), path)
        line = encoding.line_of(rules, start, plans, root, path)
    return Found(won, states), cards, bound, line


@cache
def _kernels_for(
    encoding: Encoding,
) -> tuple[Advance, Callable[..., tuple[int, int, int]], Callable[..., None]]:
    list_moves, make_child, settle = encoding.list_moves, encoding.make_child, encoding.begin
    cards_home, cards_out = encoding.cards_home, encoding.cards_out
    cost, upper_bound = encoding.cost, encoding.upper_bound

    @inline
    def most_in_reach(plan: Record, node: Array) -> int:
        return min(upper_bound(plan, node), cards_home(plan, node) + cards_out(plan, node))

    @inline
    def begin(plan: Record, root: Array) -> bool:
        settle(plan, root)
        cost(plan, root, root, True)
        return cards_out(plan, root) == 0

    @inline
    def rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
        if cards_out(plan, child) == 0:
            return WINNING, 0
        return cards_home(plan, child), ZERO_COST + (cost(plan, child, parent, False) >> 2)

    @inline
    def refute(context: tuple[Array, Array], node: Array, nodes: int) -> tuple[bool, int]:
        plan, best = context[0][0], context[1]
        best[0] = max(best[0], cards_home(plan, node))
        return most_in_reach(plan, node) <= best[0], 0

    @kernel
    def find_richest(plans: Array, words: Array) -> tuple[int, int, int]:
        """The first node with most cards home, their number, and the root's bound on it."""
        richest, most = ROOT, 0
        for node in range(ROOT, len(words)):
            cards = cards_home(plans[0], words[node])
            if cards > most:
                richest, most = node, cards
        return richest, most, most_in_reach(plans[0], words[ROOT])

    @kernel
    def retrace(plans: Array, nodes: Array, spare: Array, path: Array) -> None:
        """Find the move from each node to the next."""
        plan = plans[0]
        for step in range(len(path)):
            for index in range(list_moves(plan, nodes[step])):
                make_child(plan, spare, nodes[step], index)
                if has_same_key(plan, spare, nodes[step + 1]):
                    path[step, MOVE], path[step, INDEX] = plan.moves[index], index
                    break

    advance = best_first(
        begin=begin,
        list_moves=list_moves,
        make_child=make_child,
        rate=rate,
        stands_for=encoding.stands_for,
        refute=refute,
    )
    return advance, find_richest, retrace

"""Look for a win, then for a loss. A deal that falls between the two goes to a complete search."""

import math
from dataclasses import replace
from functools import cache

from ulam.cards import card, rank
from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.jit import Array, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck, Tableau
from ulam.search.core.best_first import Advance
from ulam.search.core.frontier import MOVE
from ulam.search.core.protocol import Search
from ulam.search.core.turns import Budget
from ulam.search.core.workspace import (
    ROOT,
    Found,
    Limits,
    run_slices,
    states_in,
    winning_path,
    workspace,
)
from ulam.search.games.kings import counted, wins
from ulam.search.games.kings.plan import A_CELL, A_FOUNDATION, CELLS, HOME, covers, encode

NO_MOVE = -1


class KingsSearch:
    def __init__(self, complete: Search) -> None:
        self.complete = complete

    def covers(self, rules: Rules, start: Position) -> bool:
        return covers(rules) and self.complete.covers(rules, start)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        (plans, root), budget = encode(rules, start), Budget(limits)
        won, path = _run(wins.advance, CELLS, plans, root, budget)
        if won:
            line = _unfold(rules, start, plans, root, path) if moves else None
            return Found(True, budget.states, line)
        if not budget.is_spent() and _run(counted.advance, HOME, plans, root, budget)[0] is False:
            return Found(False, budget.states)
        if budget.is_spent():
            return Found(None, budget.states)
        left = budget.left()
        self.complete.warm_up(rules, start)  # Few deals get here, so it waits until one does.
        found = self.complete.search(rules, start, left, moves)
        return replace(found, states=budget.states + found.states)

    def warm_up(self, rules: Rules, start: Position) -> None:
        _search_a_trivial_game()


def _run(
    advance: Advance, key_words: int, plans: Array, root: Array, budget: Budget
) -> tuple[bool | None, list[int]]:
    limits = budget.left()
    space = workspace(limits.memory, len(root))
    plans["key_words"], space.words[ROOT], space.progress["nodes"] = key_words, root, 0
    won = run_slices(lambda expansions: advance(plans, None, *space, expansions), space, limits)
    budget.states += states_in(space)
    return won, space.links[winning_path(space), MOVE].tolist() if won else []


def _unfold(rules: Rules, start: Position, plans: Array, root: Array, path: list[int]) -> Line:
    line, node = Line(rules, start, is_draft=True), root.copy()
    piles, names = line.position.piles, line.referee.names

    def name_of(place: int, top: list[int]) -> str:
        among = names["C" if place == A_CELL else "F"]
        return (
            names["T"][place] if place < A_CELL else next(n for n in among if piles[n][-1:] == top)
        )

    for move in [NO_MOVE, *path]:
        for source, target, face in plans["log"][0, : _logged_steps(plans, node, move)].tolist():
            moved = card(face // 4 + 1, face % 4)
            name = name_of(source, [moved])
            count = piles[name][::-1].index(moved) + 1
            line.move(name, "F" if target == A_FOUNDATION else name_of(target, []), count)
    while left := [name for name in (*names["T"], *names["C"]) if piles[name]]:
        line.move(min(left, key=lambda name: rank(piles[name][-1])), "F")
    return line


@kernel
def _logged_steps(plans: Array, node: Array, move: int) -> int:
    plan = plans[0]
    if move == NO_MOVE:
        plan.logged = 0
        wins.settle(plan, node, True)
    else:
        wins.play(plan, node, move)
    return int(plan.logged)


@cache
def _search_a_trivial_game() -> None:
    rules = Rules(deck=Deck(ranks=1), tableau=Tableau(piles=1, groups="runs", spaces="none"))
    plans, root = encode(rules, deal(rules, Dealer(), 1))
    for advance in wins.advance, counted.advance:
        _run(advance, HOME, plans, root, Budget(Limits(math.inf, 1 << 25)))
    _logged_steps(plans, root, NO_MOVE)

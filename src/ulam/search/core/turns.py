"""A complete search takes turns with brief runs that only look for a win."""

import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import partial

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.traits import is_over_one_deck
from ulam.search.core.protocol import Search
from ulam.search.core.workspace import Found, Limits

FIRST_TURN = 10_000  # Positions.
GROWTH = 8  # The complete search starts afresh at each turn, so its turns are few.
SLOW_GROWTH = 3  # Of its turns alone, with two decks. There it shows a loss soon or hardly ever.


class Budget:
    """What the runs so far have left of some limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._began, self.states = limits, time.monotonic(), 0

    def left(self) -> Limits:
        return self._limits.after(time.monotonic() - self._began, self.states)

    def is_spent(self) -> bool:
        return self.left().reached(0, 0) is not None


@dataclass(frozen=True)
class InTurns:
    honours: Callable[[Rules, Position], bool]
    runs: Callable[[Rules, Position, Budget, bool], Iterator[Found]]
    load_kernels: Callable[[Rules, Position], None]
    complete: Search

    def covers(self, rules: Rules, start: Position) -> bool:
        return self.honours(rules, start) and self.complete.covers(rules, start)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        budget, prove = Budget(limits), partial(self.complete.search, rules, start, moves=moves)
        growth = SLOW_GROWTH if is_over_one_deck(rules) else GROWTH
        return take_turns(prove, self.runs(rules, start, budget, moves), budget, growth)

    def warm_up(self, rules: Rules, start: Position) -> None:
        self.complete.warm_up(rules, start)
        self.load_kernels(rules, start)


def take_turns(
    prove: Callable[[Limits], Found], runs: Iterator[Found], budget: Budget, growth: int = GROWTH
) -> Found:
    """Each of `runs` must keep to what the budget has left when its turn comes."""
    turn, runs_turn, can_prove, can_run = FIRST_TURN, 2 * FIRST_TURN, True, True
    while (can_run or can_prove) and not budget.is_spent():
        if can_prove:
            left = budget.left()
            share = replace(left, states=min(turn, left.states)) if can_run else left
            found = prove(share)
            budget.states, can_prove = budget.states + found.states, found.states > share.states
            if found.won is not None:
                return replace(found, states=budget.states)
        turn_ends, turn, runs_turn = budget.states + runs_turn, growth * turn, GROWTH * runs_turn
        while can_run and budget.states < turn_ends and not budget.is_spent():
            if can_run := (run := next(runs, None)) is not None:
                budget.states += run.states
                if run.won:
                    return replace(run, states=budget.states)
    return Found(None, budget.states)

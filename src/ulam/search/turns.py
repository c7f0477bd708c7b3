"""A complete search takes turns with brief runs that only look for a win."""

import time
from collections.abc import Callable, Iterator
from dataclasses import replace

from ulam.search.workspace import Found, Limits

FIRST_TURN = 10_000  # Positions.
GROWTH = 8  # The complete search starts afresh at each turn, so its turns are few.


class Budget:
    """What the runs so far have left of some limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._began, self.states = limits, time.monotonic(), 0

    def left(self) -> Limits:
        return self._limits.after(time.monotonic() - self._began, self.states)

    def is_spent(self) -> bool:
        return self.left().reached(0, 0) is not None


def take_turns(prove: Callable[[Limits], Found], runs: Iterator[Found], budget: Budget) -> Found:
    """Each of `runs` must keep to what the budget has left when its turn comes."""
    turn, can_prove, can_run = FIRST_TURN, True, True
    while (can_run or can_prove) and not budget.is_spent():
        if can_prove:
            left = budget.left()
            share = replace(left, states=min(turn, left.states)) if can_run else left
            found = prove(share)
            budget.states, can_prove = budget.states + found.states, found.states > share.states
            if found.won is not None:
                return replace(found, states=budget.states)
        turn_ends, turn = budget.states + 2 * turn, GROWTH * turn
        while can_run and budget.states < turn_ends and not budget.is_spent():
            if can_run := (run := next(runs, None)) is not None:
                budget.states += run.states
                if run.won:
                    return replace(run, states=budget.states)
    return Found(None, budget.states)

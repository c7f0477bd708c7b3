"""Run the beam ever wider, with other weights each time. It finds wins, and never a loss."""

import itertools
from collections.abc import Iterator

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found
from ulam.search.core.stages import WIN, WINNING_TURNS, Stage
from ulam.search.core.workspace import PAUSED, SLICE, WON, release_workspace
from ulam.search.games.chains.loop import Arrays, advance, arrays_for, log_path, sizes
from ulam.search.games.chains.plan import covers, encode, weigh
from ulam.search.games.chains.unfold import unfold

FIRST_WIDTH, WIDENING = 16, 1.5
STEPS_PER_STATE = 16  # How they count as work. This gives them most of the time.


def runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    """They end with the widest that the memory holds."""
    plans, width = encode(rules, start), FIRST_WIDTH
    for run in itertools.count():
        shapes = sizes(width, int(plans["cards"][0]))
        if sum(count * kind.itemsize for count, kind in shapes) > budget.left().memory:
            return
        weigh(plans, run)
        yield _run(rules, start, plans, width, budget, moves)
        width = int(width * WIDENING)


def _run(
    rules: Rules, start: Position, plans: Array, width: int, budget: Budget, moves: bool
) -> Found:
    release_workspace()
    arrays, status, states = arrays_for(width, int(plans["cards"][0])), PAUSED, 0
    while status == PAUSED and not budget.left().reached(0, states):
        status = advance(plans, arrays, SLICE)
        states = int(arrays.beams["steps"][0]) // STEPS_PER_STATE + 1
    if status != WON:
        return Found(None, states)
    return Found(True, states, _line(rules, start, plans, arrays) if moves else None)


def _line(rules: Rules, start: Position, plans: Array, arrays: Arrays) -> Line:
    path = [int(arrays.beams["steps"][0]) - 1]
    while path[-1]:
        path.append(int(arrays.steps["parent"][path[-1]]))
    log_path(plans, arrays, arrays.steps[path[::-1]])
    return unfold(rules, start, plans["log"][0, : plans["logged"][0]].tolist())


CHAINS = Stage("chains", covers, runs, WIN, WINNING_TURNS)

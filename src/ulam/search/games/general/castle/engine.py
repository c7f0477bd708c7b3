"""The castle search: real moves first, then twins' swaps, then fewer twins, until one decides.

The first run drops a position whose key it knows, so it finds wins but shows no loss. If it finds
none, it goes on with swaps. If only swaps win, those faces are told apart and it starts again.
"""

from functools import partial

import numpy as np

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.probe import LEAST_MEMORY, beside_a_probe, this_threads_probe
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import ROOT, explore, run_slices, states_in, winning_moves
from ulam.search.games.general.castle.loop import advance, allow_swaps, trace
from ulam.search.games.general.castle.plan import covers, encode, tell_apart
from ulam.search.games.general.unfold import room_for_steps, take_steps
from ulam.search.lines.unfolding import Unfolding


def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    (plans, root), budget = encode(rules, start), Budget(beside_a_probe(limits))
    context = plans, this_threads_probe()
    while True:
        won, space = explore(advance, plans, root.view(np.int64), budget.left(), context)
        if won is False and not plans["swaps"][0]:
            allow_swaps(plans, space.frontier, space.links, space.words[: ROOT + states_in(space)])
            won = run_slices(partial(advance, plans, context, *space), space, budget.left())
        budget.states += states_in(space)
        if not won:
            return Found(won, budget.states)
        path = winning_moves(space)
        steps = room_for_steps(rules, len(path))
        count, swapped = trace(plans, root.copy(), path, steps)
        if not swapped:
            draft = Unfolding(rules, start)
            line = take_steps(draft, plans, steps[:count]) if moves else None
            return Found(True, budget.states, line)
        if budget.ran_out():
            return Found(None, budget.states)
        tell_apart(plans, swapped)


CASTLE = Stage("castle", covers, afresh(search), least_memory=LEAST_MEMORY)

"""The castle search: real moves first, then twins' swaps, then fewer twins, until one decides.

The first run drops a position whose key it knows, so it finds wins but shows no loss. If it finds
none, it goes on with swaps. If only swaps win, those faces are told apart and it starts again.
"""

import math
from functools import cache, partial

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck, Tableau
from ulam.search.core.frontier import MOVE
from ulam.search.core.specialist import Specialist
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
from ulam.search.games.castle.loop import advance, allow_swaps, trace
from ulam.search.games.castle.plan import covers, encode, tell_apart
from ulam.search.games.general.unfold import room_for_steps, take_steps
from ulam.search.games.klondike.probe import PROBE, this_threads_probe

LEAST_MEMORY = PROBE.itemsize * 3 // 2


def search(rules: Rules, start: Position, budget: Budget, moves: bool) -> Found:
    return search_encoded(rules, start, *encode(rules, start), budget, moves)


def search_encoded(
    rules: Rules, start: Position, plans: Array, root: Array, budget: Budget, moves: bool
) -> Found:
    space = workspace(budget.left().memory - PROBE.itemsize, len(root) // 8)
    slices = partial(advance, plans, (plans, this_threads_probe()), *space)
    while not budget.is_spent():
        space.words[ROOT], space.progress["nodes"] = root.view(np.int64), 0
        won = run_slices(slices, space, budget.left())
        if won is False and not plans["swaps"][0]:
            allow_swaps(plans, space.frontier, space.links, space.words[: ROOT + states_in(space)])
            won = run_slices(slices, space, budget.left())
        budget.states += states_in(space)
        if not won:
            return Found(won, budget.states)
        path = space.links[winning_path(space), MOVE].astype(np.int64)
        steps = room_for_steps(rules, len(path))
        count, swapped = trace(plans, root.copy(), path, steps)
        if not swapped:
            draft = Line(rules, start, is_draft=True)
            line = take_steps(draft, plans, steps[:count]) if moves else None
            return Found(True, budget.states, line)
        tell_apart(plans, swapped)
    return Found(None, budget.states)


@cache
def _search_a_trivial_game() -> None:
    """Its deals are won or lost, and between them they need every kernel."""
    rules = Rules(deck=Deck(suits=1, ranks=2), tableau=Tableau(piles=1, depth=2, spaces="none"))
    for number in (1, 2):
        start = deal(rules, Dealer(every_order=True), number)
        search(rules, start, Budget(Limits(math.inf, 1 << 25)), False)


CASTLE = Specialist(covers, search, _search_a_trivial_game, LEAST_MEMORY)

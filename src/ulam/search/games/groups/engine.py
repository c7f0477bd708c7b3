"""The two stages of the search of any game with piles. They share one workspace."""

import math
from collections.abc import Iterator, Mapping
from functools import partial
from itertools import cycle
from typing import NamedTuple

import numpy as np

from ulam import clock
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rulebook import book
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.stages import WIN, Share, Stage
from ulam.search.core.weights import factors
from ulam.search.core.workspace import (
    FULL,
    PAUSED,
    ROOT,
    WON,
    Workspace,
    states_in,
    winning_moves,
    workspace,
)
from ulam.search.games.groups import beam, complete
from ulam.search.games.groups.lines import unfold
from ulam.search.games.groups.plan import ALL_PRUNING, Pruning, encode, weights_for
from ulam.search.games.groups.weights import as_numbers

EXPANSIONS = 1000  # Between looks at the clock.
OFFERS = 10_000  # The same for the beam.
SETUP = 500  # What starting a run costs, in positions.
FIRST_WIDTH = 4
WIDER = 1.17  # From run to run. Many narrow runs win more often than a few wide ones.
BOLDNESS = 1, 2, 2  # The power of the factors that vary the weights, in turn.
SEEN_PER_WIDTH, MOST_SEEN = 1 << 9, 1 << 20


def covers(rules: Rules, start: Position) -> bool:
    return book.covers(rules)


def _shared_out(memory: int, node_words: int) -> tuple[Workspace, Array]:
    """The complete search's part, and the beam's words."""
    space = workspace(memory, node_words)
    own = len(space.words) * 2 // 3
    return space._replace(words=space.words[:own]), space.words[own:].reshape(-1)


def _prove(
    pruning: Pruning, rules: Rules, start: Position, budget: Budget, moves: bool
) -> Iterator[Found]:
    """It goes on from turn to turn where it left off."""
    plans, root = encode(rules, start, pruning)
    plans["forgets_turns"] = plans["at_hand"]
    space, _ = _shared_out(budget.left().memory, len(root))
    space.words[ROOT], space.progress["nodes"], counted = root, 0, 0
    while (status := complete.advance(plans, None, *space, EXPANSIONS)) == PAUSED:
        yield Found(None, states_in(space) - counted)
        counted = states_in(space)
    found = Found(None if status == FULL else status == WON, states_in(space) - counted)
    if found.won and moves:
        found.line = unfold(rules, start, plans, root, winning_moves(space).tolist())
    yield found


class Beam:
    """The runs of one deal."""

    class Arrays(NamedTuple):
        seen: Array
        heap: Array
        offers: Array
        words: Array

    def __init__(self, rules: Rules, start: Position) -> None:
        self.rules, self.start = rules, start
        self.plans, self.root = encode(rules, start, ALL_PRUNING)
        # With a limit on the passes, the stock is turned card by card to keep the stages apart.
        self.plans["at_hand"] &= self.plans["last_pass"] == book.UNLIMITED
        self.runs = np.zeros(1, beam.RUN)

    def run(self, weights: Mapping[str, float], width: int, limits: Limits, moves: bool) -> Found:
        """It keeps nothing in the workspace, so any search may take turns with it."""
        arrays, run, began = self._arrays(limits.memory, width), self.runs[0], clock.now()
        self.runs.view(np.int64)[:] = arrays.seen[:] = 0
        self.plans["weights"], run["width"] = as_numbers(weights), width
        arrays.words[0, :-1], run["work"] = self.root, SETUP + len(arrays.seen) // 64
        while (status := beam.advance(self.plans, self.runs, *arrays, OFFERS)) == PAUSED:
            if limits.reached(clock.now() - began, run["work"]):
                break
        found = Found(
            status == WON or None, int(run["work"]), ran_out="memory" if status == FULL else None
        )
        if found.won and moves:
            path = beam.winning_moves(run, arrays.offers, arrays.words)
            found.line = unfold(self.rules, self.start, self.plans, self.root, path)
        return found

    def _arrays(self, memory: int, width: int) -> Arrays:
        _, free = _shared_out(memory, len(self.root))
        row, part = len(self.root) + 1, len(free) // 32
        seen = min(SEEN_PER_WIDTH << width.bit_length(), MOST_SEEN, 1 << part.bit_length() - 1)
        offers = free[2 * part :][: 10 * part].view(np.int32).reshape(-1, beam.OFFER_FIELDS)
        words = free[12 * part :][: 20 * part // row * row].reshape(-1, row)
        return self.Arrays(free[:seen], free[part : 2 * part], offers, words)


def _look_for_wins(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    """Ever wider, and each time with other weights. A run that fills the memory is the widest."""
    runs, weights, width, widest = Beam(rules, start), weights_for(rules), FIRST_WIDTH, 1 << 20
    for run, boldness in enumerate(cycle(BOLDNESS)):
        scales = zip(weights.items(), factors(run, len(weights)), strict=True)
        varied = {
            name: weight * math.prod([factor] * boldness) for (name, weight), factor in scales
        }
        yield (found := runs.run(varied, width, budget.left(), moves))
        if found.ran_out:
            widest = width // 2
            if not widest:
                return
        width = min(math.ceil(width * WIDER), widest)


def complete_stage(pruning: Pruning = ALL_PRUNING) -> Stage:
    return Stage("groups", covers, partial(_prove, pruning), share=Share(5_000, growth=2))


GROUPS = complete_stage()
GROUPS_BEAM = Stage("groups-beam", covers, _look_for_wins, WIN, Share(20_000, growth=2))

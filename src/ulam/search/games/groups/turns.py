"""How a complete search and a beam share a deal's memory, and what each does in its turns.

Each of the beam's runs is wider than the last, and learns from those that failed:
- It has other weights, so that it fails in another way.
- It pays *tolls* for burying the cards that earlier runs came to need, and had not reached.
- It mostly sets out from somewhere on the line that has come closest to a win.
"""

import itertools
from collections.abc import Callable, Generator, Iterator, Mapping
from random import Random
from typing import NamedTuple, Protocol

from ulam import clock
from ulam.deals.position import Position
from ulam.jit import Array, Record
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.best_first import Advance
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.weights import factors
from ulam.search.core.workspace import FULL, PAUSED, ROOT, WON, Workspace, states_in, workspace

EXPANSIONS, OFFERS = 1000, 10_000  # Between looks at the clock: the complete search's, the beam's.
WIDER = 1.06  # From run to run. Many narrow runs win more often than a few wide ones.
AFRESH = 5  # One run in so many sets out from the deal.
FURTHEST = 0.9  # Along the closest line, for the others.
KEPT = 0.9  # The share of the tolls that lasts to the next run.
STEADY = ("stall",)  # Weights that no run varies.


class Trail(NamedTuple):
    """Some moves from the deal, with the nodes before, between and after them."""

    moves: list[int]
    nodes: list[Array]

    def cut(self, moves: int) -> "Trail":
        return Trail(self.moves[:moves], self.nodes[: moves + 1])


class Beam(Protocol):
    first_width: int
    weights: dict[str, float]
    outset: Trail
    runs: Array  # One record, of the last run.

    def run(
        self, weights: Mapping[str, float], width: int, limits: Limits, trail: Trail
    ) -> tuple[Found, Trail]:
        """From the trail's end, to a win or as close as it comes.

        It keeps nothing in the workspace, so any search may take turns with it.
        """

    def raise_tolls(self, closest: Array) -> None:
        """After a run that got no further than this node."""

    def line(self, moves: list[int]) -> Line: ...


def shared_out(memory: int, node_words: int) -> tuple[Workspace, Array]:
    """The complete search's part, and the beam's words."""
    space = workspace(memory, node_words)
    own = len(space.words) * 2 // 3
    return space._replace(words=space.words[:own]), space.words[own:].reshape(-1)


def in_slices(
    advance: Advance, plans: Array, root: Array, budget: Budget
) -> Generator[Found, None, tuple[Found, Workspace]]:
    """A complete search that goes on from turn to turn. Its last slice is returned, not yielded."""
    space, _ = shared_out(budget.left().memory, len(root))
    space.words[ROOT], space.progress["nodes"], counted = root, 0, 0
    while (status := advance(plans, None, *space, EXPANSIONS)) == PAUSED:
        yield Found(None, states_in(space) - counted)
        counted = states_in(space)
    return Found(None if status == FULL else status == WON, states_in(space) - counted), space


def run_beam(
    advance: Advance, arrays: tuple[Array, ...], run: Record, limits: Limits
) -> tuple[Found, int]:
    """Also gives the node that won, or else came closest."""
    began = clock.now()
    while (status := advance(*arrays, OFFERS)) == PAUSED:
        if limits.reached(clock.now() - began, run["work"]):
            break
    found = Found(status == WON or None, int(run["work"]))
    found.ran_out = "memory" if status == FULL else None
    return found, int(run["nodes"] - 1 if found.won else run["closest"])


def look_for_wins(
    beam_of: Callable[[Rules, Position], Beam],
    rules: Rules,
    start: Position,
    budget: Budget,
    moves: bool,
) -> Iterator[Found]:
    """A run that fills the memory is the widest."""
    beam, dice = beam_of(rules, start), Random(0).random
    closest, to_beat, width, widest = beam.outset, 0, float(beam.first_width), 1 << 20
    for run in itertools.count():
        kept = int(FURTHEST * dice() * len(closest.moves)) if run % AFRESH else 0
        weights = _varied(beam.weights, run)
        found, trail = beam.run(weights, int(width), budget.left(), closest.cut(kept))
        if found.won and moves:
            found.line = beam.line(trail.moves)
        yield found
        if found.ran_out:
            widest = int(width) // 2
            if not widest:
                return
        if (placed := int(beam.runs["most_placed"][0])) >= to_beat:
            closest, to_beat = trail, placed
        to_beat -= 1  # A line that leads nowhere must give way.
        if len(trail.moves) > kept:
            beam.raise_tolls(trail.nodes[-1])
        width = min(width * WIDER, widest)


def _varied(weights: Mapping[str, float], run: int) -> dict[str, float]:
    scales = zip(weights.items(), factors(run, len(weights)), strict=True)
    return {name: weight * (1 if name in STEADY else by) for (name, weight), by in scales}

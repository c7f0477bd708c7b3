"""Run the beam again and again, until it wins or is so wide that it drops nothing."""

import itertools
from collections.abc import Iterator
from functools import partial

import numpy as np

from ulam.deals.position import Position
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found, Limits
from ulam.search.core.stages import WIN, WINNING_TURNS, Stage
from ulam.search.core.workspace import (
    ROOT,
    run_slices,
    states_in,
    winning_moves,
    workspace,
)
from ulam.search.games.beam.blame import blamed
from ulam.search.games.beam.digging import DIG, MAX_MEMO, MAX_PILES
from ulam.search.games.beam.form import can_play, honours, is_long, slot_names
from ulam.search.games.beam.loop import MAX_CLUSTERS, RUN, advance
from ulam.search.games.beam.plan import HOME, THEN_DEAL, empty_layers, encode
from ulam.search.games.beam.weights import IN_WASTE, Weights, weights_for

FIRST_WIDTH = 8
QUEUE_WORDS = 9  # For each node: two rows of 12 bytes in each of three queues.
DIG_BUDGET = 200
FADING = 200_000  # After so many positions a move costs half as much, as a hard deal needs any win.
PER_MOVE_OF_A_SHORT_WIN = 120, 170, 240  # In turn.


def covers(rules: Rules, start: Position) -> bool:
    return is_long(rules) and honours(rules) and not start.dealing


def covers_in_part(rules: Rules, start: Position) -> bool:
    """Can it look for a win among only some of the legal moves?"""
    return is_long(rules) and can_play(rules) and not (honours(rules) or start.dealing)


def _can_dig(rules: Rules) -> bool:
    piles = rules.tableau.piles
    return (
        honours(rules)
        and rules.foundations.kind != "cards"
        and rules.tableau.groups == "same-suit"
        and piles <= MAX_PILES
        and (1 + rules.deck.size / piles) ** piles < 2**63  # The depths must fit in a word.
        and rules.stock.to != "waste"
        and not rules.reserve.size
    )


class Beam:
    """One run on one position."""

    def __init__(
        self, rules: Rules, start: Position, memory: int, weights: Weights, run: int
    ) -> None:
        self.rules, self.start, self.weights = rules, start, weights
        self.plans, root = encode(rules, start, weights, run)
        self.space = workspace(memory, len(root) + QUEUE_WORDS)
        nodes, flat = len(self.space.words), self.space.words.reshape(-1)
        self.words = flat[: nodes * len(root)].reshape(nodes, -1)
        self.queues = flat[nodes * len(root) :].view(np.int32).reshape(3, -1, 3)
        self.words[0] = root
        self.beams, self.digs, self.layers = np.empty(1, RUN), np.empty(1, DIG), empty_layers(rules)

    def run(self, width: int, limits: Limits, per_move: float = 0) -> bool | None:
        beam, space = self.beams[0], self.space
        beam["width"], beam["patience"] = width, self.weights.patience
        beam["per_move"] = per_move
        beam["cluster_limit"] = 1 + width**0.5 * self.weights.cluster / 100
        beam["cluster_mask"] = min(8 << width.bit_length(), MAX_CLUSTERS) - 1
        self.digs["budget"] = DIG_BUDGET + 4 * width if _can_dig(self.rules) else 0
        # With few piles there are few ways to dig, and a small memo stays in the cache.
        memo = min(64 << width.bit_length(), 32 << int(self.plans["piles"][0]), MAX_MEMO)
        self.digs["memo_mask"] = memo - 1
        space.progress["nodes"] = 0
        own = self.plans, self.beams, self.digs, self.layers, self.queues
        shared = space.progress, space.table, space.links, self.words
        return run_slices(partial(advance, *own, *shared), space, limits)

    def line(self) -> Line:
        line, names = Line(self.rules, self.start, is_draft=True), slot_names(self.rules)
        for move in winning_moves(self.space).tolist():
            count, source, target = move & 255, move >> 8 & 255, move >> 16 & 255
            if target == HOME:
                line.move(names[source], "F", count)
            elif len(names) - 1 in (source, target):
                line.turn()
            elif count:
                line.move_run(names[source], names[target], count)
            if move & THEN_DEAL:
                line.turn()
                line.play_forced()
        return line


def runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    """Runs with varied weights, until one decides or no wider one could do better.

    Narrow runs find most wins, but only a wide one proves a loss. So after each wide run, narrow
    ones get twice its positions.
    """
    wide, narrow, owed, weights = FIRST_WIDTH, FIRST_WIDTH, 0, weights_for(rules)
    blame, least_width = np.zeros(64), int(weights.least_width) if moves else 0
    for run in itertools.count():
        is_wide, left = owed <= 0 or narrow >= wide, budget.left()
        beam = Beam(rules, start, left.memory, weights, run)
        beam.plans["costs"][0, IN_WASTE] += blame.astype(np.int32)
        per_move = weights.per_move * FADING / (FADING + budget.states) if moves else 0
        won = beam.run(wide if is_wide else narrow, left, per_move)
        states, dropped = states_in(beam.space), beam.beams["dropped"][0]
        if won is not False or not dropped:
            line = beam.line() if won and moves else None
            del beam
            yield Found(won, states, line)
            return
        if is_wide:
            wide, owed = wide * (3 if dropped > 2 * states else 8), owed + 2 * states
        else:
            narrow, owed = narrow + narrow // 4, owed - states
        wide, narrow = max(wide, least_width), max(narrow, least_width)
        if rules.stock.to == "waste":
            blame = blamed(blame, beam.plans[0], beam.words[ROOT : ROOT + states].view(np.uint8))
        del beam  # Another search may need its memory.
        yield Found(None, states)


def _short_win(rules: Rules, start: Position, limits: Limits) -> Found:
    """The shortest win of ever wider runs, in which moves are dear."""
    budget, width, lines = Budget(limits), 8 * FIRST_WIDTH, []
    for run, per_move in enumerate(itertools.cycle(PER_MOVE_OF_A_SHORT_WIN)):
        beam = Beam(rules, start, limits.memory, weights_for(rules), run)
        won = beam.run(width, budget.left(), per_move)
        budget.states, width = budget.states + states_in(beam.space), width + width // 2
        if won:
            lines.append(beam.line())
        if won is None or budget.ran_out() or not beam.beams["dropped"][0]:
            break
    shortest = min(lines, key=lambda line: len(line.moves), default=None)
    return Found(bool(lines) or None, budget.states, shortest)


BEAM = Stage("beam", covers, runs, short_win=_short_win)
PARTIAL_BEAM = Stage("partial-beam", covers_in_part, runs, WIN, WINNING_TURNS, short_win=_short_win)

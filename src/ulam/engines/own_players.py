"""The engine for a user's player: compiled where that plays what Python plays."""

import itertools
from dataclasses import replace
from functools import cache, partial

from ulam.deals.position import Position
from ulam.engines.goals import kind_of, needs_the_line, outcome_of
from ulam.engines.outcomes import Array, Outcome
from ulam.engines.own_code import one_by_one
from ulam.engines.protocol import Trial
from ulam.engines.question import Question
from ulam.errors import UlamError, warn
from ulam.players import own
from ulam.players.roster import player_name
from ulam.players.view import Played
from ulam.referee.line import Line
from ulam.rules.function import Function

FIRST_CHECKS = 2  # Games that are also played plainly,
CHECK_EVERY = 1 << 13  # and after them, one in so many.


class OwnPlayers:
    def covers(self, question: Question) -> bool:
        return callable(question.player)

    def trial(self, question: Question) -> Trial:
        from ulam.functions.source import is_random

        assert callable(question.player)
        seat = _Seat(question, question.player)

        def judge(number: int, watch: Array) -> Outcome:
            start = question.start(number)
            line = cache(partial(seat.play_plainly, start, number))
            is_plain = needs_the_line(question)
            won, cards, moves = (
                own.Ending.of(line()) if is_plain else seat.play(start, number, watch)
            )
            return outcome_of(question, start, Played(won, cards, line), moves)

        trial = one_by_one(judge, seat.name, question, "simulate", kind_of(question))
        return replace(
            trial, is_random=is_random(question.player), is_interpreted=not seat.compiled
        )


class _Seat:
    def __init__(self, question: Question, player: Function) -> None:
        from ulam.functions.compiler.things import Unsupported
        from ulam.players.own_compiled import CompiledPlayer

        self._question, self._player, self.name = question, player, player_name(player)
        self._games = itertools.count()
        self.compiled: CompiledPlayer | None = None
        try:
            if not needs_the_line(question):  # A compiled player keeps no line.
                self.compiled = CompiledPlayer(question.rules, player, question.dealer.seed)
        except Unsupported as refusal:
            self._warn(f". {refusal}")
        self._has_failed = False

    def _warn(self, why: str) -> None:
        warn("%s runs slowly, as plain Python%s", self.name, why)

    def play_plainly(self, start: Position, number: int) -> Line:
        seed = self._question.dealer.seed
        try:
            return own.play(self._question.rules, start, self._player, seed, number)
        except UlamError as error:
            raise UlamError(f"{error}, on deal {number} of seed {seed}") from None

    def play(self, start: Position, number: int, watch: Array) -> own.Ending:
        compiled = self.compiled
        quick = compiled.play(start, number, watch) if compiled else None
        if quick and next(self._games) >= FIRST_CHECKS and number % CHECK_EVERY:
            return quick
        ending = own.Ending.of(self.play_plainly(start, number))
        if quick and quick != ending:
            self.compiled = None
            self._warn(f", because its compiled form differs on deal {number}.")
        elif compiled and not (quick or self._has_failed):
            self._has_failed = True
            self._warn(f", on some deals. {compiled.why_it_failed()}")
        return ending

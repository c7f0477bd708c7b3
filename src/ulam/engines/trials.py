"""A trial turns deal numbers into outcomes, by whichever engine covers the question."""

import threading
import time
import uuid
from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any, NamedTuple

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.players.roster import play
from ulam.referee.plain_play import has_no_move
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Game
from ulam.rules.function import Function, GameFunction
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.rules.traits import opens_like_klondike, require_no_choices

if TYPE_CHECKING:
    from ulam.jit import Array

QUESTIONS = ("win", "no-move", "passes")
UNDECIDED = -(2**62)  # No score is this low.
MAX_SCORES = 100_000


@dataclass(frozen=True, eq=False)
class Question:
    """All that decides a deal's outcome. It travels to the workers."""

    game: Game
    of: str = "win"
    dealer: Dealer = field(default_factory=Dealer)
    player: str | Function | None = None
    memory: int = 10**9
    against: "Question | None" = None  # A second game, to play on the same deals.
    token: str = field(default_factory=lambda: uuid.uuid4().hex, init=False)

    # A copy that comes over the network finds the trial that an earlier copy compiled.
    def __hash__(self) -> int:
        return hash(self.token)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Question) and self.token == other.token

    def check(self) -> "Question":
        game = self.game
        has_choices = isinstance(game, Rules) and not is_captive(game)
        if self.player is not None and not (has_choices and self.of == "win"):
            raise UlamError("a player needs a game with choices, and the question win")
        if self.of == "passes" and (has_choices or isinstance(game, GameFunction)):
            raise UlamError(
                "the question passes is for captive games. "
                "For a game with choices, try: ulam sweep GAME stock.passes=1,2,3"
            )
        if self.of == "no-move" and isinstance(game, GameFunction):
            raise UlamError("the question no-move needs a rules file, not a game function")
        if isinstance(game, Rules) and is_captive(game) and self.of != "no-move":
            require_no_choices(game)
        return self

    @property
    def pass_limit(self) -> float | None:
        """If outcomes are numbers of passes, the most that win."""
        game = self.game
        if isinstance(game, GameFunction) or not is_captive(game) or self.of == "no-move":
            return None
        return float("inf") if game.stock.passes == "unlimited" else game.stock.passes

    def is_hit(self, outcome: Any) -> Any:
        return outcome == 1 if self.pass_limit is None else outcome <= self.pass_limit


class Effort(NamedTuple):
    deal_seconds: float = 0.0
    deadline: float = float("inf")  # By time.time(), which other machines share.
    stop: threading.Event | None = None

    def is_over(self) -> bool:
        return time.time() > self.deadline or (self.stop is not None and self.stop.is_set())


@dataclass(frozen=True)
class Trial:
    outcomes: Callable[[int, int, Effort], "Array"]  # Fewer than asked if the effort is over.
    method: str = "simulate"
    is_fast: bool = True
    is_score: bool = False


@lru_cache(maxsize=32)
def trial_for(question: Question) -> Trial:
    """Engines are imported here, so that exact answers never load Numba."""
    game, dealer = question.game, question.dealer
    if question.against:
        return _paired(replace(question, against=None), question.against)
    if isinstance(game, GameFunction):
        from ulam.simulate.function import FunctionEngine

        engine = FunctionEngine(game, dealer)
        return Trial(
            lambda first, count, _: engine.outcomes(first, count),
            is_fast=engine.is_compiled,
            is_score=engine.is_score,
        )
    if question.of == "no-move" and opens_like_klondike(game):
        from ulam.simulate.no_move import stuck_deals

        return Trial(lambda first, count, _: stuck_deals(game, dealer, first, count))
    if question.of == "no-move":
        return _deal_by_deal(game, dealer, lambda start, *_: has_no_move(referee_for(game), start))
    if is_captive(game):
        from ulam.simulate.captive import passes_needed

        return Trial(lambda first, count, _: passes_needed(game, dealer, first, count))
    if (player := question.player) is not None:
        return _deal_by_deal(
            game, dealer, lambda start, n, _: play(game, start, player, dealer.seed, n)[0]
        )
    return _solved(game, dealer, question.memory)


def _deal_by_deal(
    rules: Rules, dealer: Dealer, judge: Callable[[Position, int, Effort], bool | None]
) -> Trial:
    def outcomes(first: int, count: int, effort: Effort) -> "Array":
        import numpy as np

        found = []
        for number in range(first, first + count):
            if effort.is_over():
                break
            outcome = judge(deal(rules, dealer, number), number, effort)
            found.append(UNDECIDED if outcome is None else outcome)
        return np.array(found, np.int64)

    return Trial(outcomes, is_fast=False)


def _solved(rules: Rules, dealer: Dealer, memory: int) -> Trial:
    from ulam.search.solver import solve_position
    from ulam.search.workspace import Limits

    def judge(start: Position, number: int, effort: Effort) -> bool | None:
        seconds = min(effort.deal_seconds, effort.deadline - time.time())
        return solve_position(rules, start, Limits(seconds, memory, effort.stop), False).won

    return replace(_deal_by_deal(rules, dealer, judge), method="solve")


def _paired(one: Question, other: Question) -> Trial:
    """The outcome is 2 * one's hit + the other's. For scores, it packs the two in one word."""
    trials = trial_for(one), trial_for(other)
    if trials[0].is_score != trials[1].is_score:
        raise UlamError("a game with a score can't be compared with one that is won or lost")
    method = "solve" if "solve" in (trials[0].method, trials[1].method) else "simulate"

    def outcomes(first: int, count: int, effort: Effort) -> "Array":
        import numpy as np

        a = trials[0].outcomes(first, count, effort)
        b = trials[1].outcomes(first, len(a), effort)
        a = a[: len(b)]
        if trials[0].is_score:
            if len(a) and max(abs(a).max(), abs(b).max()) >= 2**30:
                raise UlamError("compared scores have a limit of one billion")
            return (a << 32) + b
        pairs = 2 * one.is_hit(a).view(np.int8) + other.is_hit(b)
        if method != "solve":
            return pairs
        gave_up = (a.astype(np.int64) == UNDECIDED) | (b.astype(np.int64) == UNDECIDED)
        return np.where(gave_up, UNDECIDED, pairs.astype(np.int64))

    return Trial(outcomes, method, trials[0].is_fast and trials[1].is_fast, trials[0].is_score)


def unpair(outcome: int, is_score: bool) -> tuple[int, int]:
    if not is_score:
        return divmod(outcome, 2)
    first = (outcome + 2**31) >> 32
    return first, outcome - (first << 32)


class Batch(NamedTuple):
    first: int
    size: int
    counts: Counter[int]  # Of the decided deals, by outcome.
    first_with: dict[int, int]  # The lowest deal number with each outcome.
    undecided: list[int]
    seconds: float


def run_batch(question: Question, first: int, count: int, effort: Effort) -> Batch:
    from ulam.simulate.tally import tally

    trial, start = trial_for(question), time.perf_counter()
    outcomes = trial.outcomes(first, count, effort)
    counts, offsets = tally(outcomes)
    undecided = []
    if counts.pop(UNDECIDED, 0):
        undecided = [first + i for i, each in enumerate(outcomes.tolist()) if each == UNDECIDED]
    first_with = {outcome: first + offsets[outcome] for outcome in counts}
    return Batch(first, len(outcomes), counts, first_with, undecided, time.perf_counter() - start)

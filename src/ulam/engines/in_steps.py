"""The engines for games in steps: a player makes the choices, or a search that knows the deck."""

import random
from collections.abc import Callable
from dataclasses import replace
from typing import TypeVar

from ulam import clock
from ulam.engines.outcomes import SCORED, UNDECIDED, Array, Outcome, Outcomes, verdict
from ulam.engines.protocol import Effort, Trial, deal_by_deal
from ulam.engines.question import Question
from ulam.engines.watchdog import LOOK_SECONDS, Job
from ulam.errors import NoBound, UlamError, clip
from ulam.players.effort import EFFORTS
from ulam.rules.function import StepGame
from ulam.steps import all_known, sampling
from ulam.steps.best_play import BestPlay
from ulam.steps.cases import Cases, at_the_start, faces_of
from ulam.steps.limits import Meter, Outgrown, too_many
from ulam.steps.slips import may_choose
from ulam.steps.step import Score, Steps

T = TypeVar("T")
COUNTED_RUNS = 100_000  # If so many steps count the whole game, its deals get best play.
TRIAL_GAMES = 50  # Are played at random, to see whether a game has scores.
Judge = Callable[[Steps, int, Effort], Score | None]


def guarded(work: Callable[[], T], steps: Steps, patience: float) -> T:
    """Work that runs a user's steps, any one of which may never return."""
    with Job(work) as job:
        runs, since = steps.runs, clock.now()
        while not job.is_done_within(LOOK_SECONDS):
            if steps.runs != runs or not steps.is_running:
                runs, since = steps.runs, clock.now()
            elif clock.now() - since > patience:
                raise steps.fault(
                    f"one step was stopped after {patience:g} s. Does it loop for ever? "
                    "If it is only slow, raise --deal-seconds."
                )
        return job.result()


def trial_of(question: Question) -> Trial:
    game = question.game
    assert isinstance(game, StepGame)
    steps, has_choices = Steps(game), may_choose(game.function)
    best = guarded(lambda: _counted(question, steps), steps, question.patience)
    if best:
        results = [end.result for end in best.cases.ends.values()]
    else:
        results = guarded(lambda: _some_results(steps), steps, question.patience)
    is_chance = all(type(result) is bool for result in results)

    def deck(number: int) -> list[int]:
        source = question.source
        return source(number) if source else question.dealer.deck(game.deck.pack, number)

    def by_count(steps: Steps, number: int, effort: Effort) -> Score:
        assert best
        return best.play(faces_of(game, deck(number)))

    def by_sampling(steps: Steps, number: int, effort: Effort) -> Score:
        def look() -> None:
            if effort.is_over():
                raise Outgrown("time")

        dice = random.Random(f"{question.dealer.seed} {number}")
        return sampling.play(steps, deck(number), playouts, dice, look)

    def by_search(steps: Steps, number: int, effort: Effort) -> Score | None:
        seconds = effort.deal_seconds if is_chance else question.patience
        meter = Meter(question.memory, seconds, effort.is_over)
        try:
            return all_known.search(steps, faces_of(game, deck(number)), is_chance, meter.spend)
        except Outgrown:
            if is_chance:
                return None
            if effort.is_over():
                raise
            raise NoBound(f"deal {number} has too many lines of play to search") from None

    if question.knows_all:
        found = _trial(question, by_search, is_chance)
        return replace(found, method="solve" if is_chance else "simulate")
    playouts = EFFORTS["expert"] if question.player is None else question.effort or 0
    found = _trial(question, by_count if best else by_sampling, is_chance)
    player = ("best" if best else "expert") if has_choices else None
    return replace(found, player=None if question.player else player)


def _counted(question: Question, steps: Steps) -> BestPlay | None:
    seen = at_the_start(steps.game)
    if question.player == "best":
        try:
            return BestPlay(Cases(steps, seen, Meter(question.memory), steps.score))
        except Outgrown as limit:
            raise UlamError(too_many(steps.game.name, limit)) from None
    is_free = question.player is None and not question.knows_all
    return sampling.counted(steps, seen, COUNTED_RUNS) if is_free else None


def _some_results(steps: Steps) -> list[Score]:
    dice, pack = random.Random(0), steps.game.deck.pack
    decks = (dice.sample(pack, len(pack)) for _ in range(TRIAL_GAMES))
    return [sampling.play(steps, deck, 0, dice, lambda: None) for deck in decks]


def _trial(question: Question, judge: Judge, is_chance: bool) -> Trial:
    def outcomes(first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
        assert isinstance(question.game, StepGame)
        steps = Steps(question.game)

        def outcome(number: int, effort: Effort) -> Outcome | None:
            try:
                result = judge(steps, number, effort)
                if is_chance and result is not None and type(result) is not bool:
                    raise steps.fault(
                        f"it ended with True or False at first, and then with {clip(result)}. "
                        "End every game with a number, or none"
                    )
            except Outgrown:
                return None
            except NoBound:
                raise
            except UlamError as error:
                where = f"deal {number} of seed {question.dealer.seed}"
                raise UlamError(f"{str(error).rstrip('.')}, on {where}") from None
            if result is None or is_chance:
                return Outcome(UNDECIDED if result is None else verdict(bool(result)))
            is_whole = isinstance(result, int) and abs(result) < 2**62
            return Outcome(SCORED, int(result) if is_whole else float(result))

        play = deal_by_deal(outcome).outcomes
        return guarded(lambda: play(first, count, effort, wanted), steps, question.patience)

    return Trial(outcomes, "simulate", False, "chance" if is_chance else "score", True, True)

"""Answer one question: exactly in the time allowed, or by spending a budget on it."""

import math
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import replace
from typing import TypeVar

from ulam import clock
from ulam.engines.batch import run_batch
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.engines.tally import FIRST, SECOND, WHOLE, Group, Tally
from ulam.engines.watchdog import Job
from ulam.errors import UlamError, warn
from ulam.questions.odds import answers
from ulam.questions.odds.answers import Possible
from ulam.questions.odds.asking import search_limits
from ulam.questions.odds.enumeration import Method, NotExact
from ulam.questions.odds.exact_methods import exact_method, no_exact_method
from ulam.questions.odds.lazy_counts import lazy_method
from ulam.questions.results import Answer, Interrupted, Result
from ulam.referee.gains import span
from ulam.running.budget import Budget, IntervalOf, spend
from ulam.running.pools import WorkersLost
from ulam.running.run import REPORT_SECONDS, Run
from ulam.storage.ledger import spans_in_words

METHODS = ("auto", "exact", "simulate", "solve", "rare")
SCOUTED_DEALS = 1 << 16
SCOUT_SECONDS = 2
QUICK_SECONDS = 2  # The least that `auto` allows an exact method.
Progress = Callable[[Answer], None]
Tick = Callable[[], None]
R = TypeVar("R", bound=Result)


def choose_exact(
    question: Question, method: str, workers: int, lazily: bool = False
) -> Method | None:
    """`auto` deals `lazily` only without a budget, as a caller with one expects an interval."""
    if method not in ("auto", "exact"):
        return None
    if question.in_steps or question.player == "best":
        from ulam.questions.odds.best_play import best_play_method

        return best_play_method(question, method == "exact", lazily)
    if question.source:
        from ulam.deals.arrangements import Arrangements
        from ulam.questions.odds.from_position import every_arrangement

        if isinstance(question.source, Arrangements):
            return every_arrangement(question, workers, quick=method == "auto")
    exact = exact_method(question, workers, quick=method == "auto")
    if exact is None and method == "exact":
        raise no_exact_method(question)
    return exact or (lazy_method(question, quick=True) if lazily else None)


def count(
    blank: Answer, exact: Method, method: str, seconds: float, tick: Tick | None = None
) -> Answer | None:
    """None if `auto` should estimate after all."""
    limit = seconds if method == "exact" else max(QUICK_SECONDS, seconds / 2)
    began = clock.now()
    try:
        with Job(exact) as job:
            while not job.is_done_within(REPORT_SECONDS):
                if tick:
                    tick()
                if clock.now() - began > limit:
                    raise NotExact(
                        f"the exact count was not done in {limit:g} s. Raise --seconds, "
                        "or use --method simulate for an estimate with its interval."
                    )
            found = job.result()
    except NotExact:
        if method == "exact":
            raise
        return None
    return answers.exact_answer(replace(blank, seconds=clock.now() - began), found)


def estimate(
    run: Run,
    budget: Budget,
    blank: Answer,
    cited: Callable[[Answer], Answer],
    progress: Progress | None,
    tick: Tick | None = None,
) -> Answer:
    """`cited` adds the command to an answer."""
    blank = described(blank, run, budget)
    answers.refuse_a_claim_about_no_chance(blank)

    def interval(tally: Tally) -> tuple[float, float]:
        whole = answers.part_of(blank, tally, budget.error, bounds_of(run.question))
        return answers.widest_interval(whole)

    def so_far(possible: Possible) -> Answer:
        asked = replace(blank, seconds=run.seconds, spans=tuple(run.spans))
        asked = replace(asked, was_cut_short=budget.was_cut_short(run))
        answer = answers.estimated(asked, run.tally, budget.error, possible)
        steps = [] if run.trial.is_score else [*run.history, run.tally]
        trace = [(t.deals, answers.hits_in(blank, t.counts), len(t.undecided)) for t in steps]
        done = budget.share_spent(run, answers.widest_interval(answer))
        answer = replace(answer, trace=tuple(trace), done=done, first=run.spans[0].start)
        return replace(answer, version=run.closed_by) if run.closed_by else cited(answer)

    return carried_out(run, budget, interval, so_far, progress, tick)


def described(blank: Answer, run: Run, budget: Budget) -> Answer:
    method, limits = run.trial.method, search_limits(run.question, budget, run.trial.method)
    kind = "chance" if run.question.rare else run.trial.kind
    blank = replace(blank, player=run.trial.player or blank.player)
    return replace(blank, method=method, kind=kind, confidence=budget.confidence, limits=limits)


def carried_out(
    run: Run,
    budget: Budget,
    interval: IntervalOf,
    so_far: Callable[[Possible], R],
    progress: Callable[[R], None] | None,
    tick: Tick | None,
) -> R:
    """Spend the budget. Ctrl-C or a lost cluster gives the result so far."""
    bounds = bounds_of(run.question)

    def report() -> None:
        if tick:
            tick()
        if progress and run.tally.deals:
            progress(so_far(bounds))

    run.on_progress = report
    try:
        if not run.is_complete:
            spend(run, budget, interval)
        run.require_deals()
        run.is_complete = True
        possible = _scouted(run, budget) or bounds
    except KeyboardInterrupt:
        if not run.tally.deals:
            raise
        raise Interrupted(so_far(bounds)) from None
    except WorkersLost as lost:
        if not run.tally.deals:
            raise
        warn("The run ends with the answer so far, as %s.", lost)
        return so_far(bounds)
    if run.spans[0].start < run.first or run.spans[-1].stop > run.first + budget.deals:
        warn(
            "The saved run holds more deals than asked, and the answer is for all of them: %s.",
            spans_in_words(run.spans),
        )
    return so_far(possible)


def bounds_of(question: Question) -> Possible:
    """The least and the most of a goal that counts."""
    goal = question.goal
    if not goal or goal.needed is not None:
        return answers.nothing_more

    def ends(each: Question) -> tuple[float, float]:
        return span(each.rules, goal)

    sides = {WHOLE: ends(question)}
    if question.against:
        one, other = ends(question), ends(question.against)
        sides = {WHOLE: (other[0] - one[1], other[1] - one[0]), FIRST: one, SECOND: other}
    return lambda group, side: sides[side]


def _scouted(run: Run, budget: Budget) -> Possible | None:
    """A short run may have met no rare payout, so look through more deals for the extremes."""
    if not run.may_hide_a_payout or run.tally.dealt >= SCOUTED_DEALS:
        return None
    seconds = max(SCOUT_SECONDS / 10, min(SCOUT_SECONDS, budget.seconds - run.seconds))
    effort, scouted = Effort(deadline=time.time() + seconds), Tally()
    first, stop = run.first + run.reach, run.first + min(SCOUTED_DEALS, run.available)
    step, pace = max(64, run.reach), min(seconds / 2, run.seconds / run.tally.dealt)
    with suppress(UlamError):  # The function need not work on deals that were not asked for.
        while (step := min(step, stop - first, int((effort.deadline - time.time()) / pace))) > 0:
            batch = run_batch(run.question, first, step, effort)
            scouted += batch.tally
            first, step, pace = first + step, 4 * step, max(batch.seconds, 1e-6) / step

    def extremes(group: Group, side: int) -> Sequence[float]:
        values = scouted.sample(group, side).counts.by_value
        return (min(values), max(values)) if values else ()

    return extremes


def exact_seconds(budget: Budget, given: object) -> float:
    """Only seconds that the user gave limit an exact count."""
    return math.inf if given is None else budget.seconds

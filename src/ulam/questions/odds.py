"""What are the odds?"""

import os
import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ulam import inputs
from ulam.engines.trials import QUESTIONS, Question
from ulam.errors import UlamError
from ulam.inputs import Number, Stated
from ulam.players.roster import find_player, player_name
from ulam.questions.dealing import dealer_for
from ulam.questions.exact_methods import Method, exact_method, formula_for, no_exact_method
from ulam.questions.results import Answer, Interrupted
from ulam.rules.catalogue import Changes, GameLike, load
from ulam.rules.function import Function
from ulam.rules.settings import flatten
from ulam.running.run import Budget, Run, opened
from ulam.stats import intervals
from ulam.storage.ledger import Tally

METHODS = ("auto", "exact", "simulate", "solve")
DEFAULT_BUDGET = Budget(deals=10**8, seconds=20)
Progress = Callable[[Answer], None]


def odds(
    game: GameLike,
    *,
    of: str = "win",
    set: Changes = None,
    method: str = "auto",
    deals: Number | None = None,
    precision: Number | None = None,
    seconds: Number | None = None,
    seed: Number = 0,
    workers: int | None = None,
    confidence: Number = 0.95,
    claim: Number | Fraction | None = None,
    shuffle: str = "perfect",
    player: str | Function | None = None,
    all_known: bool = False,
    deal_seconds: Number | None = None,
    memory: Number | None = None,
    save: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Answer:
    """The chance that a deal is won (`of="win"`), has no move, or needs each number of passes.

    The answer is exact if that is quick. Otherwise it is an estimate from `deals` deals, or to
    the half-width `precision`, or for `seconds`; by default 1e8 deals or 20 s, whichever is less.
    `progress` is called now and then with the answer so far. docs/reference.md has the rest.
    """
    count = inputs.worker_count(workers)
    question = ask(game, set, of, seed, shuffle, player, inputs.memory(memory, count))
    budget = Budget.parse(deals, precision, seconds, deal_seconds, confidence, DEFAULT_BUDGET)
    stated = None if claim is None else inputs.probability("claim", claim)
    method = inputs.choice("method", method, METHODS)
    if all_known and player is None:
        raise UlamError("all-known sets a player's rate beside the solver's, so it needs a player")
    if save is not None or cluster is not None:
        if method == "exact":
            raise UlamError("save and cluster are for estimates, not for the method exact")
        method = "simulate"
    changes = flatten(set or {})
    if exact := choose_exact(question, method, count):
        return replace(exact_answer(question, exact, stated), changes=changes)
    with opened(question, count, None if save is None else Path(save), cluster) as run:
        answer = estimate(run, budget, stated, changes, progress)
    if formula := formula_for(question):
        answer = replace(answer, known=formula().chance)
    if all_known:
        same_deals = replace(budget, deals=run.tally.deals, precision=None)
        try:
            with opened(replace(question, player=None), count, None, cluster) as solved:
                return replace(
                    answer, all_known=estimate(solved, same_deals, None, changes, progress)
                )
        except Interrupted as stop:
            assert isinstance(stop.result, Answer)
            raise Interrupted(replace(answer, all_known=stop.result)) from None
    return answer


def ask(
    game: GameLike,
    changes: Changes,
    of: str,
    seed: Number,
    shuffle: str,
    player: str | Function | None,
    memory: int,
) -> Question:
    dealer = dealer_for(seed, shuffle, None)
    of = inputs.choice("question", of, QUESTIONS)
    found = None if player is None else find_player(player)
    return Question(load(game, changes), of, dealer, found, memory).check()


def choose_exact(question: Question, method: str, workers: int) -> Method | None:
    if method not in ("auto", "exact"):
        return None
    exact = exact_method(question, workers, quick=method == "auto")
    if exact is None and method == "exact":
        raise no_exact_method(question)
    return exact


def _asked(question: Question, method: str) -> Answer:
    return Answer(
        game=question.game.name,
        rules=question.game.to_dict(),
        question=question.of,
        method=method,
        shuffle=question.dealer.name,
        player=None if question.player is None else player_name(question.player),
    )


def exact_answer(question: Question, method: Method, claim: Stated | None = None) -> Answer:
    start = time.perf_counter()
    how, chance, distribution = method()
    answer = replace(_asked(question, "exact"), how=how, seconds=time.perf_counter() - start)
    if distribution and (chance is None or question.of == "passes"):
        answer = _with_distribution(answer, distribution)
    if chance is None:
        _refuse_claim_about_score(claim)
        return answer
    verdict = claim and _verdict(claim, claim.low <= chance <= claim.high, None)
    return replace(answer, probability=float(chance), exact=chance, claim=verdict)


def _with_distribution(answer: Answer, shares: Mapping[int, Any]) -> Answer:
    distribution = {value: float(shares[value]) for value in sorted(shares)}
    mean = sum(value * share for value, share in distribution.items())
    return replace(answer, distribution=distribution, mean=mean)


def _verdict(claim: Stated, holds: bool, p_value: float | None) -> dict[str, Any]:
    verdict = "consistent" if holds else "rejected"
    return {"value": float(claim.value), "verdict": verdict, "p_value": p_value}


def _refuse_claim_about_score(claim: Stated | None) -> None:
    if claim:
        raise UlamError("a claim is about a chance, but this game gives a score")


def estimate(
    run: Run, budget: Budget, claim: Stated | None, changes: Changes, progress: Progress | None
) -> Answer:
    question, is_score = run.question, run.trial.is_score
    if is_score:
        _refuse_claim_about_score(claim)

    def so_far() -> Answer:
        answer = from_tally(question, run.tally, budget, run.trial.method, is_score, claim)
        steps = [*run.history, run.tally]
        trace = tuple((each.deals, hits_in(question, each), len(each.undecided)) for each in steps)
        done = budget.share_spent(run.tally.deals, run.seconds, interval(run.tally))
        return replace(
            answer, seconds=run.seconds, changes=dict(changes or {}), trace=trace, done=done
        )

    def interval(tally: Tally) -> intervals.Interval:
        if is_score:
            return intervals.mean_interval(tally.counts, budget.error)
        hits = hits_in(question, tally)
        return intervals.proportion(hits, len(tally.undecided), tally.deals, budget.error)

    if progress:
        run.on_progress = lambda: progress(so_far())
    try:
        run.spend(budget, interval)
    except KeyboardInterrupt:
        if not run.tally.deals:
            raise
        raise Interrupted(so_far()) from None
    return so_far()


def hits_in(question: Question, tally: Tally) -> int:
    return sum(deals for outcome, deals in tally.counts.items() if question.is_hit(outcome))


def from_tally(
    question: Question,
    tally: Tally,
    budget: Budget,
    method: str,
    is_score: bool,
    claim: Stated | None = None,
    hits: int | None = None,
) -> Answer:
    deals, undecided = tally.deals, len(tally.undecided)
    answer = replace(
        _asked(question, method),
        confidence=budget.confidence,
        deals=deals,
        undecided=undecided,
        seed=question.dealer.seed,
    )
    if is_score or (question.of == "passes" and hits is None):
        answer = _with_distribution(answer, {v: n / deals for v, n in tally.counts.items()})
        answer = replace(answer, mean_interval=intervals.mean_interval(tally.counts, budget.error))
    if is_score:
        return answer
    hits = hits_in(question, tally) if hits is None else hits
    verdict = None
    if claim:
        p_value = intervals.p_value(hits, undecided, deals, (float(claim.low), float(claim.high)))
        verdict = _verdict(claim, p_value >= budget.error, p_value)
    return replace(
        answer,
        probability=(hits + undecided / 2) / deals,
        interval=intervals.proportion(hits, undecided, deals, budget.error),
        hits=hits,
        claim=verdict,
    )

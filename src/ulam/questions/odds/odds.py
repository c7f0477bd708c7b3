"""What are the odds?"""

import math
import os
from collections.abc import Callable
from contextlib import ExitStack, closing
from dataclasses import replace
from fractions import Fraction
from pathlib import Path
from typing import Any

from ulam import clock, inputs
from ulam.engines.question import Question
from ulam.errors import NoBound, UlamError, warn
from ulam.inputs import MAX_DEALS, Number
from ulam.questions.numbers import span_of, warn_if_unshuffled
from ulam.questions.odds import answering, answers
from ulam.questions.odds.answering import METHODS, Progress, Tick, choose_exact
from ulam.questions.odds.answers import blank_for
from ulam.questions.odds.asking import Own, ask, command, spent, with_limits
from ulam.questions.odds.exact_methods import formula_for
from ulam.questions.odds.other_deals import with_other_deals
from ulam.questions.odds.saved_runs import notes_on
from ulam.questions.play_results import DealLike
from ulam.questions.results import Answer, Interrupted
from ulam.rules.catalogue import Changes, GameLike
from ulam.rules.function import Function
from ulam.rules.schema import Rules
from ulam.rules.settings import flatten, slug
from ulam.running.budget import Budget
from ulam.running.pools import Pool
from ulam.running.run import Run, pool_for
from ulam.storage.ledger import Ledger
from ulam.storage.rows import Rows
from ulam.storage.saved import SavedLedger, claimed
from ulam.storage.strategy import strategy_path

DEFAULT_BUDGET = Budget(deals=10**8, seconds=20)
File = str | os.PathLike[str]

AUTO_SECONDS = 60  # After so long on a position's arrangements, `auto` estimates after all.


def odds(
    game: GameLike,
    *,
    of: Own = "win",
    at_least: Number | None = None,
    within: Number | None = None,
    given: Own | None = None,
    by: Own | None = None,
    set: Changes = None,
    method: str = "auto",
    deals: Number | None = None,
    precision: Number | None = None,
    seconds: Number | None = None,
    seed: Number = 0,
    first: Number | None = None,
    numbering: str | None = None,
    deals_from: File | None = None,
    start: DealLike | None = None,
    workers: int | None = None,
    confidence: Number = 0.95,
    claim: Number | Fraction | None = None,
    shuffle: str = "perfect",
    player: str | Function | None = None,
    effort: Number | None = None,
    all_known: bool = False,
    strategy: File | None = None,
    deal_seconds: Number | None = None,
    memory: Number | None = None,
    save: File | Ledger | None = None,
    each: File | bool | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    tick: Tick | None = None,
) -> Answer:
    """The chance that a deal is won (`of="win"`), or another question about its deals.

    The answer is exact if that is quick. Otherwise it is an estimate from `deals` deals, or to
    the half-width `precision`, or for `seconds`; by default 1e8 deals or 20 s, whichever is less.
    `progress` is called now and then with the answer so far, and `tick` also before there is one.
    `start` is a position to play on from, as for `solve`, with `??` for any unknown cards.
    docs/reference.md has the rest.
    """
    count = inputs.worker_count(workers)
    usual = DEFAULT_BUDGET if deals_from is None else Budget()
    budget = Budget.parse(deals, precision, seconds, deal_seconds, confidence, usual)
    space, changes = inputs.memory(memory, count), flatten(set or {})
    aim, patience = with_limits(of, at_least, within), budget.patience
    question = ask(game, set, aim, seed, shuffle, player, space, given, by, patience, effort)
    method = inputs.choice("method", method, METHODS)
    claimed_chance = None if claim is None else inputs.probability("claim", claim)
    rows = Rows.at(each) if each else None
    question, about_deals = with_other_deals(question, numbering, deals_from)
    if start is not None:
        from ulam.questions.odds.from_position import from_position

        question, about_deals = from_position(question, start)
    question = replace(question, rare=method == "rare", keeps_rows=bool(each)).check()
    blank = blank_for(question, changes=changes, claimed=claimed_chance, **about_deals)
    start_at = _first_deal(question, first, numbering)
    if all_known and player is None and not question.in_steps:
        raise UlamError("all-known sets a player's rate beside the solver's, so it needs a player")
    options: dict[str, Any] = {
        "set": changes,
        "of": of,
        "at_least": at_least,
        "within": within,
        "given": given,
        "by": by,
        "shuffle": shuffle,
    }
    options |= {"numbering": numbering, "deals_from": deals_from}
    options |= {"from": start if start is None or isinstance(start, os.PathLike) else {}}
    options |= {"player": player, "effort": effort, "all_known": all_known, "claim": claim}

    if _peeks_at_new_deals(question, about_deals):
        fair = command("odds", [game], {"set": changes, "player": "expert"})
        blank = replace(blank, fair_command=fair or 'player="expert"')

    def cited(answer: Answer) -> Answer:
        how: dict[str, Any] = {"method": {"solve": "simulate"}.get(answer.method, answer.method)}
        if answer.dealt:
            how |= {"seed": question.dealer.seed, "first": answer.first}
            how |= spent(budget, answer.dealt, answer.limits)
        words = command("odds", [game], options | how)
        return replace(answer, command=words if len(answer.spans) < 2 else None)

    has_no_budget = (deals, precision, seconds) == (None,) * 3
    table = None if strategy is None else _strategy_file(question, method, strategy)
    method = "exact" if table else method

    def with_all_known(answer: Answer, pool: Pool, budget: Budget) -> Answer:
        unplayed = replace(question, player=None, effort=None, keeps_rows=False, knows_all=True)
        solved, bare = Run(unplayed, pool, Ledger(), start_at), answers.with_all_known(blank)
        return _beside(
            answer, lambda: answering.estimate(solved, budget, bare, lambda a: a, progress, tick)
        )

    ledger, save = (save, None) if isinstance(save, Ledger) else (Ledger(), save)
    only_estimated = {"save": save, "cluster": cluster, "each": each or None, "first": first}
    if reason := next((key for key, value in only_estimated.items() if value is not None), None):
        _insist_on_an_estimate(question, method, reason)
    elif exact := choose_exact(question, method, count, has_no_budget):
        limit, began = answering.exact_seconds(budget, seconds), clock.now()
        if is_best_play := question.in_steps or question.player == "best":
            from ulam.questions.odds.best_play import best_play_method

            insists = method == "exact"
            exact = best_play_method(question, insists, has_no_budget, limit, table, all_known)
            assert exact
            limit = math.inf  # It keeps to its seconds by itself.
        if start is not None and method == "auto":
            limit = min(limit, 2 * AUTO_SECONDS)  # A count may take half of it.
        if answer := answering.count(blank, exact, method, limit, tick):
            if all_known and not answer.all_known:
                with closing(pool_for(count, None)) as pool:
                    answer = with_all_known(answer, pool, budget)
            return cited(answer)
        if is_best_play and seconds is not None:
            counting = min(clock.now() - began, budget.seconds / 2)
            budget = replace(budget, seconds=budget.seconds - counting)
    with ExitStack() as stack:
        file = None
        if save is not None:
            file, (question,) = stack.enter_context(claimed(Path(save), [question]))
            blank = replace(blank, rules=question.game.to_dict())
            ledger = SavedLedger(file)
        if rows:
            stack.callback(rows.close)
            rows.go_on_from(ledger, start_at)
        pool = stack.enter_context(closing(pool_for(count, cluster)))
        run = Run(question, pool, ledger, start_at, rows)
        if file:
            file.note(notes_on(answering.described(blank, run, budget)))
        answer = answering.estimate(run, budget, replace(blank, rows=rows), cited, progress, tick)
        if all_known and run.is_complete:
            return with_all_known(answer, pool, replace(budget, deals=run.reach, precision=None))
    if answer.kind == "chance" and (formula := formula_for(question)):
        known = answering.count(blank, formula, "auto", 0)
        answer = replace(answer, known=known.exact if known else None)
    return answer


def _first_deal(question: Question, first: Number | None, numbering: str | None) -> int:
    least = min(1, span_of(numbering)[0])
    most = (question.source and question.source.count) or MAX_DEALS
    number = 1 if first is None else inputs.whole("first", first, least, most)
    warn_if_unshuffled(number, numbering and slug(numbering))
    return number


def _peeks_at_new_deals(question: Question, about_deals: dict[str, Any]) -> bool:
    """Is it a newcomer's first question, whose answer no player can expect?"""
    from ulam.questions.openings import has_hidden_cards

    game, is_solved = question.game, question.has_choices and question.player is None
    is_first = question.of == "win" and question.is_plain and not about_deals
    return is_solved and is_first and isinstance(game, Rules) and has_hidden_cards(game)


def _strategy_file(question: Question, method: str, name: File) -> Path:
    if not question.in_steps:
        raise UlamError("a strategy is written only for a game in steps. See docs/steps.md.")
    if method not in ("auto", "exact"):
        raise UlamError(f"a strategy comes from an exact count, not from the method {method}")
    return strategy_path(name)


def _insist_on_an_estimate(question: Question, method: str, option: str) -> None:
    if method == "exact":
        raise UlamError(f"{option} is for estimates, not for the method exact or a strategy")
    is_sure = method == "auto" and not (question.in_steps or question.player)
    if is_sure and option in ("save", "cluster") and choose_exact(question, method, 1):
        warn("With --%s this is simulated. Without it, the answer is exact.", option)


def _beside(answer: Answer, solve: Callable[[], Answer]) -> Answer:
    try:
        return replace(answer, all_known=solve())
    except NoBound as why:
        warn("There is no figure with every card known: %s.", why)
        return answer
    except KeyboardInterrupt as stop:
        so_far = getattr(stop, "result", None)
        raise Interrupted(replace(answer, all_known=so_far)) from None

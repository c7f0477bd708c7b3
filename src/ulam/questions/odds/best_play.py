"""Exact best play without peeking, of a game in steps or of a rules file."""

import math
from collections import Counter
from contextlib import suppress
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import Any

from ulam import cards, clock
from ulam.engines.in_steps import guarded
from ulam.engines.question import Question
from ulam.errors import UlamError
from ulam.exact import hidden_pairs
from ulam.questions.odds.enumeration import Exact, Method, NotExact
from ulam.rules.function import StepGame
from ulam.rules.shape import shape_of
from ulam.steps import all_known, strategy
from ulam.steps.best_play import BestPlay
from ulam.steps.cases import Cases, at_the_start
from ulam.steps.limits import Limit, Meter, Outgrown, too_many
from ulam.steps.step import Steps
from ulam.storage.strategy import write_strategy

# Of processor time, before `auto` estimates: with no budget, and with one of deals or precision.
UNHURRIED_SECONDS, HURRIED_SECONDS = 20, 3
ALL_KNOWN_WORK = 10**7
_WINDING_UP = 0.9  # A count stops at this share of its seconds, as freeing its memory takes time.


def best_play_method(
    question: Question,
    is_insisted: bool,
    has_no_budget: bool,
    seconds: float = math.inf,
    table: Path | None = None,
    with_all_known: bool = False,
) -> Method | None:
    """`seconds` are the user's, and `table` is a file for the strategy."""
    is_counted = question.player in (None, "best") and question.dealer.is_perfect
    if not (is_counted and question.is_plain):
        if is_insisted:
            raise UlamError(
                "best play is counted over all the deals of a perfect shuffle, so it takes no "
                "other player, shuffle, deals, given or by. Use --method simulate."
            )
        return None
    usual = UNHURRIED_SECONDS if has_no_budget else HURRIED_SECONDS
    usual *= 3 if question.player else 1  # Nothing but best play is wanted.
    computing = math.inf if is_insisted or seconds < math.inf else usual
    is_insisted |= question.player == "best" and (has_no_budget or seconds < math.inf)

    def count() -> Exact:
        ends = clock.now() + _WINDING_UP * (seconds if is_insisted else seconds / 2)
        new_meter = partial(Meter, question.memory, computing, lambda: clock.now() > ends)
        try:
            if not isinstance(question.game, StepGame):
                return _of_rules(question, new_meter())
            steps = Steps(question.game)
            return guarded(
                lambda: _in_steps(steps, new_meter(), table, with_all_known),
                steps,
                question.patience,
            )
        except Outgrown as limit:
            why = too_many(question.game.name, limit)
        raise (UlamError if is_insisted else NotExact)(why)  # Outside, so the cases are let go.

    return count


def _in_steps(steps: Steps, meter: Meter, table: Path | None, with_all_known: bool) -> Exact:
    cases = Cases(steps, at_the_start(steps.game), meter, steps.score)
    play = BestPlay(cases)
    is_chance = all(kind is bool for kind, _ in cases.ends)

    def exact(how: str, shares: dict[Any, Fraction]) -> Exact:
        if is_chance:
            return Exact(how, shares.get(True, Fraction(0)))
        return Exact(how, None, {+result: share for result, share in shares.items()})

    found = exact(f"by counting {cases.count:,} cases", play.follow()[0])
    if table:
        if not play.has_choices:
            raise UlamError(f"{steps.game.name} never offers a choice, so it has no strategy")
        write_strategy(table, strategy.table(play))
    if with_all_known:
        with suppress(Outgrown):
            known = all_known.count(cases, Limit(ALL_KNOWN_WORK))
            found = found._replace(all_known=exact("by following every line of play", known))
    return found._replace(player="best" if play.has_choices else None, map=strategy.map_of(play))


def _of_rules(question: Question, meter: Meter) -> Exact:
    rules, columns = question.rules, question.rules.columns
    if columns.hidden and columns.sum == "equal" and not columns.distinct:
        ranks = Counter(map(cards.rank, shape_of(rules).pack)).values()
        depths = [*Counter(pile for pile, _ in shape_of(rules).dealt).values()]
        chance = hidden_pairs.best_chance(ranks, depths, meter.spend)
        return Exact(f"by counting {meter.work // hidden_pairs.CASE_WORK:,} cases", chance)
    from ulam.players.best import BestPlayer

    player = BestPlayer(rules, meter.spend)
    if (blank := player.before_the_deal()) is None:
        raise NotExact(
            f"where {rules.name} lays some cards depends on what they are, so best play is not "
            "counted over all its deals. Use --method simulate."
        )
    return Exact("by trying every move and every card", player.chance(blank))

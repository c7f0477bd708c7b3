"""Exact answers to a user's functions, by dealing only what they read."""

import importlib
from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from fractions import Fraction
from typing import Any

from ulam import clock
from ulam.engines.question import Question
from ulam.engines.tally import check_groups
from ulam.errors import UlamError
from ulam.questions.odds.enumeration import Exact, Method, NotExact
from ulam.rules.function import GameFunction

QUICK_SECONDS, MOST_SECONDS = 5, 2000  # The most that `auto` takes on, and that `exact` does.
ORDER_SECONDS = 5e-8  # To play one order of the deck.


def lazy_method(question: Question, quick: bool) -> Method | None:
    is_game = isinstance(question.game, GameFunction) and question.of == "win"
    is_own = is_game or question.of == "function"
    if not is_own or question.source or not question.dealer.is_perfect:
        return None
    importlib.import_module("ulam.functions.lazy")  # Loading is no part of the count's time.
    clock.follow_the_compiler()
    return lambda: count_lazily(question, QUICK_SECONDS if quick else MOST_SECONDS)


def lazily_or(question: Question, orders: int, every_order: Method) -> Method:
    """Whichever is quicker."""

    def count() -> Exact:
        with suppress(NotExact):
            return count_lazily(question, orders * ORDER_SECONDS)
        return every_order()

    is_long = orders * ORDER_SECONDS > QUICK_SECONDS  # Or compiling again would cost more.
    return count if is_long and lazy_method(question, quick=False) else every_order


def count_lazily(question: Question, most_seconds: float) -> Exact:
    """Raises NotExact if it would take longer than that."""
    from ulam.functions.kinds import in_one_kind, kind_of
    from ulam.functions.lazy import LazyCount
    from ulam.functions.plain import Plain
    from ulam.steps.plain_count import PlainCount

    asked = Plain(question.game, question.asked, question.dealer)
    given, by = (
        f and Plain(question.game, f, question.dealer) for f in (question.given, question.by)
    )
    try:
        count: LazyCount | PlainCount
        if asked.has_odd_cards:
            count = PlainCount(asked, given, by, question.memory)
        else:
            count = LazyCount(asked, given, by)
        chances = count.chances(most_seconds)
    except UlamError as why:  # A simulation that meets the function's own error names the deal.
        raise NotExact(
            f"{asked.name} has no exact answer: {str(why).rstrip('.')}. "
            "Use --method simulate for an estimate with its interval."
        ) from None
    counted = {
        case: chance
        for case, chance in chances.items()
        if case.value is not None and (case.group is not None or not by)
    }
    if not counted:
        raise UlamError(
            "no deal counts: for each, the function for given is false, or a function returned None"
        )
    kind = kind_of(asked.function, (case.value for case in counted))
    group_kind = kind_of(by.function, (case.group for case in counted)) if by else "chance"
    whole: dict[Any, Fraction] = defaultdict(Fraction)
    groups: dict[Any, dict[Any, Fraction]] = defaultdict(lambda: defaultdict(Fraction))
    for case, chance in counted.items():
        value = in_one_kind(case.value, kind)
        whole[value] += chance
        groups[in_one_kind(case.group, group_kind)][value] += chance
    check_groups(groups)

    def exact(weights: Mapping[Any, Fraction]) -> Exact:
        share = sum(weights.values(), Fraction(0))
        shares = {value: weight / share for value, weight in weights.items()}
        chance = shares.get(True, Fraction(0)) if kind == "chance" else None
        return Exact(f"by dealing lazily, in {count.runs:,} cases", chance, shares, share)

    return exact(whole)._replace(groups={g: exact(groups[g]) for g in groups} if by else None)

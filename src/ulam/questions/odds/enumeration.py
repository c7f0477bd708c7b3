"""Exact results, and the one method that covers every question: trying each deal there is."""

from collections.abc import Callable, Mapping
from fractions import Fraction
from typing import Any, NamedTuple

from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.engines.tally import Group
from ulam.errors import UlamError
from ulam.running.run import DEAL_SECONDS, opened
from ulam.stats.counts import FULL_BITS, MAX_FRACTIONAL


class Exact(NamedTuple):
    how: str
    chance: Fraction | None  # None for a score or a label.
    distribution: Mapping[Any, Fraction] | None = None
    share: Fraction = Fraction(1)  # Of all deals, those that count.
    groups: "Mapping[Any, Exact] | None" = None
    player: str | None = None  # The rest is for a game in steps.
    all_known: "Exact | None" = None
    map: Any = None


Method = Callable[[], Exact]


class NotExact(UlamError):
    """A count that was begun can't be finished, though an estimate can."""


def count_all(question: Question, total: int, workers: int, how: str) -> Exact:
    """Deals 1 to `total` must be all that there are, and equally likely."""
    with opened(question, workers) as run:
        run.extend(total, Effort(DEAL_SECONDS), until=lambda: bool(run.tally.undecided))
    run.require_deals()
    if run.tally.undecided:
        raise NotExact("some deals stayed undecided. Use --method simulate.")

    def exact(group: Group) -> Exact:
        counts = run.tally.sample(group).counts
        if counts.bits < FULL_BITS:
            raise NotExact(
                f"an exact answer has a limit of {MAX_FRACTIONAL:,} different floats. "
                "Use --method simulate."
            )
        deals = counts.deals
        shares = {value: Fraction(n, deals) for value, n in counts.by_value.items()}
        if run.trial.is_score:
            return Exact(how, None, shares, Fraction(deals, total))
        chance = sum((share for n, share in shares.items() if question.is_hit(n)), Fraction(0))
        return Exact(how, chance, shares, Fraction(deals, total))

    return exact(None)._replace(groups={g: exact(g) for g in run.tally.groups} or None)

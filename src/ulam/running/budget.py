"""When an estimate stops, and how its time is shared between new deals and undecided ones."""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

from ulam import inputs
from ulam.engines.protocol import Effort
from ulam.engines.question import PATIENCE
from ulam.engines.tally import Tally
from ulam.errors import UlamError, warn
from ulam.inputs import MAX_DEALS, Number
from ulam.running.run import DEAL_SECONDS, GRACE_SECONDS, Run
from ulam.stats.intervals import FEW_DEALS, SEQUENTIAL_SHARE, Interval, next_checkpoint

FIRST_TRY_SECONDS = 0.05  # Each later try at an undecided deal gets four times as long.
FIRST_ROUND = 100  # So many deals get a first try before any gets a second.
SHARE = 0.25  # Of the time: the most for the first round or one try, and the least for retries.
FRUITLESS_SECONDS = 20  # A run to a precision gives up if no deal has counted by then.
# A score with unknown bounds may hide a rare payout. It takes so many deals before its precision
# is believed, slow and fast, and a hundred times as many while it has never varied.
LEAST_SCORED = 2000, 100_000

IntervalOf = Callable[[Tally], Interval]


@dataclass(frozen=True)
class Budget:
    deals: int = MAX_DEALS
    precision: float | None = None
    seconds: float = math.inf
    deal_seconds: float | None = None
    confidence: float = 0.95
    is_default: bool = False  # Searches then get their first round, however busy the machine is.

    @classmethod
    def parse(
        cls,
        deals: Number | None,
        precision: Number | None,
        seconds: Number | None,
        deal_seconds: Number | None,
        confidence: Number,
        default: "Budget",
    ) -> "Budget":
        if sum(each is not None for each in (deals, precision, seconds)) > 1:
            raise UlamError("give only one of deals, precision and seconds")
        budget = replace(default, is_default=True)
        if deals is not None:
            budget = cls(deals=inputs.whole("deals", deals, 1, MAX_DEALS))
        elif precision is not None:
            budget = cls(precision=inputs.width("precision", precision))
        elif seconds is not None:
            budget = cls(seconds=inputs.seconds("seconds", seconds))
        if deal_seconds is not None:
            budget = replace(budget, deal_seconds=inputs.seconds("deal-seconds", deal_seconds))
        return replace(budget, confidence=inputs.between("confidence", confidence, 0.5, 1 - 1e-9))

    @property
    def error(self) -> float:
        """The chance that an interval may miss."""
        return (1 - self.confidence) * (1 if self.precision is None else SEQUENTIAL_SHARE)

    @property
    def longest_try(self) -> float:
        """The most seconds for one search."""
        default = DEAL_SECONDS if self.seconds == math.inf else SHARE * self.seconds
        return self.deal_seconds or default

    @property
    def patience(self) -> float:
        """The most seconds that a user's code may spend on one deal."""
        return min(self.deal_seconds or PATIENCE, max(2, self.seconds))

    def was_cut_short(self, run: Run) -> bool:
        """Did the clock or the user choose the number of deals?"""
        if self.precision:
            return not run.is_complete
        return run.reach < min(self.deals, run.available)

    def share_spent(self, run: Run, interval: Interval) -> float:
        precise = (2 * (self.precision or 0) / max(interval[1] - interval[0], 1e-150)) ** 2
        deals = run.reach / min(self.deals, run.available)
        return min(1, max(deals, run.seconds / self.seconds, precise))


def spend(run: Run, budget: Budget, interval: IntervalOf) -> None:
    """A budget of deals gives each its longest try at once."""
    budget = replace(budget, deals=min(budget.deals, run.available))
    if not run.trial.is_score and not 1e-12 <= (budget.precision or 1) <= 1:
        raise UlamError(f"a chance's precision lies between 1e-12 and 1, not {budget.precision:g}")
    if budget.precision is None and budget.seconds == math.inf:
        effort = Effort(budget.longest_try)
        run.retry(effort, effort.deal_seconds)
        run.extend(budget.deals, effort)
        return
    first_try = min(FIRST_TRY_SECONDS, budget.longest_try, SHARE * budget.seconds / FIRST_ROUND)
    least = FIRST_ROUND if budget.is_default and run.trial.method == "solve" else 1
    run.extend(min(least, budget.deals), Effort(first_try))  # Even the shortest run has an answer.
    while run.seconds < budget.seconds:
        if not _step(run, budget, interval, Effort(first_try, run.deadline(budget.seconds))):
            return
    overtime = Effort(first_try, run.deadline(budget.seconds + GRACE_SECONDS))
    run.extend(budget.deals, overtime, until=lambda: run.tally.deals > 0)  # `given` may be rare.


def _step(run: Run, budget: Budget, interval: IntervalOf, effort: Effort) -> bool:
    """Retry the undecided deals or add new ones, whichever narrows the interval more."""
    tally, wanted = run.tally, 2 * (budget.precision or 0)
    width, doubt = math.inf, 0.0
    if tally.deals:
        low, high = interval(tally)
        width, doubt = high - low, sum(b - a for a, b in tally.sample().doubts) / tally.deals
    elif budget.precision and run.seconds > FRUITLESS_SECONDS:
        return False
    first_look = FEW_DEALS if run.question.rare else FIRST_ROUND
    is_checkpoint = run.reach == next_checkpoint(run.reach - 1, first_look)
    if width <= wanted and is_checkpoint and _has_seen_enough(run):
        return False
    has_all = run.reach >= budget.deals
    is_ending = has_all or run.seconds > (1 - SHARE) * budget.seconds
    doubt_decides = run.reach >= FIRST_ROUND and width - doubt <= wanted
    is_due = has_all or (run.reach >= FIRST_ROUND and (is_ending or 3 * doubt > width))
    shortest = min((each.seconds for each in tally.undecided.values()), default=math.inf)
    if shortest < budget.longest_try and (is_due or doubt_decides):
        more = min(4 * shortest, budget.longest_try)
        run.retry(effort._replace(deal_seconds=more), min(more, 1.01 * shortest))
    elif doubt_decides and doubt > 0.75 * wanted:
        warn("Undecided deals keep the interval wider than asked. Raise --deal-seconds.")
        return False
    elif has_all:
        return False
    elif budget.precision or run.trial.method == "solve":
        run.extend(min(next_checkpoint(run.reach, first_look), budget.deals), effort)
    else:
        run.extend(budget.deals, effort)
    return True


def _has_seen_enough(run: Run) -> bool:
    if not run.may_hide_a_payout:
        return True
    has_varied = len(run.tally.counts) > 1
    return run.reach >= LEAST_SCORED[run.trial.is_fast] * (1 if has_varied else 100)

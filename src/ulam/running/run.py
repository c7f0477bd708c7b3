"""Spend a budget of deals, precision or time on a question."""

import logging
import math
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from ulam import inputs
from ulam.engines.trials import Batch, Effort, Question, run_batch, trial_for
from ulam.errors import UlamError
from ulam.inputs import MAX_DEALS, Number
from ulam.running.pools import Pool, Threads, in_order
from ulam.stats.intervals import SEQUENTIAL_SHARE, Interval, next_checkpoint
from ulam.storage.ledger import Ledger, Tally

FIRST_TRY_SECONDS = 0.05  # Each later try at an undecided deal gets four times as long.
DEAL_SECONDS = 10.0  # The longest try, unless the user says otherwise.
RETRY_SHARE = 0.25  # The end of a time budget is kept for undecided deals.
MAX_BATCH = 1 << 22
REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Budget:
    deals: int = MAX_DEALS
    precision: float | None = None
    seconds: float = math.inf
    deal_seconds: float | None = None
    confidence: float = 0.95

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
        budget = default
        if deals is not None:
            budget = cls(deals=inputs.whole("deals", deals, 1, MAX_DEALS))
        elif precision is not None:
            budget = cls(precision=inputs.between("precision", precision, 1e-12, 1))
        elif seconds is not None:
            budget = cls(seconds=inputs.seconds("seconds", seconds))
        if deal_seconds is not None:
            budget = replace(budget, deal_seconds=inputs.seconds("deal-seconds", deal_seconds))
        return replace(budget, confidence=inputs.between("confidence", confidence, 0.5, 1 - 1e-9))

    @property
    def error(self) -> float:
        """The chance that an interval may miss."""
        return (1 - self.confidence) * (1 if self.precision is None else SEQUENTIAL_SHARE)

    def share_spent(self, deals: int, seconds: float, interval: Interval) -> float:
        precise = (2 * (self.precision or 0) / _width(interval)) ** 2
        return min(1, max(deals / self.deals, seconds / self.seconds, precise))


@contextmanager
def opened(
    question: Question, workers: int, save: Path | None = None, cluster: str | None = None
) -> Iterator["Run"]:
    with ExitStack() as stack:
        ledger = Ledger()
        if save is not None:
            from ulam.storage.saved import SavedLedger

            ledger = stack.enter_context(closing(SavedLedger(save, question)))
        pool: Pool
        if cluster is None:
            pool = Threads(workers)
        else:
            from ulam.running.cluster import Cluster

            pool = Cluster(cluster, workers)
        stack.callback(pool.close)
        if save is not None:
            pool.batch_seconds = max(pool.batch_seconds, 0.25)  # Each batch is a write to disk.
        yield Run(question, pool, ledger)


def _warm_up(question: Question) -> None:
    """A batch large enough to load every kernel. A small deck's orders may number fewer."""
    is_large = trial_for(question).is_fast and not question.dealer.every_order
    run_batch(question, 1, 2048 if is_large else 1, Effort())


class Run:
    def __init__(self, question: Question, pool: Pool, ledger: Ledger) -> None:
        self.question, self.trial = question, trial_for(question)
        self._pool, self._ledger = pool, ledger
        _warm_up(question)
        pool.prepare(_warm_up, question)
        self.history: list[Tally] = []  # Thinned to even steps on a logarithmic scale.
        self.on_progress: Callable[[], None] = lambda: None
        self._batch_size = 64 if self.trial.is_fast else 1
        self._started = self._reported = time.time()

    @property
    def tally(self) -> Tally:
        return self._ledger.tally

    @property
    def seconds(self) -> float:
        return time.time() - self._started

    def spend(self, budget: Budget, interval: Callable[[Tally], Interval]) -> None:
        deadline = self._started + budget.seconds
        if budget.precision is None and budget.seconds == math.inf:
            effort = Effort(budget.deal_seconds or DEAL_SECONDS)
            self._retry(effort, effort.deal_seconds)
            self.extend(budget.deals, effort)
            return
        longest = budget.deal_seconds or (DEAL_SECONDS if budget.precision else budget.seconds)
        effort = Effort(min(FIRST_TRY_SECONDS, longest), deadline)
        self.extend(1, effort._replace(deadline=math.inf))  # Even the shortest run gives an answer.
        while not effort.is_over():
            tally = self.tally
            shortest = min(tally.undecided.values(), default=longest)
            width, doubt = _width(interval(tally)), len(tally.undecided) / tally.deals
            wanted = 2 * (budget.precision or 0)
            if width <= wanted and tally.deals == next_checkpoint(tally.deals - 1):
                return
            ending = (
                tally.deals >= budget.deals or self.seconds > (1 - RETRY_SHARE) * budget.seconds
            )
            enough_deals = width - doubt <= wanted
            if shortest < longest and (ending or enough_deals or 3 * doubt > width):
                more = min(4 * shortest, longest)
                self._retry(effort._replace(deal_seconds=more), min(more, 1.01 * shortest))
            elif enough_deals and doubt > 0.75 * wanted > 0:
                logging.getLogger("ulam").warning(
                    "Undecided deals keep the interval wider than asked. Raise --deal-seconds."
                )
                return
            elif tally.deals >= budget.deals:
                return
            elif budget.precision or self.trial.method == "solve":
                self.extend(min(next_checkpoint(tally.deals), budget.deals), effort)
            else:
                self.extend(budget.deals, effort)

    def extend(self, deals: int, effort: Effort, until: Callable[[], bool] = lambda: False) -> None:
        """Count on to so many deals. Batches join in order, so a quick deal is never favoured."""
        while self.tally.deals < deals and not effort.is_over() and not until():
            for batch in self._batches(self._new_jobs(deals, effort)):
                if batch.size:
                    self._ledger.extend(batch, effort.deal_seconds)
                    self._note(batch)
                # A batch cut short, or another process on the same file, voids those in flight.
                cut_short = effort.is_over() and not self.trial.is_fast
                if cut_short or self.tally.deals != batch.first + batch.size - 1 or until():
                    break

    def _new_jobs(self, deals: int, effort: Effort) -> Iterator[tuple[int, int, Effort]]:
        first = self.tally.deals + 1
        while first <= deals and not effort.is_over():
            fair_share = -(-(deals + 1 - first) // self._pool.workers)
            count = min(self._batch_size, max(fair_share, self._batch_size // 8), deals + 1 - first)
            yield first, count, effort
            first += count

    def _retry(self, effort: Effort, tried_below: float) -> None:
        numbers = sorted(n for n, tried in self.tally.undecided.items() if tried < tried_below)
        for batch in self._batches((number, 1, effort) for number in numbers):
            if batch.size and not (batch.undecided and effort.is_over()):
                self._ledger.retry(batch, effort.deal_seconds)
            self._report()

    def _batches(self, jobs: Iterator[tuple[int, int, Effort]]) -> Iterator[Batch]:
        stop = self._pool.stop
        full = ((self.question, n, count, effort._replace(stop=stop)) for n, count, effort in jobs)
        return in_order(self._pool, run_batch, full, self._report)

    def _note(self, batch: Batch) -> None:
        fitting = batch.size * self._pool.batch_seconds / max(batch.seconds, 1e-6)
        self._batch_size = max(1, int(min(fitting, 2 * self._batch_size, MAX_BATCH)))
        tally = self.tally
        if not self.trial.is_score and tally.deals > 1.03 * (self.history or [Tally()])[-1].deals:
            self.history.append(tally)
        self._report()

    def _report(self) -> None:
        if self.tally.deals and time.time() > self._reported + REPORT_SECONDS:
            self.on_progress()
            self._reported = time.time()


def _width(interval: Interval) -> float:
    return interval[1] - interval[0]

"""The counts of a run so far. They always cover deals 1 to N, with no gap."""

from collections import Counter
from dataclasses import dataclass, field, replace

from ulam.engines.trials import MAX_SCORES, Batch
from ulam.errors import UlamError


@dataclass(frozen=True)
class Tally:
    deals: int = 0
    counts: Counter[int] = field(default_factory=Counter)
    undecided: dict[int, float] = field(default_factory=dict)  # The seconds that each has had.
    first_with: dict[int, int] = field(default_factory=dict)

    def extended(self, batch: Batch, deal_seconds: float) -> "Tally":
        counts = self.counts + batch.counts
        if len(counts) > MAX_SCORES:
            raise UlamError(f"a score has a limit of {MAX_SCORES:,} different values")
        undecided = self.undecided
        if batch.undecided:
            undecided = undecided | dict.fromkeys(batch.undecided, deal_seconds)
        return Tally(self.deals + batch.size, counts, undecided, batch.first_with | self.first_with)

    def retried(self, batch: Batch, deal_seconds: float) -> "Tally":
        if batch.undecided:
            return replace(self, undecided=self.undecided | {batch.first: deal_seconds})
        first_with = self.first_with | {
            outcome: min(batch.first, self.first_with.get(outcome, batch.first))
            for outcome in batch.counts
        }
        undecided = {n: tried for n, tried in self.undecided.items() if n != batch.first}
        return Tally(self.deals, self.counts + batch.counts, undecided, first_with)


class Ledger:
    """The tally is replaced whole, so Ctrl-C never finds it half updated."""

    def __init__(self) -> None:
        self.tally = Tally()

    def extend(self, batch: Batch, deal_seconds: float) -> None:
        self.tally = self.tally.extended(batch, deal_seconds)

    def retry(self, batch: Batch, deal_seconds: float) -> None:
        """Record another attempt at one undecided deal."""
        self.tally = self.tally.retried(batch, deal_seconds)

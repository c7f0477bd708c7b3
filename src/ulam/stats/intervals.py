"""Confidence intervals and tests. SciPy is imported only when one is needed."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from ulam.stats.counts import Counts

Interval = tuple[float, float]
FEW_DEALS = 30

# Stopping at a precision lets the data choose the number of deals, which costs a little coverage.
# Spending only this share of the allowed error wins it back: tests/test_intervals.py sums it up.
SEQUENTIAL_SHARE = 0.5


class Sample(NamedTuple):
    counts: Counts  # Of the decided deals.
    doubts: Sequence[Interval] = ()  # The bounds of each undecided deal's value.

    @property
    def deals(self) -> int:
        return self.counts.deals + len(self.doubts)

    @property
    def mean(self) -> float:
        """An undecided deal counts midway between its bounds."""
        return (self.counts.total + sum(map(sum, self.doubts)) / 2) / self.deals


def next_checkpoint(deals: int, first: int = 100) -> int:
    """Precision is checked only at these deal counts, so workers never affect where a run ends."""
    checkpoint = first
    while checkpoint <= deals:
        checkpoint += checkpoint // 10
    return checkpoint


def proportion(hits: int, undecided: int, deals: int, error: float) -> Interval:
    """Clopper-Pearson. Undecided deals are misses for the low end and hits for the high end."""
    from scipy.special import betainccinv, betaincinv

    most = hits + undecided
    low = betaincinv(hits, deals - hits + 1, error / 2) if hits else 0
    high = betainccinv(most + 1, deals - most, error / 2) if most < deals else 1
    return float(low), float(high)


def p_value(hits: int, undecided: int, deals: int, claimed: Interval) -> float:
    """The two-sided test that matches `proportion`, for the claim's most favourable reading."""
    from scipy.special import betainc, betaincc

    most = hits + undecided
    so_many = betainc(hits, deals - hits + 1, claimed[1]) if hits else 1
    so_few = betaincc(most + 1, deals - most, claimed[0]) if most < deals else 1
    return min(1.0, 2 * float(so_many), 2 * float(so_few))


def paired_difference(gained: int, lost: int, undecided: int, deals: int, error: float) -> Interval:
    """For (gained - lost) / deals, by recovering variances from the two exact intervals (MOVER)."""

    def high_end(up: int, down: int) -> float:
        p, q = up / deals, down / deals
        above = proportion(up, 0, deals, error)[1] - p
        below = q - proportion(down, 0, deals, error)[0]
        opposed = math.sqrt(p * q / ((1 - p) * (1 - q))) if up and down else 0
        return min(1, p - q + math.sqrt(above**2 + below**2 + 2 * opposed * above * below))

    return -high_end(lost + undecided, gained), high_end(gained + undecided, lost)


def mean_interval(sample: Sample, error: float, possible: Sequence[float] = ()) -> Interval:
    """Gaffke's interval. Undecided deals take their lower bound for the low end, and so on.

    Each end is a quantile of the mean under random (Dirichlet) weights, with one more deal imagined
    at the extreme of the values seen or known to be `possible`. For two values that is
    Clopper-Pearson, so a rare payout keeps its coverage, which it loses under Student's t.
    """
    seen = [*sample.counts.by_value, *possible, *(end for ends in sample.doubts for end in ends)]
    least, most = min(seen), max(seen)
    if least == most:
        least, most = least - (reach := max(1, abs(least) / 1000)), most + reach
    span, deals = most - least, sample.deals

    def end(side: int, level: float) -> float:
        values = sample.counts.by_value + Counter(ends[side] for ends in sample.doubts)
        scaled = [((value - least) / span, n) for value, n in values.items()]
        found = _weighted_quantile([*scaled, (side, 1)], level)
        if deals < FEW_DEALS and not possible:  # So few deals say little of the extremes.
            found = (min, max)[side](found, _students_quantile(scaled, level))
        return least + span * found + sample.counts.dropped / deals

    return end(0, error / 2), end(1, 1 - error / 2)


def _moments(counts: Sequence[tuple[float, int]]) -> tuple[int, float, float]:
    deals = sum(n for _, n in counts)
    mean = math.fsum(value * n for value, n in counts) / deals
    return deals, mean, math.fsum(n * (value - mean) ** 2 for value, n in counts) / deals


def _weighted_quantile(counts: Sequence[tuple[float, int]], level: float) -> float:
    """For values from 0 to 1, by the beta distribution with the same mean and variance."""
    from scipy.special import betaincinv, ndtri

    deals, mean, variance = _moments(counts)
    if not variance:
        return mean
    size = mean * (1 - mean) * (deals + 1) / variance - 1
    if size * min(mean, 1 - mean) > 1e9:  # It is normal, and the inverse would be slow.
        return mean + float(ndtri(level)) * math.sqrt(variance / (deals + 1))
    return float(betaincinv(size * mean, size * (1 - mean), level))


def _students_quantile(counts: Sequence[tuple[float, int]], level: float) -> float:
    from scipy.special import stdtrit

    deals, mean, variance = _moments(counts)
    freedom = max(1, deals - 1)
    return mean + float(stdtrit(freedom, level)) * math.sqrt((variance or 1 / deals) / freedom)

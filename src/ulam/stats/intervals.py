"""Confidence intervals and tests. SciPy is imported only when one is needed."""

import math
from collections.abc import Mapping

Interval = tuple[float, float]

# Stopping at a precision lets the data choose the number of deals, which costs a little coverage.
# Spending only this share of the allowed error wins it back: tests/test_intervals.py sums it up.
SEQUENTIAL_SHARE = 0.5


def next_checkpoint(deals: int) -> int:
    """Precision is checked only at these deal counts, so workers never affect where a run ends."""
    checkpoint = 100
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


def mean_of(counts: Mapping[int, int]) -> float:
    return sum(value * n for value, n in counts.items()) / sum(counts.values())


def mean_interval(counts: Mapping[int, int], error: float) -> Interval:
    """Student's t, with one more deal imagined one point off, so that it never has no width."""
    from scipy.special import stdtrit

    deals, mean = sum(counts.values()), mean_of(counts)
    freedom = max(1, deals - 1)
    variance = (1 + sum(n * (value - mean) ** 2 for value, n in counts.items())) / freedom
    reach = float(stdtrit(freedom, 1 - error / 2)) * math.sqrt(variance / deals)
    return mean - reach, mean + reach

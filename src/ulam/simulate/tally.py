"""Count a batch's outcomes without holding Python's lock, which would stall the other workers."""

from collections import Counter

import numpy as np

from ulam.jit import Array, kernel

SMALL = 1024
WAYS = 4  # Separate counters let equal outcomes in a row be counted at the same time.


def tally(outcomes: Array) -> tuple[Counter[int], dict[int, int]]:
    """How often each outcome occurs, and where first."""
    if len(outcomes) > SMALL:
        counters, offsets = np.zeros((WAYS, SMALL), np.int64), np.zeros(SMALL, np.int64)
        if _count_small(outcomes, counters, offsets):
            totals = counters.sum(axis=0)
            values = np.flatnonzero(totals)
            return _by_value(values, offsets[values], totals[values])
    return _by_value(*np.unique(outcomes, return_index=True, return_counts=True))


def _by_value(values: Array, offsets: Array, counts: Array) -> tuple[Counter[int], dict[int, int]]:
    keys = values.tolist()
    return (
        Counter(dict(zip(keys, counts.tolist(), strict=True))),
        dict(zip(keys, offsets.tolist(), strict=True)),
    )


@kernel
def _count_small(outcomes: Array, counters: Array, offsets: Array) -> bool:
    for i in range(len(outcomes) - 1, -1, -1):
        outcome = np.uint64(np.int64(outcomes[np.uint64(i)]))
        if outcome >= np.uint64(SMALL):
            return False
        counters[i & (WAYS - 1), outcome] += 1
        offsets[outcome] = i
    return True

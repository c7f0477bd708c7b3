"""The random words of `shuffle.py`, compiled."""

import numpy as np

from ulam.deals.shuffle import (
    GOLDEN,
    MIX_1,
    MIX_2,
    REDRAW,
    WORD_BITS,
    WORD_MASK,
    outcomes_of,
    swap_groups,
)
from ulam.jit import Array, inline

# The columns of a swap plan, which has one row for each word of a deal.
START, STOP, OUTCOMES, BIASED = range(4)


def swap_plan(size: int) -> Array:
    groups = [(group, outcomes_of(group, size)) for group in swap_groups(size)]
    rows = [(g.start, g.stop, outcomes, (1 << WORD_BITS) % outcomes) for g, outcomes in groups]
    return np.array(rows, np.int64)


@inline
def hashed(key: int, index: int) -> int:
    z = np.uint64(key) + np.uint64(index + 1) * np.uint64(GOLDEN)
    z = (z ^ z >> np.uint64(30)) * np.uint64(MIX_1)
    z = (z ^ z >> np.uint64(27)) * np.uint64(MIX_2)
    return int(np.int64(z ^ z >> np.uint64(31)))


@inline
def deal_key(seed: int, number: int) -> int:
    return hashed(hashed(seed, 0), number)


@inline
def is_biased(word: int, outcomes: int, biased: int) -> bool:
    return bool(np.int64(np.uint64(word) * np.uint64(outcomes)) & WORD_MASK < biased)


@inline
def fair_word(key: int, index: int, outcomes: int, biased: int) -> int:
    word = hashed(key, index) & WORD_MASK
    while is_biased(word, outcomes, biased):
        index += REDRAW
        word = hashed(key, index) & WORD_MASK
    return word


@inline
def at(index: int) -> np.uint64:
    """An index known not to be negative, which spares Numba's test for one."""
    return np.uint64(index)

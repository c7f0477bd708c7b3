"""The perfect shuffle for many deals side by side, in loops that become vector instructions.

State lives in records with fields of fixed size, which lets the compiler see that no two overlap.
"""

import numpy as np

from ulam.deals.shuffle import WORD_BITS, WORD_MASK
from ulam.deals.shuffle_kernels import (
    BIASED,
    OUTCOMES,
    START,
    STOP,
    fair_word,
    hashed,
    is_biased,
)
from ulam.jit import Array, Record, inline

LANES = 128  # With fewer, the compiler unrolls some loops instead.


def lane_records(count: int, places: int, place_type: type, *fields: tuple) -> Array:
    """Records with each deal's `key`, the place that each place `swaps` with, and more fields."""
    shared = [("key", np.int64, LANES), ("word", np.int64, LANES)]
    layout = np.dtype([*shared, ("swaps", place_type, (places, LANES)), *fields], align=True)
    memory = np.zeros(count * layout.itemsize + 64, np.uint8)
    start = -memory.ctypes.data % 64  # Vectors load fastest from the start of a cache line.
    return memory[start : start + count * layout.itemsize].view(layout)


@inline
def draw_swaps(lanes: Record, plan: Array, groups: int, size: int) -> None:
    for group in range(groups):
        outcomes, biased, redraws = plan[group, OUTCOMES], plan[group, BIASED], 0
        for lane in range(LANES):
            word = hashed(lanes.key[lane], group) & WORD_MASK
            lanes.word[lane] = word
            redraws += is_biased(word, outcomes, biased)
        if redraws:
            for lane in range(LANES):
                lanes.word[lane] = fair_word(lanes.key[lane], group, outcomes, biased)
        for place in range(plan[group, START], plan[group, STOP]):
            for lane in range(LANES):
                word = lanes.word[lane] * (size - place)
                lanes.swaps[place, lane] = place + (word >> WORD_BITS)
                lanes.word[lane] = word & WORD_MASK

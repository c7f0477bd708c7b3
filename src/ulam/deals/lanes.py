"""The perfect shuffle for 64 deals side by side. Every array here has a column for each deal."""

import numpy as np

from ulam.deals.shuffle import GOLDEN, MIX_1, MIX_2, WORD_BITS, WORD_MASK
from ulam.deals.shuffle_kernels import BIASED, OUTCOMES, START, STOP, fair_word, hashed
from ulam.jit import Array, inline, inner
from ulam.jit.vectors import LANES, Vector, as_bits, lanes_of_32, load, store, where

MOST_CARDS = 255  # A place fits in a byte, and a swap's arithmetic in 32 bits.
HALF_BITS = WORD_BITS // 2
HALF_MASK = (1 << HALF_BITS) - 1
_NUMBERS = np.arange(MOST_CARDS, dtype=np.uint8).repeat(LANES)  # Quicker to load than to count.
KEY, WORD = range(2)  # The rows of `words`.


def rows_of_lanes(count: int, kind: type) -> Array:
    size = count * LANES * np.dtype(kind).itemsize
    memory = np.zeros(size + 64, np.uint8)
    start = -memory.ctypes.data % 64  # Vectors load fastest from the start of a cache line.
    return memory[start : start + size].view(kind).reshape(count, LANES)


@inline
def _mixed(z: Vector) -> Vector:
    z = (z ^ z >> 30) * MIX_1
    z = (z ^ z >> 27) * MIX_2
    return z ^ z >> 31


@inline
def find_keys(words: Array, seed: int, numbers: Vector) -> None:
    store(words, KEY, _mixed((numbers + 1) * GOLDEN + hashed(seed, 0)))


@inner
def draw_swaps(swaps: Array, words: Array, plan: Array, groups: int, size: int) -> None:
    """For the places of the first groups: the place that each swaps with."""
    for group in range(groups):
        word = _mixed(load(words, KEY) + np.uint64(group + 1) * np.uint64(GOLDEN)) & WORD_MASK
        rest = _spend(swaps, word, plan[group], size)
        # A biased word leaves a small rest. Its high half picks out those few, and a few more.
        if as_bits(rest < (plan[group, BIASED] >> HALF_BITS) + 1):
            outcomes, biased = plan[group, OUTCOMES], plan[group, BIASED]
            for lane in range(LANES):
                words[WORD, lane] = fair_word(words[KEY, lane], group, outcomes, biased)
            _spend(swaps, load(words, WORD), plan[group], size)


@inline
def _spend(swaps: Array, word: Vector, group: Array, size: int) -> Vector:
    """Take the word's digits, by long multiplication of its halves. Returns the high half left."""
    high, low = lanes_of_32(word >> HALF_BITS), lanes_of_32(word) & HALF_MASK
    for place in range(group[START], group[STOP]):
        low = low * (size - place)
        high = high * (size - place) + (low >> HALF_BITS)
        store(swaps, place, (high >> HALF_BITS) + place)
        high, low = high & HALF_MASK, low & HALF_MASK
    return high


@inline
def card_at(swaps: Array, place: int) -> Vector:
    """Follow the swaps backward to the index in the pack of the card that ends in a place."""
    card = load(swaps, place)
    for earlier in range(place - 1, -1, -1):
        card = where(card == load(swaps, earlier), earlier, card)
    return card


@inner
def find_places(places: Array, swaps: Array, size: int) -> None:
    """The swaps in reverse order give the inverse shuffle: a row for each card of the pack.

    One sweep over the rows makes two swaps, which halves the stores.
    """
    store(places, size - 1, size - 1)  # The last place never swaps.
    for place in range(size - 1 - size % 2, 0, -2):
        later, earlier = load(_NUMBERS, place), load(_NUMBERS, place - 1)
        later_swap, earlier_swap = load(swaps, place), load(swaps, place - 1)
        for_later, for_earlier = later, earlier
        for other in range(place + 1, size):
            held, row = load(places, other), load(_NUMBERS, other)
            for_later = where(later_swap == row, held, for_later)
            held = where(later_swap == row, later, held)
            for_earlier = where(earlier_swap == row, held, for_earlier)
            store(places, other, where(earlier_swap == row, earlier, held))
        store(places, place, where(earlier_swap == later, earlier, for_later))
        store(places, place - 1, where(earlier_swap == later, for_later, for_earlier))

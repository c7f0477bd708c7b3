"""The shuffles of `shuffle.py`, compiled."""

from collections.abc import Iterator, Sequence

import numpy as np

from ulam.cards import Card
from ulam.deals.shuffle import (
    GOLDEN,
    MIX_1,
    MIX_2,
    REDRAW,
    WORD_BITS,
    WORD_MASK,
    Dealer,
    outcomes_of,
    swap_groups,
)
from ulam.jit import Array, count_bits, inline, kernel

# The columns of a swap plan, which has one row for each word of a deal.
START, STOP, OUTCOMES, BIASED = range(4)
_CARDS_PER_BLOCK = 1 << 17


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


@kernel
def _shuffle(decks: Array, pack: Array, plan: Array, seed: int, first: int) -> None:
    size = len(pack)
    for row in range(len(decks)):
        deck, key = decks[row], deal_key(seed, first + row)
        for place in range(size):
            deck[place] = pack[place]
        for group in range(len(plan)):
            word = fair_word(key, group, plan[group, OUTCOMES], plan[group, BIASED])
            for place in range(plan[group, START], plan[group, STOP]):
                word *= size - place
                other = at(place + (word >> WORD_BITS))
                word &= WORD_MASK
                deck[at(place)], deck[other] = deck[other], deck[at(place)]


@kernel
def _riffle(decks: Array, pack: Array, spare: Array, riffles: int, seed: int, first: int) -> None:
    size = len(pack)
    words = (size + WORD_BITS - 1) // WORD_BITS
    for row in range(len(decks)):
        deck, key = decks[row], deal_key(seed, first + row)
        for place in range(size):
            deck[place] = pack[place]
        for riffle in range(riffles):
            top, bottom = 0, size  # The next card of each packet.
            for word in range(words):
                used = (1 << min(WORD_BITS, size - word * WORD_BITS)) - 1
                bottom -= count_bits(hashed(key, riffle * words + word) & used)
            for place in range(size):
                spare[place] = deck[place]
            for word in range(words):
                bits = hashed(key, riffle * words + word)
                for place in range(word * WORD_BITS, min(size, (word + 1) * WORD_BITS)):
                    bit = bits & 1
                    deck[at(place)] = spare[at(bottom if bit else top)]
                    top, bottom, bits = top + 1 - bit, bottom + bit, bits >> 1


@kernel
def _following_orders(decks: Array) -> None:
    """Fill each row after the first with the next order in sorted sequence."""
    size = decks.shape[1]
    for row in range(1, len(decks)):
        deck, before = decks[row], decks[row - 1]
        pivot = size - 2
        while before[pivot] >= before[pivot + 1]:
            pivot -= 1
        for place in range(size):
            deck[place] = before[place] if place <= pivot else before[size + pivot - place]
        other = pivot + 1
        while deck[other] <= deck[pivot]:
            other += 1
        deck[pivot], deck[other] = deck[other], deck[pivot]


def deck_blocks(
    dealer: Dealer, pack: Sequence[Card], first: int, count: int
) -> Iterator[tuple[int, Array]]:
    """Deals from `first` on, one to a row, in blocks that fit the cache, each with its offset."""
    cards, plan = np.array(pack, np.int64), swap_plan(len(pack))
    rows = max(1, _CARDS_PER_BLOCK // len(pack))
    block = np.empty((min(rows, count), len(pack)), np.int64)
    for offset in range(0, count, rows):
        decks = block[: count - offset]
        if dealer.every_order:
            decks[0] = dealer.deck(pack, first + offset)
            _following_orders(decks)
        elif dealer.riffles is None:
            _shuffle(decks, cards, plan, dealer.seed, first + offset)
        else:
            _riffle(decks, cards, cards.copy(), dealer.riffles, dealer.seed, first + offset)
        yield offset, decks

"""Whole decks of any shuffle, many at a time."""

from collections.abc import Iterator, Sequence

import numpy as np

from ulam.cards import Card
from ulam.deals.lanes import MOST_CARDS, draw_swaps, find_keys, rows_of_lanes
from ulam.deals.shuffle import WORD_BITS, WORD_MASK, Dealer
from ulam.deals.shuffle_kernels import (
    BIASED,
    OUTCOMES,
    START,
    STOP,
    at,
    deal_key,
    fair_word,
    hashed,
    swap_plan,
)
from ulam.jit import Array, count_bits, kernel
from ulam.jit.vectors import LANES, load

_CARDS_PER_BLOCK = 1 << 17


@kernel
def _shuffle_in_lanes(
    decks: Array, pack: Array, plan: Array, scratch: tuple[Array, Array], seed: int, numbers: Array
) -> None:
    """Each swap is made in every deck before the next, as swaps in one deck wait for each other."""
    (words, swaps), size = scratch, len(pack)
    for start in range(0, len(decks), LANES):
        find_keys(words, seed, load(numbers, 0) + start)
        draw_swaps(swaps, words, plan, len(plan), size)
        rows = decks[start : start + LANES]
        for lane in range(len(rows)):
            for place in range(size):
                rows[lane, place] = pack[place]
        for place in range(size - 1):
            for lane in range(len(rows)):
                other = at(swaps[place, lane])
                rows[lane, place], rows[lane, other] = rows[lane, other], rows[lane, place]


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
    scratch = rows_of_lanes(2, np.int64), rows_of_lanes(MOST_CARDS, np.uint8)
    for offset in range(0, count, rows):
        decks = block[: count - offset]
        if dealer.every_order:
            decks[0] = dealer.deck(pack, first + offset)
            _following_orders(decks)
        elif dealer.riffles is not None:
            _riffle(decks, cards, cards.copy(), dealer.riffles, dealer.seed, first + offset)
        elif len(pack) <= MOST_CARDS:
            numbers = np.arange(LANES) + (first + offset)
            _shuffle_in_lanes(decks, cards, plan, scratch, dealer.seed, numbers)
        else:
            _shuffle(decks, cards, plan, dealer.seed, first + offset)
        yield offset, decks

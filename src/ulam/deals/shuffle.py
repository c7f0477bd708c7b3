"""What deal N of seed S is. This file is the definition, and it never changes.

Each deal has a key, and word k of the deal is a hash of its key and k (SplitMix64), so no deal
needs an earlier one. The shuffle is Fisher-Yates from the front, which fixes the cards one at a
time. One 48-bit word serves several swaps: their offsets are its digits in a mixed radix, and
the few words that would bias them are drawn again (Brackett-Rozinsky and Lemire, 2024).
"""

import math
import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from ulam.cards import Card
from ulam.errors import UlamError, clip

WORD_BITS = 48
WORD_MASK = (1 << WORD_BITS) - 1
REDRAW = 1 << 32  # Added to a word's index to draw it again.
GOLDEN = 0x9E3779B97F4A7C15
MIX_1 = 0xBF58476D1CE4E5B9
MIX_2 = 0x94D049BB133111EB
MAX_RIFFLES = 100
_WRAP = (1 << 64) - 1


def _hash(key: int, index: int) -> int:
    z = (key + (index + 1) * GOLDEN) & _WRAP
    z = ((z ^ z >> 30) * MIX_1) & _WRAP
    z = ((z ^ z >> 27) * MIX_2) & _WRAP
    return z ^ z >> 31


def _key(seed: int, number: int) -> int:
    return _hash(_hash(seed, 0), number)


@lru_cache(maxsize=64)
def swap_groups(size: int) -> list[range]:
    """The places that each word fixes."""
    per_word = 36 // max(6, (size - 1).bit_length())
    return [range(i, min(i + per_word, size)) for i in range(0, size, per_word)]


@lru_cache(maxsize=1024)
def outcomes_of(group: range, size: int) -> int:
    return math.prod(size - place for place in group)


def shuffled(pack: Sequence[Card], seed: int, number: int) -> list[Card]:
    deck, size, key = list(pack), len(pack), _key(seed, number)
    for index, group in enumerate(swap_groups(size)):
        outcomes = outcomes_of(group, size)
        word = _hash(key, index) & WORD_MASK
        while (word * outcomes) & WORD_MASK < (1 << WORD_BITS) % outcomes:
            index += REDRAW
            word = _hash(key, index) & WORD_MASK
        for place in group:
            word *= size - place
            other = place + (word >> WORD_BITS)
            word &= WORD_MASK
            deck[place], deck[other] = deck[other], deck[place]
    return deck


def riffled(pack: Sequence[Card], seed: int, number: int, riffles: int) -> list[Card]:
    """Gilbert-Shannon-Reeds: a fair bit for each place names the packet that drops into it."""
    deck, key = list(pack), _key(seed, number)
    words = -(-len(deck) // WORD_BITS)
    for riffle in range(riffles):
        drawn = [_hash(key, riffle * words + word) for word in range(words)]
        bits = [drawn[i // WORD_BITS] >> (i % WORD_BITS) & 1 for i in range(len(deck))]
        cut = bits.count(0)
        packets = iter(deck[:cut]), iter(deck[cut:])
        deck = [next(packets[bit]) for bit in bits]
    return deck


def count_orders(pack: Sequence[Card]) -> int:
    """How many different orders the cards have."""
    return math.factorial(len(pack)) // math.prod(map(math.factorial, Counter(pack).values()))


def nth_order(pack: Sequence[Card], number: int) -> list[Card]:
    """The cards' different orders, sorted and numbered from 1."""
    left, deck, skip, orders = Counter(pack), [], number - 1, count_orders(pack)
    for size in range(len(pack), 0, -1):
        for card in sorted(left):
            starting_so = orders * left[card] // size
            if skip < starting_so:
                deck.append(card)
                left[card] -= 1
                orders = starting_so
                break
            skip -= starting_so
    return deck


@dataclass(frozen=True)
class Dealer:
    """A numbered series of decks: perfect shuffles, riffles, or every order in turn."""

    seed: int = 0
    riffles: int | None = None
    every_order: bool = False

    @property
    def is_perfect(self) -> bool:
        return self.riffles is None and not self.every_order

    @property
    def name(self) -> str:
        return "perfect" if self.riffles is None else f"riffle:{self.riffles}"

    def deck(self, pack: Sequence[Card], number: int) -> list[Card]:
        if self.every_order:
            return nth_order(pack, number)
        if self.riffles is None:
            return shuffled(pack, self.seed, number)
        return riffled(pack, self.seed, number, self.riffles)


def parse_shuffle(text: str) -> int | None:
    """The number of riffles in `riffle:7`, or None for `perfect`."""
    found = re.fullmatch(r"perfect|riffle\s*:\s*([0-9]{1,3})", str(text).strip().lower())
    if not found or int(found[1] or 0) > MAX_RIFFLES:
        raise UlamError(
            f"a shuffle is perfect or riffle:N, with N up to {MAX_RIFFLES}, not {clip(text)}"
        )
    return None if found[1] is None else int(found[1])

"""Counting the loose cards, in the sets of `core/sets_by_suit.py`.

Some cards of two decks are a pair of sets: the faces that occur once or more, and twice.
"""

from ulam.jit import count_bits, inline, lowest_bit
from ulam.search.core.sets_by_suit import ACES, LANE, from_the_ace

Cards = tuple[int, int]


@inline
def suit_of(face: int) -> int:
    """Every face of the suit of a set of one."""
    return LANE << (lowest_bit(face) & 48)


@inline
def gaps(faces: int) -> int:
    """Each suit's first gap."""
    return (faces + ACES) & ~faces


@inline
def plus(cards: Cards, more: Cards) -> Cards:
    return cards[0] | more[0], cards[1] | more[1] | cards[0] & more[0]


@inline
def loose(freed: Cards, home: int) -> Cards:
    """The freed cards that are in play. `home` is each suit's higher foundation."""
    once, twice = freed
    return (once & ~home | twice) & ~from_the_ace(twice), twice & ~home & ~from_the_ace(twice)


@inline
def without_host(cards: Cards, hosts: Cards) -> int:
    return count_bits(cards[0] & ~(hosts[0] >> 1)) + count_bits(cards[1] & ~(hosts[1] >> 1))


@inline
def heads(freed: Cards, home: int, tops: Cards) -> int:
    """How many spaces the loose cards need."""
    cards = loose(freed, home)
    return without_host(cards, plus(cards, tops))

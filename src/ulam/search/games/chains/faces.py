"""Sets of faces, with sixteen bits for each suit and the ace lowest.

Some cards of two decks are a pair of sets: the faces that occur once or more, and twice.
"""

from ulam.jit import count_bits, inline, lowest_bit

ACES = 0x0001_0001_0001_0001
ONE_SUIT = 0xFFFF
Cards = tuple[int, int]


@inline
def suit_of(face: int) -> int:
    """Every face of the suit of a set of one."""
    return ONE_SUIT << (lowest_bit(face) & 48)


@inline
def from_aces(faces: int) -> int:
    """Each suit up to its first gap."""
    return faces & ~(faces + ACES)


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
    return (once & ~home | twice) & ~from_aces(twice), twice & ~home & ~from_aces(twice)


@inline
def without_host(cards: Cards, hosts: Cards) -> int:
    return count_bits(cards[0] & ~(hosts[0] >> 1)) + count_bits(cards[1] & ~(hosts[1] >> 1))


@inline
def heads(freed: Cards, home: int, tops: Cards) -> int:
    """How many spaces the loose cards need."""
    cards = loose(freed, home)
    return without_host(cards, plus(cards, tops))

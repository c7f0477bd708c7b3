"""Sets of faces as words, with four bits for each rank: 4 * its rank above the base + its suit.

The cards of two decks are a bag of two sets: the faces held at all, and those held twice.
"""

from ulam import cards
from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array, inline
from ulam.rules.schema import Rules
from ulam.rules.traits import host_suits

ONE_SUIT = 0x0001_1111_1111_1111
ACES = 15
BLACK, RED = 0b1001, 0b0110  # Suits.
Bag = tuple[int, int]


def face_in(rules: Rules, start: Position, card: Card) -> int:
    return 4 * ((cards.rank(card) - start.base) % rules.deck.ranks) + cards.suit(card)


def host_faces(rules: Rules) -> list[int]:
    """By face: the faces that it may be built on."""
    tableau, ranks, hosts = rules.tableau, rules.deck.ranks, [0] * 64
    steps = (1,) if tableau.direction == "down" else (1, -1)
    for suit, lowers in enumerate(host_suits(rules)):
        for rank in range(ranks):
            beside = ranks_beside(rank, ranks, steps, tableau.wraps)
            hosts[4 * rank + suit] = sum(1 << 4 * r + low for r in beside for low in lowers)
    return hosts


def ranks_beside(rank: int, ranks: int, steps: tuple[int, ...], wraps: bool) -> set[int]:
    return {(rank + step) % ranks for step in steps if wraps or 0 <= rank + step < ranks}


@inline
def from_the_ace(faces: int) -> int:
    """In each suit, the unbroken run of these faces that starts at the ace."""
    for ranks in (1, 2, 4, 8):
        faces &= faces << 4 * ranks | (1 << 4 * ranks) - 1
    return faces


@inline
def bag_at(node: Array, word: int) -> Bag:
    return node[word], node[word + 1]


@inline
def keep(node: Array, word: int, bag: Bag) -> None:
    node[word], node[word + 1] = bag


@inline
def plus(bag: Bag, faces: int) -> Bag:
    return bag[0] | faces, bag[1] | bag[0] & faces


@inline
def minus(bag: Bag, faces: int) -> Bag:
    return bag[0] & ~(faces & ~bag[1]), bag[1] & ~faces


@inline
def wanted_by(home: Bag) -> int:
    return (home[0] << 4 | ACES) & ~home[0] | (home[1] << 4 | ACES) & ~home[1]


@inline
def riders_of(hosts: int) -> int:
    red, black = (hosts >> 1 | hosts >> 2) & ONE_SUIT, (hosts | hosts >> 3) & ONE_SUIT
    return (red * BLACK | black * RED) >> 4

"""Cards of up to two decks as two sets of faces: those held at all, and those held twice."""

from ulam.jit import Array, inline
from ulam.search.core.face_sets import ACES, ONE_SUIT

Bag = tuple[int, int]
BLACK, RED = 0b1001, 0b0110  # Suits.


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

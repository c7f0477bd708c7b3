"""Is a move of free cards legal? Each function has its twin in referee/piles.py."""

from ulam.jit import Array, Record, apart, inline
from ulam.rulebook.book import (
    ALL,
    ALL_OF_A_PILE,
    ANY_NUMBER,
    BUILT,
    EMPTY,
    END,
    NOTHING,
    ONE,
    RUN,
    STARTS,
    TOP,
    WHOLE_PILE,
)
from ulam.rulebook.nodes import (
    BASE,
    COVERED,
    PARKED,
    PASSES,
    at_base,
    byte,
    face_at,
    has,
    height,
    hidden,
    holds_cards,
    item,
    lifted_at,
    riders,
    start_of,
    top_face,
)

BOTH_WAYS = 0b11


@inline
def waits_for_a_base(book: Record, node: Array) -> bool:
    return bool(book.chooses_first and not byte(node, BASE))


@inline
def free_cards(book: Record, node: Array, pile: int) -> int:
    """How many top cards the pile may give, if their order and the taker allow it."""
    cards = height(node, pile)
    if not cards or book.gives[pile] == NOTHING:
        return 0
    if pile == book.stock:
        return 1
    if 0 < byte(node, PARKED) < book.batch and height(node, book.stock):
        return 0
    if holds_cards(book, node, book.covered_by[pile]):
        return 0
    if holds_cards(book, node, book.gives_after[pile]):
        return 0
    if pile == book.waste and byte(node, COVERED):
        return 0
    free = cards - max(hidden(book, node, pile), book.keeps[pile])
    return int(free if book.lifts_several[pile] else min(free, 1))


@inline
def ways_joining(book: Record, node: Array, pile: int, column: int, upper: int, lower: int) -> int:
    """A bit for each of the pile's ways in which one face goes on another."""
    first = (riders(book, at_base(book, node, pile, column), lower) >> upper) & 1
    second = (riders(book, at_base(book, node, pile, column + 1), lower) >> upper) & 1
    return first | second << 1


@apart
def ways_along(book: Record, node: Array, pile: int, column: int, first: int, count: int) -> int:
    """The same, for all the cards from a byte on."""
    ways = BOTH_WAYS
    for at in range(first + 1, first + count):
        upper, lower = face_at(book, node, at), face_at(book, node, at - 1)
        ways &= ways_joining(book, node, pile, column, upper, lower)
        if not ways:
            break
    return ways


@apart
def ways_in_sequence(
    book: Record, node: Array, pile: int, lowest: int, first: int, count: int
) -> int:
    """The same, if the cards have the ranks that the pile's sequence asks from a height on."""
    for i in range(count):
        wanted = item(book, book.sequence[pile] + lowest + i)
        if wanted != book.rank[face_at(book, node, first + i)]:
            return 0
    return ways_along(book, node, pile, BUILT, first, count)


@inline
def ways_kept(book: Record, node: Array, pile: int) -> int:
    """None once a pile has strayed from its sequence."""
    if book.sequence[pile] == EMPTY:
        return BOTH_WAYS
    return ways_in_sequence(book, node, pile, 0, start_of(book, node, pile), height(node, pile))


@inline
def ways_left(book: Record, node: Array, pile: int) -> int:
    at = book.bound_by[pile]
    while item(book, at) != END:
        if height(node, item(book, at)) > 1:
            return ways_along(book, node, pile, BUILT, start_of(book, node, item(book, at)), 2)
        at += 1
    return BOTH_WAYS


@apart
def may_move(book: Record, node: Array, source: int, target: int, count: int) -> bool:
    """The count is within `free_cards`."""
    cards, first = height(node, target), lifted_at(book, node, source, count)
    if source == target or cards + count > book.limit[target]:
        return False
    if not has(book, _sources(book, node, target, cards), source):
        return False
    if holds_cards(book, node, book.takes_after[target]):
        return False
    if waits_for_a_base(book, node) and not book.sets_base[target]:
        return False
    if not _may_go_together(book, node, source, target, count):
        return False
    for at in range(first, first + count):
        if not has(book, book.only[target], face_at(book, node, at)):
            return False
    face, ways = face_at(book, node, first), BOTH_WAYS
    if book.follows[target] != EMPTY and not _has_its_lead(book, node, target, face):
        return False
    if book.sequence[target] != EMPTY:
        ways = ways_kept(book, node, target)
        ways &= ways_in_sequence(book, node, target, cards, first, count)
    if not cards:
        return ways != 0 and _may_start(book, node, target, face)
    ways &= ways_joining(book, node, target, BUILT, face, top_face(book, node, target))
    return ways & ways_left(book, node, target) != 0


@inline
def _sources(book: Record, node: Array, target: int, cards: int) -> int:
    if node[PASSES] == 1:
        return int((book.first_pass_sources if cards else book.first_pass_starts_from)[target])
    return int((book.sources if cards else book.starts_from)[target])


@inline
def _may_go_together(book: Record, node: Array, source: int, target: int, count: int) -> bool:
    at_once, gives = book.at_once[target], book.gives[source]
    if count == 1 and at_once < ALL and (at_once == ONE or gives != WHOLE_PILE):
        return True
    first, is_whole = lifted_at(book, node, source, count), count == height(node, source)
    if at_once == ONE or (count > 1 and book.starts_singly[target] and not height(node, target)):
        return False
    if at_once == ANY_NUMBER:
        is_allowed = gives != TOP and (is_whole or gives < WHOLE_PILE)
        return bool(is_allowed and ways_along(book, node, source, RUN, first, count))
    is_allowed = count == book.limit[target] and (is_whole or at_once != ALL_OF_A_PILE)
    return bool(is_allowed and ways_along(book, node, target, BUILT, first, count))


@apart
def _has_its_lead(book: Record, node: Array, target: int, face: int) -> bool:
    at = book.follows[target]
    while item(book, at) != END:
        pile, is_there = item(book, at), False
        for index in range(start_of(book, node, pile), start_of(book, node, pile + 1)):
            is_there |= book.rank[face_at(book, node, index)] == book.rank[face]
        if not is_there:
            return False
        at += 1
    return True


@inline
def _may_start(book: Record, node: Array, target: int, face: int) -> bool:
    if not has(book, at_base(book, node, target, STARTS), face):
        return False
    at = book.starts_beside[target]
    while item(book, at) != END:
        if not height(node, item(book, at)):
            return False
        at += 1
    return not holds_cards(book, node, book.starts_after[target])

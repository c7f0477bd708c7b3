"""List the legal moves, in the referee's order.

`survey` notes the faces that each pile might take, which spares most calls of `may_move`. Before
the plays are listed, a search may clear the `wants` of piles that it has no use for.
"""

from ulam.jit import Array, Record, apart, inline
from ulam.rulebook.book import ALL, BUILT, END, MAX_MOVES, RUN, STARTS, TOP
from ulam.rulebook.nodes import (
    NO_MOVE,
    at_base,
    face_at,
    height,
    item,
    lifted_at,
    move_of,
    parts_of,
    riders,
    start_of,
    top_face,
)
from ulam.rulebook.stock import forced_move, legal_tap
from ulam.rulebook.taking import BOTH_WAYS, free_cards, may_move, ways_joining


@apart
def list_moves(book: Record, node: Array) -> int:
    """Fill `book.moves`, and count them. A list that is full may lack some."""
    book.listed = 0
    offer(book, forced_move(book, node))
    if not book.listed:
        survey(book, node)
        list_plays(book, node, book.stock + 1)
        offer(book, legal_tap(book, node))
    return int(book.listed)


@inline
def offer(book: Record, move: int) -> None:
    if move != NO_MOVE and book.listed < MAX_MOVES:
        book.moves[book.listed] = move
        book.listed += 1


@inline
def wants_of(book: Record, node: Array, pile: int) -> int:
    """A bit for each face that fits its top or its space."""
    cards = height(node, pile)
    if not cards:
        return int(book.sets[at_base(book, node, pile, STARTS)])
    if cards >= book.limit[pile]:
        return 0
    top = top_face(book, node, pile)
    first = riders(book, at_base(book, node, pile, BUILT), top)
    second = riders(book, at_base(book, node, pile, BUILT + 1), top)
    return int(first | second)


@apart
def survey(book: Record, node: Array) -> None:
    at = book.takers
    while item(book, at) != END:
        book.wants[item(book, at)] = wants_of(book, node, item(book, at))
        at += 1


@apart
def list_plays(book: Record, node: Array, sources: int) -> None:
    """From the piles with numbers below `sources`."""
    at, at_home, in_play, whole, count = book.takers, 0, 0, 0, 0
    while item(book, at) != END:
        pile, at = item(book, at), at + 1
        whole |= book.wants[pile] if book.at_once[pile] >= ALL else 0
        if book.is_home[pile]:
            at_home |= book.wants[pile]
        elif book.wants[pile]:
            book.open_taker[count] = pile
            in_play, count = in_play | book.wants[pile], count + 1
    book.wanted_at_home, book.wanted_in_play, book.open_takers = at_home, in_play, count
    for source in range(sources):
        ways, upper, wanted = BOTH_WAYS, 0, at_home | in_play
        for count in range(1, 1 + free_cards(book, node, source)):
            face = face_at(book, node, lifted_at(book, node, source, count))
            if count > 1:
                ways &= ways_joining(book, node, source, RUN, upper, face)
                if not ways or book.gives[source] == TOP:
                    wanted = whole  # Such a taker has its own rule for the order.
            if not wanted:
                break
            if (wanted >> face) & 1:
                list_targets(book, node, source, count)
            upper = face


@apart
def list_targets(book: Record, node: Array, source: int, count: int) -> None:
    """For these free cards, once `list_plays` has run. Equal homes count as one."""
    face, first = face_at(book, node, lifted_at(book, node, source, count)), book.listed
    at, bit = book.homes[face], 1 << face
    while book.wanted_at_home & bit and item(book, at) != END:
        home, at = item(book, at), at + 1
        if book.wants[home] & bit and not _has_an_equal(book, node, home, first):
            _offer_if_legal(book, node, source, home, count)
    for i in range(book.open_takers if book.wanted_in_play & bit else 0):
        if book.wants[book.open_taker[i]] & bit:
            _offer_if_legal(book, node, source, book.open_taker[i], count)


@inline
def _offer_if_legal(book: Record, node: Array, source: int, target: int, count: int) -> None:
    if may_move(book, node, source, target, count):
        offer(book, move_of(source, target, count))


@inline
def _has_an_equal(book: Record, node: Array, home: int, first: int) -> bool:
    """Among the targets of the moves listed from `first` on."""
    for i in range(first, book.listed):
        other = parts_of(book.moves[i])[1]
        is_equal = book.equals[other] == book.equals[home]
        is_equal &= height(node, other) == height(node, home)
        one, two = start_of(book, node, home), start_of(book, node, other)
        for level in range(height(node, home) if is_equal else 0):
            is_equal &= face_at(book, node, one + level) == face_at(book, node, two + level)
        if is_equal:
            return True
    return False

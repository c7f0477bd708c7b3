"""Gather piles and deal them again. The twin of deals/redeal.py.

The first half of `book.hand` holds the gathered cards, and the second half is scratch.
"""

from ulam.jit import Array, Record, apart, inline, move_bytes
from ulam.rulebook.book import BOUNDS, CARDS, END, FACES, ROTATED, SHUFFLED, TURNED_OVER
from ulam.rulebook.nodes import (
    COVERED,
    PARKED,
    PASSES,
    byte,
    has,
    height,
    holds_cards,
    item,
    put,
    start_of,
)

TAKEN = 255  # In place of a card.


@apart
def redeal(book: Record, node: Array) -> None:
    if book.redeal == ROTATED:
        _rotate(book, node)
    else:
        count = _gather(book, node)
        if book.redeal == SHUFFLED:
            _shuffle(book, node[PASSES], count)
        _lay(book, node, count)
        _hide(book, node)
    node[PASSES] = min(node[PASSES] + 1, book.counted_passes)
    put(node, COVERED, 0)
    put(node, PARKED, 0)
    book.touched = -1


@inline
def is_listed(book: Record, piles: int, pile: int) -> bool:
    while item(book, piles) != END and item(book, piles) != pile:
        piles += 1
    return item(book, piles) != END


@inline
def _rotate(book: Record, node: Array) -> None:
    at = book.gathers
    while item(book, at) != END:
        pile, at = item(book, at), at + 1
        first, cards = start_of(book, node, pile), height(node, pile)
        if cards:
            bottom = byte(node, first)
            move_bytes(node, first, first + 1, cards - 1)
            put(node, first + cards - 1, bottom)


@inline
def _gather(book: Record, node: Array) -> int:
    at, count = book.gathers, 0
    while item(book, at) != END:
        pile, at = item(book, at), at + 1
        first, cards = start_of(book, node, pile), height(node, pile)
        for i in range(cards):
            level = i if book.redeal == TURNED_OVER else cards - 1 - i
            book.hand[count + i] = byte(node, first + level)
        count += cards
    return count


@inline
def _shuffle(book: Record, passes: int, count: int) -> None:
    """With so many cards of a face gathered, its first so many copies come out."""
    for face in range(book.faces):
        book.tally[face] = 0
    for i in range(count):
        book.hand[CARDS + i] = book.hand[i]
        book.tally[book.true_face[book.hand[i]]] += 1
    dealt = 0
    for place in range(book.cards):
        card, at = book.shuffles[passes, place], CARDS
        face, copy = card % FACES, card // FACES
        if copy < book.tally[face]:
            while book.hand[at] == TAKEN or book.true_face[book.hand[at]] != face:
                at += 1
            book.hand[dealt], book.hand[at] = book.hand[at], TAKEN
            dealt += 1


@inline
def _lay(book: Record, node: Array, count: int) -> None:
    """Write all piles afresh. The gathered cards that none gets make the stock."""
    laid, written, old_end = 0, 0, book.cards_at
    while laid < count and item(book, book.lays + laid) != END:
        laid += 1
    for pile in range(book.stock):
        old_start, old_end = old_end, start_of(book, node, pile + 1)
        for at in range(old_start, old_start if is_listed(book, book.gathers, pile) else old_end):
            book.hand[CARDS + written], written = byte(node, at), written + 1
        for i in range(laid):
            place = laid - 1 - i if book.in_packets else i
            if item(book, book.lays + place) == pile:
                book.hand[CARDS + written], written = book.hand[place], written + 1
        put(node, BOUNDS + pile + 1, written)
    for i in range(written):
        put(node, book.cards_at + i, book.hand[CARDS + i])
    for i in range(count - laid):
        put(node, book.cards_at + written + i, book.hand[laid + i])


@inline
def _hide(book: Record, node: Array) -> None:
    at = book.gathers
    while item(book, at) != END:
        pile, at = item(book, at), at + 1
        down = max(height(node, pile) - 1, 0)
        while down and not has(book, book.face_down[pile], down - 1):
            down -= 1
        is_covered = is_listed(book, book.face_down_while_covered, pile)
        if is_covered and holds_cards(book, node, book.covered_by[pile]):
            down = height(node, pile)
        put(node, book.hidden_at + pile, down)

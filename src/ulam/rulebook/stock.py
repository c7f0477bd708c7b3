"""What a tap does, and which move is forced. Each function has its twin in referee/stock.py."""

from ulam.jit import Array, Record, apart, inline
from ulam.rulebook.book import EMPTY, END, WASTE_TURNS_OVER
from ulam.rulebook.goal import is_won
from ulam.rulebook.nodes import (
    DEALING,
    NO_MOVE,
    PARKED,
    PASSES,
    TAP,
    byte,
    height,
    holds_cards,
    item,
    move_of,
    parts_of,
)
from ulam.rulebook.taking import waits_for_a_base


@inline
def _of_this_pass(book: Record, node: Array, by_pass: int) -> int:
    return item(book, by_pass + min(node[PASSES], book.listed_passes) - 1)


@inline
def row_of(book: Record, node: Array) -> int:
    """The list of piles that a tap deals to."""
    return EMPTY if book.onto == EMPTY else _of_this_pass(book, node, book.onto)


@apart
def next_to_get(book: Record, node: Array, place: int) -> int:
    """Its place in the row, or 0 past the last. So on an empty table the first gets a card."""
    row = row_of(book, node)
    while item(book, row + place) != END:
        if not book.skips_spaces or height(node, item(book, row + place)):
            return place
        place += 1
    return 0


@apart
def _turn(book: Record, node: Array) -> int:
    target = item(book, row_of(book, node) + next_to_get(book, node, byte(node, DEALING)))
    count = min(_of_this_pass(book, node, book.draws), height(node, book.stock))
    return move_of(book.stock, target, count) | TAP


@apart
def forced_move(book: Record, node: Array) -> int:
    """The rest of a row being dealt, or the refill of a space."""
    if byte(node, DEALING):
        return _turn(book, node)
    if byte(node, PARKED) or waits_for_a_base(book, node):
        return NO_MOVE
    at = book.refilled
    while item(book, at) != END:
        pile, at = item(book, at), at + 1
        each = EMPTY if height(node, pile) else book.refill[pile]
        while item(book, each) != END:
            source, each = item(book, each), each + 1
            if height(node, source):
                return move_of(source, pile, min(height(node, source), book.refill_cards[pile]))
    return NO_MOVE


@apart
def legal_tap(book: Record, node: Array) -> int:
    """A redeal is a move of no cards from the stock to itself."""
    if waits_for_a_base(book, node):
        return NO_MOVE
    if height(node, book.stock):
        if row_of(book, node) == EMPTY:
            return NO_MOVE
        move = _turn(book, node)
        _, target, count = parts_of(move)
        if book.is_waste[target] and height(node, target) + count > book.limit[target]:
            return NO_MOVE
    elif node[PASSES] >= book.last_pass or not holds_cards(book, node, book.gathers):
        return NO_MOVE
    elif book.redeal == WASTE_TURNS_OVER:
        return move_of(book.waste, book.stock, height(node, book.waste)) | TAP
    else:
        return NO_MOVE if is_won(book, node) else move_of(book.stock, book.stock, 0) | TAP
    return NO_MOVE if book.needs_full_piles and _has_a_space_to_fill(book, node) else move


@inline
def _has_a_space_to_fill(book: Record, node: Array) -> bool:
    """With fewer cards than piles the rule could never be met, so it lapses."""
    first, piles, cards, has_space = row_of(book, node), 0, 0, False
    at = first
    while item(book, at) != END:
        pile, earliest = item(book, at), first
        while item(book, earliest) != pile:
            earliest += 1
        if earliest == at:
            piles, cards = piles + 1, cards + height(node, pile)
            has_space |= height(node, pile) == 0
        at += 1
    return has_space and cards >= piles

"""Is the game won, and how many cards count as home? The twin of the referee's two answers."""

from ulam.jit import Array, Record, apart, inline
from ulam.rulebook.book import BUILT, ENDS_ANYHOW, ENDS_EMPTY, ENDS_FULL, RUN
from ulam.rulebook.nodes import byte, height, hidden, start_of
from ulam.rulebook.taking import ways_along, ways_kept


@apart
def is_won(book: Record, node: Array) -> bool:
    if not book.may_remain and _holds_more_than_jokers(book, node, book.stock):
        return False
    for pile in range(book.stock):
        ends = book.ends[pile]
        if ends == ENDS_ANYHOW:
            continue
        if ends != ENDS_FULL and not _holds_more_than_jokers(book, node, pile):
            continue
        if ends == ENDS_EMPTY or not is_complete(book, node, pile):
            return False
    return True


@apart
def cards_placed(book: Record, node: Array) -> int:
    """Those of the homes and of complete piles."""
    cards = 0
    for pile in range(book.stock):
        counts = book.is_home[pile] and ways_kept(book, node, pile)
        if counts or (book.ends[pile] >= ENDS_FULL and is_complete(book, node, pile)):
            cards += height(node, pile)
    return cards


@inline
def cards_home(book: Record, node: Array) -> int:
    return int(book.cards) if is_won(book, node) else cards_placed(book, node)


@apart
def is_complete(book: Record, node: Array, pile: int) -> bool:
    cards = height(node, pile)
    if cards != book.complete[pile] or not ways_kept(book, node, pile):
        return False
    if book.ends[pile] == ENDS_FULL:
        return True
    first = start_of(book, node, pile)
    is_built = not hidden(book, node, pile) and ways_along(book, node, pile, BUILT, first, cards)
    return bool(is_built and ways_along(book, node, pile, RUN, first, cards))


@inline
def _holds_more_than_jokers(book: Record, node: Array, pile: int) -> bool:
    for at in range(start_of(book, node, pile), start_of(book, node, pile + 1)):
        if book.true_face[byte(node, at)] != book.joker:
            return True
    return False

"""Strings, as far as labels and the names of piles need them."""

import math
from typing import Any

from ulam import cards
from ulam.functions.runtime import hidden
from ulam.functions.runtime.machine import apart, fail, tag, value, word, word_of
from ulam.functions.runtime.numbers import absolute, bit_length, real, truncated, whole
from ulam.functions.runtime.rows import at, flip, length, lies_at, new_row, push, push_all
from ulam.functions.tags import BOOL, INT, LIST, NONE, STR, TUPLE

_ZERO, _MINUS, _SMALL_A, _CAPITAL_A = map(ord, "0-aA")
# Other spellings and larger decks are left to Python.
_NAMES = {card: cards.code(card) for card in cards.pack(4, 13)}
_CARDS = {name: card for card, name in _NAMES.items()}
_CARDS |= {cards.pretty(card): card for card in _NAMES}
_CARDS |= {name.replace("T", "10"): card for card, name in _NAMES.items()}


@apart
def to_str(item: Any = "", /) -> Any:
    item = hidden.shown(item)
    if tag(item) == STR:
        return item
    if tag(item) == NONE or tag(item) == BOOL:
        return "None" if item is None else "True" if item else "False"
    if tag(item) == LIST or tag(item) == TUPLE:
        parts = [to_str(each) if tag(each) != STR else fail() for each in item]
        inner = join(", ", parts) + ("," if tag(item) == TUPLE and len(item) == 1 else "")
        return join("", ("[", inner, "]") if tag(item) == LIST else ("(", inner, ")"))
    row, left = new_row(0, 20), whole(absolute(value(INT, word_of(item, INT))))
    while left or not length(row):
        push(row, _ZERO + left % 10)
        left //= 10
    if word(item) < 0:
        push(row, _MINUS)
    flip(row)
    return value(STR, row)


def to_int(item: Any = 0, /) -> int:
    if tag(item) != STR:
        return truncated(item)
    number = 0
    for index in range(length(word(item))):
        digit = word(at(word(item), index)) - _ZERO
        if not 0 <= digit <= 9:
            fail()
        number = 10 * number + digit
    if not 0 < length(word(item)) < 19:
        fail()
    return number


def join(gap: Any, pieces: Any, /) -> Any:
    row, is_first = new_row(0, 16), True
    for piece in pieces:
        if not is_first:
            push_all(row, word_of(gap, STR))
        push_all(row, word_of(piece, STR))
        is_first = False
    return value(STR, row)


@apart
def starts_with(text: Any, start: Any, /) -> bool:
    starts = start if tag(start) == TUPLE else (start,)
    return any(lies_at(word(text), 0, word_of(each, STR)) for each in starts)


def ends_with(text: Any, end: Any, /) -> bool:
    row, piece = word_of(text, STR), word_of(end, STR)
    return lies_at(row, length(row) - length(piece), piece)


def to_float(item: Any = 0.0, /) -> Any:
    if tag(item) != STR:
        return real(item)
    if item not in ("inf", "-inf"):
        fail()
    return math.inf if item == "inf" else -math.inf


@apart
def binary(number: int, /) -> Any:
    if number < 0:
        fail()
    digits = ["01"[(number >> place) & 1] for place in range(bit_length(number | 1) - 1, -1, -1)]
    return join("", ["0b", *digits])


@apart
def split(text: Any, gap: Any, /) -> Any:
    row, mark, pieces = word_of(text, STR), word_of(gap, STR), []
    start, place = 0, 0
    if not length(mark):
        fail()
    while place < length(row):
        if lies_at(row, place, mark):
            pieces.append(text[start:place])
            start = place = place + length(mark)
        else:
            place += 1
    return [*pieces, text[start:]]


def upper(text: Any, /) -> Any:
    return _recased(text, _SMALL_A, _CAPITAL_A)


def lower(text: Any, /) -> Any:
    return _recased(text, _CAPITAL_A, _SMALL_A)


@apart
def _recased(text: Any, old_a: int, new_a: int) -> Any:
    row = new_row(0, length(word_of(text, STR)))
    for index in range(length(word(text))):
        code = word(at(word(text), index))
        if code > 127:
            fail()
        push(row, code - old_a + new_a if 0 <= code - old_a < 26 else code)
    return value(STR, row)


def card_named(name: Any) -> Any:
    return _CARDS[name]


def name_of(card: int) -> Any:
    return _NAMES[card]

"""The driver of a simulation, and what the other drivers share with it."""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import hidden
from ulam.functions.runtime.chance import seed_dice
from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.machine import (
    ARENA,
    DEPTH,
    FREE,
    SETTINGS,
    START,
    STATUS,
    WATCH,
    Words,
    always,
    apart,
    attempt,
    byte,
    fail,
    field,
    fill_bytes,
    move_bytes,
    poll,
    set_byte,
    set_cell,
    tag,
    value,
    word,
)
from ulam.functions.runtime.numbers import rank
from ulam.functions.runtime.rows import at, length, new_row, push, record
from ulam.functions.tables import MAY_GO
from ulam.functions.tags import CARD, EXTRA, FAILED, INT, LIST, RECORD, STR, TAGS, TUPLE, WORDS
from ulam.functions.watch import DEAL

JOB = Words(7)
DECKS, COUNT, SIZE, FOUND, RESULTS, FIRST, SEED = range(7)


def play_decks(function: Callable[[Any], Any]) -> int:
    """Give each deck that is marked FAILED its result."""
    for index in range(JOB[COUNT]):
        if byte(JOB[FOUND], index) == FAILED:
            poll()
            set_cell(STATUS[WATCH], DEAL, JOB[FIRST] + index)
            begin_deal()
            seed_dice(JOB[SEED], JOB[FIRST] + index)
            deck = _deck_from(JOB[DECKS] + 8 * JOB[SIZE] * index, JOB[SIZE])
            result = attempt(lambda: coded(function(laid_out(deck))))  # noqa: B023
            set_byte(JOB[FOUND], index, tag(result))
            set_cell(JOB[RESULTS], index, word(result))
    return 0


def always_true(deal: Any) -> bool:
    return True


@always
def begin_deal() -> None:
    ARENA[FREE] = ARENA[START]
    STATUS[DEPTH] = 0


@always
def given_data() -> Any:
    return at(STATUS[SETTINGS], length(STATUS[SETTINGS]) - 1)


@always
def _deck_from(cards: int, size: int) -> Any:
    row = new_row(size, size)
    move_bytes(field(row, WORDS), cards, 8 * size)
    fill_bytes(field(row, TAGS), INT, size)
    return value(LIST, row)


def hidden_deck(size: int) -> Any:
    row = new_row(size, size)
    for place in range(size):
        set_cell(field(row, WORDS), place, place)
    fill_bytes(field(row, TAGS), CARD, size)
    return value(LIST, row)


@always
def laid_out(deck: Any) -> Any:
    """What a function is given. For a rules file, `as_table` replaces this."""
    return deck


def as_labels(deck: Any) -> Any:
    labels = given_data()
    return [labels[rank(card) - 1] for card in deck]


def as_table(deck: Any) -> Any:
    pattern, taken_out = given_data()
    return _filled(pattern, deck, taken_out)


@apart
def _filled(pattern: Any, deck: Any, taken_out: Any) -> Any:
    """See `tables.pattern_of`."""
    if tag(pattern) == INT:
        place = word(pattern)
        card = at(word(deck), place % MAY_GO) if place >= 0 else 0 - place
        return None if place >= MAY_GO and rank(card) in taken_out else card
    row = new_row(0, length(word(pattern)))
    for index in range(length(word(pattern))):
        inner = at(word(pattern), index)
        item = _filled(inner, deck, taken_out)
        if item is not None or tag(inner) != INT:
            push(row, item)
    if tag(pattern) == RECORD:
        return record(value(TUPLE, field(word(pattern), EXTRA)), value(TUPLE, row))
    if tag(pattern) == TUPLE:
        return at(row, length(row) - 1) if length(row) else None
    return value(LIST, row)


@always
def coded(result: Any) -> Any:
    """A result that outlives the deal's memory: a label comes to its hash."""
    result = hidden.shown(result)
    return value(STR, _label_hash(result)) if tag(result) >= STR else result


@apart
def _label_hash(part: Any) -> int:
    """Equal values such as 1 and True are spelt differently, so the tags count."""
    part = hidden.shown(part)
    if tag(part) < STR:
        return mixed(mixed(0, tag(part)), word(part))
    if tag(part) > RECORD:
        fail()
    total = mixed(0, tag(part))
    for index in range(length(word(part))):
        total = mixed(total, _label_hash(at(word(part), index)))
    return total

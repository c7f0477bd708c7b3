"""The drivers of a user's player. players/own.py says what they must do.

A player can keep nothing from one turn to the next, so its view is changed in place.

players/own_turns.py makes the moves, and writes a report after each. That has the pass, then each
pile that changed, NO_MORE, and each move on offer. A pile is its place, its height and its cards.
A move is its source, its target, its number of cards and the cards.
"""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime.chance import seed_dice
from ulam.functions.runtime.containers import index
from ulam.functions.runtime.machine import (
    ARENA,
    FREE,
    Words,
    always,
    apart,
    call,
    fail,
    field,
    poll,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.mappings import from_keys
from ulam.functions.runtime.numbers import is_number
from ulam.functions.runtime.playing import begin_deal, given_data
from ulam.functions.runtime.rows import at, length, new_row, push, put, record
from ulam.functions.tags import EXTRA, FROZEN, LENGTH, RECORD, ROOM, TUPLE

VIEW_FIELDS = "rules", "piles", "passes", "moves"
CHOICE_FIELDS = "cards", "source", "target"
GIVES_UP = -1
START = NO_MORE = -1
UNSEEN = 0
HEADER = 1

GAME = Words(5)
SEED, NUMBER, TAKE_TURN, SEAT, REPORT = range(5)  # The last three are addresses.


def play_choosing(player: Callable[[Any], Any]) -> int:
    return _play(lambda view, choices: _place_of(player(view), choices))


def play_scoring(player: Callable[[Any, Any], Any]) -> int:
    return _play(lambda view, choices: _best(player, view, choices))


def _place_of(chosen: Any, choices: Any) -> int:
    if chosen is None:
        return GIVES_UP
    for place in range(length(word(choices))):
        if tag(chosen) == RECORD and word(chosen) == word(at(word(choices), place)):
            return place
    return index(choices, chosen)


def _best(player: Callable[[Any, Any], Any], view: Any, choices: Any) -> int:
    best: Any = None
    chosen = GIVES_UP
    for place in range(length(word(choices))):
        score = player(view, at(word(choices), place))
        if score is not None:
            if not (is_number(score) or TUPLE <= tag(score) <= RECORD):
                fail()
            if best is None or score > best:
                best, chosen = score, place
    return chosen


def _play(ask: Callable[[Any, Any], Any]) -> int:
    begin_deal()
    seed_dice(GAME[SEED], GAME[NUMBER])
    rules, names, cards = given_data()
    seen = from_keys(names)
    shown = field(word(seen), EXTRA)
    set_field(word(seen), ROOM, FROZEN)
    for pile in range(length(word(names))):
        put(shown, pile, value(TUPLE, new_row(0, word(cards))))
    mark, moves = ARENA[FREE], call(GAME[TAKE_TURN], GAME[SEAT], START)
    while moves:
        poll()
        ARENA[FREE] = mark
        choices = value(TUPLE, _choices(_show_piles(shown), moves, word(names)))
        place: int = ask(record(VIEW_FIELDS, (rules, seen, _told(0), choices)), choices)
        if place == GIVES_UP:
            break
        moves = call(GAME[TAKE_TURN], GAME[SEAT], place)
    return 0


@always
def _told(index: int) -> int:
    return field(GAME[REPORT], index)


@always
def _put_cards(row: int, first: int, count: int) -> None:
    for place in range(count):
        card = _told(first + place)
        put(row, place, None if card == UNSEEN else card)


@apart
def _show_piles(shown: int) -> int:
    """Returns where the moves begin."""
    read = HEADER
    while _told(read) != NO_MORE:
        row, cards = word(at(shown, _told(read))), _told(read + 1)
        set_field(row, LENGTH, cards)
        _put_cards(row, read + 2, cards)
        read += 2 + cards
    return read + 1


@apart
def _choices(read: int, moves: int, names: int) -> int:
    choices = new_row(0, moves)
    for _ in range(moves):
        count = _told(read + 2)
        cards = new_row(count, count)
        _put_cards(cards, read + 3, count)
        parts = value(TUPLE, cards), at(names, _told(read)), at(names, _told(read + 1))
        push(choices, record(CHOICE_FIELDS, parts))
        read += 3 + count
    return choices

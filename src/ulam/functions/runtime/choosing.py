"""The drivers of a user's player. players/own.py says what they must do.

A player can keep nothing from one turn to the next, so its view is changed in place.
"""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import piles
from ulam.functions.runtime.chance import seed_dice
from ulam.functions.runtime.containers import index
from ulam.functions.runtime.machine import (
    ARENA,
    FREE,
    Words,
    always,
    apart,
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
from ulam.functions.runtime.piles import (
    HEIGHT,
    HIDDEN,
    HOME_END,
    HOMES,
    MAX_PILES,
    MOST_PASSES,
    PASSES,
    PILES,
    RULES,
    STATE,
    STOCK,
)
from ulam.functions.runtime.playing import begin_deal, given_data
from ulam.functions.runtime.rows import at, length, new_row, push, put, record
from ulam.functions.tags import EXTRA, FROZEN, LENGTH, RECORD, ROOM, TUPLE

VIEW_FIELDS = "rules", "piles", "passes", "moves"
CHOICE_FIELDS = "cards", "source", "target"
GIVES_UP = -1
SLOTS = 1 << 12  # Twice the most positions of a game.

GAME = Words(6)
SEED, NUMBER, MAX_MOVES, MOVES, HOME, IS_WON = range(6)
DEALT = Words(MAX_PILES + piles.DEPTH)  # Each pile's cards from the bottom, and then a 0.
SHOWN = Words(MAX_PILES)  # The most cards in sight, from the top.
_HISTORY = Words(SLOTS)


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
    rules, names = given_data()
    cards, seen = _lay_out(), from_keys(names)
    shown = field(word(seen), EXTRA)
    set_field(word(seen), ROOM, FROZEN)
    for pile in range(RULES[PILES]):
        put(shown, pile, value(TUPLE, new_row(0, cards)))
        _show(shown, pile)
    mark = ARENA[FREE]
    while GAME[MOVES] < GAME[MAX_MOVES] and _cards_home(cards) < cards:
        poll()
        ARENA[FREE] = mark
        moves = _new_moves()
        if not length(moves):
            break
        choices = value(TUPLE, _choices(moves, word(names)))
        place: int = ask(record(VIEW_FIELDS, (rules, seen, STATE[PASSES], choices)), choices)
        if place == GIVES_UP:
            break
        _play_through(word(at(moves, place)), shown)
    GAME[HOME] = _cards_home(cards)
    GAME[IS_WON] = GAME[HOME] == cards
    return 0


def _cards_home(cards: int) -> int:
    """A win counts them all, with any that Golf has left in the stock."""
    home = piles.cards_in(RULES[HOMES], RULES[HOME_END])
    spare = HEIGHT[RULES[piles.STOCK]] if RULES[piles.TURNS_TO] == RULES[HOMES] else 0
    return cards if home + spare == cards else home


@apart
def _lay_out() -> int:
    """Returns the number of cards."""
    place = 0
    for pile in range(RULES[PILES]):
        HEIGHT[pile] = 0
        while DEALT[place]:
            piles.put_on(pile, DEALT[place])
            place += 1
        place += 1
    piles.find_key()
    for slot in range(SLOTS):
        _HISTORY[slot] = 0
    _remember()
    GAME[MOVES] = 0
    return place - RULES[PILES]


@always
def _slot_for(key: int) -> int:
    slot = (key >> 8) & (SLOTS - 1)
    while _HISTORY[slot] and _HISTORY[slot] != (key | 1):
        slot = (slot + 1) & (SLOTS - 1)
    return slot


def _remember() -> None:
    key = piles.position_key()
    _HISTORY[_slot_for(key)] = key | 1


@apart
def _new_moves() -> int:
    moves, kept = new_row(0, 32), 0
    piles.list_moves(moves)
    for place in range(length(moves)):
        if not _HISTORY[_slot_for(piles.key_after(word(at(moves, place))))]:
            put(moves, kept, at(moves, place))
            kept += 1
    set_field(moves, LENGTH, kept)
    return moves


@always
def _unseen(pile: int) -> int:
    if pile == RULES[STOCK] and (not RULES[MOST_PASSES] or STATE[PASSES] > 1):
        return 0
    return HEIGHT[pile] - SHOWN[pile] if HEIGHT[pile] > SHOWN[pile] else HIDDEN[pile]


@apart
def _show(shown: int, pile: int) -> None:
    row, unseen = word(at(shown, pile)), _unseen(pile)
    set_field(row, LENGTH, HEIGHT[pile])
    for height in range(HEIGHT[pile]):
        put(row, height, None if height < unseen else piles.card_at(pile, height))


@apart
def _choices(moves: int, names: int) -> int:
    choices = new_row(0, length(moves))
    for place in range(length(moves)):
        move = word(at(moves, place))
        source, cards = move & 255, new_row(move >> 16, move >> 16)
        is_unseen = source == RULES[STOCK] and _unseen(source) > 0
        for height in range(move >> 16):
            put(cards, height, None if is_unseen else piles.moved_card(move, height))
        parts = value(TUPLE, cards), at(names, source), at(names, (move >> 8) & 255)
        push(choices, record(CHOICE_FIELDS, parts))
    return choices


@apart
def _play_through(move: int, shown: int) -> None:
    while move:
        piles.make(move)
        _show(shown, move & 255)
        _show(shown, (move >> 8) & 255)
        GAME[MOVES] += 1
        move = piles.forced_move()
    _remember()

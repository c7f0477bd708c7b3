"""The driver of an estimate of a rare win, by adaptive multilevel splitting.

A game's progress is the number of cards that it reads before it is lost. Of many games, those
that got least far are dropped, and each gives way to a copy of another, whose later cards are
dealt afresh. The product of the shares that are kept is an unbiased estimate (Bréhier, Gazeau,
Goudenège, Lelièvre and Rousset, 2016). A game is stored as its cards in the order of reading.
"""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import comparing, hidden, numbers
from ulam.functions.runtime.chance import seed_dice
from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.machine import (
    Words,
    always,
    apart,
    cell,
    fail,
    move_bytes,
    poll,
    set_cell,
    tag,
    value,
    word,
)
from ulam.functions.runtime.playing import begin_deal, hidden_deck, laid_out
from ulam.functions.tags import BOOL, CARD, RANK, SUIT
from ulam.rules.sections import MAX_CARDS

SPLIT = Words(8)
GAMES, COUNT, SIZE, SPARE, KEY, GAME, KEPT, READ = range(8)
PROGRESS, DICE, CARDS = range(3)  # The columns of a game's row.
SURVIVORS = Words(MAX_CARDS + 1)  # By round.
CARD_AT = Words(MAX_CARDS)  # By place, or 0.


def split(function: Callable[[Any], Any]) -> int:
    """Returns the number of rounds. `SPARE` is the address of a list of the games."""
    count, spare, survivors, level = SPLIT[COUNT], SPLIT[SPARE], 0, 0
    for index in range(count):
        set_cell(spare, index, SPLIT[GAMES] + 8 * (CARDS + SPLIT[SIZE]) * index)
        set_cell(cell(spare, index), DICE, _random())
    for round_number in range(SPLIT[SIZE] + 2):
        for index in range(survivors, count):
            game = cell(spare, index)
            if survivors:
                move_bytes(game, cell(spare, _below(survivors)), 8 * (CARDS + SPLIT[SIZE]))
            _play(function, game, level)
        level = _least_progress()
        if level > SPLIT[SIZE]:
            return round_number
        survivors = _bring_forward(level)
        SURVIVORS[round_number] = survivors
        if not survivors:
            return round_number + 1
    fail()


def _play(function: Callable[[Any], Any], game: int, kept: int) -> None:
    poll()
    begin_deal()
    seed_dice(cell(game, DICE), 0)
    for place in range(SPLIT[SIZE]):
        CARD_AT[place] = 0
    SPLIT[GAME], SPLIT[KEPT], SPLIT[READ] = game, kept, 0
    result = hidden.shown(function(laid_out(hidden_deck(SPLIT[SIZE]))))
    if tag(result) != BOOL:
        fail()
    set_cell(game, PROGRESS, SPLIT[SIZE] + 1 if word(result) else SPLIT[READ])


def _least_progress() -> int:
    least = SPLIT[SIZE] + 1
    for index in range(SPLIT[COUNT]):
        progress = cell(cell(SPLIT[SPARE], index), PROGRESS)
        least = progress if progress < least else least
    return least


def _bring_forward(level: int) -> int:
    """Put the games that passed a level first, and count them."""
    spare, count = SPLIT[SPARE], 0
    for index in range(SPLIT[COUNT]):
        game = cell(spare, index)
        if cell(game, PROGRESS) > level:
            set_cell(spare, index, cell(spare, count))
            set_cell(spare, count, game)
            count += 1
    return count


@always
def _random() -> int:
    SPLIT[KEY] += 1
    return mixed(0, SPLIT[KEY])


@always
def _below(bound: int) -> int:
    return (_random() & (1 << 47) - 1) * bound >> 47


@always
def revealed(item: Any) -> Any:
    card = CARD_AT[word(item)] or _draw(word(item))
    if tag(item) == CARD or tag(item) == RANK:
        return card if tag(item) == CARD else numbers.rank(card)
    return numbers.suit(card) if tag(item) == SUIT else numbers.is_red(card)


@apart
def _draw(place: int) -> int:
    game, read = SPLIT[GAME] + 8 * CARDS, SPLIT[READ]
    other = read + (_below(SPLIT[SIZE] - read) if read >= SPLIT[KEPT] else 0)
    card = cell(game, other)
    set_cell(game, other, cell(game, read))
    set_cell(game, read, card)
    CARD_AT[place], SPLIT[READ] = card, read + 1
    return card


@always
def part(kind: int, card: Any) -> Any:
    if tag(card) != CARD:
        fail()
    return value(kind, word(card))


def equal(a: Any, b: Any) -> bool:
    return comparing.equal(hidden.shown(a), hidden.shown(b))


def less(a: Any, b: Any) -> bool:
    return comparing.less(hidden.shown(a), hidden.shown(b))


def place_in(row: int, index: Any) -> int:
    return word(revealed(index))


HOOKS = {
    hidden.part: part,
    hidden.revealed: revealed,
    hidden.equal: equal,
    hidden.less: less,
    hidden.place_in: place_in,
}

"""Play the games of an estimate of a rare win. functions/rare.py has the method.

A game is a row that holds its cards in the order of reading. A card's cell is
`route << ROUTE_SHIFT | card`, where the route is a hash of all that the function read since the
card before. It tells apart games that are in different branches of the function.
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

SPLIT = Words(9)
GAMES, SIZE, JOBS, COUNT, KEPT, KEY, GAME, READ, ROUTE = range(9)
PROGRESS, WON, DICE, CARDS = range(4)  # The columns of a game's row.
ROUTE_SHIFT, ROUTES = 32, 1024
CARD_AT = Words(MAX_CARDS)  # By place, or 0.


def play_copies(function: Callable[[Any], Any]) -> int:
    """`JOBS` is the address of pairs of rows. One plays on from the other's first `KEPT` cards."""
    width = 8 * (CARDS + SPLIT[SIZE])
    for job in range(SPLIT[COUNT]):
        game = SPLIT[GAMES] + width * cell(SPLIT[JOBS], 2 * job)
        move_bytes(game, SPLIT[GAMES] + width * cell(SPLIT[JOBS], 2 * job + 1), width)
        _play(function, game)
    return 0


def _play(function: Callable[[Any], Any], game: int) -> None:
    poll()
    begin_deal()
    seed_dice(cell(game, DICE), 0)
    for place in range(SPLIT[SIZE]):
        CARD_AT[place] = 0
    SPLIT[GAME], SPLIT[READ], SPLIT[ROUTE] = game, 0, 0
    result = hidden.shown(function(laid_out(hidden_deck(SPLIT[SIZE]))))
    if tag(result) != BOOL:
        fail()
    set_cell(game, PROGRESS, SPLIT[READ])
    set_cell(game, WON, word(result))


@always
def _below(bound: int) -> int:
    SPLIT[KEY] += 1
    return (mixed(0, SPLIT[KEY]) & (1 << 47) - 1) * bound >> 47


@always
def revealed(item: Any) -> Any:
    SPLIT[ROUTE] = mixed(SPLIT[ROUTE] + tag(item), word(item))
    card = CARD_AT[word(item)] or _draw(word(item))
    if tag(item) == CARD or tag(item) == RANK:
        return card if tag(item) == CARD else numbers.rank(card)
    return numbers.suit(card) if tag(item) == SUIT else numbers.is_red(card)


@apart
def _draw(place: int) -> int:
    game, read = SPLIT[GAME] + 8 * CARDS, SPLIT[READ]
    other = read + (_below(SPLIT[SIZE] - read) if read >= SPLIT[KEPT] else 0)
    card = cell(game, other) & (1 << ROUTE_SHIFT) - 1
    set_cell(game, other, cell(game, read))
    set_cell(game, read, (SPLIT[ROUTE] & ROUTES - 1) << ROUTE_SHIFT | card)
    CARD_AT[place], SPLIT[READ], SPLIT[ROUTE] = card, read + 1, 0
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

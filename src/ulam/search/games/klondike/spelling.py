"""Steps name only a card. This adds its piles, the turns of the stock and the shifts of twins."""

from collections.abc import Sequence
from functools import lru_cache

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, inner, large_kernel
from ulam.referee.moves import Move
from ulam.rules.groups.building import suits_fit
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import card_at
from ulam.search.games.klondike.plan import TO_HOME
from ulam.search.lines.packed import CARDS, COUNT, SOURCE, TARGET, unpack

MOST_REDEALS = 2  # In one step. They bring up every card that any number would.
ROOM_PER_STEP = 800  # For three passes over a whole deck, card by card, and two runs.
NEVER_COMES_UP = -1
_CARD_AT = np.array([card_at(bit) for bit in range(64)], np.int16)
MAX_PILES, MAX_CARDS = 64, 52
BOARD = record(
    "piles stock waste first_home first_tableau tableau_piles draw",
    ("suits_fit", np.uint8, (4, 4)),  # By the upper card's suit, and the lower's.
    ("height", np.int64, MAX_PILES),
    ("cards", np.int16, (MAX_PILES, MAX_CARDS)),
)


def moves_for(rules: Rules, start: Position, steps: Sequence[int] | Array) -> list[Move]:
    packed = np.empty(ROOM_PER_STEP * len(steps), np.int16)
    size = _spell(_board_of(rules, start), np.asarray(steps, np.int64), packed)
    assert size != NEVER_COMES_UP, "turning the stock never brings up that card"
    return unpack(tuple(start.shape.piles), packed[:size])


def _board_of(rules: Rules, position: Position) -> Array:
    boards, piles = _empty_board(rules).copy(), [position.piles[n] for n in position.shape.piles]
    boards["height"][0, : len(piles)], cards = [*map(len, piles)], boards["cards"][0]
    for index, pile in enumerate(piles):
        cards[index, : len(pile)] = pile
    return boards


@lru_cache(maxsize=64)
def _empty_board(rules: Rules) -> Array:
    """A kind of pile that the game lacks comes past the last."""
    boards, kinds = np.zeros(1, BOARD), [pile.kind for pile in shape_of(rules).piles.values()]
    firsts = "stock", "waste", "first_home", "first_tableau"
    for name, kind in zip(
        firsts, (Kind.STOCK, Kind.WASTE, Kind.FOUNDATION, Kind.TABLEAU), strict=True
    ):
        boards[name] = [*kinds, kind].index(kind)
    boards["piles"], boards["tableau_piles"] = len(kinds), rules.tableau.piles
    boards["draw"] = rules.stock.draw
    for upper, lower in np.ndindex(4, 4):
        boards["suits_fit"][0, upper, lower] = suits_fit(rules.tableau.build, upper, lower)
    return boards


@large_kernel
def _spell(boards: Array, steps: Array, packed: Array) -> int:
    board, size = boards[0], 0
    stock, waste = board.stock, board.waste
    for step in steps:
        card = _CARD_AT[step & 63]
        source, count = _find(board, card)
        if source in (stock, waste):
            place = board.height[waste] + (count if source == stock else 1 - count)
            size, source, count = _turn_to(board, stock, waste, place, packed, size), waste, 1
            if size == NEVER_COMES_UP:
                break
        in_run = count - (step & TO_HOME != 0)
        if in_run:
            host = _host_for(board, board.cards[source, board.height[source] - in_run])
            size = _move(board, source, host, in_run, packed, size)
        if step & TO_HOME:
            size = _move(board, source, _home_for(board, card), 1, packed, size)
    return size


@inline
def _find(board: Record, card: int) -> tuple[int, int]:
    """Its pile, and its place there from 1 for the top."""
    for pile in range(board.piles):
        for height in range(board.height[pile]):
            if board.cards[pile, height] == card:
                return pile, board.height[pile] - height
    return 0, 0


@inline
def _turn_to(board: Record, stock: int, waste: int, place: int, packed: Array, size: int) -> int:
    redeals = 0
    while board.height[waste] != place:
        if board.height[stock]:
            size = _move(board, stock, waste, min(board.draw, board.height[stock]), packed, size)
        elif redeals == MOST_REDEALS:
            return NEVER_COMES_UP
        else:
            size = _move(board, waste, stock, board.height[waste], packed, size)
            redeals += 1
    return size


@inline
def _top(board: Record, pile: int) -> int:
    return int(board.cards[pile, board.height[pile] - 1] if board.height[pile] else 0)


@inline
def _host_for(board: Record, card: int) -> int:
    """The first pile that shows a host, or else the first space."""
    first, space = board.first_tableau, -1
    for pile in range(first, first + board.tableau_piles):
        top = _top(board, pile)
        if top >> 8 == (card >> 8) + 1 and board.suits_fit[card & 3, top & 3]:
            return pile
        space = pile if space < 0 and not top else space
    return space


@inline
def _home_for(board: Record, card: int) -> int:
    """The foundation of its own suit if that takes it, or else the first that does."""
    first, needed = board.first_home, card - (1 << 8) if card >> 8 > 1 else 0
    pile = first + (card & 3)
    for other in range(first, first + 4):
        pile = pile if _top(board, pile) == needed else other
    return pile


@inner
def _move(board: Record, source: int, target: int, count: int, packed: Array, size: int) -> int:
    move, left = packed[size:], board.height[source] - count
    move[SOURCE], move[TARGET], move[COUNT] = source, target, count
    is_turn = source == board.stock or target == board.stock
    for i in range(count):
        card = board.cards[source, left + (count - 1 - i if is_turn else i)]
        move[CARDS + i] = board.cards[target, board.height[target] + i] = card
    board.height[source], board.height[target] = left, board.height[target] + count
    return size + CARDS + count

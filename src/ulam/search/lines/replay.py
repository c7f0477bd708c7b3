"""A compiled twin of the referee for the commonest rules, which shares no code with any search.

A board is a record of the rules and of every pile, in the order of the table.
"""

from functools import lru_cache

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, inner, kernel
from ulam.rules.groups.building import suits_fit
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive, shape_of
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.lines.packed import CARDS, COUNT, SOURCE, TARGET

MAX_PILES = 64
MAX_CARDS = 104
_KINDS = Kind.TABLEAU, Kind.CELL, Kind.FOUNDATION, Kind.RESERVE, Kind.STOCK, Kind.WASTE
TABLEAU, CELL, FOUNDATION, RESERVE, STOCK, WASTE = range(len(_KINDS))
NO_PILE = -1
_NUMBERS = """piles ranks base moves_runs lowest_in_space only_waste_fills removable draw redeals
    first_tableau tableau_piles deals_rows needs_full_piles dealing"""
BOARD = np.dtype(
    [
        *[(name, np.int64) for name in _NUMBERS.split()],
        ("refills", np.int64, 2),  # The piles that refill a space, in turn, or NO_PILE.
        ("suits_fit", np.uint8, (4, 4)),  # By the upper card's suit, and the lower's.
        *[(name, np.int64, MAX_PILES) for name in ("kind", "height", "hidden")],
        ("cards", np.int16, (MAX_PILES, MAX_CARDS)),
    ],
    align=True,
)
_HONOURED = """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.hidden
    tableau.build tableau.groups tableau.spaces foundations.base foundations.laid_out
    foundations.removable stock.to stock.size stock.draw stock.passes stock.needs_full_piles
    cells.count cells.filled reserve.size reserve.stacked"""
_REFILLS = {
    "waste-then-stock": ["W", "S"],
    "reserve-then-any": ["R1"],
    "reserve-then-waste": ["R1"],
}
_UNLIMITED = 1 << 30


@lru_cache(maxsize=64)
def can_replay(rules: Rules) -> bool:
    deck, tableau = rules.deck, rules.tableau
    return (
        uses_only(rules, _HONOURED)
        and not is_captive(rules)
        and (deck.suits <= 4 and deck.ranks <= 13 and deck.size <= MAX_CARDS)
        and len(shape_of(rules).piles) <= MAX_PILES
        and tableau.groups in ("none", "runs")
        and rules.stock.to != "hole"
    )


def wins(rules: Rules, start: Position, packed: Array) -> bool:
    """Is every move legal, and the game won after the last?"""
    return _wins(board_of(rules, start), packed)


def board_of(rules: Rules, position: Position) -> Array:
    boards, piles = _empty_board(rules).copy(), [position.piles[n] for n in position.shape.piles]
    board, cards = boards[0], boards["cards"][0]
    board["redeals"] -= position.passes
    board["base"], board["dealing"] = position.base, position.dealing
    board["height"][: len(piles)] = [*map(len, piles)]
    board["hidden"][: len(piles)] = [position.hidden.get(name, 0) for name in position.shape.piles]
    for index, pile in enumerate(piles):
        cards[index, : len(pile)] = pile
    return boards


@lru_cache(maxsize=64)
def _empty_board(rules: Rules) -> Array:
    boards, table = np.zeros(1, BOARD), shape_of(rules).piles
    board, ranks, passes = boards[0], rules.deck.ranks, rules.stock.passes
    spaces = rules.tableau.spaces
    board["piles"], board["ranks"], board["draw"] = len(table), ranks, rules.stock.draw
    board["moves_runs"] = rules.tableau.groups == "runs"
    board["lowest_in_space"] = {"kings": ranks, "none": ranks + 1}.get(spaces, 1)
    board["only_waste_fills"] = spaces == "reserve-then-waste"
    board["refills"] = [*map([*table].index, _REFILLS.get(spaces, [])), NO_PILE, NO_PILE][:2]
    board["first_tableau"] = [*table, "T1"].index("T1")
    board["tableau_piles"], board["deals_rows"] = rules.tableau.piles, rules.stock.to == "tableau"
    board["needs_full_piles"] = rules.stock.needs_full_piles
    board["removable"] = rules.foundations.removable
    board["redeals"] = _UNLIMITED if passes == "unlimited" else passes
    board["kind"][: len(table)] = [_KINDS.index(pile.kind) for pile in table.values()]
    for upper, lower in np.ndindex(4, 4):
        board["suits_fit"][upper, lower] = suits_fit(rules.tableau.build, upper, lower)
    return boards


@kernel
def _wins(boards: Array, packed: Array) -> bool:
    return replay(boards[0], packed)


@inner
def replay(board: Record, packed: Array) -> bool:
    at = 0
    while at < len(packed):
        source, target, count = packed[at + SOURCE], packed[at + TARGET], packed[at + COUNT]
        moved, left = packed[at + CARDS : at + CARDS + count], board.height[source] - count
        if source == target or count < 1 or left < board.hidden[source]:
            return False
        is_turn = board.kind[source] == STOCK or board.kind[target] == STOCK
        for i in range(count):  # Turning reverses the cards.
            if moved[i] != board.cards[source, left + (count - 1 - i if is_turn else i)]:
                return False
            board.cards[target, board.height[target] + i] = moved[i]
        if not _is_allowed(board, source, target, moved):
            return False
        board.height[source], board.height[target] = left, board.height[target] + count
        board.hidden[source] = min(board.hidden[source], max(left - 1, 0))
        board.redeals -= board.kind[target] == STOCK
        if board.deals_rows and board.kind[source] == STOCK:
            board.dealing = (board.dealing + 1) % board.tableau_piles if left else 0
        at += CARDS + count
    in_play = 0
    for pile in range(board.piles):
        in_play += board.height[pile] if board.kind[pile] != FOUNDATION else 0
    return in_play == 0


@inline
def _is_allowed(board: Record, source: int, target: int, moved: Array) -> bool:
    origin, goal, height = board.kind[source], board.kind[target], board.height[target]
    refill = NO_PILE if board.dealing else _due_to_refill(board)
    if refill != NO_PILE:
        return bool(source == refill and goal == TABLEAU and height == 0 and len(moved) == 1)
    if board.deals_rows and (board.dealing or origin == STOCK):
        is_next = origin == STOCK and target == board.first_tableau + board.dealing
        return bool(is_next and len(moved) == 1 and (board.dealing or _may_deal(board)))
    if origin == STOCK:
        return bool(goal == WASTE and len(moved) == min(board.draw, board.height[source]))
    if goal == STOCK:
        is_all = origin == WASTE and len(moved) == board.height[source]
        return bool(is_all and height == 0 and board.redeals > 0)
    if origin == FOUNDATION and (goal == FOUNDATION or not board.removable):
        return False
    if len(moved) > 1 and not (board.moves_runs and origin == TABLEAU and goal == TABLEAU):
        return False
    for i in range(1, len(moved)):
        if not _builds_on(board, moved[i], moved[i - 1]):
            return False
    card, top = moved[0], board.cards[target, max(height - 1, 0)]
    if goal == TABLEAU and height:
        return _builds_on(board, card, top)
    if goal == TABLEAU:
        may_fill = origin == WASTE or not board.only_waste_fills
        return bool(may_fill and _rank(board, card) >= board.lowest_in_space)
    if goal == FOUNDATION and height:
        return bool((card ^ top) & 3 == 0 and _rank(board, card) == _rank(board, top) + 1)
    if goal == FOUNDATION:
        return _rank(board, card) == 1
    return bool(goal == CELL and height == 0)


@inline
def _spaces_and_cards(board: Record) -> tuple[int, int]:
    spaces = cards = 0
    for height in board.height[board.first_tableau : board.first_tableau + board.tableau_piles]:
        spaces, cards = spaces + (height == 0), cards + height
    return spaces, cards


@inline
def _due_to_refill(board: Record) -> int:
    """The pile whose top card must now go to a space, if any."""
    for pile in board.refills:
        if pile != NO_PILE and board.height[pile] and _spaces_and_cards(board)[0]:
            return int(pile)
    return NO_PILE


@inline
def _may_deal(board: Record) -> bool:
    spaces, cards = _spaces_and_cards(board)
    return not (board.needs_full_piles and spaces and cards >= board.tableau_piles)


@inline
def _rank(board: Record, card: int) -> int:
    """From 1 for the foundations' base."""
    above = (card >> 8) - board.base
    return int(above + 1 + board.ranks * (above < 0))


@inline
def _builds_on(board: Record, upper: int, lower: int) -> bool:
    is_next = _rank(board, upper) + 1 == _rank(board, lower)
    return bool(is_next and board.suits_fit[upper & 3, lower & 3])

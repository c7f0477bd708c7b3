"""Score a block of ROW nodes, and every move from them, with a lane of each vector for a node.

An offer is a move with the change that it makes to the score, counted from NO_CHANGE. Offers come
in rows, such as that of the third pile's top card to a cell. FULL_BYTE stands for no legal move.
"""

from typing import Any

import numpy as np

from ulam.jit import Array, Record, inline, inner
from ulam.jit.byte_rows import (
    FULL_BYTE,
    HALF,
    ROW,
    look_up,
    minus,
    narrow,
    plus,
    row_at,
    transpose,
    wide,
)
from ulam.jit.vectors import Vector, as_bits, least, store, where
from ulam.search.core.node_bytes import byte
from ulam.search.games.freecell.costs import (
    Homes,
    cost_in_cell,
    cost_on,
    cost_on_floor,
    distance,
    fits,
    homes_in,
    lead,
    no_pile,
    rank_of,
    with_card,
)
from ulam.search.games.freecell.plan import (
    BODY,
    EARLY,
    EMPTY_CELL,
    FLOOR,
    HOME,
    MAX_PILES,
    MAX_ROWS,
    MAX_SLOTS,
    MOVED,
    NODE,
    WANTED,
)
from ulam.search.games.freecell.weights import MOST_ROOM

NO_CHANGE = 96
MAX_OFFERS = 3 * MAX_PILES + MAX_SLOTS + 4
_NODE_BYTES = NODE.itemsize
_FIRST_CARD = _NODE_BYTES - MAX_ROWS * ROW

BLOCK = np.dtype(
    [
        *[(name, np.uint8, (MAX_OFFERS + 2) * ROW) for name in ("change", "card", "host")],
        ("score", np.uint16, ROW),
        ("handicap", np.uint8, ROW),  # How far the score is above its level's best.
        *[(name, np.int64) for name in ("offers", "nodes")],
        ("padding", np.int64, 2),  # To whole lines of the cache.
    ],
    align=True,
)
# The block in hand.
SHEET = np.dtype(
    [
        ("rows", np.uint8, (MAX_ROWS * ROW + HALF, ROW)),  # The nodes' cards, without the floors.
        ("tallest", np.uint8, ROW),  # By slot.
        # By slot: what its top card lies on, and the change when that is lifted.
        *[(name, np.uint8, (MAX_SLOTS, ROW)) for name in ("second", "lifted")],
        ("landing", np.uint8, (2 * MAX_PILES, ROW)),  # For each of a top card's riders.
        ("starts", np.int32, FULL_BYTE + 1),  # For sorting.
    ],
    align=True,
)


@inner
def fill(plan: Record, sheet: Record, block: Record, nodes: Array) -> None:
    """ROW nodes are read from the start of `nodes`, though fewer may count."""
    _spread(plan, sheet, nodes)
    homes, block.offers, block.nodes = homes_in(sheet.rows), 0, len(nodes)
    score = wide(row_at(sheet.rows, EARLY) ^ FULL_BYTE) * plan.early
    for lane in range(4):
        score = score + wide(rank_of(row_at(sheet.rows, WANTED + lane)) ^ 15) * plan.out
    for pile in range(plan.piles):
        score = score + _survey_pile(plan, sheet, homes, pile)
    for cell in range(plan.piles, plan.slots):
        score = score + _survey_cell(plan, sheet, homes, cell)
    store(block.score, 0, score)
    _offer_room(plan, sheet, block, homes)
    _offer_hosts(plan, sheet, block)


@inline
def score_of_a_win(plan: Record) -> int:
    """Scores are unsigned, so gains count down from a ceiling."""
    return int(FULL_BYTE * plan.early + 4 * (15 - plan.ranks) * plan.out)


@inline
def _spread(plan: Record, sheet: Record, nodes: Array) -> None:
    tallest, height = narrow(0), 1
    for node in nodes:
        heights = row_at(node.height, 0)
        tallest = where(tallest < heights, heights, tallest)
    store(sheet.tallest, 0, tallest)
    for pile in range(plan.piles):
        height = max(height, byte(sheet.tallest, pile))
    for row in range(0, BODY + plan.piles * (height - 1), HALF):
        first = _FIRST_CARD + row + plan.piles * (row >= BODY)
        transpose(nodes, first, _NODE_BYTES, sheet.rows, row)


@inline
def _survey_pile(plan: Record, sheet: Record, homes: Homes, number: int) -> Vector:
    """The pile's cost. It notes the cost of lifting its top card, and of building on that."""
    pile, total = no_pile(), wide(0)
    for height in range(byte(sheet.tallest, number) - 1):
        card = row_at(sheet.rows, BODY + plan.piles * height + number)
        cost = cost_on(plan, pile, card) if height else cost_on_floor(plan, card)
        total = total + wide(where(card == FLOOR, 0, cost))
        pile = with_card(plan, homes, pile, card)
    top = row_at(sheet.rows, number)
    cost = where(pile.top == FLOOR, cost_on_floor(plan, top), cost_on(plan, pile, top))
    lifted = minus(narrow(NO_CHANGE), plus(cost, _hopes(plan, sheet, homes, pile.top)))
    store(sheet.second, number, pile.top)
    store(sheet.lifted, number, where(top == FLOOR, FULL_BYTE, lifted))
    pile = with_card(plan, homes, pile, top)
    for twin in range(2):
        store(sheet.landing, 2 * number + twin, cost_on(plan, pile, _rider(plan, top, twin)))
    return total + wide(where(top == FLOOR, 0, cost))


@inline
def _survey_cell(plan: Record, sheet: Record, homes: Homes, cell: int) -> Vector:
    card = row_at(sheet.rows, cell)
    cost, is_empty = cost_in_cell(plan, homes, card), card == EMPTY_CELL
    store(sheet.second, cell, narrow(EMPTY_CELL))
    store(sheet.lifted, cell, where(is_empty, FULL_BYTE, minus(narrow(NO_CHANGE), cost)))
    return wide(where(is_empty, 0, cost))


@inline
def _rider(plan: Record, host: Vector, twin: int) -> Vector:
    return host - 1 ^ 16 - 16 * plan.same_suit ^ 32 * twin


@inline
def _hopes(plan: Record, sheet: Record, homes: Homes, card: Vector) -> Vector:
    """For the card that a move would uncover."""
    hopes = narrow(0)
    for pile in range(plan.piles):
        hopes = where(fits(plan, card, row_at(sheet.rows, pile)), FULL_BYTE, hopes)
    goes_home = where(distance(homes, card) == 0, look_up(plan.goes_home, lead(homes, card)), 0)
    return where(card == FLOOR, 0, (hopes & plan.has_host) + goes_home)


@inline
def _offer(block: Record, card: Vector, host: Any, change: Vector, is_barred: Vector) -> None:
    """A row with no legal move is overwritten by the next."""
    change = where(is_barred, FULL_BYTE, change)
    store(block.card, block.offers, card)
    store(block.host, block.offers, narrow(host))
    store(block.change, block.offers, change)
    block.offers += as_bits(change < FULL_BYTE) != 0


@inline
def _room(plan: Record, cells: Vector, spaces: Vector) -> Vector:
    most = narrow(MOST_ROOM)
    return look_up(plan.room, least(cells, most) * (MOST_ROOM + 1) + least(spaces, most))


@inline
def _offer_room(plan: Record, sheet: Record, block: Record, homes: Homes) -> None:
    """Moves to a cell and to a space. `lifted` then gets the cost of the room after any other."""
    cells = spaces = narrow(0)
    for slot in range(plan.slots):
        cells = where(row_at(sheet.rows, slot) == EMPTY_CELL, cells + 1, cells)
        spaces = where(row_at(sheet.rows, slot) == FLOOR, spaces + 1, spaces)
    for slot in range(plan.slots):
        card, lifted = row_at(sheet.rows, slot), row_at(sheet.lifted, slot)
        is_alone, just_moved = row_at(sheet.second, slot) == FLOOR, _just_moved(sheet, card)
        cells_then = cells + int(slot >= plan.piles)
        spaces_then = where(is_alone, spaces + 1, spaces)
        store(sheet.lifted, slot, plus(lifted, _room(plan, cells_then, spaces_then)))
        cost = plus(look_up(plan.to_floor, rank_of(card)), _room(plan, cells_then, spaces - 1))
        _offer(block, card, FLOOR, plus(lifted, cost), just_moved | is_alone | (spaces == 0))
        if slot < plan.piles:
            cost = plus(cost_in_cell(plan, homes, card), _room(plan, cells - 1, spaces_then))
            _offer(block, card, EMPTY_CELL, plus(lifted, cost), just_moved | (cells == 0))


@inline
def _just_moved(sheet: Record, card: Vector) -> Vector:
    """Such a card could have gone straight to its next place."""
    return card == row_at(sheet.rows, MOVED)


@inline
def _lifting(plan: Record, sheet: Record, card: Vector) -> Vector:
    change = narrow(FULL_BYTE)
    for slot in range(plan.slots):
        change = where(row_at(sheet.rows, slot) == card, row_at(sheet.lifted, slot), change)
    return change


@inline
def _offer_hosts(plan: Record, sheet: Record, block: Record) -> None:
    """Moves on to a card, and home."""
    for pile in range(plan.piles):
        host = row_at(sheet.rows, pile)
        for twin in range(2 - plan.same_suit):
            card = _rider(plan, host, twin)
            change = plus(_lifting(plan, sheet, card), row_at(sheet.landing, 2 * pile + twin))
            _offer(block, card, host, change, _just_moved(sheet, card))
    for lane in range(4):
        card = row_at(sheet.rows, WANTED + lane)
        change = _lifting(plan, sheet, card)
        _offer(block, card, HOME, minus(change, plan.home_gain), change == FULL_BYTE)

"""The FreeCell search's encoding.

A card is its bit in the masks of `core/sets_by_suit.py`: 16 times its suit's lane, plus its rank
from 0. The slots are the piles and then the cells. A node's `cards` are these bytes:

    slot            its top card, or FLOOR or EMPTY_CELL
    WANTED + lane   the card that the suit's foundation wants next
    MOVED, EARLY    the card that moved last; how many went home before they were safe
    UNDER_CELLS     EMPTY_CELL, which the card of any cell lies on
    BODY + piles * height + pile    what the card at that height lies on, or else FLOOR
"""

from functools import lru_cache

import numpy as np

from ulam import cards
from ulam.jit import Array
from ulam.jit.byte_rows import ROW
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import bit_of
from ulam.search.games.freecell.weights import COSTS, STYLES, WEIGHTS, Weights, costs_of

MAX_PILES = 12
MAX_CELLS = 12
MAX_SLOTS = MAX_PILES + MAX_CELLS
HOME, EMPTY_CELL, FLOOR = 13, 14, 15  # Bits of no card, for what a card goes on.
WANTED = MAX_SLOTS
MOVED, EARLY, UNDER_CELLS = range(WANTED + 4, WANTED + 7)
BODY = ROW
MAX_ROWS = 22  # Of a node's cards, with the whole deck in one pile.
MAX_STEPS = 256

# Its place in the table, where in `cards` it begins, the step from there, and its top when empty.
_BY_SLOT = "place", "bottom", "stride", "empty"
PLAN = record(
    "deck ranks piles slots same_suit first_home node_rows logged",
    *[(name, np.int64, MAX_SLOTS) for name in _BY_SLOT],
    ("card", np.int64, 64),
    ("bit", np.int64, (14, 4)),  # By rank and suit.
    *COSTS,
    # Scratch, for writing out a win.
    *[(name, np.int64, MAX_STEPS) for name in ("path", "log")],
    ("home_of", np.int64, 4),
)
NODE = record(
    "home exposed key trail",
    ("height", np.uint8, ROW),
    ("slot", np.uint8, 2 * ROW),  # By card.
    ("cards", np.uint8, MAX_ROWS * ROW),
)
_HONOURED = """deck.ranks tableau.piles tableau.depth tableau.build tableau.spaces
    foundations.laid_out foundations.removable cells.count cells.filled"""


@lru_cache(maxsize=64)
def covers(rules: Rules) -> bool:
    return (
        uses_only(rules, _HONOURED)
        and 0 < rules.tableau.piles <= MAX_PILES
        and 0 < rules.cells.count <= MAX_CELLS
        and rules.tableau.build in ("red-black", "same-suit")
        and rules.tableau.spaces in ("any", "kings")
    )


@WEIGHTS.cached
def plans_for(rules: Rules) -> Array:
    """One for each style. They are shared: a search works on a copy."""
    styles = [Weights(**WEIGHTS.tables[name]) for name in STYLES]
    return np.concatenate([_plan_for(rules, each).view(np.uint8) for each in styles]).view(PLAN)


def _plan_for(rules: Rules, weights: Weights) -> Array:
    plans, pack = np.zeros(1, PLAN), cards.pack(4, rules.deck.ranks)
    plan, piles, cells = plans[0], rules.tableau.piles, rules.cells.count
    plan["deck"], plan["logged"] = sum(1 << bit_of(card) for card in pack), -1
    plan["ranks"], plan["piles"], plan["slots"] = rules.deck.ranks, piles, piles + cells
    plan["same_suit"] = rules.tableau.build == "same-suit"
    kinds = [pile.kind for pile in shape_of(rules).piles.values()]
    first_pile, first_cell = kinds.index(Kind.TABLEAU), kinds.index(Kind.CELL)
    plan["first_home"] = kinds.index(Kind.FOUNDATION)
    slots = [(first_pile + pile, BODY + pile, piles, FLOOR) for pile in range(piles)]
    slots += [(first_cell + cell, UNDER_CELLS, 0, EMPTY_CELL) for cell in range(cells)]
    for name, column in zip(_BY_SLOT, np.transpose(slots), strict=True):
        plan[name][: len(slots)] = column
    for card in pack:
        plan["card"][bit_of(card)] = card
        plan["bit"][cards.rank(card), cards.suit(card)] = bit_of(card)
    for name, value in costs_of(rules, weights).items():
        plan[name] = value
    return plans

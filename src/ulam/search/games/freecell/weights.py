"""How the FreeCell search ranks positions: in one style for a short win, in one for a sure one."""

from typing import Any, NamedTuple

import numpy as np

from ulam.jit.byte_rows import FULL_BYTE, HALF
from ulam.rules.schema import Rules
from ulam.search.core.weights import WeightsFile

WEIGHTS = WeightsFile(__file__)
STYLES = "short", "sure"
SHORT, SURE = range(len(STYLES))
MOST_COST = 100  # Of one entry, as sums of a few must fit a byte.
MOST_ROOM = 3  # Of empty cells, and of spaces, that are told apart.
_TABLES = """loose built blocker on_floor to_floor in_cell cell_distance over_distance over_lead
    goes_home room"""
_NUMBERS = "out built_own_suit has_host home_gain early patience".split()
COSTS = [
    *[(name, np.int64) for name in (*_NUMBERS, "full_width")],
    *[(name, np.uint8, HALF) for name in _TABLES.split()],
]


class Weights(NamedTuple):
    """The costs that add up to a score. No card costs less than nothing."""

    out: float  # Each card that is not home.
    unbuilt: float  # Each that is not built on the one beneath.
    # For each rank that a card is above the lowest beneath it, as dealt and when built.
    gap: float
    built_gap: float
    built_own_suit: float  # A built card above a lower one of its suit.
    blocks_rank: float  # For each rank of a card that is above a lower one.
    floor: float  # A pile's bottom card that is no king,
    floor_rank: float  # and more for each rank that it is below one.
    cell: float
    cell_rank: float
    cell_king: float
    cell_distance: float  # For each card of its suit that must go home first, up to four.
    # Each card above one that its foundation wants next, or after that.
    over_next: float
    over_second: float
    over_lowest: float  # More above one of the lowest rank in play.
    # The room to work in: the want of spaces, and of empty cells and spaces together.
    no_space: float
    no_room: float
    room_for_one: float
    # Hopes for the card that a move uncovers. They rank the move, and are not inherited.
    goes_home: float
    may_go_home: float
    has_host: float
    # A card that goes home while it may be needed: the gain as it goes, and the lasting one.
    home_gain: float
    early: float
    patience: float  # Levels without a new best score before a beam counts as stuck.
    full_width: float  # Under this score the game gets easier, and the beam narrows.


def costs_of(rules: Rules, w: Weights) -> dict[str, Any]:
    """The weights, as the kernels look them up."""
    n = np.arange(HALF)
    below_king = rules.deck.ranks - 1 - n
    cells, spaces = np.divmod(n, MOST_ROOM + 1)
    room = cells + spaces
    costs: dict[str, Any] = {name: getattr(w, name) for name in _NUMBERS}
    costs |= {
        "loose": w.unbuilt + w.gap * n,
        "built": w.built_gap * n,
        "blocker": w.blocks_rank * n,
        "on_floor": w.floor * (below_king > 0) + w.floor_rank * below_king,
        "in_cell": w.cell + w.cell_rank * n + w.cell_king * (below_king == 0),
        "cell_distance": w.cell_distance * np.minimum(n, 4),
        "over_distance": w.over_next * (n == 0) + w.over_second * (n == 1),
        "over_lead": w.over_lowest * (n == 0),
        "goes_home": w.may_go_home + w.goes_home * (n < 2),
        "room": w.no_room * (room == 0) + w.room_for_one * (room == 1) + w.no_space * (spaces == 0),
    }
    costs = {name: np.rint(np.clip(cost, 0, MOST_COST)) for name, cost in costs.items()}
    is_allowed = (below_king == 0) | (rules.tableau.spaces == "any")
    to_floor = np.where(is_allowed, costs["on_floor"], FULL_BYTE)
    return costs | {"to_floor": to_floor, "full_width": max(round(w.full_width), 1)}

"""The FreeCell search's encoding.

A card is its bit in the masks of klondike/masks.py. A node chains each pile from its top card
down, and keeps the cells as one set, so their order never tells positions apart.
"""

from functools import lru_cache

import numpy as np

from ulam import cards
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of, suits_fit
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.freecell.weights import Weights
from ulam.search.klondike.masks import bit_of
from ulam.search.replay import can_replay

MAX_PILES = 12
MAX_CELLS = 12
IN_CELL, FLOOR = 14, 15  # Bits of no card, for what a card lies on.
CELLS, HOME = MAX_PILES, MAX_PILES + 1  # Like piles, as the ends of a move.
MAX_STEPS = 256


_NUMBERS = "deck piles cells same_suit first_pile first_home logged"
PLAN = np.dtype(
    [
        *[(name, np.int64) for name in _NUMBERS.split()],
        *[(name, np.int64) for name in Weights._fields],
        *[(name, np.int64, 64) for name in ("hosts", "riders", "lower", "card")],
        *[(name, np.int16, 64) for name in ("in_cell", "on_floor", "as_blocker")],
        ("blocking", np.int16, (2, 2, 64)),  # By built, over its own suit, and lower ranks beneath.
        ("room", np.int16, (MAX_CELLS + 1, MAX_PILES + 1)),  # By empty cells and piles.
        ("urgency", np.int64, (2, 3)),  # By how far a card is from home, and its suit ahead.
        ("hope", np.int64, 32),  # By which of the five hopes hold.
        ("bit", np.int64, (14, 4)),  # By rank and suit.
        # The rest is scratch: about the node in hand, and for writing out a win.
        *[(name, np.int64, 64) for name in ("burden", "own_burden", "lifted")],
        *[(name, np.int64, MAX_STEPS) for name in ("path", "log")],
        ("cell_of", np.int64, 64),
        ("home_of", np.int64, 4),
    ],
    align=True,
)
NODE = np.dtype(
    [
        ("under", np.uint8, 64),
        ("level", np.uint8, 64),  # The cards beneath it.
        ("pile", np.uint8, 64),  # For FLOOR, an empty one if there is any.
        ("held", np.int64, MAX_PILES),
        ("height", np.uint8, 16),
        ("top", np.uint8, MAX_PILES),
        ("trail", np.int32),  # Its place in the beam's trail.
        *[(name, np.int64) for name in ("home", "cells", "key", "disorder")],
    ],
    align=True,
)
_HONOURED = """deck.ranks tableau.piles tableau.depth tableau.build tableau.spaces
    foundations.laid_out foundations.removable cells.count cells.filled"""


@lru_cache(maxsize=64)
def covers(rules: Rules) -> bool:
    return (
        uses_only(rules, _HONOURED)
        and can_replay(rules)
        and 0 < rules.tableau.piles <= MAX_PILES
        and 0 < rules.cells.count <= MAX_CELLS
        and rules.tableau.build in ("red-black", "same-suit")
        and rules.tableau.spaces in ("any", "kings")
    )


@lru_cache(maxsize=64)
def plans_for(rules: Rules, styles: tuple[Weights, ...]) -> Array:
    """One for each style. They are shared: a search works on a copy."""
    return np.concatenate([_plan_for(rules, each).view(np.uint8) for each in styles]).view(PLAN)


def _plan_for(rules: Rules, w: Weights) -> Array:
    plans, ranks, pack = np.zeros(1, PLAN), rules.deck.ranks, cards.pack(4, rules.deck.ranks)
    plan = plans[0]
    plan["deck"], plan["logged"] = sum(1 << bit_of(card) for card in pack), -1
    plan["piles"], plan["cells"] = rules.tableau.piles, rules.cells.count
    plan["same_suit"] = rules.tableau.build == "same-suit"
    kinds = [pile.kind for pile in shape_of(rules).piles.values()]
    plan["first_pile"], plan["first_home"] = map(kinds.index, (Kind.TABLEAU, Kind.FOUNDATION))
    for name, weight in w._asdict().items():
        plan[name] = round(weight)
    for card in pack:
        bit, rank = bit_of(card), cards.rank(card)
        plan["card"][bit], plan["bit"][rank, cards.suit(card)] = card, bit
        plan["lower"][bit] = sum(1 << bit_of(other) for other in pack if cards.rank(other) < rank)
        plan["hosts"][bit] = (rules.tableau.spaces == "any" or rank == ranks) << FLOOR
        for host in pack[rank::ranks] if rank < ranks else ():
            if suits_fit(rules.tableau.build, card, host):
                plan["hosts"][bit] |= 1 << bit_of(host)
                plan["riders"][bit_of(host)] |= 1 << bit
        plan["in_cell"][bit] = round(w.cell + w.cell_rank * rank + w.cell_king * (rank == ranks))
        plan["on_floor"][bit] = round(w.floor_rank * (ranks - rank))
        plan["as_blocker"][bit] = round(w.blocks_rank * rank)
    own_suit, lower = np.ogrid[:2, :64]
    dealt = w.blocks + w.blocks_each * lower + w.blocks_own_suit * own_suit
    built = w.built_blocks + w.built_blocks_each * lower + w.built_blocks_own_suit * own_suit
    plan["blocking"] = np.rint([dealt * (lower > 0) + w.unbuilt, built * (lower > 0)])
    cells, spaces = np.ogrid[: MAX_CELLS + 1, : MAX_PILES + 1]
    want = np.array([w.no_room, w.room_for_one, w.room_for_two, 0])
    plan["room"] = np.rint(want[np.minimum(cells + spaces, 3)] - w.space * spaces)
    ahead, lead = np.ogrid[:2, :3]
    urgency = w.over_second + w.over_next * (ahead == 0) + w.over_lowest * (ahead + lead == 0)
    plan["urgency"] = np.rint(urgency + w.over_second_lowest * (ahead + lead < 2))
    hopes = w.goes_home, w.may_go_home, w.has_host, w.hosts_cell, w.hosts_top
    plan["hope"] = np.rint((np.arange(32)[:, None] >> np.arange(5) & 1) @ hopes)
    return plans

"""How the FreeCell search ranks positions: briskly for a short win, or warily for a sure one."""

import tomllib
from pathlib import Path
from typing import NamedTuple

BRISK, WARY = range(2)


class Weights(NamedTuple):
    """The costs that add up to a score."""

    out: float  # Each card that is not home.
    # A card with lower ranks beneath it, as dealt and when built on its host.
    blocks: float
    blocks_each: float
    blocks_own_suit: float
    built_blocks: float
    built_blocks_each: float
    built_blocks_own_suit: float
    blocks_rank: float
    unbuilt: float
    over_host: float
    floor_rank: float  # For each rank that a pile's bottom card is below the king.
    cell: float
    cell_rank: float
    cell_king: float
    # Each card above one that its foundation wants next, or after that.
    over_next: float
    over_second: float
    over_lowest: float
    over_second_lowest: float
    # The room to work in: empty cells and piles, and the want of them.
    space: float
    no_room: float
    room_for_one: float
    room_for_two: float
    # Hopes for the card that a move uncovers. They rank the move, and are not inherited.
    goes_home: float
    may_go_home: float
    has_host: float
    hosts_cell: float
    hosts_top: float
    early_home: float  # The cost of a card that goes home while it may be needed.
    patience: float  # Levels without a new best score before a beam counts as stuck.
    full_width: float  # Under this score the game gets easier, and the beam narrows.


_TABLES = tomllib.loads(Path(__file__).with_name("weights.toml").read_text(encoding="utf-8"))
STYLES = Weights(**_TABLES["brisk"]), Weights(**_TABLES["wary"])

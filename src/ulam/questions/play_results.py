"""What the public functions return about single deals."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from ulam.deals.position import Position
from ulam.players.roster import REVISION
from ulam.questions.results import Result, unlisted
from ulam.referee.moves import Move
from ulam.rules.catalogue import Game
from ulam.rules.schema import Rules
from ulam.version import __version__

MoveData = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Solution(Result):
    verdict: str
    moves: tuple[MoveData, ...] | None = field(repr=False)
    states: int
    seconds: float
    ran_out: str | None = None  # Of time or of memory, if it is undecided.
    limits: dict[str, float] | None = None  # The `seconds` and `memory` that were too little.
    assumed: str | None = None  # What the verdict rests on, that the position didn't say.
    version: str = __version__
    played: tuple[Rules, Position, list[Move]] = unlisted()


@dataclass(frozen=True, kw_only=True)
class Hint(Result):
    verdict: str
    best: MoveData | None  # The first move of a win.
    options: tuple[dict[str, Any], ...]  # Each legal `move`, with the `verdict` after it.
    seconds: float
    won: bool = False  # Already, so that there is no move to make.
    ran_out: str | None = None
    assumed: str | None = None
    version: str = __version__


@dataclass(frozen=True, kw_only=True)
class Table(Result):
    deal: dict[str, Any]  # The position, as `solve` reads it.
    piles: dict[str, list[str]]  # Every pile by name, bottom card first.
    hidden: dict[str, int]  # How many cards of each pile are face down.
    passes: int  # The pass under way.
    legal: tuple[MoveData, ...]
    moves: tuple[MoveData, ...]  # Those made, and then any that they force, such as a dealt row.
    won: bool
    turned_up: tuple[str, ...] = ()  # Piles whose unknown top card must be named to play on.
    unnamed: tuple[str, ...] = ()  # The cards that the unknown ones may be.
    version: str = __version__


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    valid: bool
    legal_moves: int  # How many were made before the end, or before the first illegal one.
    illegal_move: int | None  # Counted from 1.
    reason: str | None
    version: str = __version__


@dataclass(frozen=True, kw_only=True)
class Deal(Result):
    game: str
    number: int
    seed: int | None
    numbering: str | None
    deal: dict[str, Any]  # The layout, or for a game function {"deck": [...]}.
    where: str | None = None  # The outcome that was searched for.
    undecided: tuple[int, ...] = ()  # Earlier deals that may have that outcome too.
    version: str = __version__
    dealt: tuple[Game, Position | list[int]] = unlisted()


BANK_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class BankDeal(Result):
    version: int = BANK_VERSION
    game: str
    seed: int | None  # None for the deals of a numbering or of a file.
    number: int
    grade: str
    player_wins: float  # The share of the simple players' games that won.
    deal: dict[str, Any] = field(repr=False)
    moves: tuple[MoveData, ...] = field(repr=False)
    rules: dict[str, Any] = field(repr=False)
    takes_back: bool = False  # Does the solution take a card back from a foundation?
    numbering: str | None = None
    id: Any = None  # As its file gave it.
    expert_share: float | None = None  # How well it goes for a stronger player, from 0 to 1.
    filter: dict[str, Any] = field(default_factory=dict, compare=False)
    revision: int = REVISION  # Of the players that graded it.
    release: str = __version__


DealLike = Deal | Table | Mapping[str, Any] | str | os.PathLike[str]

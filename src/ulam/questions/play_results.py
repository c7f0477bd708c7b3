"""What the public functions return about single deals."""

from dataclasses import dataclass, field
from typing import Any

from ulam.deals.position import Position
from ulam.questions.results import Result, unlisted
from ulam.referee.moves import Move
from ulam.rules.catalogue import Game
from ulam.rules.schema import Rules

MoveData = dict[str, Any]


@dataclass(frozen=True, kw_only=True)
class Solution(Result):
    verdict: str
    moves: tuple[MoveData, ...] | None = field(repr=False)
    states: int
    seconds: float
    played: tuple[Rules, Position, list[Move]] = unlisted()


@dataclass(frozen=True, kw_only=True)
class Hint(Result):
    verdict: str
    best: MoveData | None  # The first move of a win.
    options: tuple[dict[str, Any], ...]  # Each legal `move`, with the `verdict` after it.
    seconds: float


@dataclass(frozen=True, kw_only=True)
class Verification(Result):
    valid: bool
    legal_moves: int  # How many were made before the end, or before the first illegal one.
    illegal_move: int | None  # Counted from 1.
    reason: str | None


@dataclass(frozen=True, kw_only=True)
class Deal(Result):
    game: str
    number: int
    seed: int | None
    numbering: str | None
    deal: dict[str, Any]  # The layout, or for a game function {"deck": [...]}.
    dealt: tuple[Game, Position | list[int]] = unlisted()


BANK_VERSION = 1


@dataclass(frozen=True, kw_only=True)
class BankDeal(Result):
    version: int = BANK_VERSION
    game: str
    seed: int
    number: int
    grade: str
    player_wins: float  # The share of the simple players' games that won.
    deal: dict[str, Any] = field(repr=False)
    moves: tuple[MoveData, ...] = field(repr=False)
    rules: dict[str, Any] = field(repr=False)

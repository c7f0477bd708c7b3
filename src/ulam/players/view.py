"""What a person at the table knows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ulam.cards import UNKNOWN, Card
from ulam.deals.outline import may_reshuffle
from ulam.deals.position import Position
from ulam.referee.line import Line
from ulam.rules.schema import Rules


class Choice(NamedTuple):
    cards: tuple[Card | None, ...]  # None for a stock card that has not been seen.
    source: str
    target: str


@dataclass(frozen=True)
class View:
    """What a player's function is given. It holds no trace of the unseen cards."""

    rules: Rules
    piles: dict[str, tuple[Card | None, ...]]  # Bottom card first, with None for each unseen one.
    passes: int  # The pass under way.
    moves: tuple[Choice, ...]  # The legal moves that do not repeat a position.


class Played(NamedTuple):
    won: bool
    cards: int  # Those that are home at the end.
    line: Callable[[], Line]  # Writing the moves down may take longer than playing did.

    @classmethod
    def of(cls, line: Line) -> "Played":
        referee, end = line.referee, line.position
        return cls(referee.is_won(end), referee.cards_home(end), lambda: line)


def unseen(rules: Rules, position: Position) -> dict[str, int]:
    """How many cards at the bottom of each pile are unknown. One pass shows the stock's order."""
    counts = position.face_down()
    if rules.stock.passes == "unlimited" or position.passes > 1:
        counts.pop("S", None)
    return counts


def knows_all(rules: Rules, position: Position) -> bool:
    """Is no card unseen, and no reshuffle still to come?"""
    return not (may_reshuffle(rules, position) or unseen(rules, position))


def as_seen(position: Position) -> Position:
    """With UNKNOWN for each face-down card. The stock is known only once it has been turned."""
    seen = position.copy()
    for name, count in position.face_down().items():
        if name != "S" or position.passes == 1:
            seen.piles[name][:count] = [UNKNOWN] * count
    seen.reshuffle_seed = 0
    return seen

"""What a person at the table knows."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

from ulam.cards import UNKNOWN, Card
from ulam.deals.position import Position
from ulam.deals.unknown import unknown_places
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.shape import is_freely_turned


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


def unseen(rules: Rules, position: Position, knows_stock: bool = False) -> dict[str, int]:
    """How many cards at the bottom of each pile are unknown. One pass shows the stock's order."""
    counts = position.face_down()
    if knows_stock or is_freely_turned(rules) or _has_shown_its_stock(position):
        counts.pop("S", None)
    return counts


def _has_shown_its_stock(position: Position) -> bool:
    return position.passes > 1 and not position.shape.stock_stays_unseen


def unseen_heights(position: Position, name: str, count: int) -> list[int]:
    """Of so many cards at the bottom of a pile, those that were not dealt face up."""
    return [at for at in range(count) if at not in position.shape.piles[name].face_up_between]


def as_seen(position: Position) -> Position:
    """With UNKNOWN for each face-down card. The stock is known only once it has been turned."""
    seen = position.copy()
    for name, count in position.face_down().items():
        if name != "S" or not _has_shown_its_stock(position):
            for height in unseen_heights(position, name, count):
                seen.piles[name][height] = UNKNOWN
    seen.reshuffle_seed = 0
    return seen


def as_told(rules: Rules, position: Position) -> Position:
    """As seen, but with the stock's cards wherever it must be the player who named them.

    A position that names every card is a dealer's, unless an endless stock is all that it hides.
    """
    seen = as_seen(position)
    if "S" in seen.piles and (unknown_places(position) or not unseen(rules, position)):
        seen.piles["S"] = position.piles["S"].copy()
    return seen

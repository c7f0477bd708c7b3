"""What a person at the table knows."""

from dataclasses import dataclass
from typing import NamedTuple

from ulam.cards import Card
from ulam.deals.position import Position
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


def unseen(rules: Rules, position: Position) -> dict[str, int]:
    """How many cards at the bottom of each pile are unknown. One pass shows the stock's order."""
    counts = position.face_down()
    if rules.stock.passes == "unlimited" or position.passes > 1:
        counts.pop("S", None)
    return counts


def disguised(rules: Rules, position: Position) -> Position:
    """The position with its unseen cards in sorted order, which tells nothing of the true one."""
    counts, copy = sorted(unseen(rules, position).items()), position.copy()
    in_order = iter(sorted(card for name, count in counts for card in copy.piles[name][:count]))
    for name, count in counts:
        copy.piles[name][:count] = [next(in_order) for _ in range(count)]
    return copy

"""What every search offers."""

from functools import cache
from typing import Protocol, runtime_checkable

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck, Stock, Tableau
from ulam.search.core.workspace import Draft, Found, Limits
from ulam.search.lines.packed import PackedLine


class Search(Protocol):
    def covers(self, rules: Rules, start: Position) -> bool:
        """Does it honour every one of these rules, from this position?"""

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        """`moves` asks for a draft of the winning line, which the solver then has replayed."""

    def warm_up(self, rules: Rules, start: Position) -> None:
        """Load or compile its kernels, so that this is no part of a deal's time."""


@runtime_checkable
class Shortening(Protocol):
    def short_win(self, rules: Rules, start: Position, limits: Limits) -> Draft | PackedLine | None:
        """A draft of the shortest win that turns up within the limits."""


@runtime_checkable
class Enriching(Protocol):
    def richest(
        self, rules: Rules, start: Position, limits: Limits, moves: bool
    ) -> tuple[Found, int]:
        """The line to the most cards home, and their number. A verdict proves them the most."""


@cache
def win_a_trivial_game(search: Search) -> None:
    """A warm-up for any search that covers Klondike."""
    tableau = Tableau(piles=1, depth=1, groups="runs", spaces="kings")
    rules = Rules(deck=Deck(ranks=1), tableau=tableau, stock=Stock(to="waste"))
    search.search(rules, deal(rules, Dealer(), 1), Limits(1, 1 << 25), True)

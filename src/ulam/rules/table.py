"""The table: what the rules come to, pile by pile.

The referee, the kernels, the drawings and the page read this, and never a pile's name.
"""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property

from ulam.cards import Card

Place = tuple[str, int]  # A pile, and a height in it.


class Kind(StrEnum):
    """A pile's name is its kind's letter, and then a number if there may be several."""

    TABLEAU = "T"
    CELL = "C"
    RESERVE = "R"
    FOUNDATION = "F"
    HOLE = "H"
    STOCK = "S"
    WASTE = "W"
    PLACE = "P"
    DISCARD = "D"


HOME_KINDS = Kind.FOUNDATION, Kind.HOLE, Kind.DISCARD


class Takes(StrEnum):
    NOTHING = auto()  # But what the stock deals to it.
    ONE_CARD = auto()  # Any card, while it is empty.
    BUILDS = auto()  # What fits on its top card, or in its space.
    SEQUENCE = auto()  # The next card of a foundation.
    WHOLE_SUIT = auto()
    NEIGHBOUR = auto()  # A rank above or below its top card.
    DISCARDS = auto()


class Gives(StrEnum):
    NOTHING = auto()
    TOP_CARD = auto()
    GROUPS = auto()  # Its top card, or several as the rules allow.
    TURNS = auto()  # Only by being turned or dealt.


class Shows(StrEnum):
    SPREAD = auto()  # Fanned downwards, so that every face-up card can be read.
    SQUARED = auto()  # Face up, with only the top card in sight.
    TOP_CARD = auto()  # Face down but for the top card.
    BACKS = auto()


@dataclass(frozen=True)
class Pile:
    name: str
    kind: Kind
    takes: Takes
    gives: Gives
    shows: Shows
    x: float  # From the left of the table, in widths of a card with its margin.
    y: float  # From the top, in heights. A spread pile pushes down what lies wholly below it.
    covered_by: tuple[str, ...] = ()  # It is free once these are empty.
    face_down: bool = False  # While it is covered. In a column, every card but the top one.
    face_up_between: frozenset[int] = frozenset()  # Heights that show under face-down cards.


@dataclass(frozen=True, kw_only=True)
class Shape:
    pack: tuple[Card, ...]
    piles: dict[str, Pile]
    laid_out: tuple[Card, ...] = ()  # Taken from the pack for the foundations or the hole.
    starter: bool = False  # Does a dealt card start a foundation or the hole?
    depths: tuple[int, ...] = ()  # Of the tableau's piles, as dealt.
    stock: int = 0
    sequences: tuple[tuple[int, ...], ...] = ()  # The ranks of each suit's foundations.
    reshuffles: bool = False  # Does a redeal shuffle the cards?
    stock_stays_unseen: bool = False  # May a redeal put cards there in an order never seen?
    # The rest is for the families with a section of their own.
    rows: tuple[tuple[str, ...], ...] = ()  # The places, top row first.
    laid_on: tuple[str, ...] = ()  # The pile of each laid-out card.
    dealt: tuple[Place, ...] = ()  # Where the other cards go, in the order of the deal.
    taken_out: tuple[int, ...] = ()  # Ranks that are discarded wherever they are dealt face up.

    @property
    def is_stepped(self) -> bool:
        """Is the tableau made of single cards that cover each other?"""
        columns = [self.piles[name] for name in self.names[Kind.TABLEAU]]
        return {*self.depths} == {1} and any(pile.covered_by for pile in columns)

    @cached_property
    def names(self) -> dict[str, tuple[str, ...]]:
        """The piles of each kind."""
        piles = self.piles.values()
        return {kind: tuple(pile.name for pile in piles if pile.kind == kind) for kind in Kind}


def by_name(*groups: Iterable[Pile]) -> dict[str, Pile]:
    return {pile.name: pile for group in groups for pile in group}


def row_of(
    kind: Kind, count: int, takes: Takes, gives: Gives, shows: Shows, x: float, y: float
) -> list[Pile]:
    """Piles side by side, from a corner."""
    is_single = kind in (Kind.HOLE, Kind.STOCK, Kind.WASTE, Kind.DISCARD)
    names = [kind + ("" if is_single else str(i + 1)) for i in range(count)]
    return [Pile(name, kind, takes, gives, shows, x + i, y) for i, name in enumerate(names)]


def wrapped(piles: Iterable[Pile], width: int) -> list[Pile]:
    """A row of piles, broken into rows of so many."""
    row = list(piles)
    return [
        replace(pile, x=row[0].x + i % width, y=row[0].y + i // width) for i, pile in enumerate(row)
    ]

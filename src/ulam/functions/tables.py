"""What a question about a rules file is given: the deal as it is laid out."""

from typing import NamedTuple

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.rules.table import Kind


class Table(NamedTuple):
    tableau: list[list[Card]]  # Each pile has its bottom card first, as have those below.
    rows: list[list[Card | None]]  # The top row first, with None for an empty place.
    stock: list[Card]
    cells: list[Card]  # Those that hold a card.
    reserve: list[Card]
    waste: list[Card]
    hole: list[Card]
    foundations: list[list[Card]]


def table_of(position: Position) -> Table:
    def joined(kind: Kind) -> list[Card]:
        return [card for pile in position.of_kind(kind) for card in pile]

    piles = position.piles
    return Table(
        tableau=[*map(list, position.of_kind(Kind.TABLEAU))],
        rows=[[piles[n][-1] if piles[n] else None for n in row] for row in position.shape.rows],
        stock=joined(Kind.STOCK),
        cells=joined(Kind.CELL),
        reserve=joined(Kind.RESERVE),
        waste=joined(Kind.WASTE),
        hole=joined(Kind.HOLE),
        foundations=[*map(list, position.of_kind(Kind.FOUNDATION))],
    )

"""Monte Carlo: discard pairs of neighbours from a grid, which closes up and is filled again."""

from typing import Annotated

from msgspec import Meta

from ulam.errors import require
from ulam.rules.families import parts
from ulam.rules.families.pairing import Pairing
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Shape, Takes


class Grid(Pairing, frozen=True):
    rows: Annotated[int, Meta(ge=0, le=31), about("Rows in the grid")] = 0
    columns: Annotated[int, Meta(ge=1, le=13), about("Cards in a row")] = 5
    diagonals: Annotated[bool, about("Cards that touch at a corner are neighbours")] = True

    def shape(self, rules: CommonRules) -> Shape:
        require(self.rows, "this game needs grid.rows")
        parts.require_mask(rules.deck.size, "cards")
        places = parts.grid_of(self.rows * self.columns, self.columns, Takes.NOTHING)
        beside = parts.stock_at(self.columns + 0.5, 0) + parts.discards_at(self.columns + 0.5, 1)
        return parts.laid(rules, places + beside, [place.name for place in places])

    def are_neighbours(self, one: int, other: int) -> bool:
        """Places count from 0."""
        rows = abs(one // self.columns - other // self.columns)
        columns = abs(one % self.columns - other % self.columns)
        return (max(rows, columns) if self.diagonals else rows + columns) == 1

    def words(self, rules: CommonRules) -> dict[str, str]:
        touching = "at a side or a corner" if self.diagonals else "at a side"
        return {
            "Layout": f"{self.rows} rows of {self.columns} cards, all face up.",
            "Play": f"Discard two cards that touch {touching}, {self.pairs_in_words(rules)}.",
            "Stock": f"{self.shape(rules).stock} cards. At any time the layout may close up, in "
            "reading order, and the stock then fills its end.",
            "Goal": "Discard every card.",
        }

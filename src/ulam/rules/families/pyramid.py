"""Pyramid: discard pairs of free cards, until none is left in the layout."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ulam.rules.families import parts
from ulam.rules.families.pairing import Pairing
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Shape


class Pyramid(Pairing, frozen=True):
    borrows: ClassVar[str] = "stock.to stock.passes"

    rows: Annotated[int, Meta(ge=0, le=10), about("Rows in the pyramid")] = 0
    peaks: Annotated[int, Meta(ge=1, le=20), about("Pyramids that share the bottom row")] = 1
    hidden: Annotated[bool, about("A covered card lies face down")] = False
    clear_stock: Annotated[bool, about("The stock and the waste must be cleared too")] = False

    def shape(self, rules: CommonRules) -> Shape:
        parts.require(self.rows, "a pyramid needs pyramid.rows")
        parts.require(rules.stock.to == "waste", "a pyramid needs stock.to = waste")
        places = parts.peaks_of(self.peaks, self.rows, self.hidden)
        middle, y = max(places[-1].x / 2, 1.5), places[-1].y + 1
        below = parts.stock_at(middle - 1.5, y, top_plays=True) + parts.waste_at(middle - 0.5, y)
        below += parts.discards_at(middle + 1.5, y)
        shape = parts.laid(rules, places + below, [place.name for place in places])
        parts.require_mask(len(places), "places")
        parts.require_mask(shape.stock, "stock cards")
        return shape

    def words(self, rules: CommonRules) -> dict[str, str]:
        shape = self.shape(rules)
        faces = "face down until uncovered" if self.hidden else "all face up"
        return {
            "Layout": f"Rows of {', '.join(str(len(row)) for row in shape.rows)} cards, {faces}. "
            "Each card is covered by the two below it.",
            "Stock": f"{shape.stock} cards, with the top one face up. They are turned singly onto "
            f"the waste, with {parts.passes_in_words(rules)}.",
            "Play": "An uncovered card, the stock's top and the waste's top are free. "
            f"Discard two free cards {self.pairs_in_words(rules)}.",
            "Goal": "Discard every card." if self.clear_stock else "Clear the layout.",
        }

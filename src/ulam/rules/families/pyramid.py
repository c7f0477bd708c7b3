"""Pyramid: discard pairs of free cards, until none is left in the layout."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ulam.errors import require
from ulam.rules.families import parts
from ulam.rules.families.pairing import Pairing
from ulam.rules.groups.phrases import counted, joined
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Gives, Kind, Shape, Shows, Takes, row_of, wrapped

MOST_CELLS = 4


class Pyramid(Pairing, frozen=True):
    borrows: ClassVar[str] = "stock.to stock.draw stock.passes reserve.size cells.count"

    rows: Annotated[int, Meta(ge=0, le=10), about("Rows in the pyramid")] = 0
    peaks: Annotated[int, Meta(ge=1, le=20), about("Pyramids that share the bottom row")] = 1
    hidden: Annotated[bool, about("A covered card lies face down")] = False
    clear_stock: Annotated[bool, about("All the other cards must be cleared too")] = False

    def shape(self, rules: CommonRules) -> Shape:
        require(self.rows, "a pyramid needs pyramid.rows")
        require(rules.stock.to == "waste", "a pyramid needs stock.to = waste")
        places = parts.peaks_of(self.peaks, self.rows, self.hidden)
        middle, y = max(places[-1].x / 2, 1.5), places[-1].y + 1
        below = parts.stock_at(middle - 1.5, y, top_plays=rules.stock.draw == 1)
        below += parts.waste_at(middle - 0.5, y) + parts.discards_at(middle + 1.5, y)
        size, count = rules.reserve.size, rules.cells.count
        require(count <= MOST_CELLS, f"a pyramid has a limit of {MOST_CELLS} cells")
        reserve = row_of(Kind.RESERVE, size, Takes.NOTHING, Gives.TOP_CARD, Shows.SQUARED, 0, y + 1)
        reserve = wrapped(reserve, max(round(places[-1].x) + 1, 7))
        cells = row_of(
            Kind.CELL, count, Takes.ONE_CARD, Gives.TOP_CARD, Shows.SQUARED, middle + 3, y
        )
        order = [pile.name for pile in places + reserve]
        shape = parts.laid(rules, places + reserve + cells + below, order)
        parts.require_mask(len(order), "places")
        parts.require_mask(shape.stock, "stock cards")
        return shape

    def words(self, rules: CommonRules) -> dict[str, str]:
        shape = self.shape(rules)
        faces = "face down until uncovered" if self.hidden else "all face up"
        size, count, draw = rules.reserve.size, rules.cells.count, rules.stock.draw
        turned = f"They lie face down, and are turned {draw} at a time"
        turned = "The top one is face up. They are turned singly" if draw == 1 else turned
        free = ["An uncovered card", *["the stock's top"] * (draw == 1), "the waste's top"]
        free += ["a card of the reserve"] * bool(size) + ["one in a cell"] * bool(count)
        return {
            "Layout": f"Rows of {', '.join(str(len(row)) for row in shape.rows)} cards, {faces}. "
            "Each card is covered by the two below it.",
            "Reserve": f"{counted(size, 'card')}, face up." * bool(size),
            "Cells": f"{counted(count, 'cell')}, where any free card may wait." * bool(count),
            "Stock": f"{shape.stock} cards. {turned} onto the waste, with "
            f"{parts.passes_in_words(rules)}.",
            "Play": f"{joined(free)} are free. "
            f"Discard two free cards {self.pairs_in_words(rules)}.",
            "Goal": "Discard every card." if self.clear_stock else "Clear the layout.",
        }

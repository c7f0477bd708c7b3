"""Mod3 and Picture Gallery: rows of piles that are built in suit, and are dealt over at first."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Annotated, ClassVar

from msgspec import Meta

from ulam import cards
from ulam.cards import Card
from ulam.errors import naming, require
from ulam.rules.families import parts
from ulam.rules.families.family import Family, Piles
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Gives, Kind, Shape, Shows, Takes, row_of, wrapped


def is_sound(ranks: tuple[int, ...], pile: Sequence[Card]) -> bool:
    """Are these the first cards of a pile in the row with such ranks?"""
    in_order = tuple(map(cards.rank, pile)) == ranks[: len(pile)]
    return in_order and len(set(map(cards.suit, pile))) <= 1


@lru_cache(maxsize=64)
def _rows_in(text: str) -> tuple[tuple[int, ...], ...]:
    rows = filter(str.strip, re.split("[/\n]", text.replace(",", " ")))
    with naming("gallery.rows"):
        return tuple(tuple(map(cards.parse_rank, row.split())) for row in rows)


class Gallery(Family, frozen=True):
    borrows: ClassVar[str] = "tableau.piles stock.to"

    rows: Annotated[
        str,
        Meta(max_length=200),
        about("The ranks of each row's piles, such as 2 5 8 J / 3 6 9 Q; others are discarded"),
    ] = ""

    def ranks_by_pile(self, rules: CommonRules) -> list[tuple[int, ...]]:
        return [row for row in self.each_row() for _ in range(rules.deck.suits * rules.deck.copies)]

    def each_row(self) -> tuple[tuple[int, ...], ...]:
        return _rows_in(self.rows)

    def shape(self, rules: CommonRules) -> Shape:
        named, width = sum(self.each_row(), ()), rules.deck.suits * rules.deck.copies
        require(
            named and len({*named}) == len(named) and max(named) <= rules.deck.ranks,
            "gallery.rows must name ranks of this deck, each at most once",
        )
        require(rules.tableau.piles, "this game needs tableau.piles")
        require(rules.stock.to == "tableau", "this game needs stock.to = tableau")
        count, y = len(self.ranks_by_pile(rules)), len(self.each_row())
        homes = row_of(Kind.FOUNDATION, count, Takes.SEQUENCE, Gives.TOP_CARD, Shows.SQUARED, 0, 0)
        columns = parts.columns_at(rules.tableau.piles, Takes.BUILDS, y)
        x = max(width, len(columns))
        beside = parts.stock_at(x, y) + parts.discards_at(x, 0)
        order = [pile.name for pile in homes + columns]
        return parts.laid(rules, columns + wrapped(homes, width) + beside, order)

    def words(self, rules: CommonRules) -> dict[str, str]:
        rows = ["-".join(map(cards.rank_name, row)) for row in self.each_row()]
        return {
            "Gallery": f"{len(rows)} rows of {rules.deck.suits * rules.deck.copies} piles, each "
            f"dealt one card. From the top row down, they are built in suit as {'; '.join(rows)}. "
            "A pile that starts with another rank takes nothing until its card has left.",
            "Tableau": f"{rules.tableau.piles} piles of one card, on which nothing is built. The "
            "stock fills a space at once; when it is gone, any top card may.",
            "Stock": f"{self.shape(rules).stock} cards, dealt in rows, one to each pile.",
            "Goal": "Complete the gallery, and discard the ranks that belong in no row.",
        }

    def why_impossible(self, rules: CommonRules, piles: Piles) -> str | None:
        shape, named = self.shape(rules), sum(self.each_row(), ())
        if missing := [card for card in piles[Kind.DISCARD] if cards.rank(card) in named]:
            return f"missing {' '.join(map(cards.code, missing[:8]))}"
        for name, ranks in zip(
            shape.names[Kind.FOUNDATION], self.ranks_by_pile(rules), strict=True
        ):
            if len(piles[name]) > 1 and not is_sound(ranks, piles[name]):
                return f"{' '.join(map(cards.code, piles[name]))} can't have been built on {name}"
        return parts.why_not_dealt_so(shape, piles)

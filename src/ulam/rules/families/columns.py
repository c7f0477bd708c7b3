"""Nestor and Fourteen Out: discard pairs from the tops of columns."""

from collections import deque
from dataclasses import replace
from typing import Annotated, ClassVar

from msgspec import Meta

from ulam.cards import Card, rank
from ulam.errors import require
from ulam.rules.families import parts
from ulam.rules.families.pairing import Pairing
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Gives, Kind, Shape, Shows, Takes, row_of, wrapped


class Columns(Pairing, frozen=True):
    borrows: ClassVar[str] = "reserve.size"

    count: Annotated[int, Meta(ge=0, le=26), about("Columns, whose top cards are paired")] = 0
    distinct: Annotated[bool, about("The deal keeps equal ranks out of a column")] = False
    hidden: Annotated[bool, about("Only each column's top card is face up")] = False

    def shape(self, rules: CommonRules) -> Shape:
        require(self.count, "this game needs columns.count")
        parts.require_mask(rules.deck.size, "cards")
        size, width = rules.reserve.size, max(self.count, 4)
        reserve = row_of(Kind.RESERVE, size, Takes.NOTHING, Gives.TOP_CARD, Shows.SQUARED, 0, 0)
        reserve = wrapped(reserve, width - 1)
        columns = parts.columns_at(self.count, Takes.NOTHING, reserve[-1].y + 1 if size else 1)
        columns = [replace(column, face_down=self.hidden) for column in columns]
        order = parts.in_rows(rules, columns, rules.deck.size - size) + [r.name for r in reserve]
        return parts.laid(rules, columns + reserve + parts.discards_at(width - 1, 0), order)

    def arranged(self, rules: CommonRules, deck: list[Card]) -> list[Card]:
        """A card whose rank is in its column already goes under the deck, while another fits."""
        if not self.distinct:
            return deck
        left, dealt = deque(deck), list[Card]()
        while len(left) > rules.reserve.size:
            taken = {rank(card) for card in dealt[len(dealt) % self.count :: self.count]}
            left.rotate(-next((i for i, card in enumerate(left) if rank(card) not in taken), 0))
            dealt.append(left.popleft())
        return dealt + list(left)

    def words(self, rules: CommonRules) -> dict[str, str]:
        depths, size = self.shape(rules).depths, rules.reserve.size
        sizes = " or ".join(map(str, sorted({*depths})))
        apart = " The deal keeps equal ranks out of a column." * self.distinct
        faces = "only the top ones face up" if self.hidden else "all face up"
        return {
            "Tableau": f"{self.count} columns of {sizes} cards, {faces}.{apart}",
            "Reserve": f"{size} cards that can all be played." * bool(size),
            "Play": f"Discard two top cards {self.pairs_in_words(rules)}. No other card moves.",
            "Goal": "Discard every card.",
        }

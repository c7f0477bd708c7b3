"""Aces Up: discard the lower of two top cards of a suit."""

from typing import Annotated, ClassVar

from msgspec import Meta

from ulam.cards import ACE, code, rank
from ulam.errors import require
from ulam.rules.families import parts
from ulam.rules.families.family import Family, Piles
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Kind, Shape, Takes


class Discards(Family, frozen=True):
    borrows: ClassVar[str] = "stock.to"

    piles: Annotated[int, Meta(ge=0, le=13), about("Piles, each dealt one card at a time")] = 0
    forced: Annotated[bool, about("No row is dealt while a card can be discarded")] = True

    def shape(self, rules: CommonRules) -> Shape:
        require(self.piles, "this game needs discards.piles")
        require(rules.stock.to == "tableau", "this game needs stock.to = tableau")
        columns = parts.columns_at(self.piles, Takes.BUILDS, 1)
        above = parts.stock_at(0, 0) + parts.discards_at(max(self.piles - 1, 1), 0)
        return parts.laid(rules, columns + above, [column.name for column in columns])

    def words(self, rules: CommonRules) -> dict[str, str]:
        waits = " No row is dealt while a card can be discarded." * self.forced
        return {
            "Tableau": f"{self.piles} piles of one card, face up. Any top card fills a space.",
            "Play": "Discard a top card if a higher one of its suit is on top too. Aces are high.",
            "Stock": f"{self.shape(rules).stock} cards, dealt in rows, one to each pile.{waits}",
            "Goal": "Discard all but the aces.",
        }

    def why_impossible(self, rules: CommonRules, piles: Piles) -> str | None:
        if aces := [card for card in piles[Kind.DISCARD] if rank(card) == ACE]:
            return f"missing {code(aces[0])}, but no ace is ever discarded"
        return parts.why_not_dealt_so(self.shape(rules), piles)

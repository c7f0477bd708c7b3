"""Gaps and Montana: sort the rows, by moving cards into the gaps that the aces leave."""

from typing import Annotated

from msgspec import Meta

from ulam import cards
from ulam.errors import naming, require
from ulam.rules.families import parts
from ulam.rules.families.family import Family, Piles
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Kind, Shape, Takes


class Gaps(Family, frozen=True):
    deals: Annotated[int, Meta(ge=0, le=13), about("The first deal, and any reshuffles")] = 0
    suits: Annotated[
        str, Meta(max_length=50), about("Each row's suit from the top, if fixed, such as C H S D")
    ] = ""

    def row_suits(self) -> list[int]:
        with naming("gaps.suits"):
            return [cards.parse_suit(word) for word in self.suits.replace(",", " ").split()]

    def shape(self, rules: CommonRules) -> Shape:
        deck = rules.deck
        require(self.deals, "this game needs gaps.deals")
        require(deck.copies == 1 and deck.ranks > 1, "gaps needs one deck of two ranks or more")
        require(
            sorted(self.row_suits()) in ([], [*range(deck.suits)]),
            f"gaps.suits must name each of the deck's {deck.suits} suits once",
        )
        places = parts.grid_of(deck.size, deck.ranks, Takes.BUILDS)
        below = parts.stock_at(0, deck.suits) * (self.deals > 1) + parts.discards_at(1, deck.suits)
        order = [place.name for place in places]
        return parts.laid(
            rules, places + below, order, taken_out=(cards.ACE,), reshuffles=self.deals > 1
        )

    def words(self, rules: CommonRules) -> dict[str, str]:
        suits = " ".join(cards.SYMBOLS[suit] for suit in self.row_suits())
        start = f"the two of its suit; from the top these are {suits}" if suits else "any two"
        times = {2: "Once", 3: "Twice"}.get(self.deals, f"{self.deals - 1} times")
        return {
            "Layout": f"{rules.deck.suits} rows of {rules.deck.ranks} cards, all face up. "
            "The aces are taken out, which leaves gaps.",
            "Play": "A gap takes the next higher card of its left neighbour's suit. "
            f"A gap that starts a row takes {start}.",
            "Redeal": f"{times}, the cards that are not in sequence from a row's start may be "
            "shuffled and dealt again, with a gap after each sequence. The deal fixes these "
            "shuffles, so a search with every card known knows them too." * (self.deals > 1),
            "Goal": "Put each row in order from the two, in one suit.",
        }

    def why_impossible(self, rules: CommonRules, piles: Piles) -> str | None:
        aces = {cards.card(cards.ACE, suit) for suit in range(rules.deck.suits)}
        if missing := sorted({*piles[Kind.DISCARD]} - aces):
            return f"missing {' '.join(map(cards.code, missing[:8]))}"
        if laid := sorted(aces - {*piles[Kind.DISCARD]}):
            return f"{cards.code(laid[0])} lies in a row. Write a gap in the place of each ace."
        return None

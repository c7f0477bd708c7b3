"""Accordion: fold a row of cards into one pile."""

from dataclasses import replace
from typing import Annotated

from msgspec import Meta

from ulam.errors import require
from ulam.rules.families import parts
from ulam.rules.families.family import Family, Piles
from ulam.rules.sections import CommonRules, about
from ulam.rules.table import Kind, Shape, Takes

_WIDTH = 9  # Of the lines into which the row is broken for drawing.


class Accordion(Family, frozen=True):
    cards: Annotated[int, Meta(ge=0, le=parts.MOST_IN_A_MASK), about("Cards in the row")] = 0
    near: Annotated[int, Meta(ge=1, le=61), about("How far left a pile may move")] = 1
    far: Annotated[int, Meta(ge=1, le=61), about("The other distance that it may move")] = 3

    def shape(self, rules: CommonRules) -> Shape:
        require(self.cards, "this game needs accordion.cards")
        places = parts.grid_of(self.cards, _WIDTH, Takes.BUILDS)
        names = tuple(place.name for place in places)
        discards = parts.discards_at(_WIDTH - 1, self.cards // _WIDTH)
        unused = [Kind.DISCARD.value] * (rules.deck.size - self.cards)
        return replace(parts.laid(rules, places + discards, [*names, *unused]), rows=(names,))

    def words(self, rules: CommonRules) -> dict[str, str]:
        distances = " or ".join(map(str, sorted({self.near, self.far})))
        return {
            "Layout": f"{self.cards} cards in one row, all face up.",
            "Play": f"A pile moves onto the pile {distances} to its left if their top cards share "
            "a suit or a rank. The row then closes up.",
            "Goal": "Leave one pile.",
        }

    def why_impossible(self, rules: CommonRules, piles: Piles) -> str | None:
        return "the row is empty" if len(piles[Kind.DISCARD]) == rules.deck.size else None

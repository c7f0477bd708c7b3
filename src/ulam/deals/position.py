"""Where every card lies."""

from dataclasses import dataclass, field, replace

from ulam import cards
from ulam.cards import Card
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of


@dataclass(slots=True)
class Position:
    piles: dict[str, list[Card]]  # By name (T1, C1, R1, F1, S, W, H), bottom card first.
    hidden: dict[str, int] = field(default_factory=dict)  # Face-down cards in tableau piles.
    base: int = cards.ACE  # The rank that starts a foundation.
    passes: int = 1  # The pass through the stock that is under way.
    covered: bool = False  # Has the waste's top card lain under another in this pass?
    dealing: int = 0  # While a row is dealt, the number of piles that have had their card.

    @classmethod
    def empty(cls, rules: Rules) -> "Position":
        return cls({name: [] for names in shape_of(rules).names.values() for name in names})

    def copy(self) -> "Position":
        piles = {name: pile.copy() for name, pile in self.piles.items()}
        return replace(self, piles=piles, hidden=self.hidden.copy())

    def face_down(self) -> dict[str, int]:
        """Besides the tableau's hidden cards: the stock, and all but the top of a reserve pile."""
        counts = {"S": len(self.piles.get("S", ())), "R1": len(self.piles.get("R1", ())) - 1}
        return self.hidden | {name: count for name, count in counts.items() if count > 0}

    def of_kind(self, letter: str) -> list[list[Card]]:
        return [pile for name, pile in self.piles.items() if name[0] == letter]


def home_piles(rules: Rules, card: Card) -> list[str]:
    """The foundations that this card's pile prefers, so that each suit keeps its place."""
    shape, suits = shape_of(rules), rules.deck.suits
    if not shape.names["F"]:
        return ["H"]
    per_sequence = suits * rules.deck.copies
    row = next(i for i, ranks in enumerate(shape.sequences) if cards.rank(card) in ranks)
    start = row * per_sequence
    return list(shape.names["F"][start + cards.suit(card) : start + per_sequence : suits])

"""Where every card lies."""

from dataclasses import dataclass, field, replace

from ulam import cards
from ulam.cards import Card
from ulam.rules.schema import Rules
from ulam.rules.shape import has_piles, shape_of, table_of
from ulam.rules.table import Shape, Shows


@dataclass(slots=True)
class Position:
    shape: Shape = field(repr=False, compare=False)
    piles: dict[str, list[Card]]  # By name (T1, C1, R1, F1, S, W, H), bottom card first.
    hidden: dict[str, int] = field(default_factory=dict)  # Face-down cards of piles and places.
    base: int = cards.ACE  # The rank that starts a foundation, or 0 until it is chosen.
    passes: int = 1  # The pass through the stock that is under way.
    covered: bool = False  # Has the waste's top card lain under another in this pass?
    dealing: int = 0  # While a row is dealt, the number of piles that have had their card.
    parked: int = 0  # With `stock.batch`, the cards placed so far in the last batch begun.
    reshuffle_seed: int = 0  # Fixes the shuffles of the redeals: see reshuffle.py.
    is_seed_assumed: bool = field(default=False, repr=False, compare=False)  # Nobody gave it.
    suits: tuple[int, ...] = ()  # How a file wrote each of the deck's suits: see suits.py.

    @classmethod
    def empty(cls, rules: Rules) -> "Position":
        shape = shape_of(rules)
        return cls(shape, {name: [] for name in shape.piles})

    def copy(self) -> "Position":
        piles = {name: pile.copy() for name, pile in self.piles.items()}
        return replace(self, piles=piles, hidden=self.hidden.copy())

    def face_down(self) -> dict[str, int]:
        """How many cards at the bottom of each pile are face down, the stock's included."""
        counts = {
            name: len(self.piles[name]) - (pile.shows == Shows.TOP_CARD)
            for name, pile in reversed(self.shape.piles.items())
            if pile.shows in (Shows.BACKS, Shows.TOP_CARD)
        }
        return self.hidden | {name: count for name, count in counts.items() if count > 0}

    def with_faces(self, name: str) -> list[tuple[Card, bool]]:
        """A pile's cards, each with whether `hidden` has it face down."""
        down, shown = self.hidden.get(name, 0), self.shape.piles[name].face_up_between
        return [(card, at < down and at not in shown) for at, card in enumerate(self.piles[name])]

    def of_kind(self, kind: str) -> list[list[Card]]:
        return [self.piles[name] for name in self.shape.names[kind]]


def has_a_base(rules: Rules, position: Position) -> bool:
    """Did the deal or the player set the base rank?"""
    return has_piles(rules) and table_of(rules).base != "none" and position.base > 0


def home_piles(rules: Rules, card: Card) -> list[str]:
    """The foundations that this card's pile prefers, so that each suit keeps its place."""
    shape, suits = shape_of(rules), rules.deck.suits
    if not shape.names["F"]:
        return ["H"]
    per_sequence = suits * rules.deck.copies
    row = next(i for i, ranks in enumerate(shape.sequences) if cards.rank(card) in ranks)
    start = row * per_sequence
    return list(shape.names["F"][start + cards.suit(card) : start + per_sequence : suits])

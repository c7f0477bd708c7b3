"""Sets of cards as a rules file names them, such as `A K`, `Q hearts` or `base own-suit`.

Words for ranks add up, as do words for suits, and a card must match both. Whole cards are added.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from ulam import cards
from ulam.cards import JOKER, Card
from ulam.errors import UlamError, clip

_SUITS = {"clubs": (0,), "diamonds": (1,), "hearts": (2,), "spades": (3,)}
_SUITS_AND_COLOURS = {**_SUITS, "red": (1, 2), "black": (0, 3)}
_FROM_THE_BASE = re.compile("base([+-][0-9]{1,2})?")


@dataclass(frozen=True)
class CardSet:
    cards: frozenset[Card]
    from_base: int | None = None  # If given, only those so many ranks above the base.

    def at_base(self, base: int, ranks: Sequence[int]) -> frozenset[Card]:
        """While the base is 0, and yet to be chosen, any card may be the one that sets it."""
        if self.from_base is None or (not base and self.from_base == 0):
            return self.cards
        if not base:
            return frozenset()
        wanted = ranks[(ranks.index(base) + self.from_base) % len(ranks)]
        return frozenset(card for card in self.cards if cards.rank(card) == wanted)


def words_of(text: str) -> list[str]:
    return re.findall(r"[^\s,;]+", text.lower())


def parse_cards(
    text: str, pack: Sequence[Card], named: Mapping[str, Sequence[int]] = {}, own_suit: int = 0
) -> CardSet:
    """Those of the pack. `named` has more words for ranks."""
    ranks, suits, whole, from_base = set[int](), set[int](), set[Card](), None
    for word in words_of(text):
        if word == "any":
            whole |= {*pack}
        elif word in named:
            ranks |= {*named[word]}
        elif word in _SUITS_AND_COLOURS or word == "own-suit":
            suits |= {*_SUITS_AND_COLOURS.get(word, (own_suit,))}
        elif relative := _FROM_THE_BASE.fullmatch(word):
            if from_base is not None:
                raise UlamError("it may name only one rank by the base")
            from_base = int(relative[1] or 0)
        elif re.fullmatch("[atjqk]|[1-9][0-9]{0,3}", word):
            ranks.add(cards.parse_rank(word))
        elif card := cards.find(word):
            whole.add(card)
        elif word != "none":
            raise UlamError(
                f"{clip(word)} is no card, rank, suit or colour, nor any, none, base or own-suit"
            )
    if from_base is not None and (ranks or whole):
        raise UlamError("it can't name the base beside other ranks")
    if ranks or suits or from_base is not None:
        whole |= {
            card
            for card in pack
            if card != JOKER
            and (not ranks or cards.rank(card) in ranks)
            and (not suits or cards.suit(card) in suits)
        }
    return CardSet(frozenset(whole).intersection(pack), from_base)

"""Short decks in their writer's suits.

A deck of one or two suits has clubs and diamonds, but people play Spider in spades and hearts. A
position holds the deck's own cards, and `position.suits` says how each suit is told to its writer.
"""

import re
from collections import Counter
from collections.abc import Iterable
from itertools import permutations, product
from typing import Any

from ulam import cards
from ulam.cards import SUITS, SYMBOLS, Card
from ulam.deals.position import Position
from ulam.rules.groups.building import suits_fit
from ulam.rules.schema import Rules
from ulam.rules.shape import has_piles, table_of

_USUAL_FIRST = tuple(map(SUITS.index, "SHCD"))
_CARD = re.compile(rf"\b(10|[2-9ATJQK])([{SYMBOLS}]|[{SUITS}]\b)")


def written_suits(rules: Rules, named: Iterable[Card]) -> tuple[int, ...]:
    """The suit that stands for each of the deck's, or () if they stand for themselves."""
    count = rules.deck.suits
    if count >= len(SUITS) or not has_piles(rules):
        return ()
    piles = table_of(rules).piles.values()
    builds = {suits for pile in piles for suits, _ in pile.taking.build.steps}
    builds |= {pile.giving.runs for pile in piles}
    seen = Counter(cards.suit(card) for card in named if cards.suit(card) < len(SUITS))
    used = {suit for suit, _ in seen.most_common(count)}  # Any other is a slip, refused later.
    if used <= set(range(count)):
        return ()
    for suits in permutations(_USUAL_FIRST):
        pairs = product(builds, range(count), range(count))
        if used <= set(suits[:count]) and all(
            suits_fit(build, up, low) == suits_fit(build, suits[up], suits[low])
            for build, up, low in pairs
        ):
            return suits
    return ()


def written_card(position: Position, card: Card) -> Card:
    suit = cards.suit(card)
    is_renamed = suit < len(position.suits)
    return cards.card(cards.rank(card), position.suits[suit]) if is_renamed else card


def read_card(position: Position, card: Card) -> Card:
    """The deck's own card for one that the position's writer names."""
    suit = cards.suit(card)
    is_renamed = suit in position.suits
    return cards.card(cards.rank(card), position.suits.index(suit)) if is_renamed else card


def written_piles(position: Position) -> dict[str, list[Card]]:
    if not position.suits:
        return position.piles
    piles = position.piles.items()
    return {name: [written_card(position, card) for card in pile] for name, pile in piles}


def in_written_suits(position: Position, text: str) -> str:
    """Words about the position, with cards written `TC` or `10♣`."""

    def renamed(card: re.Match[str]) -> str:
        marks = SUITS if card[2] in SUITS else SYMBOLS
        return card[1] + marks[position.suits[marks.index(card[2])]]

    return _CARD.sub(renamed, text) if position.suits else text


def move_data(position: Position, move: Any) -> dict[str, Any]:
    """The JSON of a referee's move."""
    if position.suits:
        move = move._replace(cards=[written_card(position, card) for card in move.cards])
    return move.to_dict()

"""The deck that `cards=` gives a game function."""

from collections import Counter
from collections.abc import Iterable, Mapping
from itertools import islice
from typing import Any

from ulam import cards
from ulam.cards import JOKER, Card
from ulam.errors import UlamError, clip
from ulam.rules.choices import spelt
from ulam.rules.sections import MAX_CARDS, Deck


class OwnDeck(Deck, frozen=True):
    """Labels are shuffled as stand-ins: the first is the card of rank 1, the next of rank 2."""

    listed: tuple[Card, ...] = ()
    labels: tuple[Any, ...] = ()  # None are needed for playing cards.

    @property
    def size(self) -> int:
        return len(self.listed)

    @property
    def pack(self) -> tuple[Card, ...]:
        return self.listed


def own_deck(given: Iterable[Any]) -> OwnDeck:
    if isinstance(given, Mapping) or not isinstance(given, Iterable):
        raise UlamError(f'cards is a list, as in ["red"] * 26 + ["black"] * 26, not {clip(given)}')
    is_unordered = isinstance(given, set | frozenset)
    values = [*islice(sorted(given, key=spelt) if is_unordered else given, MAX_CARDS + 1)]
    values = [each.item() if hasattr(each, "dtype") else each for each in values]
    if not 1 <= len(values) <= MAX_CARDS:
        raise UlamError(f"cards must hold from 1 to {MAX_CARDS:,} cards")
    try:
        counts = Counter(values)
    except TypeError as error:
        raise UlamError(f"cards: {error}. Use numbers, strings or tuples.") from None
    copies, usual = max(counts.values()), {*cards.pack(4, 13), JOKER}
    if all(type(each) is int and each in usual for each in counts) and {*counts} != {JOKER}:
        suited = counts.keys() - {JOKER}
        suits, ranks = max(map(cards.suit, suited)) + 1, max(map(cards.rank, suited))
        return OwnDeck(suits, ranks, copies, jokers=counts[JOKER], listed=tuple(values))
    stand_ins = {label: cards.card(rank, 0) for rank, label in enumerate(counts, 1)}
    listed = tuple(stand_ins[each] for each in values)
    return OwnDeck(1, len(counts), copies, listed=listed, labels=tuple(counts))


def labels_of(deck: Deck) -> tuple[Any, ...]:
    return deck.labels if isinstance(deck, OwnDeck) else ()


def faces(deck: Deck, dealt: Iterable[Card]) -> list[Any]:
    """These cards of its pack, as the function gets them."""
    labels = labels_of(deck)
    return [labels[cards.rank(card) - 1] for card in dealt] if labels else list(dealt)


def card_names(deck: Deck, dealt: Iterable[Card]) -> list[str]:
    return [*map(spelt if labels_of(deck) else cards.code, faces(deck, dealt))]

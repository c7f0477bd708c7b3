"""Decks for checking compiled code. The rare events that people ask about have patterns."""

import random
from collections.abc import Sequence

from ulam.cards import Card, is_red, rank, suit


def patterned(pack: Sequence[Card], dice: random.Random) -> list[Card]:
    """Sorted by rank, suit or colour from some card on, up or down, with a few cards swapped."""
    ranks, suits = max(map(rank, pack)) or 1, max(map(suit, pack)) + 1
    first_rank = dice.choice((1, 1, ranks, dice.randint(1, ranks)))
    first_suit, step = dice.randrange(suits), dice.choice((1, -1))
    marks = [
        lambda card: (rank(card) - first_rank) * step % ranks,
        lambda card: (suit(card) - first_suit) % suits,
        lambda card: is_red(card) * step,
    ]
    deck = dice.sample(pack, len(pack))
    for mark in dice.sample(marks, dice.randint(1, 2)):
        deck.sort(key=mark)
    for _ in range(dice.choice((0, 0, 2, 8))):
        a, b = dice.randrange(len(deck)), dice.randrange(len(deck))
        deck[a], deck[b] = deck[b], deck[a]
    return deck

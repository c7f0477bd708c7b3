"""Exact odds of Clock and Frustration, for any deck."""

from fractions import Fraction
from math import comb, factorial

from ulam.rules.sections import Deck


def clock_odds(deck: Deck) -> Fraction:
    """The cards turned, followed by the others, are a uniformly random order of the deck.

    The game ends with the last king, so it is won just when that order ends with a king.
    """
    return Fraction(deck.suits * deck.copies, deck.size)


def frustration_odds(deck: Deck) -> Fraction:
    """Inclusion and exclusion over the ways to choose some cards that match their calls."""
    each = deck.suits * deck.copies
    in_one_rank = [comb(each, k) ** 2 * factorial(k) for k in range(each + 1)]
    matches = [1]
    for _ in range(deck.ranks):
        before, matches = matches, [0] * (len(matches) + each)
        for i, ways in enumerate(before):
            for k, more in enumerate(in_one_rank):
                matches[i + k] += ways * more
    wins = sum((-1) ** k * ways * factorial(deck.size - k) for k, ways in enumerate(matches))
    return Fraction(wins, factorial(deck.size))

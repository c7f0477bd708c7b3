"""Captive games in which a covered card waits for the next pass.

A pile then needs one pass more than the number of its cards that lie before their predecessor,
whatever the other piles do. So the piles are independent, and Eulerian numbers count each one.
"""

from collections import Counter
from fractions import Fraction
from math import comb, factorial, prod


def won_within(lengths: list[int], passes: int) -> Fraction:
    piles = Counter(lengths).items()
    return prod((_pile_within(length, passes) ** n for length, n in piles), start=Fraction(1))


def _pile_within(length: int, passes: int) -> Fraction:
    """The first `passes` Eulerian numbers, summed in closed form."""
    passes = min(passes, length)
    orders = sum((-1) ** j * comb(length, j) * (passes - j) ** length for j in range(passes))
    return Fraction(orders, factorial(length))

"""Captive games in which a covered card waits for the next pass.

A pile then needs one pass more than the number of its cards that lie before their predecessor,
whatever the other piles do. So the piles are independent, and Eulerian numbers count each one.
"""

from collections import Counter
from fractions import Fraction
from functools import lru_cache
from itertools import accumulate


def won_within(lengths: list[int], passes: int) -> Fraction:
    chance = Fraction(1)
    for length, piles in Counter(lengths).items():
        orders = _orders_within(length)
        chance *= Fraction(orders[min(passes, length) - 1], orders[-1]) ** piles
    return chance


@lru_cache(maxsize=16)
def _orders_within(length: int) -> list[int]:
    """How many orders of one pile need at most 1, 2, 3 and so on passes."""
    eulerian = [1]
    for size in range(2, length + 1):
        pairs = enumerate(zip([*eulerian, 0], [0, *eulerian], strict=True))
        eulerian = [(k + 1) * same + (size - k) * fewer for k, (same, fewer) in pairs]
    return list(accumulate(eulerian))

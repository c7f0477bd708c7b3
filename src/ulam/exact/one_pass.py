"""The exact chance of winning a captive game in one pass, by counting forests.

In one pass the waste is a stack, so a win is an ordered forest: a card's children are the blocks
played while it lay in the waste, and its last child holds a card of its own pile. Let T and F
count trees and forests, as series with one variable x_s for each pile. Then F = 1 + T F, and
T = F A with A = sum of x_s (1 - T with x_s = 0), from which T = T T + A. Both are symmetric in
the piles, so a coefficient is named by the sorted numbers of cards that each pile gives.
"""

from collections import Counter
from fractions import Fraction
from functools import cache
from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import Any

import numpy as np

Sizes = tuple[int, ...]  # Descending, without zeros.


def work(lengths: list[int]) -> int:
    """At most how many products the count takes."""
    kinds = comb(max(lengths, default=0) + 2, 2)
    return comb(kinds + len(lengths) - 1, len(lengths))


def one_pass_odds(lengths: list[int]) -> Fraction:
    goal = tuple(sorted(lengths, reverse=True))
    states = sorted(_within(goal), key=sum)
    index = {sizes: i for i, sizes in enumerate(states)}
    parts = range(max(goal, default=0) + 1)
    with_part = np.array([[index.get(_sorted((*s, p)), 0) for p in parts] for s in states])
    trees, forests = np.zeros((2, len(states)), object)
    forests[0] = 1
    for i, sizes in enumerate(states[1:], 1):
        first, rest, ways = _splits(sizes, with_part)
        weighted = trees[first] * ways  # Unknown coefficients are still zero.
        without_one = 1 if sizes == (1,) else -trees[index[sizes[:-1]]]
        trees[i] = weighted.dot(trees[rest]) + sizes.count(1) * without_one
        forests[i] = weighted.dot(forests[rest]) + trees[i]
    return Fraction(forests[index[goal]], factorial(sum(goal)))


def _sorted(sizes: Sizes) -> Sizes:
    return tuple(sorted(filter(None, sizes), reverse=True))


def _within(goal: Sizes) -> list[Sizes]:
    found: list[Sizes] = [()]
    for place, most in enumerate(goal):
        full = [sizes for sizes in found if len(sizes) == place]
        found += [(*s, n) for s in full for n in range(1, min((most, *s[-1:])) + 1)]
    return found


def _splits(sizes: Sizes, with_part: Any) -> tuple[Any, Any, Any]:
    """Every way to part the cards in two: the two states, and how many splits give them."""
    first, rest, ways = np.zeros(1, int), np.zeros(1, int), np.ones(1, object)
    for size, piles in Counter(sizes).items():
        shares, orders = _shares(size, piles)
        first, rest = first[:, None], rest[:, None]
        for share in shares:
            first, rest = with_part[first, share], with_part[rest, size - share]
        first, rest, ways = first.ravel(), rest.ravel(), np.outer(ways, orders).ravel()
    return first, rest, ways


@cache
def _shares(size: int, piles: int) -> tuple[Any, Any]:
    """What equal piles can give to the first part, one column to a case, and its orderings."""
    cases = list(combinations_with_replacement(range(size + 1), piles))
    orders = [factorial(piles) // prod(map(factorial, Counter(case).values())) for case in cases]
    return np.array(cases).T, np.array(orders, object)

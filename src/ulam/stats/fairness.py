"""Whether some deck orders could have come from a fair shuffle.

Three tests share the level: of the place where each card lies, of the card that follows each card,
and of repeated deals. Equal cards are told apart at random, which makes a fair order a uniform
permutation. The two tables are then chi-squared, once the dependence within a deal is allowed for.
"""

import math
from collections import Counter
from typing import Any, NamedTuple

import numpy as np

LEVEL = 0.01
LEAST_DEALS = 30  # With fewer, the tables are too far from chi-squared.
LEAST_CARDS, MOST_CARDS = 3, 1000
_CARDS_AT_ONCE = 1 << 20
Array = Any


class Finding(NamedTuple):
    """A test, with the cell that is furthest from a fair shuffle's."""

    p_value: float
    seen: int
    expected: float
    cell: tuple[int, int] = (0, 0)  # A card, and a place or the card that follows.


def examine(orders: Array) -> dict[str, Finding]:
    """`orders` has a row for each deal, and each row holds the same cards."""
    deals, size = orders.shape
    pack, dice = np.sort(orders[0]), np.random.default_rng(0)
    places, follows = np.zeros((2, size * size), np.int64)
    for start in range(0, deals, step := _CARDS_AT_ONCE // size):
        block = orders[start : start + step]
        place_of = np.argsort(block + dice.random(block.shape), axis=1)
        card_at = np.argsort(place_of, axis=1)
        places += np.bincount((card_at * size + np.arange(size)).ravel(), minlength=size * size)
        pairs = card_at * size + np.roll(card_at, -1, axis=1)  # The first follows the last.
        follows += np.bincount(pairs.ravel(), minlength=size * size)
    return {
        "places": _places(places.reshape(size, size), deals, pack),
        "neighbours": _neighbours(follows.reshape(size, size), deals, pack),
        "repeats": _repeats(orders),
    }


def p_value_of(findings: dict[str, Finding]) -> float:
    """Bonferroni's, so that a fair shuffle fails no more often than the level."""
    return min(1.0, len(findings) * min(each.p_value for each in findings.values()))


def _places(table: Array, deals: int, pack: Array) -> Finding:
    size = len(pack)
    expected = np.full(table.shape, deals / size)
    statistic = ((table - expected) ** 2).sum() * (size - 1) / deals
    return _finding(statistic, (size - 1) ** 2, table, expected, pack, np.arange(size))


def _neighbours(table: Array, deals: int, pack: Array) -> Finding:
    """In a random cycle, the table's antisymmetric part varies n / (n - 2) times as much."""
    size = len(pack)
    expected = (1 - np.eye(size)) * deals / (size - 1)
    excess = table - expected
    even, odd = ((excess + excess.T) / 2) ** 2, ((excess - excess.T) / 2) ** 2
    statistic = (even.sum() + odd.sum() * (size - 2) / size) * (size - 1) / deals
    return _finding(statistic, size * size - 3 * size + 1, table, expected, pack, pack)


def _finding(
    statistic: float, freedom: int, table: Array, expected: Array, rows: Array, columns: Array
) -> Finding:
    from scipy.special import chdtrc

    (row_names, row_starts), (names, starts) = (
        np.unique(each, return_index=True) for each in (rows, columns)
    )
    seen, fair = (
        np.add.reduceat(np.add.reduceat(each, row_starts), starts, axis=1)
        for each in (table, expected)
    )
    at = np.unravel_index(np.abs(np.sqrt(seen) - np.sqrt(fair)).argmax(), seen.shape)
    cell = int(row_names[at[0]]), int(names[at[1]])
    return Finding(float(chdtrc(freedom, statistic)), int(seen[at]), float(fair[at]), cell)


def _repeats(orders: Array) -> Finding:
    """Deal k is a repeat with a chance of at most (k - 1) / orders, so Poisson's tail bounds it."""
    from scipy.special import pdtrc

    deals, copies = len(orders), Counter(orders[0].tolist()).values()
    repeats = deals - len({hash(order.tobytes()) for order in orders})
    log_orders = math.lgamma(sum(copies) + 1) - sum(math.lgamma(n + 1) for n in copies)
    expected = math.comb(deals, 2) * math.exp(-log_orders)
    return Finding(float(pdtrc(repeats - 1, expected)) if repeats else 1.0, repeats, expected)

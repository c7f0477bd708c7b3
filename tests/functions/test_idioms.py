"""Idioms whose compiled form is easy to get wrong."""

import math
from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import groupby, zip_longest
from typing import NamedTuple

import numpy as np
import pytest
from both_ways import compiled_and_plain

import ulam
from ulam import is_red, rank
from ulam.deals.shuffle import Dealer
from ulam.functions.compiled import CompiledLoop
from ulam.functions.compiler.things import Unsupported
from ulam.functions.plain import Plain
from ulam.functions.runtime import catalogue, iterators

thorough = pytest.mark.thorough


def four_aces(deck):
    for hand in zip(*[iter(deck[:10])] * 5):  # noqa: B905
        return sum(rank(card) == 1 for card in hand) == 4
    return False


def broadway(deck):
    return Counter(rank(card) for card in deck[:5]).keys() == {10, 11, 12, 13, 1}


def tenths(deck):
    return sum(0.1 for card in deck[:10] if is_red(card)) >= 1


TEN_REDS = Fraction(math.comb(26, 10), math.comb(52, 10))


@thorough
@pytest.mark.parametrize(
    ("function", "chance"),
    [
        (four_aces, Fraction(1, 54145)),
        (broadway, Fraction(64, 162435)),
        (tenths, TEN_REDS if sum([0.1] * 10) >= 1 else 0),  # From Python 3.12 it is.
    ],
)
def test_a_rare_event_is_counted(function, chance):
    assert ulam.odds(ulam.game(function), method="exact").exact == chance


def idiom(deck):
    ranks, k = [rank(card) for card in deck[:8]], deck[-1] % 9
    if k == 0:
        return len(list(zip_longest(*[iter(ranks)] * 3)))
    if k == 1:
        first = second = frozenset(ranks[:2])
        second |= {99}
        return len(first)
    if k == 2:
        ranks.sort(key=ranks.count)
        return ranks[0]
    if k == 3:
        table, total = {0: 1, 1: 2}, 0
        for _, value in table.items():
            total += value
            table[1] = ranks[0]
        return total
    if k == 4:
        rest = iter(ranks)
        for _ in groupby(rest, key=lambda each: each > 6):
            break
        return next(rest, 0)
    if k == 5:
        return next(iter(set(ranks) - {ranks[0]}), 0)
    if k == 6:
        return max({(each, each % 3) for each in ranks}, key=lambda pair: pair[1])[0]
    if k == 7:
        return max(set(ranks), key=ranks.count) + sum(set(ranks) - {1})
    return (ranks[0] > 6,) if ranks[1] > 6 else (int(ranks[0] > 6),)


@thorough
def test_an_idiom_gives_what_python_gives_or_is_left_to_it():
    compiled, plain = compiled_and_plain(ulam.game(idiom))
    assert all(a is ... or a == b for a, b in zip(compiled, plain, strict=True))
    assert 60 < compiled.count(...) < 140  # Three of the nine.


class AceHigh(NamedTuple):
    rank: int

    def __lt__(self, other):
        return (self.rank - 2) % 13 < (other.rank - 2) % 13


@cache
def pile(number):
    return [number]


def countdown(number):
    if number:
        yield number
        yield from countdown(number - 1)


def changing_factory(deck):
    return defaultdict(lambda: deck.pop())[1]


def earlier_generator(deck):
    for place in range(2):
        latest = (card for card in deck[place:])
        if place == 0:
            first = latest
    return sum(first)


def deep_recursion(deck):
    def outer():
        def inner(n):
            return inner(n - 1) if n else deck[0]

        return inner(2)

    return outer()


@pytest.mark.parametrize(
    "function",
    [
        changing_factory,
        earlier_generator,
        deep_recursion,
        lambda deck: AceHigh(rank(deck[0])) < AceHigh(5),
        lambda deck: pile(1) is pile(1),
        pytest.param(lambda deck: sum(countdown(3)), marks=thorough),
    ],
)
def test_what_cannot_be_exact_does_not_compile(function):
    with pytest.raises(Unsupported, match="can't be compiled"):
        CompiledLoop(Plain(ulam.game(function), None, Dealer()))


@thorough
@pytest.mark.parametrize(
    "function",
    [
        lambda deck: np.argsort(deck >> 8)[0],
        lambda deck: (deck >> 8).astype(np.int8)[0] > 3,
        lambda deck: np.sum(deck / 10) > 3,
    ],
)
def test_nor_does_numpy_where_numba_differs(function, caplog):
    ulam.odds(ulam.game(function), deals=10)
    assert "runs slowly" in caplog.text


@thorough
def test_a_difference_in_a_rare_event_is_never_called_exact(monkeypatch, caplog):
    monkeypatch.setitem(catalogue._FUNCTIONS, reversed, iterators.pairwise)

    def ends_with_four_aces(deck):
        return [*reversed([rank(card) for card in deck[:4]])] == [1, 1, 1, 1]

    with pytest.raises(ulam.UlamError, match="its compiled form differs"):
        ulam.odds(ulam.game(ends_with_four_aces), method="exact")
    ulam.odds(ulam.game(ends_with_four_aces), deals=10)
    assert "differs on a sorted deck" in caplog.text

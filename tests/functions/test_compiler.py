"""Compiled code means what Python means, or leaves the deal to Python."""

import heapq
import math
import operator
import statistics
from collections import Counter, namedtuple
from dataclasses import dataclass
from itertools import combinations, starmap, zip_longest

import numpy as np
import pytest
from both_ways import compiled_and_plain

import ulam
from ulam import is_red, rank, suit
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.functions import evaluator
from ulam.functions.runtime import catalogue, numbers
from ulam.rules.catalogue import load

LOW, VALUES = [1, 2, 3], np.array([0, 11, 2, 3, 4, 5, 6, 7, 8, 9, 10, 10, 10, 10])
Card = namedtuple("Card", "rank suit")
slow = pytest.mark.slow


def arithmetic(deck):
    a, b = rank(deck[0]) - 7, rank(deck[1]) - 14
    return a // 3 + a % b + int(a / 2) + 2**b + round(a / 2) + len(LOW * 2 + deck[:2] + deck[5:7])


def texts(deck):
    colours = "".join("br"[is_red(card)] for card in deck).upper()
    seen = sum({1 << rank(card) for card in deck[:8]})
    return max(map(len, colours.split("B"))), colours.count("RR"), bin(seen), colours.lower()[:3]


def heaps(deck):
    heap = [rank(card) for card in deck[:15]]
    heapq.heapify(heap)
    heapq.heappush(heap, heapq.heappop(heap) + 5)
    return str(heap + heapq.nlargest(2, deck, key=rank) + heapq.nsmallest(2, deck))


def records(deck):
    hand, counts = [Card(rank(c), suit(c)) for c in deck[:5]], Counter(map(rank, deck[:7]))
    commonest = max(counts.items(), key=operator.itemgetter(1))[0]
    return max(hand, key=lambda card: card.rank).suit, commonest, str([*counts.elements()])


def series(deck):
    pairs = sum(starmap(lambda a, b: rank(a) == rank(b), combinations(deck[:5], 2)))
    ahead = sum(a > b for a, b in zip_longest(deck[:3], deck[3:8], fillvalue=0))
    least = min(float("inf"), math.isqrt(deck[0]))
    return pairs + 10 * ahead + 100 * least + statistics.mean(map(rank, deck[:4]))


@pytest.mark.parametrize(
    "function",
    [arithmetic, *(pytest.param(f, marks=slow) for f in (texts, heaps, records, series))],
)
def test_it_compiles_and_gives_what_python_gives(function):
    compiled, plain = compiled_and_plain(ulam.game(function))
    assert repr(compiled) == repr(plain)


@slow
def test_overflow_and_handled_errors_leave_only_their_deals_to_python():
    def risky(deck):
        try:
            return rank(deck[0]) ** 20 % 7 + 6 // (rank(deck[1]) - 1)
        except ZeroDivisionError:
            return -1

    compiled, plain = compiled_and_plain(ulam.game(risky))
    assert 0 < compiled.count(...) < 200
    assert all(a is ... or a == b for a, b in zip(compiled, plain, strict=True))


@dataclass
class Hand:
    cards: list

    @staticmethod
    def worth(card):
        return rank(card)


def test_what_cannot_compile_names_the_line_and_a_rewrite(caplog):
    @ulam.game(suits=1, ranks=3)
    def total(deck):
        return sum(map(Hand.worth, Hand(deck).cards[:2]))

    assert ulam.odds(total).mean == 4
    line = total.function.__code__.co_firstlineno + 2
    assert f"test_compiler.py, line {line}: `Hand` can't be compiled. Use numbers" in caplog.text


def test_a_compiled_form_that_differs_is_dropped(monkeypatch, caplog):
    monkeypatch.setitem(catalogue._FUNCTIONS, math.isqrt, numbers.absolute)
    game = ulam.game(suits=1, ranks=4)(lambda deck: math.isqrt(rank(deck[0])))
    assert ulam.odds(game).mean == 5 / 4
    assert "its compiled form differs" in caplog.text


@slow
def test_a_difference_on_later_deals_is_found_by_the_sample(monkeypatch, caplog):
    monkeypatch.setitem(catalogue._FUNCTIONS, math.floor, numbers.ceiling)
    monkeypatch.setattr(evaluator, "FIRST_CHECKS", 0)
    monkeypatch.setattr(evaluator, "RESULTS_CHECKED", 0)
    ulam.odds(ulam.game(lambda deck: math.floor(rank(deck[0]) / 20) == 0), deals=40_000)
    assert f"differs on deal {evaluator.CHECK_EVERY}" in caplog.text


@pytest.mark.thorough
def test_a_function_for_numpy_still_compiles(caplog):
    @ulam.game
    def blackjack(deck):
        return VALUES[deck[:2] >> 8].sum() == 21

    low, high = ulam.odds(blackjack, deals=1e5).interval
    assert low < 32 / 663 < high
    assert "slowly" not in caplog.text


@pytest.mark.parametrize(
    "name", ["nestor", *(pytest.param(n, marks=slow) for n in ("canfield", "bakers-dozen"))]
)
def test_a_table_is_the_deal_as_it_is_laid_out(name):
    def first_pile(table):
        return sum(table.tableau[0]) + 3 * table.tableau[0][-1]

    piles = [deal(load(name), Dealer(), number).piles["T1"] for number in range(1, 51)]
    expected = sum(sum(pile) + 3 * pile[-1] for pile in piles) / 50
    assert ulam.odds(name, of=first_pile, deals=50).mean == pytest.approx(expected)

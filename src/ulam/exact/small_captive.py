"""Count every order of a small captive game, merging the orders that lead to one position."""

from collections import Counter
from fractions import Fraction
from math import factorial

MAX_CARDS = 9

Card = tuple[int, int]  # A pile, and a place in it.
Waste = tuple[Card, ...]


def passes_distribution(lengths: list[int]) -> dict[int, Fraction]:
    """The chance of needing each number of passes, when playing uncovers the waste."""
    cards = [(pile, place) for pile, length in enumerate(lengths) for place in range(length)]
    states: Counter[tuple[tuple[int, ...], Waste]] = Counter({((0,) * len(lengths), ()): 1})
    for _ in cards:
        states, before = Counter(), states
        for (heights, waste), orders in before.items():
            started = {pile for pile, _ in waste} | {
                p for p, height in enumerate(heights) if height
            }
            for card in cards:
                pile, place = card
                if place < heights[pile] or card in waste:
                    continue
                # Piles of one length that have shown no card are alike: the first stands for all.
                alike = [pile]
                if pile not in started:
                    alike = [
                        p for p, n in enumerate(lengths) if n == lengths[pile] and p not in started
                    ]
                if pile == alike[0]:
                    new_heights, new_waste = list(heights), list(waste)
                    _turn(card, new_heights, new_waste)
                    states[tuple(new_heights), tuple(new_waste)] += orders * len(alike)
    needed: Counter[int] = Counter()
    for (heights, waste), orders in states.items():
        needed[1 + _more_passes(list(heights), waste)] += orders
    return {n: Fraction(needed[n], factorial(len(cards))) for n in sorted(needed)}


def _turn(card: Card, heights: list[int], waste: list[Card]) -> None:
    waste.append(card)
    while waste and waste[-1][1] == heights[waste[-1][0]]:
        heights[waste.pop()[0]] += 1


def _more_passes(heights: list[int], stock: Waste) -> int:
    passes = 0
    while stock:
        waste: list[Card] = []
        for card in stock:
            _turn(card, heights, waste)
        stock, passes = tuple(waste), passes + 1
    return passes

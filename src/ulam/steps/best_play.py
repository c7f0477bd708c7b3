"""Best play without peeking, over all the cases of a game.

A case's worth is its mean result under best play, times the number of orders of the cards left. So
whole scores are counted in integers, and divided last.
"""

import operator
from collections import defaultdict, deque
from collections.abc import Iterable
from fractions import Fraction
from itertools import accumulate
from typing import Any

from ulam.rules.choices import End
from ulam.steps.cases import Cases, Point


class BestPlay:
    def __init__(self, cases: Cases) -> None:
        self.cases = cases
        self.orders = [*accumulate(range(1, cases.size + 1), operator.mul, initial=1)]
        self.best: dict[Point, dict[int, int]] = {}  # The option to take, by the cards left.
        self._worths: dict[Point, dict[int, Any]] = {}
        self._kind_of = {face: i for i, kind in enumerate(cases.kinds) for face in kind.faces}
        self.has_choices = any(point.options for point in cases.points())
        for size, layer in enumerate(cases.layers if self.has_choices else ()):
            for point in layer:
                if not point.options:
                    self._worths[point] = self._by_luck(point, size)
            self._by_choice([point for point in layer if point.options], size)

    def value(self, point: Point | End, left: int, size: int) -> Fraction:
        if isinstance(point, End):
            return Fraction(point.result)
        return Fraction(self._worths[point][left], self.orders[size])

    def _worth_of(self, end: End, size: int) -> Any:
        result = Fraction(end.result) if type(end.result) is float else end.result
        return result * self.orders[size]

    def _by_luck(self, point: Point, size: int) -> dict[int, Any]:
        worths = dict.fromkeys(point.lefts, 0)
        for (shift, mask, one), after in zip(self.cases.fields, point.after, strict=True):
            self.cases.spend(len(worths))
            if type(after) is Point:
                later = self._worths[after]
                for left in worths:
                    if cards := left & mask:
                        worths[left] += (cards >> shift) * later[left - one]
            elif after and (worth := self._worth_of(after, size - 1)):
                for left in worths:
                    worths[left] += ((left & mask) >> shift) * worth
        return worths

    def _by_choice(self, points: list[Point], size: int) -> None:
        """Choices may lead in circles. An option is taken only for a gain, so no best line does."""
        before = defaultdict(list)
        for point in points:
            self._worths[point], self.best[point] = {}, {}
            for after in point.after:
                before[after].append(point)
        waiting, is_waiting = deque(reversed(points)), set(points)
        while waiting:
            is_waiting.remove(point := waiting.popleft())
            if self._improve(point, size):
                again = [each for each in dict.fromkeys(before[point]) if each not in is_waiting]
                waiting += again
                is_waiting.update(again)
        for point in points:
            if len(self.best[point]) < len(point.lefts):
                raise self.cases.steps.endless(point.state)

    def _improve(self, point: Point, size: int) -> bool:
        worths, best, has_gained = self._worths[point], self.best[point], False
        for index, after in enumerate(point.after):
            self.cases.spend(len(point.lefts))
            if type(after) is Point:
                later = self._worths[after]
            else:
                later = dict.fromkeys(point.lefts, self._worth_of(after, size))
            for left in point.lefts:
                worth = later.get(left)
                if worth is not None and (left not in worths or worth > worths[left]):
                    worths[left], best[left], has_gained = worth, index, True
        return has_gained

    def follow(self) -> tuple[dict[Any, Fraction], dict[Point, dict[int, int]]]:
        """The chance of each result, and how many series of draws lead to each case of a choice."""
        cases, totals = self.cases, defaultdict[Any, int](int)
        ways = defaultdict[Any, dict[int, int]](lambda: defaultdict(int))
        met = defaultdict[Point, dict[int, int]](lambda: defaultdict(int))
        ways[cases.first][cases.full] = 1
        for size, layer in reversed([*enumerate(cases.layers)]):
            for point in filter(self.best.__contains__, layer):
                cases.spend(len(point.lefts))
                for left, count in ways.pop(point, {}).items():
                    at = point
                    while at in self.best:
                        met[at][left] += count
                        at = at.after[self.best[at][left]]
                    ways[at][left] += count
            for end in [each for each in ways if type(each) is End]:
                totals[end.result] += sum(ways.pop(end).values()) * self.orders[size]
            for point in filter(ways.__contains__, layer):
                here = ways.pop(point)
                for (shift, mask, one), after in zip(cases.fields, point.after, strict=True):
                    cases.spend(len(here))
                    there = ways[after] if after else {}
                    for left, count in here.items():
                        if cards := left & mask:
                            there[left - one] += count * (cards >> shift)
        whole = self.orders[-1]
        return {result: Fraction(n, whole) for result, n in totals.items() if n}, met

    def play(self, order: Iterable[Any]) -> Any:
        """The result, if the cards left come in this order."""
        at, left, cards = self.cases.first, self.cases.full, iter(order)
        while isinstance(at, Point):
            if at.options:
                at = at.after[self.best[at][left]]
            else:
                kind = self._kind_of[next(cards)]
                at, left = at.after[kind], left - self.cases.fields[kind].one
        return at.result

"""Exact answers to a plain function of labels or jokers, as one step that draws what it reads."""

from collections.abc import Callable, Iterator, MutableSequence
from fractions import Fraction
from typing import Any

from ulam.errors import UlamError
from ulam.functions.lazy import TOO_MANY, Case
from ulam.functions.plain import Plain, as_result
from ulam.rules.choices import End
from ulam.rules.function import StepGame
from ulam.steps.best_play import BestPlay
from ulam.steps.cases import Cases, at_the_start
from ulam.steps.limits import Meter, Outgrown
from ulam.steps.step import Steps


class _Unturned(MutableSequence[Any]):
    """A list whose cards are drawn when they are first read."""

    def __init__(self, places: list[list[Any]], draw: Callable[[], Any]) -> None:
        self._places, self._draw = places, draw  # A place is empty until it is read.

    def __len__(self) -> int:
        return len(self._places)

    def __iter__(self) -> Iterator[Any]:
        return map(self._read, self._places)

    def _read(self, place: list[Any]) -> Any:
        if not place:
            place.append(self._draw())
        return place[0]

    def __getitem__(self, at: Any) -> Any:
        found = self._places[at]
        return [*map(self._read, found)] if type(at) is slice else self._read(found)

    def __setitem__(self, at: Any, value: Any) -> None:
        self._places[at] = [[each] for each in value] if type(at) is slice else [value]

    def __delitem__(self, at: Any) -> None:
        del self._places[at]

    def insert(self, index: int, value: Any) -> None:
        self._places.insert(index, [value])

    def __eq__(self, other: object) -> bool:
        return self[:] == other

    def __repr__(self) -> str:
        return repr(self[:])


class PlainCount:
    """It stands in for `LazyCount`, whose compiled code knows only ranks and suits."""

    def __init__(self, asked: Plain, given: Plain | None, by: Plain | None, memory: int) -> None:
        plains = [each for each in (asked, given, by) if each]
        if any(each.dice or each.takes_array for each in plains):
            raise UlamError("it draws random numbers, or takes the deck as an array")

        def step(_: None, deck: Any) -> End:
            places: list[list[Any]] = [[] for _ in range(len(deck))]

            def result(plain: Plain) -> Any:
                cards = _Unturned(places.copy(), deck.draw)
                return as_result(plain.function(cards, **plain.arguments))

            if given and isinstance(counts := result(given), str):
                raise UlamError("the function for given must return True or False, not a label")
            value = None if given and not counts else result(asked)
            return End(Case(value, result(by) if by and value is not None else None))

        self._steps, self._memory = Steps(StepGame(step, asked.name, asked.deck)), memory

    @property
    def runs(self) -> int:
        return self._steps.runs

    def chances(self, most_seconds: float) -> dict[Case, Fraction]:
        seen, meter = at_the_start(self._steps.game), Meter(self._memory, most_seconds)
        try:
            return BestPlay(Cases(self._steps, seen, meter, lambda case: case)).follow()[0]
        except Outgrown:
            raise UlamError(TOO_MANY) from None

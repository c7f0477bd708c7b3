"""What became of a deal. Intervals, groups, exported rows and saved runs all fold these."""

from collections.abc import Sequence
from typing import Any, Literal, NamedTuple

Array = Any  # A NumPy array, which exact answers never import.
Value = int | float | str
Kind = Literal["chance", "score", "label"]

# A result. A deal is SCORED if it has a value but no verdict, and SKIPPED if it doesn't count.
LOST, WON, SCORED, UNDECIDED, SKIPPED = range(5)


class Outcome(NamedTuple):
    result: int
    score: Value | None = None  # While a deal is undecided, the least that it may be.
    passes: int | None = None
    moves: int | None = None
    states: int | None = None
    seconds: float | None = None
    most: int | None = None  # The highest that the score may be.


class Outcomes(NamedTuple):
    """Consecutive deals, with a column for each field that applies to them."""

    result: Array
    score: Array = None
    passes: Array = None
    moves: Array = None
    states: Array = None
    seconds: Array = None
    most: Array = None
    group: Array = None
    sides: "tuple[Outcomes, Outcomes] | None" = None  # With these, `score` is second less first.

    @classmethod
    def of(cls, deals: Sequence[Outcome]) -> "Outcomes":
        import numpy as np

        results, *others = zip(*deals, strict=True) if deals else [()]
        columns: list[Any] = [
            np.array([0 if value is None else value for value in column])
            if set(column) != {None}
            else None
            for column in others
        ]
        return cls(np.array(results, np.int8), *columns)

    @property
    def size(self) -> int:
        return len(self.result)

    @property
    def values(self) -> Array:
        """What is counted: the score, the passes, or else the result."""
        return next(each for each in (self.score, self.passes, self.result) if each is not None)

    def taken(self, rows: Any) -> "Outcomes":
        """Those at a slice or mask."""
        columns: list[Any] = [None if column is None else column[rows] for column in self[:-1]]
        sides = self.sides and (self.sides[0].taken(rows), self.sides[1].taken(rows))
        return Outcomes(*columns)._replace(sides=sides)


def verdict(won: bool | None) -> int:
    return UNDECIDED if won is None else WON if won else LOST

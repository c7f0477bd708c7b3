"""Outcomes folded into counts."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any, NamedTuple

from ulam.engines.outcomes import SKIPPED, UNDECIDED, Array, Outcomes, Value
from ulam.errors import UlamError
from ulam.stats.counts import Counts
from ulam.stats.intervals import Interval, Sample

MAX_GROUPS = 1000
WHOLE, FIRST, SECOND = range(3)  # The sides. A comparison's WHOLE is the difference.
Group = Value | None  # None for all the deals.
Part = tuple[Group, int]


class Doubt(NamedTuple):
    """An undecided deal."""

    seconds: float  # That it was given.
    group: Group = None
    bounds: tuple[Interval, ...] = ()  # Of a score, for each side.


@dataclass(frozen=True)
class Tally:
    dealt: int = 0
    parts: dict[Part, Counts] = field(default_factory=dict)  # Of the decided deals.
    undecided: dict[int, Doubt] = field(default_factory=dict)
    first_with: dict[int, int] = field(default_factory=dict)  # The lowest deal of each result.
    disagreement: tuple[int, Any, Any] | None = None  # The lowest, and what each side gave.

    def __add__(self, other: "Tally") -> "Tally":
        parts = self.parts | {
            part: self.parts.get(part, Counts()) + counts for part, counts in other.parts.items()
        }
        check_groups({group for group, _ in parts} - {None})
        first_with = self.first_with | {
            value: min(number, self.first_with.get(value, number))
            for value, number in other.first_with.items()
        }
        undecided = self.undecided | other.undecided if other.undecided else self.undecided
        disagreement = min(filter(None, (self.disagreement, other.disagreement)), default=None)
        return Tally(self.dealt + other.dealt, parts, undecided, first_with, disagreement)

    def retried(self, number: int, attempt: "Tally") -> "Tally":
        others = self.undecided.copy()
        others.pop(number, None)
        return replace(self, dealt=self.dealt - 1, undecided=others) + attempt

    @property
    def counts(self) -> Counter[Any]:
        return self.parts.get((None, WHOLE), Counts()).by_value

    @property
    def deals(self) -> int:
        """Those that count."""
        return self.counts.total() + len(self.undecided)

    @property
    def groups(self) -> list[Value]:
        found = [group for group, _ in self.parts] + [d.group for d in self.undecided.values()]
        return in_order({group for group in found if group is not None})

    def sample(self, group: Group = None, side: int = WHOLE) -> Sample:
        doubts = [each for each in self.undecided.values() if group in (None, each.group)]
        bounds = [each.bounds[side] if each.bounds else (0, 1) for each in doubts]
        return Sample(self.parts.get((group, side), Counts()), bounds)


def in_order(values: Iterable[Any]) -> list[Any]:
    return sorted(values, key=lambda value: (isinstance(value, str), value))


def fold(outcomes: Outcomes, first: int, deal_seconds: float) -> Tally:
    import numpy as np

    numbers: Any = range(first, first + outcomes.size)
    dealt, undecided = outcomes.size, {}
    if outcomes.result.max(initial=0) >= UNDECIDED:
        for row in np.flatnonzero(outcomes.result == UNDECIDED).tolist():
            undecided[first + row] = _doubt(outcomes, row, deal_seconds)
        rows = np.flatnonzero(~np.isin(outcomes.result, (UNDECIDED, SKIPPED)))
        outcomes, numbers = outcomes.taken(rows), rows + first
    if not outcomes.size:
        return Tally(dealt, undecided=undecided)
    sides = [each.values for each in (outcomes, *(outcomes.sides or ()))]
    parts: dict[Part, Counts] = {}
    first_with: dict[int, int] = {}
    for side, values in enumerate(sides):
        parts[None, side], offsets = _count(values)
        if outcomes.score is None and side == WHOLE:
            first_with = {value: int(numbers[offset]) for value, offset in offsets.items()}
    for group, rows in _rows_by_group(outcomes.group):
        parts |= {(group, side): _count(values[rows])[0] for side, values in enumerate(sides)}
    disagreement = None
    if outcomes.sides and sides[WHOLE][row := int((sides[WHOLE] != 0).argmax())]:
        disagreement = int(numbers[row]), sides[FIRST].item(row), sides[SECOND].item(row)
    return Tally(dealt, parts, undecided, first_with, disagreement)


def _doubt(outcomes: Outcomes, row: int, seconds: float) -> Doubt:
    sides = (outcomes, *(outcomes.sides or ())) if outcomes.most is not None else ()
    bounds = tuple((each.score.item(row), each.most.item(row)) for each in sides)
    return Doubt(seconds, None if outcomes.group is None else outcomes.group.item(row), bounds)


def _count(values: Array) -> tuple[Counts, dict[int, int]]:
    """Also where each whole number first occurs."""
    from ulam.simulate.tally import tally

    if values.dtype.kind == "f":
        return Counts.of_floats(values), {}
    if values.dtype.kind in "OU":
        return Counts(Counter(values.tolist())), {}
    least = min(0, int(values.min()))  # The kernel counts small numbers from 0 up.
    counts, offsets = tally(values - least if least else values)
    return Counts(Counter({value + least: n for value, n in counts.items()})), offsets


def _rows_by_group(groups: Array) -> Iterable[tuple[Value, Array]]:
    import numpy as np

    if groups is None:
        return []
    values = groups.tolist()
    labels = {label: code for code, label in enumerate(dict.fromkeys(values))}
    check_groups(labels)
    codes = np.fromiter(map(labels.__getitem__, values), np.int16, len(values))
    rows = np.argsort(codes, kind="stable")
    return zip(labels, np.split(rows, np.bincount(codes).cumsum()[:-1]), strict=True)


def check_groups(groups: Any) -> None:
    if len(groups) > MAX_GROUPS:
        raise UlamError(f"the function for by has a limit of {MAX_GROUPS:,} different values")

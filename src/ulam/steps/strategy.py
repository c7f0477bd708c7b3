"""Best play as a table, with a row for each case in which there is a choice, and as a map."""

from collections import defaultdict
from collections.abc import Iterator
from fractions import Fraction
from typing import Any, NamedTuple

from ulam.steps.best_play import BestPlay
from ulam.steps.cases import RUN_WORK, Point
from ulam.steps.kinds import fields_of, shown

MAX_ROWS = 1_000_000  # A spreadsheet holds few more.
MAX_SQUARES = 100_000
LAST_COLUMNS = ["choice", "value", "next best", "its value", "chance"]
_MAX_STATE_COLUMNS = 30


class Map(NamedTuple):
    axes: tuple[str, str]
    choices: dict[tuple[float, float], str | None]  # None where it depends on more.


def table(play: BestPlay) -> Iterator[list[Any]]:
    """The headings, and then the rows. A cell is a number, or else text."""
    cases, points = play.cases, [point for point in play.cases.points() if point.options]
    met, columns = play.follow()[1], _state_columns(points)
    has_all = sum(len(point.lefts) for point in points) <= MAX_ROWS
    has_drawn, has_chosen = any(p.drawn for p in points), any(p.chosen for p in points)
    so_far = _choices_so_far(points)
    yield [
        *(columns or [_state_name(play)]),
        *["drawn"] * has_drawn,
        *["chosen"] * has_chosen,
        *(f"{kind.name} left" for kind in cases.kinds),
        *LAST_COLUMNS,
    ]
    for point in points:
        size = point.size - len(point.drawn)
        known = [*map(_cell, _parts(point.state).values() if columns else [point.state])]
        known += [", ".join(kind.name for kind in point.drawn)] * has_drawn
        known += [", ".join(so_far[point])] * has_chosen
        options, draws = [*map(_cell, point.options)], play.orders[-1] // play.orders[size]
        for left in sorted(point.lefts if has_all else met[point], reverse=True):
            cases.spend(RUN_WORK * len(options))
            values = [play.value(after, left, size) for after in point.after]
            best = play.best[point][left]
            others = [i for i, option in enumerate(options) if option != options[best]]
            second = max(others, key=values.__getitem__, default=best)
            yield [
                *known,
                *((left & mask) >> shift for shift, mask, _ in cases.fields),
                *(options[best], _rounded(values[best]), options[second], _rounded(values[second])),
                _rounded(Fraction(met[point].get(left, 0), draws)),
            ]


def map_of(play: BestPlay) -> Map | None:
    """Of each step's first choice, if its state is one number or two."""
    points = [point for point in play.cases.points() if point.options and not point.chosen]
    columns, found = _state_columns(points), defaultdict[Any, set[str]](set)
    for point in points:
        at = [*_parts(point.state).values()] if columns else [point.state]
        if len(at) > 2 or len(found) > MAX_SQUARES or not all(map(_is_number, at)):
            return None
        across, up = (play.cases.size - point.size, *at)[-2:]
        chosen = {*play.best[point].values()}
        found[float(across), float(up)].update(shown(point.options[i]) for i in chosen)
    axes = ("cards drawn", *(columns or [_state_name(play)]))[-2:]
    choices = {at: each.pop() if len(each) == 1 else None for at, each in found.items()}
    return Map((axes[0], axes[1]), choices) if choices else None


def _state_name(play: BestPlay) -> str:
    return play.cases.steps.game.function.__code__.co_varnames[0]


def _is_number(value: Any) -> bool:
    return type(value) in (int, bool, float, Fraction) and abs(value) < 1e15


def _parts(state: Any) -> dict[str, Any]:
    if type(state) is tuple:
        return {f"state {place}": part for place, part in enumerate(state, 1)}
    return fields_of(state)


def _state_columns(points: list[Point]) -> list[str]:
    """A column for each part, if all the states have the same parts."""
    columns = [*_parts(points[0].state)] if points else []
    is_even = all([*_parts(point.state)] == columns for point in points)
    return columns if is_even and len(columns) <= _MAX_STATE_COLUMNS else []


def _choices_so_far(points: list[Point]) -> dict[Point, list[str]]:
    """In each point's step. A point with something chosen has only one way to it."""
    found, stack = {}, [(point, list[str]()) for point in points if not point.chosen]
    while stack:
        point, before = stack.pop()
        found[point] = before
        for index, after in enumerate(point.after):
            if type(after) is Point and after.chosen:
                named = [shown(point.options[index])] if point.options else []
                stack.append((after, before + named))
    return found


def _cell(value: Any) -> Any:
    return value if type(value) in (int, float) else shown(value)


def _rounded(value: Fraction) -> int | float:
    return int(value) if value.denominator == 1 else float(f"{float(value):.10g}")

"""Every case that a game can reach: a point in a step, with so many cards of each kind left.

A step sees only its state, how many cards are left, and its own draws and choices. So each point is
run once, however many cases share it. The cards left are one integer, with a field for each kind.
"""

from collections import Counter, deque
from collections.abc import Callable, Iterator, Sequence
from typing import Any, NamedTuple

from ulam.rules.choices import End
from ulam.rules.function import StepGame
from ulam.rules.own_deck import faces, labels_of
from ulam.steps.kinds import Face, Kind, Split
from ulam.steps.limits import Limit
from ulam.steps.step import MAX_IDLE, Options, Pause, Steps

RUN_WORK = 20  # Running a step takes about as long as following so many draws from cases.
_SAMPLED_RUNS, _SAMPLE_EVERY = 100, 97  # Which runs are repeated at the end.


class Seen(NamedTuple):
    """All that the player knows."""

    state: Any  # At the start of the step.
    drawn: tuple[Any, ...]  # In this step.
    chosen: tuple[int, ...]
    left: Sequence[Any]  # In an order that says nothing of the deck's.


def faces_of(game: StepGame, dealt: Sequence[int]) -> list[Any]:
    return faces(game.deck, dealt) if labels_of(game.deck) else [*map(Face, dealt)]


def at_the_start(game: StepGame) -> Seen:
    return Seen(game.start, (), (), faces_of(game, sorted(game.deck.pack)))


class Point:
    """Where a step waits for a choice among `options` or, if there are none, for a card."""

    __slots__ = ("after", "chosen", "drawn", "idle", "lefts", "options", "size", "state")

    def __init__(
        self, state: Any, size: int, drawn: tuple[Kind, ...], chosen: tuple[int, ...]
    ) -> None:
        self.state, self.size, self.drawn, self.chosen = state, size, drawn, chosen
        self.options: Options = ()
        self.idle = 0  # Choices since the last draw.
        self.lefts: set[int] = set()
        self.after: list[Any] = []  # For each option or kind: a Point, an End, or None if never.


class Field(NamedTuple):
    """Of the cards left, `(left & mask) >> shift` are of a kind, and `one` is one of them."""

    shift: int
    mask: int
    one: int


class Cases:
    def __init__(
        self, steps: Steps, seen: Seen, limit: Limit, result_of: Callable[[Any], Any]
    ) -> None:
        self.steps, self.spend, self.size = steps, limit.spend, len(seen.left)
        self._foresee = limit.foresee
        self._result_of, self._counts = result_of, Counter(seen.left)
        numbers = [face for face in self._counts if type(face) in (int, Face)]
        parts = [[face] for face in self._counts if type(face) not in (int, Face)]
        parts += [numbers] * bool(numbers)
        while True:
            try:
                self._explore(seen, parts)
                return
            except Split:
                parts = [part for kind in self.kinds for part in kind.parts or [[*kind.faces]]]

    def _explore(self, seen: Seen, parts: list[list[Any]]) -> None:
        self._splits: list[Kind] = []
        self._samples, self._runs, pack = list[Any](), 0, [*self._counts]
        self.kinds = [Kind(part, pack, self._splits) for part in parts]
        self.fields, self.full, shift = list[Field](), 0, 0
        for part in parts:
            count = sum(self._counts[face] for face in part)
            self.fields.append(Field(shift, ((1 << count.bit_length()) - 1) << shift, 1 << shift))
            self.full += count << shift
            shift += count.bit_length()
        self.layers: list[list[Point]] = [[] for _ in range(self.size + 1)]  # By the cards left.
        self._starts: dict[tuple[Any, int], Point | End] = {}
        self.ends: dict[tuple[type, Any], End] = {}
        drawn = tuple(Kind([face], pack, self._splits) for face in seen.drawn)
        self.first = self._run_on(seen.state, self.size + len(drawn), drawn, seen.chosen, 0)
        if isinstance(self.first, Point):
            self.first.lefts.add(self.full)
        for layer in reversed(self.layers):
            self._follow_choices(layer)
            draws = sum(not point.options for point in layer) * len(self.kinds)
            self._foresee(draws * RUN_WORK // 2)  # Some kinds may have run out.
            for point in layer:
                if not point.options:
                    self._follow_draws(point)
        self._starts.clear()
        self.count = sum(len(point.lefts) for point in self.points())
        self._run_again()

    def points(self) -> Iterator[Point]:
        return (point for layer in reversed(self.layers) for point in layer)

    def _run_on(
        self, state: Any, size: int, drawn: tuple[Kind, ...], chosen: tuple[int, ...], idle: int
    ) -> Point | End:
        """Through any steps that neither draw nor choose."""
        passed: dict[tuple[Any, int], None] = {}
        found: Point | End | None = None
        while found is None:
            self.spend(RUN_WORK)
            try:
                outcome, left = self.steps.run(state, size, map(Kind.drawn, drawn), chosen)
            finally:
                if self._splits:
                    raise Split
            self._runs += 1
            if self._runs < _SAMPLED_RUNS or not self._runs % _SAMPLE_EVERY:
                self._samples.append((state, size, drawn, chosen, _gist(outcome, left)))
            if type(outcome) is End:
                result = self._result_of(outcome.result)
                found = self.ends.setdefault((type(result), result), End(result))
            elif type(outcome) is Pause:
                found = Point(state, size, drawn, chosen)
                found.options, found.idle = outcome.options, idle
                self.layers[left].append(found)
            elif (found := self._starts.get(start := (outcome, left))) is None:
                if start in passed:
                    raise self.steps.endless(outcome)
                if len(passed) > MAX_IDLE:
                    raise self.steps.idle(outcome)
                passed[start] = None
                state, size, drawn, chosen = outcome, left, (), ()
        for start in passed:
            self._starts[start] = found
        return found

    def _follow_choices(self, layer: list[Point]) -> None:
        waiting = deque(point for point in layer if point.options)
        while waiting:
            point = waiting.popleft()
            if point.idle > MAX_IDLE:
                raise self.steps.idle(point.state)
            point.after = point.after or [
                self._run_on(
                    point.state, point.size, point.drawn, (*point.chosen, index), point.idle + 1
                )
                for index in range(len(point.options))
            ]
            for after in point.after:
                self.spend(len(point.lefts))
                if type(after) is Point and not point.lefts <= after.lefts:
                    after.lefts |= point.lefts
                    if after.options:
                        waiting.append(after)

    def _follow_draws(self, point: Point) -> None:
        for kind, (_, mask, one) in zip(self.kinds, self.fields, strict=True):
            self.spend(len(point.lefts))
            after = None
            if lefts := [left - one for left in point.lefts if left & mask]:
                after = self._run_on(point.state, point.size, (*point.drawn, kind), point.chosen, 0)
                if type(after) is Point:
                    after.lefts.update(lefts)
            point.after.append(after)

    def _run_again(self) -> None:
        """A step that keeps notes outside its state would make the count wrong."""
        for state, size, drawn, chosen, before in self._samples:
            self.spend(RUN_WORK)
            if _gist(*self.steps.run(state, size, map(Kind.drawn, drawn), chosen)) != before:
                raise self.steps.inconstant()


def _gist(outcome: Any, left: int) -> tuple[Any, int]:
    if type(outcome) is Pause:
        return (Pause, len(outcome.options)), left
    return ((End, outcome.result) if type(outcome) is End else outcome), left

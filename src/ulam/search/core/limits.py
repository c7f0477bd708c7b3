"""What a search may spend, and what it found."""

import math
import threading
from dataclasses import dataclass
from typing import Literal, Protocol

from ulam import clock
from ulam.referee.moves import Move

Limit = Literal["time", "memory", "states", "stopped"]
clock.follow_the_compiler()


@dataclass(frozen=True)
class Limits:
    seconds: float
    memory: int  # Bytes for this search's tables.
    stop: threading.Event | None = None
    states: float = math.inf

    def reached(self, seconds: float, states: int) -> Limit | None:
        """The limit that ends a search after so much work. Only the search knows of memory."""
        if self.stop is not None and self.stop.is_set():
            return "stopped"
        if states > self.states:
            return "states"
        return "time" if seconds > self.seconds else None

    def after(self, seconds: float, states: int = 0) -> "Limits":
        return Limits(self.seconds - seconds, self.memory, self.stop, self.states - states)


class Budget:
    """What the runs so far have left of some limits."""

    def __init__(self, limits: Limits) -> None:
        self._limits, self._began, self.states = limits, clock.now(), 0
        self._turn_ends, self._share_of_time = math.inf, 1.0

    def seconds(self) -> float:
        return clock.now() - self._began

    def left(self) -> Limits:
        return self._limits.after(self.seconds(), self.states)

    def share(self, parts: int) -> Limits:
        """One of so many equal parts of what is left."""
        left = self.left()
        return Limits(left.seconds / parts, left.memory, left.stop, left.states / parts)

    def ran_out(self) -> Limit | None:
        return self._limits.reached(self.seconds(), self.states)

    def begin_turn(self, states: float, share_of_time: float) -> None:
        self._turn_ends, self._share_of_time = self.states + states, share_of_time

    def left_in_turn(self) -> Limits:
        limits = self._limits
        seconds = (limits.seconds - self.seconds()) * self._share_of_time
        states = min(limits.states, self._turn_ends) - self.states
        return Limits(seconds, limits.memory, limits.stop, states)

    def is_turn_over(self) -> bool:
        return self.states >= self._turn_ends


class Moves(Protocol):
    @property
    def moves(self) -> list[Move]: ...


@dataclass(slots=True)
class Draft:
    moves: list[Move]


@dataclass(slots=True)
class Found:
    won: bool | None  # None if the search gave up.
    states: int
    line: Moves | None = None
    ran_out: Limit | None = None  # Why it gave up. The driver says that, and the seconds.
    seconds: float = 0.0

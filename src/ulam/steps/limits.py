"""What stops a count or a search: work, which repeats, or time and memory."""

import math
import time
from collections.abc import Callable

import psutil

Spend = Callable[[int], None]  # Is told of work before it is done, and raises to stop it.
LOOK_EVERY = 5000  # Units of work, each under a microsecond.
_ENOUGH_TO_TIME = 10**5
CASE_BYTES = 250  # The most that a unit adds, while a table is copied to a larger one.


class Outgrown(Exception):
    """Its argument is "work", "time" or "memory"."""


def too_many(name: str, limit: Outgrown, for_time: str = "--seconds") -> str:
    option = "--memory" if str(limit) == "memory" else for_time
    return (
        f"{name} has too many cases to count in the {limit} allowed. Raise {option}, or make the "
        "deck or the state smaller. For an estimate, use --player expert."
    )


class Limit:
    """Of work, so it stops at the same point on any machine."""

    def __init__(self, most: float = math.inf) -> None:
        self.work, self._most = 0, most

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._most:
            raise Outgrown("work")

    def foresee(self, work: int) -> None:
        """Stop now, if work that lies ahead can't be done."""
        if self.work + work > self._most:
            raise Outgrown("work")


class Meter(Limit):
    """Memory is what the process has grown by, since only the user knows how large a state is."""

    def __init__(
        self, memory: int, seconds: float = math.inf, is_over: Callable[[], bool] = lambda: False
    ) -> None:
        super().__init__()
        self._next_look, self._began = LOOK_EVERY, time.thread_time()
        self._process = psutil.Process()
        self._most_bytes = self._process.memory_info().rss + 0.8 * memory
        self.allowing(seconds, is_over)

    def allowing(self, seconds: float, is_over: Callable[[], bool]) -> Spend:
        """So much more of this thread's time."""
        self._ends, self._is_over = time.thread_time() + seconds, is_over
        return self.spend

    def spend(self, work: int) -> None:
        self.work += work
        if self.work > self._next_look:
            self._next_look = self.work + LOOK_EVERY
            if time.thread_time() > self._ends or self._is_over():
                raise Outgrown("time")
            if self._process.memory_info().rss + work * CASE_BYTES > self._most_bytes:
                raise Outgrown("memory")

    def foresee(self, work: int) -> None:
        now = time.thread_time()
        if (
            self.work > _ENOUGH_TO_TIME
            and now + work * (now - self._began) / self.work > self._ends
        ):
            raise Outgrown("time")

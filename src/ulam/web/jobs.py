"""Run the API's blocking calls on threads, a limited number at a time."""

import asyncio
import threading
import time
from collections import deque
from collections.abc import AsyncIterator, Callable
from contextlib import suppress
from typing import Any

from ulam.inputs import worker_count
from ulam.web import limits
from ulam.web.limits import Refusal


class Turns:
    """Estimates take turns at the cores, in order of arrival, so quick questions get through."""

    def __init__(self, cores: int) -> None:
        self._cores, self._line, self._changed = cores, deque["Job"](), threading.Condition()

    def wait_for_next(self, job: "Job") -> None:
        with self._changed:
            self.leave(job)
            self._line.append(job)
            while self._line.index(job) >= self._cores and not job.abandoned:
                self._changed.wait(0.25)

    def leave(self, job: "Job") -> None:
        with self._changed, suppress(ValueError):
            self._line.remove(job)
            self._changed.notify_all()


class _Stop(Exception):
    pass


class Job:
    def __init__(self, turns: Turns) -> None:
        self.abandoned = False
        self._turns, self._started = turns, time.monotonic()
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        self._latest: tuple[Any, bool] = None, False  # Only this is kept for a slow reader.

    def progress(self, so_far: Any) -> None:
        """The work calls this on its own thread. At the time limit, `so_far` is the result."""
        if self.abandoned or time.monotonic() > self._started + limits.SECONDS + 1:
            raise _Stop(so_far)
        self._tell(so_far, is_last=False)
        self._turns.wait_for_next(self)

    def run(self, work: Callable[["Job"], Any], release: Callable[[], None]) -> None:
        try:
            result = work(self)
        except _Stop as stop:
            result = stop.args[0]
        except Exception as error:
            result = error
        self._turns.leave(self)
        release()
        self._tell(result, is_last=True)

    def _tell(self, result: Any, is_last: bool) -> None:
        self._latest = result, is_last
        with suppress(RuntimeError):  # The server has shut down.
            self._loop.call_soon_threadsafe(self._news.set)

    async def results(self) -> AsyncIterator[tuple[Any, bool]]:
        """Each result so far, and whether it is the last. The work ends when the reader does."""
        try:
            is_last = False
            while not is_last:
                await self._news.wait()
                self._news.clear()
                result, is_last = self._latest
                if isinstance(result, Exception):
                    raise result
                yield result, is_last
        finally:
            self.abandoned = True


class Jobs:
    def __init__(self) -> None:
        self.running: set[Job] = set()
        self._turns = Turns(worker_count(None))

    def start(self, work: Callable[[Job], Any]) -> Job:
        """Each job has a new thread, whose search memory goes when it ends."""
        if len(self.running) >= limits.JOBS:
            raise Refusal(
                429, f"the limit of {limits.JOBS} jobs at once is reached. Try again soon."
            )
        job = Job(self._turns)
        self.running.add(job)
        arguments = work, lambda: self.running.discard(job)
        threading.Thread(target=job.run, args=arguments, daemon=True).start()
        return job

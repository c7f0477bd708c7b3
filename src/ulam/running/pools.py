"""Workers on this machine's threads, and the loop that keeps any workers busy."""

import itertools
import queue
import threading
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from contextlib import suppress
from typing import Any, Protocol

from ulam.errors import UlamError

_MOST_WAITING = 256  # For each worker: finished jobs held back by an earlier, slow one.


class WorkersLost(UlamError):
    """The run can't go on, but what it has counted is good."""


class Pool(Protocol):
    stop: threading.Event | None  # Ends the jobs under way, where they can be reached.
    batch_seconds: float

    @property
    def workers(self) -> int: ...
    def prepare(self, function: Callable[..., Any], *args: Any) -> None: ...
    def submit(self, function: Callable[..., Any], *args: Any) -> Any: ...
    def close(self) -> None: ...


class Threads:
    """Daemon threads, so that a user's function that never returns can't outlive Ctrl-C."""

    batch_seconds = 0.05

    def __init__(self, workers: int) -> None:
        self.workers = workers
        self._closed = threading.Event()
        self.stop: threading.Event | None = self._closed
        self._jobs: queue.SimpleQueue[Any] = queue.SimpleQueue()
        self._threads = [threading.Thread(target=self._work, daemon=True) for _ in range(workers)]
        for thread in self._threads:
            thread.start()

    def _work(self) -> None:
        while (job := self._jobs.get()) and not self._closed.is_set():
            future, function, args = job
            try:
                future.set_result(function(*args))
            except BaseException as error:
                future.set_exception(error)

    def prepare(self, function: Callable[..., Any], *args: Any) -> None:
        """The clock stands still while threads compile."""

    def submit(self, function: Callable[..., Any], *args: Any) -> Future[Any]:
        future: Future[Any] = Future()
        self._jobs.put((future, function, args))
        return future

    def close(self) -> None:
        self._closed.set()
        for _ in self._threads:
            self._jobs.put(None)
        for thread in self._threads:
            thread.join(1 / self.workers)


def in_order(
    pool: Pool,
    function: Callable[..., Any],
    jobs: Iterable[tuple],
    idle: Callable[[], None] = lambda: None,
) -> Iterator[Any]:
    """The results of the jobs, in order. `idle` is called now and then while none is ready."""
    upcoming, waiting = iter(jobs), deque[Any]()
    finished, running = threading.Semaphore(0), 0
    while True:
        workers = pool.workers
        while running < 2 * workers and len(waiting) < _MOST_WAITING * workers:
            if (job := next(upcoming, None)) is None:
                break
            waiting.append(pool.submit(function, *job))
            waiting[-1].add_done_callback(lambda _: finished.release())
            running += 1
        if not waiting:
            return
        if running and finished.acquire(timeout=0 if waiting[0].done() else 0.1):
            running -= 1
        elif not waiting[0].done():
            idle()
        if waiting[0].done():
            yield waiting.popleft().result()


def as_they_come(pool: Pool, function: Callable[..., Any], jobs: Iterable[tuple]) -> Iterator[Any]:
    """Like `in_order`, for jobs read from a pipe or a file that may stall or turn out bad.

    No result waits for a later job to arrive, and an error comes after the results before it.
    """
    if pool.workers == 1:  # Handing over between threads would cost as much as a quick deal.
        yield from itertools.starmap(function, jobs)
        return
    waiting: queue.Queue[Any] = queue.Queue(_MOST_WAITING * pool.workers)

    def feed() -> None:
        try:
            for job in jobs:
                waiting.put(pool.submit(function, *job))
            waiting.put(None)
        except BaseException as error:
            waiting.put(error)

    threading.Thread(target=feed, daemon=True).start()
    while (item := next_of(waiting)) is not None:
        if isinstance(item, BaseException):
            raise item
        yield item.result()


def next_of(waiting: queue.Queue[Any]) -> Any:
    """A wait with no end would sleep through a Ctrl-C that came just before it began."""
    while True:
        with suppress(queue.Empty):
            return waiting.get(timeout=0.2)

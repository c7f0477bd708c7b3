"""Hand the API's long calls to a worker process, a limited number at a time.

The server itself only referees, so no search or compile delays a move. A worker is replaced after
so many jobs, which returns whatever they left behind, such as compiled game functions.
"""

import asyncio
import itertools
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import suppress
from typing import Any

from ulam.engines.child import Child
from ulam.web import limits
from ulam.web.limits import Refusal
from ulam.web.task import Work
from ulam.web.worker import serve


class Job:
    def __init__(self, number: int, worker: "Worker") -> None:
        self.number, self.abandoned, self._worker = number, False, worker
        self._loop, self._news = asyncio.get_running_loop(), asyncio.Event()
        self._latest: tuple[Any, bool] = None, False  # Only this is kept for a slow reader.

    def tell(self, result: Any, is_last: bool) -> None:
        self._latest = result, is_last
        with suppress(RuntimeError):  # The server has shut down.
            self._loop.call_soon_threadsafe(self._news.set)

    async def results(self, departure: Callable[[], Awaitable[Any]]) -> AsyncIterator[Any]:
        """Each result so far. The work ends when the reader does, or at the client's departure."""
        watch = asyncio.ensure_future(departure())
        watch.add_done_callback(lambda _: self._news.set())
        is_last = False
        try:
            while not is_last:
                await self._news.wait()
                self._news.clear()
                if watch.done():
                    raise Refusal(408, "the client has gone")
                result, is_last = self._latest
                if isinstance(result, Exception):
                    raise result
                yield result
        finally:
            watch.cancel()
            if not is_last:
                self.abandoned = True
                self._worker.send((self.number, None))


class Worker(Child):
    """It is sent a job's number with an order that starts it, or with None to stop it."""

    def __init__(self, on_end: Callable[[Job], None]) -> None:
        super().__init__(serve)
        self.jobs: dict[int, Job] = {}
        self.served, self._on_end = 0, on_end
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def is_retired(self) -> bool:
        return self.served >= limits.JOBS_PER_WORKER or self.process.poll() is not None

    def _read(self) -> None:
        for reply in self.replies():
            self._pass_on(*reply)
            if self.is_retired and not self.jobs:  # A job is listed before it is counted.
                self.process.kill()
        for number in list(self.jobs):
            self._pass_on(number, Refusal(503, "the server's worker has ended. Try again."), True)

    def _pass_on(self, number: int, result: Any, is_last: bool) -> None:
        job = self.jobs.pop(number) if is_last else self.jobs[number]
        if is_last:
            self._on_end(job)
        job.tell(result, is_last)


class Jobs:
    def __init__(self) -> None:
        self.running: set[Job] = set()  # An abandoned job stays until its work has really stopped.
        self._numbers = itertools.count()
        self._worker: Worker | None = None

    def worker(self) -> Worker:
        if self._worker is None or self._worker.is_retired:
            self._worker = Worker(self.running.discard)
        return self._worker

    def start(self, work: Work, body: Any) -> Job:
        if len(self.running) >= limits.JOBS:
            raise Refusal(
                429, f"the limit of {limits.JOBS} jobs at once is reached. Try again soon."
            )
        worker = self.worker()
        job = Job(next(self._numbers), worker)
        self.running.add(job)
        worker.jobs[job.number] = job
        worker.served += 1
        worker.send((job.number, (work, body, limits.SECONDS)))
        return job

    def close(self) -> None:
        if self._worker:
            self._worker.process.kill()

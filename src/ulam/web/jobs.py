"""Hand the API's long calls to a worker process, a limited number at a time.

The server itself only referees, so no search or compile delays a move. A worker is replaced after
so many jobs, which returns whatever they left behind, such as compiled game functions.
"""

import asyncio
import itertools
import os
import pickle
import subprocess
import sys
import threading
from collections.abc import AsyncIterator, Awaitable, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from typing import Any

from ulam.web import limits
from ulam.web.limits import Refusal
from ulam.web.task import Work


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
                self._worker.send(self.number, None)


class Worker:
    """The server's end of the pipes to worker.py."""

    def __init__(self, on_end: Callable[[Job], None]) -> None:
        self.jobs: dict[int, Job] = {}
        self.served, self._on_end = 0, on_end
        self.process = subprocess.Popen(
            [sys.executable, "-P", "-m", "ulam.web.worker"],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            env=os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)},
            start_new_session=True,  # Ctrl-C is for the server. The worker ends with its input.
        )
        self._writer = ThreadPoolExecutor(1)  # A full pipe must not hold up the event loop.
        threading.Thread(target=self._read, daemon=True).start()

    @property
    def is_retired(self) -> bool:
        return self.served >= limits.JOBS_PER_WORKER or self.process.poll() is not None

    def send(self, number: int, order: tuple[Work, Any, float] | None) -> None:
        """An order starts a job, and None stops it."""
        with suppress(RuntimeError):
            self._writer.submit(self._write, pickle.dumps((number, order)))

    def _write(self, message: bytes) -> None:
        assert self.process.stdin
        self.process.stdin.write(message)
        self.process.stdin.flush()

    def _read(self) -> None:
        assert self.process.stdout
        with suppress(EOFError, OSError, pickle.UnpicklingError), self.process:
            while not self.is_retired or self.jobs:  # A job is listed before it is counted.
                self._pass_on(*pickle.load(self.process.stdout))
        self._writer.shutdown(wait=False)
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
        worker.send(job.number, (work, body, limits.SECONDS))
        return job

    def close(self) -> None:
        if self._worker:
            self._worker.process.kill()

"""Work that may never end runs on a thread of its own, which can be left behind."""

import ctypes
import threading
from collections.abc import Callable
from typing import Generic, TypeVar

from ulam import clock
from ulam.engines.outcomes import Array
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.errors import UlamError, warn
from ulam.functions.watch import DEAL, STOP, Stopped

T = TypeVar("T")
LOOK_SECONDS = 0.05
FINISH_SECONDS = 0.5  # Past the deadline, for a batch that is getting on.
LONG_SECONDS = 0.3  # A deal that has run so long when the work stops is named.
SETUP_SECONDS = 20  # Besides compiling, for the trial deals before a run.


def raise_in(thread: threading.Thread, kind: type[BaseException]) -> bool:
    """It is raised when the thread next runs Python. False if the thread has ended."""
    number = ctypes.c_ulong(thread.ident or 0)
    return bool(ctypes.pythonapi.PyThreadState_SetAsyncExc(number, ctypes.py_object(kind)))


class Job(Generic[T]):
    """Leaving the `with` block raises Stopped in the work, if it is still running Python."""

    def __init__(self, work: Callable[[], T]) -> None:
        self._work, self._done = work, threading.Event()
        self._error: BaseException | None = None
        self._thread = threading.Thread(target=self._run, daemon=True)

    def _run(self) -> None:
        try:
            self._result = self._work()
        except BaseException as error:
            self._error = error
        self._done.set()

    def __enter__(self) -> "Job[T]":
        self._thread.start()
        return self

    def __exit__(self, *raised: object) -> None:
        if not self._done.is_set():
            raise_in(self._thread, Stopped)

    def is_done_within(self, seconds: float) -> bool:
        return self._done.wait(seconds)

    def result(self) -> T:
        if self._error:
            raise self._error
        return self._result


def supervised(
    work: Callable[[Array], T], name: str, question: Question, effort: Effort
) -> T | None:
    """Run a user's code, which keeps its deal's number in a watch. None if the effort ends."""
    import numpy as np

    watch = np.zeros(2, np.int64)
    number, since = 0, clock.now()
    finishing = effort._replace(deadline=effort.deadline + FINISH_SECONDS)

    def what() -> str:
        series = "" if question.source else f" of seed {question.dealer.seed}"
        deal = f"order {number}" if question.dealer.every_order else f"deal {number}{series}"
        return f"{name} was stopped after {clock.now() - since:.1f} s on " + (
            deal if number else "its first deals"
        )

    try:
        with Job(lambda: work(watch)) as job:
            while not job.is_done_within(LOOK_SECONDS):
                if watch[DEAL] != number:
                    number, since = int(watch[DEAL]), clock.now()
                patience = question.patience if number else question.patience + SETUP_SECONDS
                is_over = finishing.is_over()
                if clock.now() - since > (patience / 2 if is_over else patience):
                    raise UlamError(
                        f"{what()}. Does it loop for ever? If it is only slow, "
                        "raise --deal-seconds, or the run's --seconds."
                    )
                if is_over:
                    break
            else:
                return job.result()
    except KeyboardInterrupt:
        warn("%s.", what())
        raise
    finally:
        watch[STOP] = 1
    if number and clock.now() - since > LONG_SECONDS:
        warn("%s.", what())
    return None

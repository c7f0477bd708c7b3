"""One job as the worker runs it: on a thread of its own, which can be stopped at any point."""

import sys
import threading
import time
import traceback
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from ulam.engines.watchdog import raise_in
from ulam.errors import UlamError
from ulam.questions.results import Interrupted
from ulam.web.limits import Refusal

Work = Callable[[Any, "Task"], Any]  # From a request's body to the data of its response.
Tell = Callable[[Any, bool], None]  # Takes a result, and whether it is the last.
Show = Callable[[Any, str], Any]  # Takes a result, and `running`, `done` or `cut-short`.

_REPORT_SECONDS = 0.25
# An exception in the midst of these would leave the process broken, or waste a compile.
_UNINTERRUPTIBLE = ("importlib", "numba", "llvmlite", "logging")


class Turns:
    """Estimates take turns at the cores, in order of arrival, so quick questions get through."""

    def __init__(self, cores: int) -> None:
        self._cores, self._line, self._changed = cores, deque["Task"](), threading.Condition()

    def wait_for_next(self, task: "Task") -> None:
        with self._changed:
            self.leave(task)
            self._line.append(task)
            while self._line.index(task) >= self._cores and not task.abandoned:
                self._changed.wait(0.25)

    def leave(self, task: "Task") -> None:
        with self._changed, suppress(ValueError):
            self._line.remove(task)
            self._changed.notify_all()


class _Abandoned(BaseException):
    pass


class Task:
    def __init__(self, work: Work, body: Any, seconds: float, turns: Turns, tell: Tell) -> None:
        self.abandoned = False
        self._seconds, self._turns, self._tell = seconds, turns, tell
        self._result: Any = None
        self._thread = threading.Thread(target=self._attempt, args=(work, body), daemon=True)

    def run(self) -> None:
        """Blocks until the work has ended. Its thread is new, and takes its search memory along."""
        self._thread.start()
        while self._thread.is_alive():
            # After an interruption, the work gets time to close what it has opened.
            self._thread.join(2 if self.abandoned and self._interrupt() else 0.05)
        self._turns.leave(self)
        self._tell(self._result, True)

    def _attempt(self, work: Work, body: Any) -> None:
        try:
            self._result = work(body, self)
        except UlamError as error:
            self._result = UlamError(str(error))
        except _Abandoned:
            pass
        except Exception:
            traceback.print_exc()
            self._result = Refusal(500, "the server met a fault, which its log describes")

    def _interrupt(self) -> bool:
        """Do to the work what Ctrl-C does to the command, if this is a safe moment."""
        top = sys._current_frames().get(self._thread.ident or 0)
        stack = [frame for frame, _ in traceback.walk_stack(top)] if top else []
        modules = [frame.f_globals.get("__name__", "") for frame in stack]
        is_in_work = __name__ in modules and modules[0] != __name__
        if not is_in_work or any(name.startswith(_UNINTERRUPTIBLE) for name in modules):
            return False
        if any(frame.f_code is Task._report.__code__ for frame in stack):
            return False  # It holds locks that others share, and stops by itself.
        return raise_in(self._thread, _Abandoned)

    def estimate(self, call: Callable[..., Any], show: Show, is_live: bool) -> Any:
        """Run `call(progress=…)` until the time limit, which starts after any compiling."""
        deadline, next_report = float("inf"), 0.0

        def progress(so_far: Any) -> None:
            nonlocal deadline, next_report
            now = time.monotonic()
            deadline = min(deadline, now + self._seconds + 1)
            if now > deadline:
                raise KeyboardInterrupt
            is_due = is_live and now > next_report
            if is_due:
                next_report = now + _REPORT_SECONDS
            self._report(show(so_far, "running") if is_due else None)

        try:
            return show(call(progress=progress), "done")
        except Interrupted as stop:
            return show(stop.result, "cut-short")

    def _report(self, news: Any) -> None:
        if news is not None:
            self._tell(news, False)
        self._turns.wait_for_next(self)
        if self.abandoned:
            raise _Abandoned

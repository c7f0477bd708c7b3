"""How a caller follows a user's function, and stops it: through an array of two numbers."""

import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

DEAL, STOP = range(2)  # The deal under way, and whether to stop.


class Stopped(BaseException):
    """The work was left off, because the watch said so."""


@contextmanager
def stopping_when_stuck(seconds: float) -> Iterator[Any]:
    """A watch that says stop once it has shown the same deal for so much processor time."""
    import numpy as np

    watch, done = np.zeros(2, np.int64), threading.Event()

    def look() -> None:
        seen, since = 0, time.process_time()
        while not done.wait(seconds / 10) and time.process_time() - since < seconds:
            if watch[DEAL] != seen:
                seen, since = int(watch[DEAL]), time.process_time()
        watch[STOP] = 1

    threading.Thread(target=look, daemon=True).start()
    try:
        yield watch
    finally:
        done.set()

"""How a caller follows a user's function, and stops it: through an array of two numbers."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

DEAL, STOP = range(2)  # The deal under way, and whether to stop.


class Stopped(BaseException):
    """The work was left off, because the watch said so."""


@contextmanager
def stopping_after(seconds: float) -> Iterator[Any]:
    import numpy as np

    watch = np.zeros(2, np.int64)
    timer = threading.Timer(seconds, watch.put, (STOP, 1))
    timer.daemon = True
    timer.start()
    try:
        yield watch
    finally:
        timer.cancel()

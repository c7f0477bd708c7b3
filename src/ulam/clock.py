"""A clock that stands still while kernels are compiled or loaded, so that no budget pays."""

import threading
import time
from functools import cache
from typing import Any

_lock = threading.Lock()
_compilers = 0
_stopped_at = _lost = 0.0


def now() -> float:
    with _lock:
        return (_stopped_at if _compilers else time.monotonic()) - _lost


def _count(change: int) -> None:
    global _compilers, _stopped_at, _lost
    with _lock:
        if _compilers:
            _lost += time.monotonic() - _stopped_at
        _compilers, _stopped_at = max(0, _compilers + change), time.monotonic()


@cache
def follow_the_compiler() -> None:
    from numba.core import event

    class Compiling(event.Listener):
        def on_start(self, started: Any) -> None:
            _count(1)

        def on_end(self, ended: Any) -> None:
            _count(-1)

    event.register("numba:compiler_lock", Compiling())

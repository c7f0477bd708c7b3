"""A command that has to compile gets help from the other cores."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import event

from ulam.jit.cache import cache_folder, is_writable
from ulam.questions.warm.helpers import Helpers
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive

# What each command needs after the first kernel that it compiles itself, or may need later.
AHEAD = {
    "solve": "lines later_stages",
    "bank": "rollouts later_stages lines first_stage replays",
    "advise": "rollouts following lines",
}


@contextmanager
def compiling_ahead(command: str, rules: Rules, cores: int) -> Iterator[None]:
    """If this process has to compile, the other cores take the command's further kernels."""
    started: list[Helpers] = []

    def start() -> None:
        if not started:
            is_of_use = not is_captive(rules) and is_writable(cache_folder())
            jobs = [(rules, name) for name in AHEAD.get(command, "").split() if is_of_use]
            started.append(Helpers(jobs, cores - 1))

    class FirstCompile(event.Listener):
        def on_start(self, _: Any) -> None:
            start()

        def on_end(self, _: Any) -> None:
            pass

    try:
        if not any(cache_folder().glob("*.kernel")):
            start()
        with event.install_listener("numba:compile", FirstCompile()):
            yield
    finally:
        for helpers in started:
            helpers.close()

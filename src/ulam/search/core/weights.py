"""The numbers that order a search or guide a player. They change no verdict.

A `weights.toml` has a table of named numbers for each kind of game. benchmarks/tune.py fits them.
"""

import tomllib
from collections.abc import Callable
from functools import cached_property, lru_cache
from pathlib import Path
from random import Random
from typing import Any, TypeVar

T = TypeVar("T")


class WeightsFile:
    def __init__(self, beside: str) -> None:
        self.path = Path(beside).with_name("weights.toml")
        self._caches: list[Any] = []

    @cached_property
    def tables(self) -> dict[str, dict[str, Any]]:
        return tomllib.loads(self.path.read_text(encoding="utf-8"))

    def cached(self, function: Callable[..., T]) -> Callable[..., T]:
        """Like `lru_cache`, for a function that reads the tables."""
        self._caches.append(remembering := lru_cache(maxsize=64)(function))
        return remembering

    def change(self, table: str, values: dict[str, Any]) -> None:
        """For this process only."""
        self.tables[table].update(values)
        for each in self._caches:
            each.cache_clear()


def factors(run: int, count: int) -> list[float]:
    """They vary the weights from run to run, so that each fails in another way than the last.

    Most lie between a half and two, and the first run's are all 1. Only `random()` and plain
    arithmetic are used, so the runs are the same on any machine and Python.
    """
    dice = Random(run).random
    return [(1 + 3 * dice()) / (1 + 3 * dice()) if run else 1.0 for _ in range(count)]

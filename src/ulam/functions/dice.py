"""A deal's random numbers. Saved runs rest on this, so it never changes.

Before each deal, Python's generator gets a state of 624 words, each a hash of the deal and its
own place. Compiled code needs no such set-up: it works out each word as it is drawn.
"""

import random
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

import numpy as np

from ulam.deals.shuffle import GOLDEN, MIX_1, MIX_2
from ulam.functions.source import reach
from ulam.jit import Array
from ulam.rules.function import Function

STATE_WORDS = 624
DICE_WORD = -3  # No shuffle and no built-in player uses this word of a deal's key.
_IN_USE = threading.RLock()  # All threads share Python's generator.


def _hashed(key: int, first: int, count: int = 1) -> Array:
    z = np.arange(first + 1, first + 1 + count).astype(np.uint64) * np.uint64(GOLDEN)
    z += np.uint64(key)
    z = (z ^ (z >> 30)) * np.uint64(MIX_1)
    z = (z ^ (z >> 27)) * np.uint64(MIX_2)
    return z ^ (z >> 31)


class Dice:
    """The generators that a function can reach: those of `random` and NumPy, and its own."""

    def __init__(self, function: Function) -> None:
        values = reach(function)[0]
        values += [getattr(value, "__self__", None) for value in values if callable(value)]
        shared = [random.random.__self__, np.random.random.__self__]  # type: ignore[attr-defined]
        kinds = random.Random, np.random.RandomState, np.random.Generator
        own = [v for v in values if isinstance(v, kinds) and not isinstance(v, random.SystemRandom)]
        self._generators = list(dict.fromkeys(shared + own))

    @contextmanager
    def borrowed(self, seed: int) -> Iterator[Callable[[int], None]]:
        """Gives a call that seeds the generators for a deal. Afterwards they are as they were."""
        with _IN_USE:
            before = [_state_of(generator) for generator in self._generators]
            try:
                yield lambda number: self._seed(seed, number)
            finally:
                for generator, state in zip(self._generators, before, strict=True):
                    _restore(generator, state)

    def _seed(self, seed: int, number: int) -> None:
        key = _hashed(_hashed(_hashed(seed, 0)[0], number)[0], DICE_WORD)[0]
        for index, generator in enumerate(self._generators):
            words = _hashed(key, index * STATE_WORDS, STATE_WORDS).astype(np.uint32)
            if isinstance(generator, random.Random):
                generator.setstate((3, (*words.tolist(), 0), None))
            elif isinstance(generator, np.random.RandomState):
                generator.seed(int(words[0]))
            else:
                _restore(generator, type(generator.bit_generator)(words[:4]).state)


def _state_of(generator: Any) -> Any:
    if isinstance(generator, np.random.Generator):
        return generator.bit_generator.state
    return generator.getstate() if isinstance(generator, random.Random) else generator.get_state()


def _restore(generator: Any, state: Any) -> None:
    if isinstance(generator, np.random.Generator):
        generator.bit_generator.state = state
    elif isinstance(generator, random.Random):
        generator.setstate(state)
    else:
        generator.set_state(state)

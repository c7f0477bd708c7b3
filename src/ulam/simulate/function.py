"""Run a user's game function over many decks: compiled if Numba can, else interpreted."""

import inspect
import logging
import re
import types
import warnings
from functools import lru_cache
from typing import Any

import numba
import numpy as np

from ulam import cards
from ulam.deals.shuffle import Dealer
from ulam.deals.shuffle_kernels import deck_blocks
from ulam.errors import UlamError, clip
from ulam.jit import Array
from ulam.rules.function import Function, GameFunction, is_library, locate, names_used, source_of

_OPTIONS = {"nogil": True, "boundscheck": True}
_TRIAL_DEALS = 100  # An interpreted function is a score if one of these gives a number.

# These stay plain functions in Python, and compile wherever a game calls them, as `ulam.rank` too.
for _helper in (cards.rank, cards.suit, cards.is_red):
    numba.extending.register_jitable(_helper)


class FunctionEngine:
    def __init__(self, game: GameFunction, dealer: Dealer) -> None:
        self._game, self._dealer, self._arguments = game, dealer, game.arguments()
        self._pack = cards.pack(game.deck.suits, game.deck.ranks, game.deck.copies)
        self._wants_list = False
        self._loop: Function | None = None
        self.is_score = not isinstance(self._first_result(), bool)
        try:
            self._compile()
        except Exception as error:  # Numba raises many kinds, and each means the same here.
            logging.getLogger("ulam").warning(
                "%s runs slowly, as plain Python, because Numba can't compile it: %s",
                game.name,
                _reason(error),
            )
            trials = (self._plainly(n, self._deck(n)) for n in range(1, _TRIAL_DEALS))
            self.is_score = any(not isinstance(result, bool) for result in trials)

    @property
    def is_compiled(self) -> bool:
        return self._loop is not None

    def outcomes(self, first: int, count: int) -> Array:
        results, row = np.empty(count, np.int64), np.zeros(1, np.int64)
        for offset, decks in deck_blocks(self._dealer, self._pack, first, count):
            if self._loop is None:
                numbered = enumerate(decks, first + offset)
                results[offset : offset + len(decks)] = [self._plainly(*each) for each in numbered]
                continue
            try:
                self._loop(decks, results[offset:], row)
            except Exception as error:
                # Compiled code knows no line numbers, so plain Python plays the deal again.
                number = first + offset + int(row[0])
                self._plainly(number, self._deck(number))
                raise self._failure(f"{self._origin()}: {error!r} when compiled", number) from None
        return results

    def _deck(self, number: int) -> Array:
        return np.array(self._dealer.deck(self._pack, number), np.int64)

    def _first_result(self) -> int:
        """A function that calls a list's methods on the deck itself is given a list."""
        try:
            return self._plainly(1, self._deck(1))
        except UlamError:
            self._wants_list = True
            return self._plainly(1, self._deck(1))

    def _plainly(self, number: int, deck: Array) -> int:
        game, given = self._game, deck.tolist() if self._wants_list else deck
        try:
            with np.errstate(divide="raise", invalid="raise"):
                result = game.function(given, **self._arguments)
        except (Exception, SystemExit) as error:
            raise self._failure(locate(error, game.function.__code__.co_filename), number) from None
        if isinstance(result, bool | np.bool_):
            return bool(result)
        if isinstance(result, int | np.integer) and abs(int(result)) < 2**62:
            return int(result)
        wrong = f"it returned {clip(result)}, not True, False or a whole number"
        raise self._failure(f"{self._origin()}: {wrong}", number)

    def _origin(self) -> str:
        code = self._game.function.__code__
        return f"{code.co_filename}, line {code.co_firstlineno}"

    def _failure(self, what: str, number: int) -> UlamError:
        deck = [*map(cards.code, self._dealer.deck(self._pack, number))]
        series = (
            "order {}" if self._dealer.every_order else f"deal {{}} of seed {self._dealer.seed}"
        )
        shown = " ".join(deck[:104]) + " ..." * (len(deck) > 104)
        return UlamError(f"{what}, on {series.format(number)}: {shown}")

    def _compile(self) -> None:
        function, arguments = self._game.function, tuple(self._arguments.values())
        play, loop = _compiled_loop(function, self._wants_list, source_of(function))
        nothing = np.zeros(0, np.int64)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", numba.NumbaWarning)
            loop(nothing.reshape(0, 0), nothing, nothing, arguments)
        returned = play.nopython_signatures[0].return_type
        if not isinstance(returned, numba.types.Boolean | numba.types.Integer):
            raise TypeError(f"it may return {returned}")
        self.is_score = isinstance(returned, numba.types.Integer)
        self._loop = lambda decks, results, row: loop(decks, results, row, arguments)


@lru_cache(maxsize=32)
def _compiled_loop(function: Function, wants_list: bool, source: str) -> tuple[Any, Any]:
    """Numba freezes the constants that a function uses, so its `source` is part of the key."""
    play = _compiled(function, {})
    prepare = numba.njit((lambda deck: list(deck)) if wants_list else (lambda deck: deck))

    @numba.njit(nogil=True)
    def loop(decks: Array, results: Array, row: Array, arguments: tuple) -> None:
        for i in range(len(decks)):
            row[0] = i
            results[i] = play(prepare(decks[i]), *arguments)

    return play, loop


def _compiled(function: Function, done: dict[Function, Any]) -> Any:
    """A compiled copy of a function, whose helpers are compiled copies too."""
    if function in done:
        return done[function]
    names = dict(function.__globals__)
    cells = tuple(types.CellType() for _ in function.__closure__ or ())
    copy = types.FunctionType(function.__code__, names, None, function.__defaults__, cells)
    done[function] = numba.njit(**_OPTIONS)(copy)

    def usable(value: Any) -> Any:
        value = value.function if isinstance(value, GameFunction) else value
        if inspect.isfunction(value) and not is_library(value):
            return _compiled(value, done)
        is_table = isinstance(value, list) and value and all(type(item) is int for item in value)
        return np.array(value) if is_table else value

    names.update({n: usable(names[n]) for n in names_used(function.__code__) if n in names})
    for cell, original in zip(cells, function.__closure__ or (), strict=True):
        cell.cell_contents = usable(original.cell_contents)
    return done[function]


def _reason(error: Exception) -> str:
    """The first line of Numba's report that is about the user's code."""
    lines = re.sub(r"\x1b\[[0-9;]*m", "", str(error)).splitlines()
    telling = [line.strip() for line in lines if line.strip() and "nopython mode" not in line]
    return (telling or [type(error).__name__])[0][:160]

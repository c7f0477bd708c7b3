"""Run a user's function on a range of deals: compiled where that gives what Python gives."""

import random
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import partial
from typing import Any, Protocol

import numpy as np

from ulam.deals import layout
from ulam.deals.blocks import deck_blocks
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError, warn
from ulam.functions import tags
from ulam.functions.compiled import CompiledLoop
from ulam.functions.compiler.things import Unsupported
from ulam.functions.kinds import kind_of
from ulam.functions.patterned import patterned
from ulam.functions.plain import DIFFERS, LARGEST, Deal, Plain, Result, TooLong, line_limit
from ulam.functions.watch import DEAL, STOP, Stopped
from ulam.jit import Array
from ulam.rules.catalogue import Game
from ulam.rules.function import Function, origin
from ulam.rules.schema import Rules

FIRST_CHECKS = 100  # Deals on which the two ways are compared before the run,
RESULTS_CHECKED = 50  # with the first deal to give each of so many results
TRIAL_SECONDS = 0.5  # among the deals that compiled code plays in one block, or in this time.
CHECK_EVERY = 1 << 15  # After that, one deal in so many is compared,
EXACT_CHECK_EVERY = (
    4099  # or in so many, if all orders are played. A prime follows no pattern of theirs.
)
NOTABLE_SHARE = 0.02  # Of the deals, left to plain Python.


class Loop(Protocol):
    def run(self, decks: Array, found: Array, words: Array, first: int, watch: Array) -> None:
        """Give each deck that is marked FAILED its result's tag and word, where that is sure."""


class Evaluator:
    """`function` takes a deck, or a table if the game has rules. None is the game's own."""

    def __init__(
        self,
        game: Game,
        function: Function | None,
        dealer: Dealer,
        watch: Array,
        source: Callable[[int], Deal] | None = None,
    ) -> None:
        if source is None and isinstance(game, Rules) and layout.leaves_a_choice(game):
            source = partial(layout.deal, game, dealer)
        self.plain, self._source = Plain(game, function, dealer), source
        self._labels: dict[int, str] = {}  # By the word that compiled code gives for each.
        self._has_said = False
        self._loop = None if source else self._compile()
        self._checked: set[tuple[int, int]] = set()  # Results, by their tags and words.
        dealer, dice = Dealer(dealer.seed, dealer.riffles), random.Random(0)
        _, decks = next(deck_blocks(dealer, self.plain.pack, 1, CHECK_EVERY))
        self.kind = kind_of(self.plain.function, self._try_out(decks, "deal {}"))
        if self._loop:
            unusual = [patterned(self.plain.pack, dice) for _ in range(FIRST_CHECKS)]
            self._try_out(
                np.array(unusual, decks.dtype).reshape(-1, decks.shape[1]), "a sorted deck"
            )

    @property
    def is_compiled(self) -> bool:
        return self._loop is not None

    @property
    def is_random(self) -> bool:
        return self.plain.dice is not None

    def values(
        self, first: int, count: int, watch: Array, wanted: Array | None = None
    ) -> tuple[Array, Array | None]:
        """Each deal's result, and which deals count, unless all do."""
        found, words = np.zeros(count, np.int8), np.zeros(count, np.int64)
        if wanted is not None:
            found[~wanted] = tags.NONE
        if source := self._source:
            rows = np.flatnonzero(found == tags.FAILED).tolist()
            self._interpret(
                ((row, source(first + row)) for row in rows), found, words, first, watch
            )
        else:
            for start, decks in deck_blocks(self.plain.dealer, self.plain.pack, first, count):
                block = slice(start, start + len(decks))
                self._play(decks, found[block], words[block], first + start, watch)
        return self._column(found, words, first)

    def _play(self, decks: Array, found: Array, words: Array, first: int, watch: Array) -> None:
        if loop := self._loop:
            asked = found.copy()
            loop.run(decks, found, words, first, watch)
            if watch[STOP]:
                raise Stopped
            rows = [*range(-first % CHECK_EVERY, len(decks), CHECK_EVERY)]
            if self.plain.dealer.every_order:  # The answer will be called exact.
                rows += self._with_new_results(found, words)
                rows += range(-first % EXACT_CHECK_EVERY, len(decks), EXACT_CHECK_EVERY)
            for row in rows:
                if found[row] != asked[row]:
                    result = self.plain.one(first + row, decks[row].tolist())
                    if not self._agrees(found[row], words[row], result):
                        if self.plain.dealer.every_order:
                            raise self.plain.failure(DIFFERS, first + row, decks[row].tolist())
                        self._give_up(f"deal {first + row}. Deals before {first:,} were compiled")
                        found[:] = asked
        if not found.all():
            rows = np.flatnonzero(found == tags.FAILED).tolist()
            deals = zip(rows, decks[rows].tolist(), strict=True)
            self._interpret(deals, found, words, first, watch)
            if isinstance(loop, CompiledLoop) and len(rows) > len(decks) * NOTABLE_SHARE:
                self._say_once(f"on some deals. {loop.why_it_failed()}")

    def _with_new_results(self, found: Array, words: Array) -> list[int]:
        """The first row to give each result that has not been checked yet."""
        rows = np.unique(words + found, return_index=True)[1][:RESULTS_CHECKED].tolist()
        new = {(found[row], words[row]): row for row in rows}
        new = {result: row for result, row in new.items() if result not in self._checked}
        self._checked.update(new)
        return [*new.values()]

    def _say_once(self, why: str) -> None:
        if not self._has_said:
            self._has_said = True
            warn("%s runs slowly, as plain Python, %s", self.plain.name, why)

    def _interpret(
        self,
        deals: Iterable[tuple[int, Deal]],
        found: Array,
        words: Array,
        first: int,
        watch: Array,
    ) -> None:
        with self.plain.seeded() as seed:
            for row, deal in deals:
                if watch[STOP]:
                    raise Stopped
                watch[DEAL] = first + row
                found[row], words[row] = self._coded(self.plain.result(first + row, deal, seed))

    def _coded(self, result: Result) -> tuple[int, int]:
        if isinstance(result, str):
            self._labels[hash(result)] = result
            return tags.STR, hash(result)
        if isinstance(result, float):
            return tags.FLOAT, int(np.float64(result).view(np.int64))
        if result is None:
            return tags.NONE, 0
        return tags.BOOL if isinstance(result, bool) else tags.INT, result

    def _agrees(self, tag: int, word: int, result: Result) -> bool:
        if tag == tags.STR:
            return isinstance(result, str) and self._labels.setdefault(int(word), result) == result
        return _number(tag, word) == result

    def _column(self, found: Array, words: Array, first: int) -> tuple[Array, Array | None]:
        counted = found != tags.NONE if found.min(initial=tags.INT) == tags.NONE else None
        if self.kind == "label":
            return self._label_column(found, words, first), counted
        is_odd = found == tags.STR
        if self.kind == "chance":
            is_odd = (found != tags.BOOL) & (found != tags.NONE)
        if is_odd.any():
            raise self._mixed_kinds(first + int(is_odd.argmax()))
        if self.kind == "chance":
            return words != 0, counted
        is_float = found == tags.FLOAT
        scores = np.where(is_float, words.view(np.float64), words) if is_float.any() else words
        is_sound = np.abs(scores) < (1e150 if scores is not words else LARGEST)
        for row in np.flatnonzero(~is_sound).tolist():
            scores = scores.astype(np.float64, copy=False)
            scores[row] = self._result_of(first + row)
        return scores, counted

    def _label_column(self, found: Array, words: Array, first: int) -> Array:
        column = np.full(len(found), "", object)
        for tag in set(np.flatnonzero(np.bincount(found)).tolist()) - {tags.NONE}:
            rows = np.flatnonzero(found == tag)
            distinct, which = np.unique(words[rows], return_inverse=True)
            names = np.empty(len(distinct), object)
            for i, word in enumerate(distinct.tolist()):
                if tag == tags.STR and word not in self._labels:
                    number = first + int(rows[(which == i).argmax()])
                    self._labels[word] = str(self._result_of(number))
                names[i] = self._labels[word] if tag == tags.STR else str(_number(tag, word))
            column[rows] = names[which]
        return column

    def _deal(self, number: int) -> Deal:
        source, plain = self._source, self.plain
        return source(number) if source else plain.dealer.deck(plain.pack, number)

    def _result_of(self, number: int) -> Result:
        return self.plain.one(number, self._deal(number))

    def _mixed_kinds(self, number: int) -> UlamError:
        usual = "True or False" if self.kind == "chance" else "numbers"
        what = (
            f"{origin(self.plain.function)}: it must give one kind of result. It gave {usual} at "
            f"first, but returned {self._result_of(number)!r}"
        )
        return self.plain.failure(what, number, self._deal(number))

    def _compile(self) -> Loop | None:
        plain = self.plain
        try:
            if not plain.takes_array:
                return CompiledLoop(plain)
            if plain.labels:
                raise Unsupported("NumPy with cards that are labels", "Use lists.")
            if self.is_random:
                raise Unsupported("NumPy with random numbers", "Use lists and the module `random`.")
            from ulam.functions.arrays import ArrayLoop

            return ArrayLoop(plain)
        except Unsupported as refusal:
            warn("%s runs slowly, as plain Python. %s", plain.name, refusal)
            return None

    def _give_up(self, where: str) -> None:
        self._loop = None
        warn("%s runs slowly, as plain Python, because %s on %s.", self.plain.name, DIFFERS, where)

    def _try_out(self, decks: Array, called: str) -> list[Result]:
        """Some results. Errors and endless loops are passed over: the run may never meet them."""
        found, words = np.zeros(len(decks), np.int8), np.zeros(len(decks), np.int64)
        if self._loop:
            watch = np.zeros(2, np.int64)
            timer = threading.Timer(TRIAL_SECONDS, watch.put, (STOP, 1))
            timer.start()
            self._loop.run(decks, found, words, 1, watch)
            timer.cancel()
        firsts = self._with_new_results(found, words)
        results: list[Result] = []
        with self.plain.seeded() as seed, suppress(TooLong), line_limit():
            for row in dict.fromkeys([*firsts, *range(min(FIRST_CHECKS, len(decks)))]):
                try:
                    results.append(self.plain.result(row + 1, decks[row].tolist(), seed))
                    is_same = not found[row] or self._agrees(found[row], words[row], results[-1])
                except UlamError:
                    is_same = not found[row]
                if self._loop and not is_same:
                    self._give_up(called.format(row + 1))
        return results


def _number(tag: int, word: int) -> Any:
    if tag == tags.FLOAT:
        return float(np.int64(word).view(np.float64))
    return None if tag == tags.NONE else bool(word) if tag == tags.BOOL else int(word)

"""A user's function as Python runs it. This is what every faster way must agree with."""

import math
import numbers
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from enum import Enum
from typing import Any

import numpy as np

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError, clip
from ulam.functions import source
from ulam.functions.dice import Dice
from ulam.functions.tables import table_from, table_of
from ulam.rules.catalogue import Game
from ulam.rules.function import Function, GameFunction, deck_facts, locate, origin
from ulam.rules.own_deck import card_names, faces, labels_of
from ulam.rules.shape import shape_of

Result = bool | int | float | str | None
Deal = Sequence[Card] | Position
LARGEST = 2**62  # A whole number from here on counts as a float.
MAX_LABEL = 1000
TRIAL_LINES = 300_000
DIFFERS = "its compiled form differs"


class TooLong(BaseException):
    """A trial ran more lines than it may."""


@contextmanager
def line_limit(lines: int = TRIAL_LINES) -> Iterator[None]:
    """For trials on deals that nobody asked about, where an endless loop must not matter."""

    def count(frame: Any, event: str, argument: Any) -> Any:
        nonlocal lines
        lines -= 1
        if lines < 0:
            raise TooLong
        return count

    before = sys.gettrace()
    sys.settrace(count)
    try:
        yield
    finally:
        sys.settrace(before)


class Plain:
    def __init__(self, game: Game, function: Function | None, dealer: Dealer) -> None:
        self.dealer, self.rules = dealer, None if isinstance(game, GameFunction) else game
        if function is None:
            assert isinstance(game, GameFunction)
            self.function, self.name, self.arguments = game.function, game.name, game.arguments()
        else:
            self.function, self.name = function, function.__name__
            self.arguments = deck_facts(function, game.deck)
        deck = game.deck
        self.deck, self.pack = deck, shape_of(self.rules).pack if self.rules else deck.pack
        self.labels = labels_of(deck)
        self.has_odd_cards = not self.rules and bool(self.labels or deck.jokers)
        self.laid_out = shape_of(self.rules).laid_out if self.rules else ()
        self.dice = Dice(self.function) if source.is_random(self.function) else None
        self.takes_array = False
        if not self.rules:
            self._choose_list_or_array()

    @property
    def dealt_cards(self) -> list[Card]:
        """Those whose places the shuffle decides. After the laid-out cards, they make a deck."""
        return [*(Counter(self.pack) - Counter(self.laid_out)).elements()]

    def _choose_list_or_array(self) -> None:
        """The deck is a list, unless the function is written for NumPy's arrays."""
        preferred = source.uses(self.function, "numpy")
        for self.takes_array in (preferred, not preferred):
            if not any(isinstance(each, TypeError | AttributeError) for each in self._faults()):
                return
        self.takes_array = preferred

    def _faults(self) -> Iterator[BaseException | None]:
        for number in range(1, 9):
            try:
                with self.seeded() as seed, line_limit(TRIAL_LINES // 10):
                    seed(number)
                    self._call(Dealer().deck(self.pack, number), self.takes_array)
            except (Exception, SystemExit) as error:
                yield error
            except TooLong:
                return

    def seeded(self) -> Any:
        """A context that gives the call which sets the dice for a deal's number."""
        return self.dice.borrowed(self.dealer.seed) if self.dice else nullcontext(lambda _: None)

    def result(self, number: int, deal: Deal, seed: Callable[[int], None]) -> Result:
        try:
            seed(number)
            try:
                returned = self._call(deal, self.takes_array)
            except FloatingPointError:  # NumPy's numbers overflow where Python's grow.
                seed(number)
                returned = self._call(deal, False)
        except (Exception, SystemExit) as error:
            what = locate(error, self.function.__code__.co_filename)
            raise self.failure(what, number, deal) from None
        try:
            return as_result(returned)
        except ValueError as error:
            what = f"{origin(self.function)}: it returned {error}"
            raise self.failure(what, number, deal) from None

    def one(self, number: int, deal: Deal) -> Result:
        with self.seeded() as seed:
            return self.result(number, deal, seed)

    def _call(self, deal: Deal, as_array: bool) -> Any:
        if isinstance(deal, Position):
            return self.function(table_of(deal), **self.arguments)
        if rules := self.rules:
            table = table_from(rules, deal, by_hand=self.dealer.riffles is not None)
            return self.function(table, **self.arguments)
        if not as_array:
            return self.function(faces(self.deck, deal), **self.arguments)
        with np.errstate(divide="raise", invalid="raise", over="raise"):
            return self.function(np.array(faces(self.deck, deal)), **self.arguments)

    def failure(self, what: str, number: int, deal: Deal) -> UlamError:
        dealer = self.dealer
        which = f"order {number}" if dealer.every_order else f"deal {number} of seed {dealer.seed}"
        if self.rules or isinstance(deal, Position):
            return UlamError(f"{what}, on {which}")
        shown = " ".join(card_names(self.deck, deal[:104])) + (" ..." if len(deal) > 104 else "")
        return UlamError(f"{what}, on {which if number else 'the deck'}: {shown}")


def as_result(returned: Any) -> Result:
    if returned is None or type(returned) is bool:
        return returned
    if isinstance(returned, np.bool_):
        return bool(returned)
    if isinstance(returned, numbers.Integral) and abs(int(returned)) < LARGEST:
        return int(returned)
    if isinstance(returned, numbers.Real):
        if not abs(returned) < 1e150 or math.isnan(returned):  # type: ignore[operator]
            raise ValueError("a score that is not a number below 1e150")
        return float(returned)
    if isinstance(returned, Enum):
        return returned.name
    if isinstance(returned, tuple):
        returned = "(" + ", ".join(str(as_result(part)) for part in returned) + ")"
    if not isinstance(returned, str):
        raise ValueError(f"{clip(returned)}, not True, False, a number, a label or None")
    if len(returned) > MAX_LABEL:
        raise ValueError(f"a label longer than the limit of {MAX_LABEL:,} characters")
    return str(returned)

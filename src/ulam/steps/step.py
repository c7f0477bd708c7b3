"""Run one step of a user's game, up to the first card or choice that is not known yet."""

import inspect
import numbers
from collections.abc import Callable, Iterator
from enum import Enum
from fractions import Fraction
from functools import partial
from typing import Any, NoReturn

from ulam.errors import UlamError, clip
from ulam.rules.choices import PLAYER, End
from ulam.rules.function import StepGame, locate, origin
from ulam.steps.kinds import Unread, shown

MAX_IDLE = 2000  # Steps or choices in a row that draw no card.
Options = tuple[Any, ...]
Player = Callable[[Options, int], int | None]  # From the options and the cards left. None pauses.
Score = bool | int | float | Fraction
_CHECKED_RUNS, _CHECK_EVERY = 300, 101  # Which steps have their state looked into.
_VALUES = "Use numbers, strings, tuples, frozensets or a frozen dataclass"


class Paused(BaseException):
    pass


class Pause:
    """The step needs a choice among these options or, if there are none, a card."""

    __slots__ = ("options", "size")

    def __init__(self, options: Options, size: int) -> None:
        self.options, self.size = options, size


class Deck:
    """What a step is given."""

    __slots__ = ("_cards", "_chosen", "_pause", "_player", "_size")
    _cards: Iterator[Any]
    _chosen: Iterator[int]
    _pause: Pause | None
    _player: Player | None
    _size: int

    def __len__(self) -> int:
        return self._size

    def draw(self, count: int | None = None) -> Any:
        """The next card, or a tuple of so many."""
        if count is not None:
            return tuple([self.draw() for _ in range(count)])
        if not self._size:
            raise UlamError("the deck is empty. Test `if not deck` first, and end the game")
        for card in self._cards:
            self._size -= 1
            return card
        self._wait_for(())

    def _choose(self, options: Options) -> int:
        for index in self._chosen:
            return index
        if self._player is None or (picked := self._player(options, self._size)) is None:
            self._wait_for(options)
        return picked

    def _wait_for(self, options: Options) -> NoReturn:
        self._pause = self._pause or Pause(options, self._size)  # A bare `except` can't hide it.
        raise Paused

    def _refuse(self, *_: object) -> NoReturn:
        raise UlamError("a step can't look into the deck. It has only deck.draw() and len(deck)")

    __getitem__ = __iter__ = __contains__ = pop = count = _refuse


class Steps:
    def __init__(self, game: StepGame) -> None:
        self.game, self.runs, self.is_running = game, 0, False
        arguments = game.arguments()
        self._step = partial(game.function, **arguments) if arguments else game.function

    def run(
        self,
        state: Any,
        size: int,
        cards: Iterator[Any],
        chosen: tuple[int, ...] = (),
        player: Player | None = None,
    ) -> tuple[Any, int]:
        """The next state, an End or a Pause, with how many of `size` cards are then left.

        `player` makes any choices after those `chosen`.
        """
        self.runs += 1
        is_checked = self.runs < _CHECKED_RUNS or not self.runs % _CHECK_EVERY
        before = self._hash_of(state) if is_checked else 0
        deck = Deck()
        deck._size, deck._cards, deck._chosen = size, cards, iter(chosen)
        deck._player, deck._pause = player, None
        outside, self.is_running = PLAYER.set(deck._choose), True
        try:
            returned = self._step(state, deck)
        except Paused:
            pass
        except (Exception, SystemExit) as error:
            if not deck._pause:
                PLAYER.set(None)
                where = locate(error, self.game.function.__code__.co_filename)
                where = where.replace(" UlamError:", "", 1)
                raise UlamError(f"{where}, in the state {_clipped(state)}") from None
        finally:
            PLAYER.reset(outside)
            self.is_running = False
        if is_checked and hash(state) != before:
            raise self.fault("it changes its state in place. Return a new one.")
        if deck._pause:
            return deck._pause, deck._pause.size
        if type(returned) is not End:
            if returned is None and self.game.start is not None:
                raise self.fault(
                    f"it returned None in the state {_clipped(state)}. Every way through a step "
                    "must return the next state, or ulam.end(result)."
                )
            try:
                hash(returned)
            except TypeError:
                self._hash_of(returned)
        return returned, deck._size

    def score(self, result: Any) -> Score:
        if type(result) is bool or type(result).__name__ in ("bool", "bool_"):  # Or NumPy's.
            return bool(result)
        if isinstance(result, numbers.Number) and not isinstance(result, complex):
            number: Any = result
            if number == number and abs(number) < 1e150:
                if isinstance(result, numbers.Integral):
                    return int(result)
                is_float = isinstance(result, numbers.Real) and not isinstance(result, Fraction)
                return float(number) if is_float else Fraction(number)
        raise self.fault(
            f"it ended with {clip(result)}. Give ulam.end True, False or a score below 1e150."
        )

    def fault(self, what: str) -> UlamError:
        return UlamError(f"{origin(self.game.function)}: {what}")

    def endless(self, state: Any) -> UlamError:
        return self.fault(
            f"{self.game.name} keeps returning to the state {_clipped(state)}, with no way to draw "
            "a card or to end. End it there, with ulam.end."
        )

    def idle(self, state: Any) -> UlamError:
        return self.fault(
            f"{self.game.name} can go on for over {MAX_IDLE:,} steps or choices without drawing a "
            f"card, as in the state {_clipped(state)}. Limit them, or end it there with ulam.end."
        )

    def inconstant(self) -> UlamError:
        return self.fault(
            "the same state, cards and choices gave two outcomes. A step must change nothing "
            "outside itself. Keep in the state all that it needs to remember."
        )

    def _hash_of(self, state: Any) -> int:
        if (part := _changeable(state)) is not None:
            if isinstance(part, End):
                raise self.fault("its state holds a ulam.end(...). Return that by itself.")
            kind = type(part).__name__
            raise self.fault(f"its state holds a {kind}, which can change. {_VALUES}.")
        try:
            return hash(state)
        except TypeError as error:
            raise self.fault(f"its state holds an {error}. {_VALUES}.") from None


def _changeable(value: Any) -> Any:
    """A part that has no hash, or only that of its address."""
    kind = type(value)
    if kind is Unread or value is None or isinstance(value, Enum | type):
        return None
    if kind.__hash__ in (None, object.__hash__):
        return None if inspect.isroutine(value) else value
    parts = value if isinstance(value, tuple | frozenset) else ()
    fields = (getattr(value, name) for name in getattr(kind, "__dataclass_fields__", ()))
    return next((p for p in map(_changeable, (*parts, *fields)) if p is not None), None)


def _clipped(state: Any) -> str:
    text = shown(state)
    return clip(state) if type(state) is str else text[:100] + "..." * (len(text) > 100)

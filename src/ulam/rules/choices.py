"""What a game in steps calls: `ulam.choose` and `ulam.end`."""

import sys
from collections.abc import Callable
from contextvars import ContextVar
from itertools import islice
from opcode import opmap
from typing import Any

from ulam.errors import UlamError

MAX_OPTIONS = 10_000
NEEDS_STEPS = (
    "A game with choices is written in steps: a function of the state and the deck, marked with "
    "@ulam.game(start=...). See docs/steps.md."
)
# While a step runs, what gives the index of the option that the player takes.
PLAYER: ContextVar[Callable[[tuple[Any, ...]], int] | None] = ContextVar("player", default=None)


class End:
    __slots__ = ("result",)

    def __init__(self, result: Any) -> None:
        self.result = result


def end(result: Any) -> End:
    """What a step returns to end the game: with True for a win, False for a loss, or a score."""
    return End(result)


def choose(*options: Any) -> Any:
    """The player's choice, in a game in steps: `choose(a, b, ...)` or `choose(options)`."""
    if (player := PLAYER.get()) is None:
        raise UlamError(f"ulam.choose is called outside a step. {NEEDS_STEPS}")
    if len(options) == 1:
        caller = sys._getframe(1)  # In `choose(*pairs)`, a lone pair is still one option.
        if caller.f_code.co_code[caller.f_lasti] != opmap["CALL_FUNCTION_EX"]:
            options = _listed(options[0])
    if not options:
        raise UlamError("there is nothing to choose from. Test for that first, and end the game")
    if len(options) > MAX_OPTIONS:
        raise UlamError(f"a choice has a limit of {MAX_OPTIONS:,} options")
    return options[player(options) if len(options) > 1 else 0]


def _listed(given: Any) -> tuple[Any, ...]:
    kind = type(given)
    if issubclass(kind, str | bytes) or not hasattr(kind, "__iter__"):
        return (given,)
    if issubclass(kind, set | frozenset):  # Its own order differs from process to process.
        return tuple(sorted(given, key=spelt))
    return tuple(islice(given, MAX_OPTIONS + 1))


def spelt(value: Any) -> str:
    """Like `repr`, but the same in every process."""
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(spelt, value))) + "}"
    if isinstance(value, tuple):
        return "(" + ", ".join(map(spelt, value)) + ")"
    if hasattr(value, "__dataclass_fields__"):
        return spelt(tuple(getattr(value, name) for name in value.__dataclass_fields__))
    return repr(value)

"""Games written as a Python function of the shuffled deck."""

import inspect
import re
import sys
import traceback
import types
from collections.abc import Callable, Iterable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, ClassVar, overload

import msgspec

from ulam.errors import UlamError, clip, read_text, unknown
from ulam.rules.checks import check_deck
from ulam.rules.choices import NEEDS_STEPS, spelt
from ulam.rules.own_deck import OwnDeck, card_names, own_deck
from ulam.rules.schema import FORMAT_VERSION
from ulam.rules.sections import Deck
from ulam.rules.settings import checked_value, convert, flatten, plain_key

Function = Callable[..., Any]
_DECK_FACTS = "suits", "ranks", "copies"
_NO_START: Any = object()


@dataclass(frozen=True)
class GameFunction:
    handed: ClassVar[int] = 1  # Its first parameters, which are not for `set`.

    function: Function
    name: str
    deck: Deck
    parameters: dict[str, Any] = field(default_factory=dict)

    def __call__(self, *args: Any, **keywords: Any) -> Any:
        return self.function(*args, **keywords)

    @property
    def about(self) -> str:
        return inspect.getdoc(self.function) or ""

    def arguments(self) -> dict[str, Any]:
        """What the function gets after the deck, in the order of its signature."""
        known = self._deck_facts() | self.parameters
        further = list(inspect.signature(self.function).parameters)[self.handed :]
        return {name: known[name] for name in further}

    def changed(self, changes: Mapping[str, Any]) -> "GameFunction":
        deck, parameters = self.deck, dict(self.parameters)
        keys = {plain_key(name): name for name in parameters}
        for key, value in flatten(changes).items():
            fact = key.removeprefix("deck.")
            if fact in _DECK_FACTS and isinstance(deck, OwnDeck):
                raise UlamError(f"{self.name} has its own cards, so {key} can't be set")
            if fact in _DECK_FACTS:
                deck = msgspec.structs.replace(deck, **{fact: checked_value(f"deck.{fact}", value)})
            elif key in keys:
                parameters[keys[key]] = _like(parameters[keys[key]], key, value)
            else:
                raise unknown("parameter", key, [*keys, *(f"deck.{fact}" for fact in _DECK_FACTS)])
        if not isinstance(deck, OwnDeck):
            check_deck(deck)
        return replace(self, deck=deck, parameters=parameters)

    def _deck_facts(self) -> dict[str, int]:
        return {fact: getattr(self.deck, fact) for fact in _DECK_FACTS}

    def to_dict(self) -> dict[str, Any]:
        deck = self.deck
        own = {"cards": card_names(deck, deck.pack)} if isinstance(deck, OwnDeck) else {}
        return {
            "version": FORMAT_VERSION,
            "name": self.name,
            "about": self.about,
            "deck": self._deck_facts() | own,
            "parameters": msgspec.to_builtins(self.parameters, enc_hook=repr),
        }


@dataclass(frozen=True)
class StepGame(GameFunction):
    """Its function plays one step: from a state and the deck, to the next state or the end."""

    handed: ClassVar[int] = 2

    start: Any = None

    def to_dict(self) -> dict[str, Any]:
        return super().to_dict() | {"steps": {"start": spelt(self.start)}}


def _like(default: Any, key: str, value: Any) -> Any:
    if not isinstance(default, bool | int | float | str):
        return value
    try:
        return convert(value, type(default))
    except msgspec.ValidationError:
        raise UlamError(f"{key} takes a value like {default!r}, not {clip(value)}") from None


@overload
def game(function: Function, /) -> GameFunction: ...
@overload
def game(
    *,
    suits: int = ...,
    ranks: int = ...,
    copies: int = ...,
    cards: Iterable[Any] = ...,
    start: Any = ...,
) -> Callable[[Function], GameFunction]: ...
def game(
    function: Function | None = None,
    /,
    *,
    suits: int = 4,
    ranks: int = 13,
    copies: int = 1,
    cards: Iterable[Any] | None = None,
    start: Any = _NO_START,
) -> Any:
    """Mark a function of the shuffled deck as a game. It returns True for a win, or a score.

    Further parameters need defaults, and `set` changes them. Parameters named `suits`, `ranks`
    or `copies` are given the size of the deck. `cards` is any other deck, as hashable values.

    With `start`, the function plays one step and may have choices. It takes the state and the
    deck, and returns the next state or `ulam.end(result)`.
    """
    if cards is not None and (suits, ranks, copies) != (4, 13, 1):
        raise UlamError("cards is the whole deck, so it takes no suits, ranks or copies")
    own = None if cards is None else own_deck(cards)
    kind, more = (GameFunction, {}) if start is _NO_START else (StepGame, {"start": start})

    def mark(function: Function) -> GameFunction:
        if not inspect.isfunction(function) or not function.__code__.co_argcount:
            raise UlamError("a game is a function whose first parameter is the deck")
        if inspect.isgeneratorfunction(function):
            raise UlamError(f"{function.__name__} can't yield. {NEEDS_STEPS}")
        listed, parameters = [*inspect.signature(function).parameters.values()], {}
        if more and (function.__code__.co_argcount < 2 or listed[0].name == "deck"):
            raise UlamError(f"with start, {function.__name__} takes the state and then the deck")
        for each in listed[kind.handed :]:
            if each.name not in _DECK_FACTS:
                if each.default is each.empty:
                    hint = f". {NEEDS_STEPS}" * (each.name == "deck")
                    needs = f"parameter '{each.name}' of {function.__name__} needs a default"
                    raise UlamError(needs + hint)
                parameters[each.name] = each.default
        name = function.__name__.replace("_", "-")
        marked = kind(function, name, own or Deck(), parameters, **more)
        size = {"suits": suits, "ranks": ranks, "copies": copies}
        return marked if own else marked.changed({"deck": size})

    return mark if function is None else mark(function)


def run_file(path: Path) -> dict[str, Any]:
    """Run a user's Python file, which may import its neighbours, and return what it defines."""
    source = read_text(path)
    # The name is in no import table, so cloudpickle sends these functions to a cluster by value.
    names: dict[str, Any] = {"__name__": "__ulam_file__", "__file__": str(path)}
    sys.modules["__ulam_file__"] = types.ModuleType("__ulam_file__")  # Dataclasses look it up.
    sys.path.append(str(path.parent))
    try:
        with redirect_stdout(sys.stderr):
            exec(compile(source, str(path), "exec"), names)
    except SyntaxError as error:
        raise UlamError(f"{path}, line {error.lineno}: {error.msg}") from None
    except (Exception, SystemExit) as error:
        raise UlamError(locate(error, str(path))) from None
    finally:
        sys.path.pop()
        del sys.modules["__ulam_file__"]
    return names


def read_game(path: Path, name: str = "") -> GameFunction:
    found = {k: v for k, v in run_file(path).items() if isinstance(v, GameFunction)}
    if not found:
        raise UlamError(f"{path}: no function is marked with @ulam.game")
    if name and name not in found:
        raise unknown("game function", name, found)
    if not name and len(found) > 1:
        raise UlamError(f"{path} holds several games. Name one: {path}:{next(iter(found))}")
    return found[name or next(iter(found))]


def split_python_path(text: str) -> tuple[Path, str] | None:
    """`games.py` or `games.py:name`, as the file and the name."""
    found = re.fullmatch(r"(.*\.py)(?::([\w-]+))?", text, re.IGNORECASE)
    return (Path(found[1]), (found[2] or "").replace("-", "_")) if found else None


def find_function(given: object, usual_name: str = "") -> Function:
    """The function that `FILE.py:name` stands for. A file with one function needs no name."""
    given = given.function if isinstance(given, GameFunction) else given
    if inspect.isfunction(given):
        return given
    if callable(given):
        return _as_function(given)
    if not (python := split_python_path(str(given))):
        raise UlamError(f"a function is named as FILE.py:NAME, not {clip(given)}")
    path, name = python
    defined = {
        k: v.function if isinstance(v, GameFunction) else v for k, v in run_file(path).items()
    }
    own = [k for k, v in defined.items() if inspect.isfunction(v) and _file(v) == str(path)]
    name = name or (own[0] if len(own) == 1 and usual_name not in defined else usual_name)
    if not callable(defined.get(name)):
        missing = f"has no function named {name}" if name else f"has {len(own)} functions"
        raise UlamError(f"{path} {missing}. Name one: {path}:{own[0] if own else 'NAME'}")
    return find_function(defined[name])


def _as_function(given: Function) -> Function:
    """For a partial function, a method or another thing that can be called."""

    def call(argument: Any) -> Any:
        return given(argument)

    def call_with_two(first: Any, second: Any) -> Any:
        return given(first, second)

    chosen = call_with_two if needs_two_arguments(given) else call
    named = getattr(given, "func", given)
    chosen.__name__ = getattr(named, "__name__", type(named).__name__)
    chosen.__module__ = "__ulam_file__"
    return chosen


def needs_two_arguments(function: Function) -> bool:
    try:
        parameters = inspect.signature(function).parameters.values()
    except ValueError:  # Some built-in functions don't say.
        return False
    return sum(p.default is p.empty and p.kind <= p.POSITIONAL_OR_KEYWORD for p in parameters) == 2


def _file(function: Function) -> str:
    return function.__code__.co_filename


def origin(function: Function) -> str:
    if _file(function) == __file__:
        return function.__name__
    return f"{_file(function)}, line {function.__code__.co_firstlineno}"


def deck_facts(function: Function, deck: Deck) -> dict[str, Any]:
    """What a question's function gets after its first argument."""
    parameters = list(inspect.signature(function).parameters.values())
    if not parameters:
        raise UlamError(f"{origin(function)}: {function.__name__} needs a parameter for the deal")
    defaults = {p.name: p.default for p in parameters[1:] if p.default is not p.empty}
    return defaults | {p.name: getattr(deck, p.name) for p in parameters if p.name in _DECK_FACTS}


def locate(error: BaseException, file: str) -> str:
    """An error in a user's code, with the last line of theirs that ran."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if frame.filename == file != __file__] or frames
    return f"{own[-1].filename}, line {own[-1].lineno}: {type(error).__name__}: {error}"

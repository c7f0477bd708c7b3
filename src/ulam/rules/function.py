"""Games written as a Python function of the shuffled deck."""

import inspect
import re
import sys
import traceback
import types
from collections.abc import Callable, Mapping
from contextlib import redirect_stdout
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, overload

import msgspec

from ulam.errors import UlamError, clip, read_text, unknown
from ulam.rules.checks import check_deck
from ulam.rules.schema import FORMAT_VERSION
from ulam.rules.sections import Deck
from ulam.rules.settings import checked_value, convert, flatten, plain_key

Function = Callable[..., Any]
_DECK_FACTS = "suits", "ranks", "copies"


@dataclass(frozen=True)
class GameFunction:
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
        return {name: known[name] for name in list(inspect.signature(self.function).parameters)[1:]}

    def changed(self, changes: Mapping[str, Any]) -> "GameFunction":
        deck, parameters = self.deck, dict(self.parameters)
        keys = {plain_key(name): name for name in parameters}
        for key, value in flatten(changes).items():
            fact = key.removeprefix("deck.")
            if fact in _DECK_FACTS:
                deck = msgspec.structs.replace(deck, **{fact: checked_value(f"deck.{fact}", value)})
            elif key in keys:
                parameters[keys[key]] = _like(parameters[keys[key]], key, value)
            else:
                raise unknown("parameter", key, [*keys, *(f"deck.{fact}" for fact in _DECK_FACTS)])
        check_deck(deck)
        return replace(self, deck=deck, parameters=parameters)

    def _deck_facts(self) -> dict[str, int]:
        return {fact: getattr(self.deck, fact) for fact in _DECK_FACTS}

    def to_dict(self) -> dict[str, Any]:
        return {
            "version": FORMAT_VERSION,
            "name": self.name,
            "about": self.about,
            "deck": self._deck_facts(),
            "parameters": msgspec.to_builtins(self.parameters, enc_hook=repr),
        }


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
    *, suits: int = ..., ranks: int = ..., copies: int = ...
) -> Callable[[Function], GameFunction]: ...
def game(
    function: Function | None = None, /, *, suits: int = 4, ranks: int = 13, copies: int = 1
) -> Any:
    """Mark a function of the shuffled deck as a game. It returns True for a win, or a score.

    Further parameters need defaults, and `set` changes them. Parameters named `suits`, `ranks`
    or `copies` are given the size of the deck.
    """

    def mark(function: Function) -> GameFunction:
        if not inspect.isfunction(function) or not function.__code__.co_argcount:
            raise UlamError("a game is a function whose first parameter is the deck")
        parameters = {}
        for name, parameter in list(inspect.signature(function).parameters.items())[1:]:
            if name not in _DECK_FACTS:
                if parameter.default is parameter.empty:
                    raise UlamError(f"parameter '{name}' of {function.__name__} needs a default")
                parameters[name] = parameter.default
        marked = GameFunction(function, function.__name__.replace("_", "-"), Deck(), parameters)
        return marked.changed({"deck": {"suits": suits, "ranks": ranks, "copies": copies}})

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


def function_name(function: Function) -> str:
    return function.__name__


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

"""Find a game by name, path or value."""

import os
import re
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from ulam.errors import UlamError, clip, unknown
from ulam.rules import classics
from ulam.rules.checks import check
from ulam.rules.files import from_data, read_rules
from ulam.rules.function import Function, GameFunction, game, read_game, split_python_path
from ulam.rules.schema import Rules
from ulam.rules.settings import changed, slug

Game = Rules | GameFunction
GameLike = Game | str | os.PathLike[str] | Mapping[str, Any] | Function
Changes = Mapping[str, Any] | None

_FOLDER = Path(__file__).parent / "games"
_CLASSICS = {each.name: each for each in vars(classics).values() if isinstance(each, GameFunction)}
_NUMBER_WORDS = {"one": "1", "two": "2", "three": "3", "four": "4", "forty": "40", "&": "and"}


def _spelling(name: str) -> str:
    """What is left of a name however it is typed: `Spider (one suit)` is `spider1suit`."""
    words = [_NUMBER_WORDS.get(word, word) for word in re.findall(r"\w+|&", slug(name))]
    return "".join(words).removesuffix("s")


@cache
def _names() -> dict[str, str]:
    """Built-in names by their letters alone, so that `FreeCell` finds `free-cell`."""
    names = sorted([*(path.stem for path in _FOLDER.glob("*.toml")), *_CLASSICS])
    return {name.replace("-", ""): name for name in names}


@cache
def _other_names() -> dict[str, str]:
    """Every title and alias. This reads all the files, so it waits until a name is not found."""
    files = [_read_built_in(name) for name in games() if name not in _CLASSICS]
    aliases = {each: rules.name for rules in files for each in (rules.title, *rules.aliases)}
    return {_spelling(each): name for each, name in (aliases | {n: n for n in games()}).items()}


def games() -> list[str]:
    """The names of the built-in games."""
    return list(_names().values())


def built_in(name: str) -> Game:
    bare = re.sub("-(solitaire|patience)$", "", slug(name))
    found = (
        _names().get(re.sub("[-.]", "", slug(name)))
        or _other_names().get(_spelling(name))
        or _other_names().get(_spelling(bare))
    )
    if found is None:
        raise unknown("game", slug(name), games(), "`ulam games` lists the built-in ones.")
    return _CLASSICS.get(found) or _read_built_in(found)


@cache
def _read_built_in(name: str) -> Rules:
    return read_rules(_FOLDER / f"{name}.toml")


def load(game: GameLike, set: Changes = None) -> Game:
    """A game from a built-in name, a rules file, a `.py` file, rules as a mapping, or a function.

    `set` changes rules by key, as in `{"stock.draw": 1}`.
    """
    found = _find(game)
    if not set:
        return found
    if isinstance(found, GameFunction):
        return found.changed(set)
    variant = check(changed(found, set))
    return variant if variant == found else replace(variant, pysol=0)


def _find(given: GameLike) -> Game:
    if isinstance(given, Rules | GameFunction):
        return given
    if isinstance(given, Mapping):
        return _with_its_labels(from_data(given))
    if callable(given):
        return game(given)
    if not isinstance(given, str | os.PathLike):
        raise UlamError(f"a game is a name, a file, rules or a function, not {clip(given)}")
    text = os.fspath(given)
    if python := split_python_path(text):
        return read_game(*python)
    if text.lower().endswith((".toml", ".json")) or os.sep in text or not isinstance(given, str):
        return read_rules(Path(text))
    return built_in(text)


def _with_its_labels(rules: Rules) -> Rules:
    """`to_dict` leaves out the title, aliases and family, which a built-in game gets back."""
    is_built_in = rules.name in games() and rules.name not in _CLASSICS
    if not is_built_in or rules.title or rules.aliases or rules.family:
        return rules
    own = _read_built_in(rules.name)
    labelled = replace(rules, title=own.title, aliases=own.aliases, family=own.family)
    is_the_same = rules.to_dict() == own.to_dict()
    labelled = replace(labelled, pysol=own.pysol if is_the_same else 0, pysol_deal=own.pysol_deal)
    return labelled if rules.about == own.about else rules

"""What a saved run counted, and whether another run counts the same."""

import json
from collections.abc import Mapping, Sequence
from typing import Any

from ulam.engines.question import Question
from ulam.functions.fingerprint import fingerprint
from ulam.players.roster import REVISION
from ulam.rules.files import from_data
from ulam.rules.function import Function, GameFunction
from ulam.rules.settings import flatten, plain_key
from ulam.storage.migrations import is_earlier_fingerprint

Identity = dict[str, Any]
ODDS = "a run of odds"
_WORDS = {
    "keys": "set of swept keys",
    "code": "game function",
    "second_code": "second game function",
    "question": "question",
    "asked": "function for --of",
    "given": "function for --given",
    "by": "function for --by",
    "source": "source of deals",
    "seed": "seed",
    "shuffle": "shuffle",
    "player": "player",
    "effort": "effort",
    "method": "method",
    "revision": "revision of the players",
    "superseded": "release's way of counting",
}
_CODE_CHANGED = ": its code differs, or a value that it reads"


def functions_of(question: Question) -> dict[str, Function]:
    games = {"code": question.game, "second_code": question.against and question.against.game}
    found = {key: game.function for key, game in games.items() if isinstance(game, GameFunction)}
    own = {key: getattr(question, key) for key in ("asked", "given", "by", "player")}
    return found | {key: value for key, value in own.items() if callable(value)}


def identity_of(question: Question, keys: Sequence[str] = ()) -> Identity:
    """`keys` are those that a sweep changes."""
    identity = dict.fromkeys(_WORDS) | {
        "rules": question.game.to_dict(),
        "second_rules": question.against and question.against.game.to_dict(),
        "keys": list(keys) or None,
        "question": question.of,
        "source": question.source and question.source.identity,
        "seed": question.dealer.seed,
        "shuffle": question.dealer.name,
        "player": question.player,
        "revision": REVISION if isinstance(question.player, str) or question.in_steps else None,
        "effort": question.effort,
        "method": "rare" if question.rare else None,
    }
    code = {key: fingerprint(function) for key, function in functions_of(question).items()}
    return json.loads(json.dumps(identity | code))


def difference(saved: Identity, ours: Identity, functions: Mapping[str, Function]) -> str | None:
    """Why a saved run is not ours, if it isn't."""
    if (kind := kind_of(saved)) != kind_of(ours):
        return f"it holds {kind}, not {kind_of(ours)}"
    for which in ("rules", "second_rules"):
        theirs, mine = (_settings(each.get(which), each.get("keys")) for each in (saved, ours))
        differing = [key for key in theirs | mine if theirs.get(key) != mine.get(key)]
        if differing and saved.get("keys") == ours.get("keys"):
            key = differing[0]
            values = f"{theirs.get(key)}, not {mine.get(key)}"
            return f"it holds a run of other rules, where {key} is {values}"
    for key, words in _WORDS.items():
        held = saved.get(key)
        if held == ours.get(key):
            continue
        if key in functions:
            if isinstance(held, str) and is_earlier_fingerprint(held, functions[key]):
                continue
            why = "" if held is None else _CODE_CHANGED
            if str(held).startswith("sha256 "):
                why += ", or ulam 0.2.0 saved it under another version of Python"
            return f"it holds a run with another {words}{why}"
        shown = f" ({'none' if held is None else held})" * (len(str(held)) < 60)
        return f"it holds a run with another {words}{shown}"
    return None


def why_closed(saved: Identity) -> str | None:
    """Why this release would count the run's deals differently, if it would."""
    is_current = saved.get("revision") in (None, REVISION)
    return saved.get("superseded") if is_current else "the players have changed"


def kind_of(identity: Identity) -> str:
    if identity.get("keys"):
        return "a sweep"
    return "a comparison" if identity.get("second_rules") else ODDS


def _settings(rules: dict[str, Any] | None, swept: Sequence[str] | None) -> dict[str, Any]:
    """The rules without their labels, and with the defaults of any keys added since."""
    if rules is None:
        return {}
    full = rules if "parameters" in rules else from_data(rules).to_dict()
    flat = flatten({key: value for key, value in full.items() if isinstance(value, dict)})
    names = {*(swept or ()), *(f"deck.{key}" for key in swept or ())}
    return {k: v for k, v in flat.items() if plain_key(k.removeprefix("parameters.")) not in names}

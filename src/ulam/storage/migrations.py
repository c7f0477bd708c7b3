"""All that is needed only to open the files of earlier releases."""

import ast
import dataclasses
import inspect
import sqlite3
import sys
from collections import Counter
from collections.abc import Collection, Mapping
from typing import Any

from msgspec.structs import replace

from ulam.deals.numberings import numbered_deal
from ulam.deals.pysol import edition_of
from ulam.engines.question import Question
from ulam.engines.tally import WHOLE, Doubt, Tally
from ulam.errors import UlamError
from ulam.functions import fingerprint, source
from ulam.players.roster import PLAYERS
from ulam.rules.catalogue import built_in
from ulam.rules.files import from_data
from ulam.rules.function import Function, GameFunction
from ulam.rules.schema import Rules, value_of
from ulam.rules.settings import changed
from ulam.stats.counts import Counts
from ulam.storage import schema

# What a bank's row means by a field that its release did not write.
BANK_DEFAULTS = {"revision": 1, "release": "0.1.0"}
_BEFORE_0_3 = {"0.1.0", "0.2.0"}
_RULES_CHANGED_IN_0_3 = {
    "rainbow": ("tableau.wraps",),
    "chameleon": ("tableau.wraps",),
}
# Hashes of the classics' text, which 0.1.0 stored in place of their names.
_CLASSICS_OF_0_1 = {
    "932a052e14d51623": "built-in clock",
    "a941854d581a144b": "built-in frustration",
    "56dbd0f9cd684e6a": "built-in one-handed",
    "2229f7dab25c184d": "built-in mousetrap",
    "7625978d2e881e79": "built-in hit-or-miss",
}


def upgrade_run(db: sqlite3.Connection, version: int) -> None:
    for step in (_run_from_1, _run_from_2)[version - 1 :]:
        step(db)
        db.execute(f"PRAGMA user_version = {schema.FORMAT_VERSION}")


def _run_from_1(db: sqlite3.Connection) -> None:
    """Version 1 kept only the totals of deals 1 to N, so they become one batch."""
    dealt, seconds = db.execute(
        "SELECT max(first + size - 1), sum(seconds) FROM batches"
    ).fetchone()
    counts = Counts(Counter(dict(db.execute("SELECT * FROM outcomes"))))
    undecided = {number: Doubt(tried) for number, tried in db.execute("SELECT * FROM undecided")}
    for table in ("batches", "outcomes", "undecided"):
        db.execute(f"DROP TABLE {table}")
    schema.create(db)
    code = schema.read_run(db)["code"]
    code = code and _CLASSICS_OF_0_1.get(fingerprint.hashed(code)[:16], code)
    schema.write_run(db, {"code": code, "version": "0.1.0", "versions": ["0.1.0"]})
    if dealt:
        tally = Tally(dealt, {(None, WHOLE): counts}, undecided)
        schema.write_batch(db, "", 1, seconds, tally)
        schema.write_undecided(db, "", tally)
        schema.write_cell(db, "", [range(1, dealt + 1)], tally)


def _run_from_2(db: sqlite3.Connection) -> None:
    """Version 3 records the players' revision, and why a run can't be extended."""
    saved, why = schema.read_run(db), None
    deals = saved.get("source") or ""
    if saved.get("method") == "rare":
        why = "the method rare has changed"
    elif deals.startswith("position "):
        why = "a position's unknown cards are now arranged otherwise"
    elif deals.startswith("numbering ") and _is_dealt_anew(saved["rules"], deals.split()[1]):
        why = "this game's numbered deals have been corrected"
    revision = 1 if saved["player"] in PLAYERS else None
    schema.write_run(db, {"revision": revision, "superseded": why})
    if "answer" not in saved:
        schema.write_run(db, {"answer": _notes_of_0_1(saved, schema.read_cell(db, "")[1])})


def _notes_of_0_1(saved: Mapping[str, Any], tally: Tally) -> dict[str, Any]:
    """The first release noted nothing of its answer."""
    player, is_function = saved["player"], "parameters" in saved["rules"]
    has_choices = not is_function and Question(from_data(saved["rules"])).has_choices
    is_solved = has_choices and saved["question"] == "win" and not player
    return {
        "method": "solve" if is_solved else "simulate",
        "kind": "score" if is_function and tally.counts.keys() - {0, 1} else "chance",
        "player": player if player in (None, *PLAYERS) else "own",
        "has_choices": has_choices,
    }


def _is_dealt_anew(stored: Mapping[str, Any], numbering: str) -> bool:
    rules = from_data(stored)
    try:
        numbered_deal(rules, numbering, 1)
    except UlamError:
        return True
    return numbering in ("ms", "pysol") and edition_of(rules) > 1


def rules_as_stored(rules: Rules, stored: Mapping[str, Any], swept: Collection[str] = ()) -> Rules:
    """For a built-in game that has changed, the keys that nobody set get their stored values."""
    keys = _RULES_CHANGED_IN_0_3.get(rules.name)
    if not keys or stored.get("name") != rules.name:
        return rules
    then, now = from_data(stored), built_in(rules.name)
    assert isinstance(now, Rules)
    unset = [key for key in keys if key not in swept and value_of(rules, key) == value_of(now, key)]
    old = changed(rules, {key: value_of(then, key) for key in unset})
    return rules if old == rules else replace(old, about=then.about)


def question_as_stored(
    question: Question, saved: Mapping[str, Any], swept: Collection[str], side: str = "rules"
) -> Question:
    game, stored = question.game, saved.get(side)
    if isinstance(game, Rules) and stored and _BEFORE_0_3 & {*saved["versions"]}:
        game = rules_as_stored(game, stored, swept)
    other = question.against and question_as_stored(question.against, saved, swept, "second_rules")
    if game is question.game and other is question.against:
        return question
    return dataclasses.replace(question, game=game, against=other)


def is_earlier_fingerprint(stored: str, function: Function) -> bool:
    hash_of_0_2 = fingerprint.digest(function, source.parts_of, _code_of_0_2)
    return stored == f"sha256 {hash_of_0_2}" or stored == _text_of_0_1(function)


def _code_of_0_2(function: Function) -> str:
    if (body := fingerprint.statements(function)) is None:
        return repr(source.steps(function.__code__))
    return f"{[*inspect.signature(function).parameters]} {[*map(ast.unparse, body)]}"


def _text_of_0_1(function: Function) -> str:
    functions, parts = [function], []
    for each in functions:
        try:
            parts.append(inspect.getsource(each))
        except OSError:
            constants = [c for c in each.__code__.co_consts if not inspect.iscode(c)]
            parts.append(f"{each.__code__.co_code.hex()} {constants}")
        known = each.__globals__
        used = {name: known[name] for name in source.names_used(each.__code__) if name in known}
        for name, value in (used | dict(inspect.getclosurevars(each).nonlocals)).items():
            if isinstance(value, GameFunction):
                value = value.function
            elif type(value).__name__ == "ndarray":
                value = value.tolist()
            if isinstance(value, int | float | str | tuple | list | dict):
                parts.append(f"{name} = {value!r}")
            elif inspect.isfunction(value) and value not in functions:
                package = str(value.__module__).partition(".")[0]
                if package not in ("ulam", "numpy", "numba", *sys.stdlib_module_names):
                    functions.append(value)
    return "\n".join(parts)

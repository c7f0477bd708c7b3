"""A ledger in an SQLite file, which survives a crash and may be shared by several processes."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ulam.engines.trials import Batch, Question
from ulam.errors import UlamError
from ulam.rules.files import from_data
from ulam.rules.function import GameFunction, source_of
from ulam.rules.settings import flatten
from ulam.storage.ledger import Ledger, Tally

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"ulam")
_TABLES = (
    "CREATE TABLE run (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE batches (first INTEGER PRIMARY KEY, size INTEGER NOT NULL, seconds REAL)",
    "CREATE TABLE outcomes (outcome INTEGER PRIMARY KEY, deals INTEGER NOT NULL)",
    "CREATE TABLE undecided (number INTEGER PRIMARY KEY, seconds REAL NOT NULL)",
)


def _identity(question: Question) -> dict[str, Any]:
    game, player = question.game, question.player
    return {
        "rules": game.to_dict(),
        "code": source_of(game.function) if isinstance(game, GameFunction) else None,
        "question": question.of,
        "seed": question.dealer.seed,
        "shuffle": question.dealer.name,
        "player": source_of(player) if callable(player) else player,
    }


def _settings(rules: dict[str, Any]) -> dict[str, Any]:
    """The rules without their labels, and with the defaults of any keys added since."""
    full = rules if "parameters" in rules else from_data(rules).to_dict()
    return flatten({key: value for key, value in full.items() if isinstance(value, dict)})


class SavedLedger(Ledger):
    """Each change is one transaction, which first catches up with any other process."""

    def __init__(self, path: Path, question: Question) -> None:
        self._path, self._seen = path, None
        try:
            self._db = sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)
        except sqlite3.Error as error:
            raise UlamError(f"{path}: {error}") from None
        try:
            with self._transaction():
                self._open(json.loads(json.dumps(_identity(question))))
                self._catch_up()
        except BaseException:
            self.close()
            raise

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self._db:
                self._db.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self._refusal("it is not a saved run") from None
            full = name.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            advice = " Is the disk full? What was saved before is safe." * full
            raise UlamError(f"{self._path}: {error}.{advice}") from None

    def _refusal(self, why: str) -> UlamError:
        return UlamError(f"{self._path}: {why}. It is unchanged; choose another file.")

    def _pragma(self, name: str) -> Any:
        return self._db.execute(f"PRAGMA {name}").fetchone()[0]

    def _open(self, identity: dict[str, Any]) -> None:
        if self._pragma("application_id") == 0 and self._path.stat().st_size == 0:
            for table in _TABLES:
                self._db.execute(table)
            self._db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
            self._db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")
            rows = [(key, json.dumps(value)) for key, value in identity.items()]
            self._db.executemany("INSERT INTO run VALUES (?, ?)", rows)
        if self._pragma("application_id") != APPLICATION_ID:
            raise self._refusal("it is not a saved run")
        if (version := self._pragma("user_version")) > FORMAT_VERSION:
            raise self._refusal(f"its format, version {version}, needs a newer ulam")
        try:
            saved = {key: json.loads(value) for key, value in self._db.execute("SELECT * FROM run")}
            theirs, ours = _settings(saved["rules"]), _settings(identity["rules"])
        except (ValueError, KeyError, TypeError):
            raise self._refusal("its description of the run is damaged") from None
        if differing := [key for key in theirs | ours if theirs.get(key) != ours.get(key)]:
            key = differing[0]
            raise self._refusal(
                f"it holds a run of other rules, where {key} is {theirs.get(key)}, "
                f"not {ours.get(key)}"
            )
        for key, value in identity.items():
            if key != "rules" and saved.get(key) != value:
                shown = "" if "\n" in f"{value}{saved.get(key)}" else f" ({saved.get(key)})"
                what = "game function" if key == "code" else key
                raise self._refusal(f"it holds a run with another {what}{shown}")

    def _catch_up(self) -> None:
        if self._seen != (version := self._pragma("data_version")):
            last = self._db.execute(
                "SELECT first + size - 1 FROM batches ORDER BY first DESC LIMIT 1"
            )
            self.tally = Tally(
                deals=(last.fetchone() or [0])[0],
                counts=Counter(dict(self._db.execute("SELECT * FROM outcomes"))),
                undecided=dict(self._db.execute("SELECT * FROM undecided")),
            )
            self._seen = version

    def _record(self, batch: Batch, deal_seconds: float) -> None:
        self._db.executemany(
            "INSERT INTO outcomes VALUES (?, ?) "
            "ON CONFLICT (outcome) DO UPDATE SET deals = deals + excluded.deals",
            batch.counts.items(),
        )
        rows = [(number, deal_seconds) for number in batch.undecided]
        self._db.executemany("INSERT INTO undecided VALUES (?, ?)", rows)

    def extend(self, batch: Batch, deal_seconds: float) -> None:
        with self._transaction():
            self._catch_up()
            if batch.first == self.tally.deals + 1:
                row = batch.first, batch.size, batch.seconds
                self._db.execute("INSERT INTO batches VALUES (?, ?, ?)", row)
                self._record(batch, deal_seconds)
                super().extend(batch, deal_seconds)

    def retry(self, batch: Batch, deal_seconds: float) -> None:
        with self._transaction():
            self._catch_up()
            if batch.first in self.tally.undecided:
                self._db.execute("DELETE FROM undecided WHERE number = ?", (batch.first,))
                self._record(batch, deal_seconds)
                super().retry(batch, deal_seconds)

    def close(self) -> None:
        self._db.close()

"""Ledgers in an SQLite file, which survives a crash and may be shared by several processes."""

import json
import sqlite3
from collections.abc import Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any

from ulam.engines.batch import Batch
from ulam.engines.question import Question
from ulam.errors import UlamError, warn
from ulam.rules.function import Function
from ulam.storage import migrations, schema
from ulam.storage.identity import Identity, difference, functions_of, identity_of, why_closed
from ulam.storage.ledger import Ledger
from ulam.version import __version__

# A batch whose counts take more text than this joins the next, until they hold so many seconds.
_LARGE_TALLY, _JOINED_SECONDS = 2000, 60


class SavedFile:
    """One run, or a sweep's run for each cell. To `look` is to read a copy, in memory."""

    def __init__(self, path: Path, look: bool = False) -> None:
        self.path = path
        self.closed_by: str | None = None  # The release that wrote it, if it can't be extended.
        if look and not path.is_file():
            raise UlamError(f"{path}: there is no such file")
        with self.errors_named():
            self.db = sqlite3.connect(path.absolute(), timeout=60, isolation_level=None)
            if look:
                with closing(self.db) as original:
                    self.db = sqlite3.connect(":memory:", isolation_level=None)
                    original.backup(self.db)

    def description(self) -> dict[str, Any]:
        """The table `run`, after bringing the file up to the current format."""
        if self.pragma("application_id") != schema.APPLICATION_ID:
            raise self.refusal("it is not a saved run")
        if (version := self.pragma("user_version")) > schema.FORMAT_VERSION:
            raise self.refusal(f"its format, version {version}, needs a newer ulam")
        migrations.upgrade_run(self.db, version)
        return schema.read_run(self.db)

    def peek(self) -> dict[str, Any]:
        """The description, or nothing for an empty file, which is left as it was."""
        with self.transaction():
            saved = {} if self._is_empty() else self.description()
            self.db.rollback()
        return saved

    def _is_empty(self) -> bool:
        return self.pragma("application_id") == 0 and self.path.stat().st_size == 0

    def claim(self, identity: Identity, functions: Mapping[str, Function]) -> None:
        """Start a run in an empty file, or make sure that the file holds this one."""
        with self.transaction():
            if self._is_empty():
                schema.create(self.db)
                schema.write_run(self.db, identity)
            saved = self.description()
            if why := difference(saved, identity, functions):
                raise self.refusal(why)
            versions = sorted(
                {*saved.get("versions", ()), *identity.get("versions", ()), __version__}
            )
            schema.write_run(self.db, identity | {"version": __version__, "versions": versions})
        with self.errors_named():
            self.pragma("journal_mode = WAL")  # So that a reader never holds up the run.
            self.db.execute("PRAGMA synchronous = NORMAL")

    def note(self, notes: Mapping[str, Any]) -> None:
        with self.transaction():
            schema.write_run(self.db, notes)

    def batches(self, cell: str = "") -> Iterator[Batch]:
        query = "SELECT first, size, seconds, tally FROM batches WHERE cell = ? ORDER BY first"
        for first, size, seconds, text in self.db.execute(query, (cell,)):
            tally = schema.read_tally(self.db, cell, text, range(first, first + size))
            yield Batch(first, tally, seconds)

    @contextmanager
    def transaction(self) -> Iterator[None]:
        with self.errors_named(), self.db:
            self.db.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def errors_named(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            name = getattr(error, "sqlite_errorname", "")
            if name == "SQLITE_NOTADB":
                raise self.refusal("it is not a saved run") from None
            full = name.startswith(("SQLITE_FULL", "SQLITE_IOERR"))
            advice = " Is the disk full? What was saved before is safe." * full
            raise UlamError(f"{self.path}: {error}.{advice}") from None
        except (json.JSONDecodeError, KeyError, TypeError):
            raise self.refusal("its description of the run is damaged") from None

    def refusal(self, why: str) -> UlamError:
        return UlamError(f"{self.path}: {why}. It is unchanged; choose another file.")

    def pragma(self, name: str) -> Any:
        return self.db.execute(f"PRAGMA {name}").fetchone()[0]

    def close(self) -> None:
        self.db.close()


class SavedLedger(Ledger):
    """Each change is one transaction, which first catches up with any other process."""

    batch_seconds = 0.25
    nests_batches = True

    def __init__(self, file: SavedFile, cell: str = "") -> None:
        self._file, self._db, self._cell, self._seen = file, file.db, cell, None
        self.history = []
        with self._caught_up():
            row = self._db.execute("SELECT finished FROM cells WHERE cell = ?", (cell,)).fetchone()
        self.finished, self.closed_by = row and row[0], file.closed_by

    @contextmanager
    def _caught_up(self) -> Iterator[None]:
        with self._file.transaction():
            if self._seen != (version := self._file.pragma("data_version")):
                self.spans, self.tally = schema.read_cell(self._db, self._cell)
                self._seen = version
            yield

    def extend(self, batch: Batch) -> None:
        with self._caught_up():
            if self.lacks(batch.numbers):
                super().extend(batch)
                before = self._holder_of(batch.first - 1, _LARGE_TALLY)
                joins = before and before.seconds < _JOINED_SECONDS
                self._record(batch, before if joins else None)

    def retry(self, batch: Batch) -> None:
        with self._caught_up():
            if batch.first in self.tally.undecided:
                super().retry(batch)
                holder = self._holder_of(batch.first)
                assert holder
                where = self._cell, batch.first
                self._db.execute("DELETE FROM undecided WHERE cell = ? AND number = ?", where)
                self._record(batch, holder)

    def finish(self, budget: str) -> None:
        with self._caught_up():
            self._db.execute("UPDATE cells SET finished = ? WHERE cell = ?", (budget, self._cell))

    def _holder_of(self, number: int, least_text: int = 0) -> Batch | None:
        first, size, seconds, text = self._db.execute(
            "SELECT first, size, seconds, tally FROM batches WHERE cell = ? AND first <= ? "
            "ORDER BY first DESC LIMIT 1",
            (self._cell, number),
        ).fetchone() or (0, 0, 0, "")
        if number >= first + size or len(text) <= least_text:
            return None
        return Batch(first, schema.read_tally(self._db, self._cell, text, range(0)), seconds)

    def _record(self, batch: Batch, holder: Batch | None) -> None:
        row = batch
        if holder:
            is_retry = batch.first in holder.numbers
            held = holder.tally
            tally = held.retried(batch.first, batch.tally) if is_retry else held + batch.tally
            row = Batch(holder.first, tally, holder.seconds + batch.seconds)
        schema.write_batch(self._db, self._cell, row.first, row.seconds, row.tally)
        schema.write_undecided(self._db, self._cell, batch.tally)
        schema.write_cell(self._db, self._cell, self.spans, self.tally)


@contextmanager
def claimed(
    path: Path, questions: Sequence[Question], keys: Sequence[str] = ()
) -> Iterator[tuple[SavedFile, list[Question]]]:
    """The file for a question, or for a sweep's, and the questions as the file means them.

    A run that can't be extended is answered from a copy, and its file is left as it is.
    """
    with closing(SavedFile(path)) as file:
        saved, functions = file.peek(), functions_of(questions[0])
        with file.errors_named():
            then = [migrations.question_as_stored(each, saved, keys) for each in questions]
        why = why_closed(saved) if then[0] is questions[0] else "the game's rules have changed"
        identity = identity_of(then[0], keys)
        if not why:
            file.claim(identity, functions)
            yield file, then
            return
    with closing(SavedFile(path, look=True)) as copy:
        copy.claim(identity | {key: saved[key] for key in ("revision", "superseded")}, functions)
        copy.closed_by = saved["version"]
        warn(
            "%s was saved by ulam %s, and since then %s. This is its answer. It is not extended: "
            "to count more deals, start a new file.",
            path,
            copy.closed_by,
            why,
        )
        yield copy, then

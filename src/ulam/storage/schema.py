"""The tables of a saved run, and a tally as JSON. docs/long-runs.md describes them."""

import json
import sqlite3
from collections import Counter
from collections.abc import Iterable, Mapping
from typing import Any

from ulam.engines.tally import Doubt, Tally
from ulam.stats.counts import Counts

FORMAT_VERSION = 3
APPLICATION_ID = int.from_bytes(b"ulam")
_TABLES = (
    "CREATE TABLE IF NOT EXISTS run (key TEXT PRIMARY KEY, value TEXT NOT NULL)",
    "CREATE TABLE cells (cell TEXT PRIMARY KEY, spans TEXT NOT NULL, tally TEXT NOT NULL, "
    "finished TEXT)",
    "CREATE TABLE batches (first INTEGER NOT NULL, size INTEGER NOT NULL, seconds REAL, "
    "cell TEXT NOT NULL, tally TEXT NOT NULL, PRIMARY KEY (cell, first))",
    "CREATE TABLE undecided (number INTEGER NOT NULL, seconds REAL NOT NULL, "
    "cell TEXT NOT NULL, doubt TEXT NOT NULL, PRIMARY KEY (cell, number))",
    "CREATE VIEW outcomes AS SELECT json_extract(value, '$[0]') AS outcome, "
    "json_extract(value, '$[1]') AS deals "
    "FROM cells, json_each(tally, '$.parts[0].counts') WHERE cell = ''",
)


def create(db: sqlite3.Connection) -> None:
    for table in _TABLES:
        db.execute(table)
    db.execute(f"PRAGMA application_id = {APPLICATION_ID}")
    db.execute(f"PRAGMA user_version = {FORMAT_VERSION}")


def read_run(db: sqlite3.Connection) -> dict[str, Any]:
    return {key: json.loads(value) for key, value in db.execute("SELECT * FROM run")}


def write_run(db: sqlite3.Connection, entries: Mapping[str, Any]) -> None:
    rows = [(key, json.dumps(value)) for key, value in entries.items()]
    db.executemany("REPLACE INTO run VALUES (?, ?)", rows)


def write_cell(db: sqlite3.Connection, cell: str, spans: Iterable[range], tally: Tally) -> None:
    ends = json.dumps([[span.start, span[-1]] for span in spans])
    db.execute("REPLACE INTO cells VALUES (?, ?, ?, NULL)", (cell, ends, _encoded(tally)))


def write_batch(
    db: sqlite3.Connection, cell: str, first: int, seconds: float, tally: Tally
) -> None:
    row = first, tally.dealt, seconds, cell, _encoded(tally)
    db.execute("REPLACE INTO batches VALUES (?, ?, ?, ?, ?)", row)


def write_undecided(db: sqlite3.Connection, cell: str, tally: Tally) -> None:
    rows = [(n, doubt.seconds, cell, json.dumps(doubt[1:])) for n, doubt in tally.undecided.items()]
    db.executemany("INSERT INTO undecided VALUES (?, ?, ?, ?)", rows)


def read_cell(db: sqlite3.Connection, cell: str) -> tuple[list[range], Tally]:
    row = db.execute("SELECT spans, tally FROM cells WHERE cell = ?", (cell,)).fetchone()
    if row is None:
        return [], Tally()
    spans = [range(first, last + 1) for first, last in json.loads(row[0])]
    return spans, read_tally(db, cell, row[1], range(spans[0].start, spans[-1].stop))


def read_tally(db: sqlite3.Connection, cell: str, text: str, numbers: range) -> Tally:
    data, undecided = json.loads(text), {}
    for number, seconds, doubt in db.execute(
        "SELECT number, seconds, doubt FROM undecided WHERE cell = ? AND number BETWEEN ? AND ?",
        (cell, numbers.start, numbers.stop - 1),
    ):
        group, bounds = json.loads(doubt)
        undecided[number] = Doubt(seconds, group, tuple(map(tuple, bounds)))
    parts = {
        (p["group"], p["side"]): Counts(Counter(dict(p["counts"])), p["bits"], p["dropped"])
        for p in data["parts"]
    }
    disagreement: Any = data["disagreement"] and tuple(data["disagreement"])
    return Tally(data["dealt"], parts, undecided, {}, disagreement)


def list_undecided(db: sqlite3.Connection) -> list[dict[str, Any]]:
    rows = db.execute("SELECT number, seconds, cell FROM undecided ORDER BY cell, number")
    return [
        {"number": number, "seconds": seconds} | ({"set": json.loads(cell)} if cell else {})
        for number, seconds, cell in rows
    ]


def _encoded(tally: Tally) -> str:
    parts = [
        {"group": group, "side": side, "counts": [*each.by_value.items()]}
        | {"bits": each.bits, "dropped": each.dropped}
        for (group, side), each in tally.parts.items()
    ]
    return json.dumps({"dealt": tally.dealt, "parts": parts, "disagreement": tally.disagreement})

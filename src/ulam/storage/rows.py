"""A CSV file with a row for each deal, written as the deals are counted."""

import csv
import itertools
import os
import re
import shutil
import tempfile
import weakref
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ulam.engines.outcomes import LOST, SCORED, SKIPPED, UNDECIDED, WON, Outcomes
from ulam.errors import UlamError
from ulam.storage.ledger import Ledger, spans_in_words

_RESULTS = {LOST: "lost", WON: "won", SCORED: "", UNDECIDED: "undecided"}
_HEADER = "number,result"
_COLUMNS = "score", "passes", "moves", "states", "seconds", "group"
FORMULA = r" *[=+\-@\t\r\n]"
_NUMBER_OR_DATE = r" *\.?\d[\d.,]*(?:e[+-]?\d+|%|(?:[-/:]\d+){1,2})? *$"
_NOT_TEXT = re.compile(f"{FORMULA}|{_NUMBER_OR_DATE}|'", re.IGNORECASE)


def as_text(label: str) -> str:
    """A spreadsheet would run a label that starts like a formula, and rewrite 007 or 3-2."""
    return f"'{label}" if _NOT_TEXT.match(label) else label


def from_text(cell: str) -> str:
    return cell.removeprefix("'")


def label_text(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


class Rows:
    """The file is left alone until the first deal is counted."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() != ".csv":
            raise UlamError(f"{path}: the name of the file for each must end in .csv")
        if not path.parent.is_dir():
            raise UlamError(f"{path}: there is no such folder")
        self.path, self._has_header = path, False
        self._next: int | None = None
        self._corrected: dict[str, tuple] = {}
        self._size = self._size_now()
        if path.exists():
            with self._open(path, "r") as file:
                start = file.read(len(_HEADER))
            if start not in ("", _HEADER):
                raise UlamError(
                    f"{path}: it holds other data. It is unchanged; choose another file."
                )

    @classmethod
    def at(cls, place: str | os.PathLike[str] | bool) -> "Rows":
        """True stands for a temporary file, which lasts as long as the rows are wanted."""
        if not isinstance(place, bool):
            return cls(Path(place))
        folder = tempfile.mkdtemp(prefix="ulam-")
        rows = cls(Path(folder, "deals.csv"))
        weakref.finalize(rows, shutil.rmtree, folder, ignore_errors=True)
        return rows

    def go_on_from(self, ledger: Ledger, first: int) -> None:
        """A resumed run needs the rows of what it has counted. A crash may have left more."""
        tally, spans = ledger.tally, ledger.spans
        if not tally.deals:
            return
        rows = undecided = 0
        if self.path.exists() and spans == [range(first, first + tally.dealt)]:
            for row in itertools.islice(self._read(), 1, tally.deals + 1):
                rows += len(row) > 1 and row[0].isdecimal() and int(row[0]) in spans[0]
                undecided += row[1:2] == [_RESULTS[UNDECIDED]]
        if (rows, undecided) != (tally.deals, len(tally.undecided)):
            raise UlamError(
                f"{self.path} lacks the rows of deals {spans_in_words(spans)}, which the saved run "
                "has counted. Name the file that has them, or start a new saved run."
            )
        self._replace(itertools.islice(self._read(), tally.deals + 1))
        self._has_header = True

    def add(self, first: int, outcomes: Outcomes | None) -> None:
        assert outcomes is not None
        if self._next not in (None, first):
            raise UlamError(f"{self.path} would lack the rows of deals that another run has saved")
        self._next, columns = first + outcomes.size, _columns(first, outcomes)
        if columns["number"]:
            with self._open(self.path, "a" if self._has_header else "w") as file:
                header = [] if self._has_header else [list(columns)]
                csv.writer(file).writerows([*header, *zip(*columns.values(), strict=True)])
            self._has_header, self._size = True, self._size_now()

    def correct(self, number: int, outcomes: Outcomes | None) -> None:
        assert outcomes is not None
        (self._corrected[str(number)],) = zip(*_columns(number, outcomes).values(), strict=True)

    def close(self) -> None:
        if self._corrected:
            self._replace(self._corrected.get(row[0], row) for row in self._read())
            self._corrected.clear()

    def _read(self) -> Iterator[list[str]]:
        with self._open(self.path, "r") as file:
            yield from csv.reader(file)

    def _replace(self, rows: Iterable[Any]) -> None:
        draft = self.path.with_name(f"{self.path.name}.{os.getpid()}.draft")
        with self._open(draft, "w") as file:
            csv.writer(file).writerows(rows)
        draft.replace(self.path)
        self._size = self._size_now()

    def _size_now(self) -> int:
        return self.path.stat().st_size if self.path.exists() else 0

    @contextmanager
    def _open(self, path: Path, mode: str) -> Iterator[Any]:
        if mode != "r" and self._size_now() != self._size:
            raise UlamError(f"{self.path}: another run has written to it, so this one has stopped")
        try:
            with path.open(mode, encoding="utf-8", newline="") as file:
                yield file
        except (OSError, UnicodeError, csv.Error) as error:
            raise UlamError(f"{path}: {getattr(error, 'strerror', error)}") from None


def _columns(first: int, outcomes: Outcomes) -> dict[str, list]:
    (rows,) = (outcomes.result != SKIPPED).nonzero()
    counted = outcomes.taken(rows)
    results = [_RESULTS[result] for result in counted.result.tolist()]
    columns = {"number": (rows + first).tolist(), "result": results}
    for name in _COLUMNS:
        if (column := getattr(counted, name)) is not None:
            columns[name] = values = column.tolist()
            if column.dtype.kind in "OUb":
                shown = {value: as_text(label_text(value)) for value in set(values)}
                columns[name] = [shown[value] for value in values]
    if counted.most is not None:
        for row in (counted.result == UNDECIDED).nonzero()[0]:
            columns["score"][row] = ""
    return columns

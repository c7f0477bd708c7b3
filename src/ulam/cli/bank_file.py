"""A bank in a file, which grows row by row so that a stopped run can go on."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Annotated, Any, BinaryIO

import msgspec

from ulam.deals.sheets import csv_cells
from ulam.deals.text_lines import Line, decoded
from ulam.errors import MAX_FILE_BYTES, UlamError, naming
from ulam.questions.play_results import BANK_VERSION
from ulam.report.bank_text import COLUMNS, Form
from ulam.report.tables import csv_line
from ulam.storage.migrations import BANK_DEFAULTS

Row = Mapping[str, Any]
_TEXT_COLUMNS = ("game", "grade", "numbering", "id", "release")
_LOCK_SECONDS = 20


class _Stored(msgspec.Struct):
    """What is read of a row."""

    version: int
    game: str
    seed: int | None
    number: int
    grade: str
    player_wins: float
    deal: dict[str, Any]
    moves: list[Any]
    rules: dict[str, Any]
    revision: int
    release: Annotated[str, msgspec.Meta(pattern=r"^\d+\.\d+\.\d")]  # Ends a line.
    filter: dict[str, list[Any]] = {}


class Overtaken(Exception):
    """Another run has written to the file since it was read."""


class BankFile:
    """Nothing is written until every row has been read and found to be this bank's own."""

    def __init__(
        self,
        path: Path,
        form: str | None,
        why_not_own: Callable[[Row], str | None],
        order: Callable[[Row], Any] | None,
    ) -> None:
        self.path, self.form, self._order = path, Form(form or _form_for(path)), order
        self.last: Row | None = None  # The row with the highest number.
        self.rows = 0
        self._end = 0  # Of the last row, or of the opening.
        self._spans: list[tuple[Any, int, int]] = []  # Each row's key, start and end.
        self._left_as = self._stamp()
        with naming(path):
            if path.exists():
                with path.open("rb") as file:
                    self._read(file, why_not_own)
            if form not in (None, self.form.name):
                raise UlamError(f"its format is {self.form.name}, not {form}")

    def _read(self, file: BinaryIO, why_not_own: Callable[[Row], str | None]) -> None:
        for number, data in enumerate(iter(lambda: file.readline(MAX_FILE_BYTES + 2), b""), 1):
            start, bare = file.tell() - len(data), data.rstrip(b" \t\r\n,")
            if bare.startswith(b"\xef\xbb\xbf"):
                start, bare = start + 3, bare[3:]
            line = Line(number, bare.decode(errors="replace")).within_limit()
            if not bare or (bare == b"]" and self.form.name == "array"):
                continue
            if not self._end:
                self.form = _form_of(line.text)
                if self.form.opening:
                    self._end = start + len(bare)
                    continue
            try:
                row = self._row(line._replace(text=data.decode(errors="replace")))
            except UlamError:
                if data.endswith(b"\n") or not _may_start_a_row(line.text, self.form):
                    raise
                return  # The run was killed while it wrote this line.
            if reason := why_not_own(row):
                raise UlamError(f"line {number} is of another bank: {reason}")
            end = len(data.rstrip(b"\r\n")) if self.form.name == "csv" else len(bare)
            self._note(row, start, start + end)

    def _row(self, line: Line) -> Row:
        try:
            if self.form.name == "csv":
                cells = zip(self.form.columns, csv_cells(line), strict=True)
                row = {
                    k: json.loads(v) if v and k not in _TEXT_COLUMNS else v or None
                    for k, v in cells
                    if v or k != "filter"  # The first release named none.
                }
            else:
                row = decoded([line._replace(text=line.text.strip("\ufeff \t\r\n,"))])
            row = BANK_DEFAULTS | row
            version = msgspec.convert(row, _Stored).version
        except UlamError:
            raise
        except (TypeError, ValueError, RecursionError, msgspec.ValidationError):
            raise UlamError(f"line {line.number}: not a whole row of a bank") from None
        if version > BANK_VERSION:
            raise UlamError(f"line {line.number}: a bank of version {version} needs a newer ulam")
        return row

    def _note(self, row: Row, start: int, end: int) -> None:
        self.rows, self._end = self.rows + 1, end
        if self.last is None or row["number"] > self.last["number"]:
            self.last = row
        self._spans.append((self._order(row) if self._order else 0, start, end))

    def _stamp(self) -> tuple[int, int] | None:
        """Adding a row changes the size, and sorting makes a new file."""
        with suppress(FileNotFoundError):
            found = self.path.stat()
            return found.st_ino, found.st_size
        return None

    @contextmanager
    def _alone(self) -> Iterator[None]:
        """Every write is made under a lock, to a file that is just as this run last saw it."""
        from filelock import FileLock, Timeout

        name = hashlib.sha256(bytes(Path.home()) + bytes(self.path.resolve())).hexdigest()[:32]
        try:
            with FileLock(Path(tempfile.gettempdir(), f"ulam-{name}.lock"), _LOCK_SECONDS):
                if self._stamp() != self._left_as:
                    raise Overtaken
                yield
                self._left_as = self._stamp()
        except Timeout:
            raise UlamError(f"{self.path}: a suspended run holds it. Resume or end that.") from None

    def add(self, row: Row | None) -> None:
        """Without a row, only mend the file's end."""
        with self._alone():
            if row and (missing := [name for name in COLUMNS if name not in self.form.columns]):
                self._rewrite(self._spans, missing)
            lead = "" if self._end else self.form.opening
            lead += self.form.joint(self.rows) if row else ""
            line = self.form.line(row).encode() if row else b""
            closing = self.form.closing if self._end or lead or line else ""
            self.path.touch()
            with self.path.open("r+b") as file:
                file.truncate(self._end)
                file.seek(self._end)
                file.write(lead.encode() + line + closing.encode())
        self._end += len(lead)
        if row:
            self._note(row, self._end, self._end + len(line))

    def sort(self) -> None:
        if self._spans != sorted(self._spans):
            with self._alone():
                self._rewrite(sorted(self._spans), [])

    def _rewrite(self, spans: list[tuple[Any, int, int]], new_columns: list[str]) -> None:
        """The copy takes the file's place in one step, so a kill loses nothing."""
        form = self.form._replace(columns=[*self.form.columns, *new_columns])
        cells = csv_line([None, *map(BANK_DEFAULTS.get, new_columns)]) if new_columns else ""
        path, self._spans = self.path.resolve(), []
        handle, name = tempfile.mkstemp(dir=path.parent, prefix=path.name)
        try:
            with path.open("rb") as old, open(handle, "wb") as new:
                new.write(form.opening.encode())
                for written, (key, start, end) in enumerate(spans):
                    old.seek(start)
                    line = old.read(end - start) + cells.encode()
                    new.write(form.joint(written).encode() + line)
                    self._spans.append((key, new.tell() - len(line), new.tell()))
                self.form, self._end = form, new.tell()
                new.write(form.closing.encode())
            shutil.copymode(path, name)
            os.replace(name, path)
        finally:
            with suppress(FileNotFoundError):
                os.remove(name)


def _form_for(path: Path) -> str:
    return {".csv": "csv", ".json": "array"}.get(path.suffix.lower(), "jsonl")


def _form_of(first_line: str) -> Form:
    columns = first_line.split(",")
    if columns[:2] == list(COLUMNS[:2]) and set(columns) <= set(COLUMNS):
        return Form("csv", columns)
    if first_line == "[":
        return Form("array")
    if not first_line.startswith("{"):
        raise UlamError("it is no bank as ulam writes one, with a line to a deal")
    return Form("jsonl")


def _may_start_a_row(text: str, form: Form) -> bool:
    start = f"{BANK_VERSION}," if form.name == "csv" else f'{{"version": {BANK_VERSION}, "game"'
    return text.startswith(start) or start.startswith(text)

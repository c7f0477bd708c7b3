"""A bank as JSON Lines, as one JSON array or as CSV. Each has one line to a deal."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from typing import Any, NamedTuple

import msgspec

from ulam.questions.play_results import BankDeal
from ulam.report.tables import csv_line

COLUMNS = tuple(field.name for field in fields(BankDeal))


class Form(NamedTuple):
    name: str  # jsonl, array or csv.
    columns: Sequence[str] = COLUMNS

    @property
    def opening(self) -> str:
        return {"jsonl": "", "array": "[", "csv": csv_line(self.columns)}[self.name]

    @property
    def closing(self) -> str:
        return "\n]\n" if self.name == "array" else "\n"

    def line(self, row: Mapping[str, Any]) -> str:
        if self.name == "csv":
            return csv_line(row[name] for name in self.columns)
        return msgspec.json.format(msgspec.json.encode(row), indent=0).decode()

    def joint(self, rows: int) -> str:
        """What comes before a line, when so many have been written."""
        return ",\n" if rows and self.name == "array" else "\n" * bool(rows or self.opening)

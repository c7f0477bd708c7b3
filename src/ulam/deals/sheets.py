"""Deals in a column of CSV, such as a bank that has been through a spreadsheet."""

import csv
from contextlib import suppress
from typing import Any, NamedTuple

from ulam.deals.text_lines import Line, decoded
from ulam.errors import MAX_FILE_BYTES, UlamError

_COLUMNS = {"deal", "version", "game", "id", "number"}  # Two of them tell a header from a title.


def csv_cells(line: Line, separator: str = ",") -> list[str]:
    csv.field_size_limit(max(csv.field_size_limit(), MAX_FILE_BYTES))
    try:
        return next(
            csv.reader([line.text], delimiter=separator, skipinitialspace=True, strict=True)
        )
    except csv.Error:
        raise UlamError(f"line {line.number}: not a whole row of CSV") from None


class Header(NamedTuple):
    columns: list[str]
    separator: str

    def request(self, line: Line) -> dict[str, Any]:
        """A row's deal with its labels, as JSON would give them."""
        cells = map(str.strip, csv_cells(line.within_limit(), self.separator))
        row = dict(zip(self.columns, cells, strict=False))
        deal, number = line._replace(text=row.get("deal", "")), row.get("number", "")
        if not deal.text:
            raise UlamError(f"line {line.number}: nothing in the column deal")
        return {
            "id": row.get("id") or None,
            "number": int(number) if number.isdecimal() and len(number) < 100 else None,
            "deal": decoded([deal]) if deal.is_json else deal.text,
        }


def header_of(line: Line) -> Header | None:
    for separator in ",;\t":
        with suppress(UlamError):
            columns = [cell.strip().lower() for cell in csv_cells(line, separator)]
            if len(_COLUMNS & {*columns}) > 1:
                return Header(columns, separator)
    return None

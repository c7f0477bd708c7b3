"""Sweeps as aligned text or CSV."""

import csv
import io
import json
import re
from collections.abc import Iterable
from typing import Any

from ulam.questions.results import Answer, Sweep, fraction_text
from ulam.report.odds_text import aligned, figure, interval_of, parts_of, setting, title_of
from ulam.storage.rows import FORMULA, as_text, label_text


def sweep_text(sweep: Sweep) -> str:
    first = sweep.rows[0]["answer"]
    rows = [[*sweep.keys, first.by or "", "label", "value", "interval", "method"]]
    for row in sweep.rows:
        for names, part in parts_of(row["answer"]):
            unit = "repeats" if part.method == "rare" else "deals"
            method = part.method + (f", {part.deals:,} {unit}" if part.deals else "")
            method += f", {part.undecided:,} undecided" if part.undecided else ""
            words = *row["set"].values(), names.get("group", ""), names.get("label", "")
            rows.append([*map(setting, words), figure(part), interval_of(part), method])
    return f"{title_of(first)}\n{aligned(rows, keeping='interval')}"


def records_of(answer: Answer) -> list[dict[str, Any]]:
    """One for each group and label, with all the digits."""

    def record(part: Answer) -> dict[str, Any]:
        low, high = part.interval or part.mean_interval or (None, None)
        exact = None if part.exact is None else fraction_text(part.exact)
        found = {"method": part.method, "probability": part.probability, "exact": exact}
        counts = {name: getattr(part, name) for name in "mean deals hits undecided seed".split()}
        return found | {"low": low, "high": high} | counts

    return [record(part) | names for names, part in parts_of(answer)]


def sweep_records(sweep: Sweep) -> list[list[Any]]:
    """A heading, and the rows."""
    found = [(row["set"], each) for row in sweep.rows for each in records_of(row["answer"])]
    names = [*{name: None for _, each in found for name in each}]
    rows = [[*cell.values(), *map(each.get, names)] for cell, each in found]
    return [[*sweep.keys, *names], *rows]


def csv_line(values: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(map(_cell, values))
    return text.getvalue().removesuffix("\r\n")


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, dict | list):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, str) and re.match(FORMULA, value):
        return f"'{value}"
    return label_text(value) if isinstance(value, bool) else value


def sweep_csv(sweep: Sweep) -> str:
    heading, *rows = sweep_records(sweep)
    for row in rows:
        for index, name in enumerate(heading):
            if name in ("group", "label") and isinstance(row[index], str):
                row[index] = as_text(row[index])
    return "\n".join(map(csv_line, [heading, *rows]))

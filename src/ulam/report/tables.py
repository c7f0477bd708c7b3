"""Sweeps and banks as aligned text or CSV."""

import csv
import io
import json
from collections.abc import Iterable
from typing import Any

from ulam.questions.play_results import BankDeal
from ulam.questions.results import Sweep
from ulam.report.odds_text import figure, interval_of, setting, title_of

_SWEEP_COLUMNS = "method probability exact low high mean deals hits undecided seed".split()
BANK_COLUMNS = "version game seed number grade player_wins deal moves rules".split()


def aligned(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(["", *map(str.ljust, row, widths)]).rstrip() for row in rows)


def sweep_text(sweep: Sweep) -> str:
    rows = [[*sweep.keys, "value", "interval", "method"]]
    for row in sweep.rows:
        answer = row["answer"]
        method = answer.method + (f", {answer.deals:,} deals" if answer.deals else "")
        method += f", {answer.undecided:,} undecided" if answer.undecided else ""
        cell = map(setting, row["set"].values())
        rows.append([*cell, figure(answer), interval_of(answer), method])
    return f"{title_of(sweep.rows[0]['answer'])}\n{aligned(rows)}"


def csv_line(values: Iterable[Any]) -> str:
    text = io.StringIO()
    csv.writer(text, lineterminator="\r\n").writerow(map(_cell, values))
    return text.getvalue().removesuffix("\r\n")


def _cell(value: Any) -> Any:
    """A spreadsheet would run text that starts like a formula."""
    if isinstance(value, dict | list):
        return json.dumps(value, separators=(",", ":"))
    if isinstance(value, str) and value.lstrip(" ").startswith(tuple("=+-@\t\r\n")):
        return f"'{value}"
    return setting(value) if isinstance(value, bool) else value


def sweep_csv(sweep: Sweep) -> str:
    lines = [csv_line([*sweep.keys, *_SWEEP_COLUMNS])]
    for row in sweep.to_dict()["rows"]:
        row["low"], row["high"] = row["interval"] or row["mean_interval"] or (None, None)
        lines.append(csv_line([*row["set"].values(), *(row[name] for name in _SWEEP_COLUMNS)]))
    return "\n".join(lines)


def bank_csv(deal: BankDeal) -> str:
    fields = deal.to_dict()
    return csv_line(fields[name] for name in BANK_COLUMNS)

"""`ulam bank`, to standard output or to a file that a later run can go on with."""

import logging
import sys
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Annotated

from ulam import inputs
from ulam.cli import options
from ulam.cli.bank_file import BankFile, Row
from ulam.cli.options import option, switch
from ulam.cli.terminal import status, watched
from ulam.errors import UlamError
from ulam.questions.bank.bank import ORDERS, BankMaker
from ulam.questions.bank.grades import filter_of, hardness
from ulam.questions.solve.solving import rules_of
from ulam.report.bank_text import Form
from ulam.report.digits import counted
from ulam.rules.settings import parse_assignments

_FORMS = {"jsonl": "jsonl", "json": "jsonl", "array": "array", "json-array": "array", "csv": "csv"}
_tell = logging.getLogger("ulam").warning


def bank(
    game: options.Game,
    count: Annotated[
        str | None, option("--count", "N", "How many deals: 100, or all of a file's.")
    ] = None,
    changes: options.Set = None,
    seed: options.Seed = "0",
    numbering: options.Numbering = None,
    deals_from: Annotated[
        str | None, option("--deals-from", "FILE", "Your own deals, in any format, or -.")
    ] = None,
    first: Annotated[str | None, option("--first", "N", "Start at this deal.")] = None,
    grade: Annotated[
        list[str] | None,
        option("--grade", "GRADE", "Only easy, medium, hard or expert. Repeatable."),
    ] = None,
    share: Annotated[
        str | None, option("--share", "LOW-HIGH", "Only such an expert_share, as in 0.2-0.5.")
    ] = None,
    order: Annotated[str, option("--order", "ORDER", "number or easy-to-hard.")] = "number",
    form: Annotated[
        str | None, option("--format", "FORMAT", "jsonl, array (one JSON array) or csv.")
    ] = None,
    save: Annotated[
        Path | None, option("--save", "FILE", "Write the bank there, or go on with the one there.")
    ] = None,
    seconds: Annotated[
        str | None, option("--seconds", "S", "Give up after so long without a find.")
    ] = None,
    workers: options.Workers = None,
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False,
    as_json: options.Json = False,
) -> None:
    """Deals proved winnable, each with its solution and a grade."""
    form = form and _FORMS[inputs.choice("format", form, _FORMS)]
    form = "csv" if as_csv else "jsonl" if as_json and form != "array" else form
    key = None if inputs.choice("order", order, ORDERS) == "number" else hardness
    rules, keeps = (
        rules_of(game, parse_assignments(changes)),
        filter_of(",".join(grade or []) or None, share),
    )
    maker = BankMaker(rules, seed, numbering, deals_from, first, keeps)
    wanted, file = maker.size(count), save and BankFile(save, form, maker.why_not_own, key)
    before = file.rows if file else 0

    def progress(made: int, tried: int) -> None:
        status.update((before + made) / wanted, f"{before + made:,} found, {tried:,} tried")

    with watched():
        left, after = max(0, wanted - before), file.last if file else None
        rows = (each.to_dict() for each in maker.deals(left, seconds, workers, progress, after))
        if file:
            made = _save(file, rows)
        else:
            made = _print(Form(form or "jsonl"), _sorted_at_the_end(rows) if key else rows)
    if count is not None and made < wanted:
        _tell(f"The deals ran out, with {made:,} of the {wanted:,} found.")


def _sorted_at_the_end(rows: Iterable[Row]) -> Iterator[Row]:
    """A run that is interrupted, or gives up, still gives what it has found."""
    found: list[Row] = []
    try:
        found.extend(rows)
    except (UlamError, KeyboardInterrupt):
        yield from sorted(found, key=hardness)
        raise
    yield from sorted(found, key=hardness)


def _print(form: Form, rows: Iterable[Row]) -> int:
    """A line ends as soon as it is known how, so that a reader of the pipe never waits."""
    made, is_array = 0, form.name == "array"
    _write(form.opening + "\n" * (form.name == "csv"))
    try:
        for row in rows:
            _write(form.joint(made) + form.line(row) if is_array else form.line(row) + "\n")
            made += 1
    finally:
        _write(form.closing * is_array)
    return made


def _write(text: str) -> None:
    status.hide()
    sys.stdout.buffer.write(text.encode())
    sys.stdout.flush()


def _save(file: BankFile, rows: Iterable[Row]) -> int:
    before = file.rows
    file.add(None)
    try:
        for row in rows:
            file.add(row)
    finally:
        _tell(
            f"{file.path} holds {counted(file.rows, 'deal')}, {file.rows - before:,} of them new."
        )
    file.sort()
    return file.rows

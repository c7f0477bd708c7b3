"""`ulam bank`, to standard output or to a file that a later run can go on with."""

from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Annotated

from ulam import inputs
from ulam.cli import options
from ulam.cli.bank_file import BankFile, Overtaken, Row
from ulam.cli.options import option, switch
from ulam.cli.terminal import on_every_core, show_bytes, status, watched
from ulam.errors import UlamError, warn
from ulam.questions.bank.bank import ORDERS, BankMaker
from ulam.questions.bank.grades import filter_of, hardness
from ulam.questions.solve.solving import rules_of
from ulam.report.bank_text import Form
from ulam.report.digits import counted
from ulam.rules.settings import parse_assignments
from ulam.storage.migrations import rules_as_stored

_FORMS = {"jsonl": "jsonl", "json": "jsonl", "array": "array", "json-array": "array", "csv": "csv"}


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
    wanted = maker.size(count)

    def rows(before: int, after: Row | None) -> Iterator[Row]:
        def progress(made: int, tried: int) -> None:
            status.update((before + made) / wanted, f"{before + made:,} found, {tried:,} tried")

        found = maker.deals(max(0, wanted - before), seconds, workers, progress, after)
        return (each.to_dict() for each in found)

    def why_not_own(row: Row) -> str | None:
        if (stored := rules_as_stored(maker.rules, row["rules"])) is not maker.rules:
            warn(f"The rules of {stored.name} have changed. This bank keeps those it began with.")
            maker.rules = stored
        return maker.why_not_own(row)

    with watched(), on_every_core("bank", rules, inputs.worker_count(workers)):
        if save:
            made = _save(lambda: BankFile(save, form, why_not_own, key), rows)
        else:
            found = rows(0, None)
            made = _print(Form(form or "jsonl"), _sorted_at_the_end(found) if key else found)
    if count is not None and made < wanted:
        warn(f"The deals ran out, with {made:,} of the {wanted:,} found.")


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
    show_bytes(text.encode())


def _save(read: Callable[[], BankFile], rows: Callable[[int, Row | None], Iterable[Row]]) -> int:
    """A run that another has overtaken reads the file again, and goes on from its new end."""
    new = 0
    while True:
        file = read()
        more = rows(file.rows, file.last)
        try:
            file.add(None)
            for row in more:
                file.add(row)
                new += 1
            file.sort()
        except Overtaken:
            continue
        except (UlamError, KeyboardInterrupt):
            _tell_size(file, new)
            raise
        _tell_size(file, new)
        return file.rows


def _tell_size(file: BankFile, new: int) -> None:
    warn(f"{file.path} holds {counted(file.rows, 'deal')}, {new:,} of them new.")

"""The commands that give odds."""

import re
from pathlib import Path
from typing import Annotated

import typer

from ulam import api, inputs
from ulam.cli import options
from ulam.cli.options import option, switch
from ulam.cli.terminal import show, show_result, status, watched
from ulam.errors import UlamError
from ulam.questions.results import Comparison
from ulam.questions.sweep import MAX_CELLS
from ulam.report.digits import counted
from ulam.report.odds_text import figure, interval_of
from ulam.report.plots import check_path
from ulam.report.tables import sweep_csv
from ulam.rules.settings import parse_assignments


def _progress(answer: api.Answer) -> None:
    deals = counted(answer.deals or 0, "deal")
    status.update(answer.done, f"{figure(answer)} ({interval_of(answer)}), {deals}")


def odds(
    game: options.Game,
    of: options.Of = "win",
    changes: options.Set = None,
    method: options.Method = "auto",
    deals: options.Deals = None,
    precision: options.Precision = None,
    seconds: options.Seconds = None,
    seed: options.Seed = "0",
    workers: options.Workers = None,
    confidence: options.Confidence = "0.95",
    claim: Annotated[str | None, option("--claim", "P", "Test a figure, such as 1/256.")] = None,
    plot: options.Plot = None,
    shuffle: options.Shuffle = "perfect",
    player: options.Player = None,
    all_known: Annotated[bool, switch("--all-known", "Also solve the player's deals.")] = False,
    deal_seconds: options.DealSeconds = None,
    memory: options.Memory = None,
    save: Annotated[Path | None, option("--save", "FILE", "Keep the run, or resume it.")] = None,
    cluster: Annotated[
        str | None, option("--cluster", "ADDRESS", "A Dask scheduler, or local.")
    ] = None,
    as_json: options.Json = False,
) -> None:
    """The chance of winning, of having no move, or of each number of passes."""
    if plot:
        check_path(plot)
    with watched(as_json):
        answer = api.odds(
            game,
            of=of,
            set=parse_assignments(changes),
            method=method,
            deals=deals,
            precision=precision,
            seconds=seconds,
            seed=seed,
            workers=workers,
            confidence=confidence,
            claim=claim,
            shuffle=shuffle,
            player=player,
            all_known=all_known,
            deal_seconds=deal_seconds,
            memory=memory,
            save=save,
            cluster=cluster,
            progress=_progress,
        )
    show_result(answer, as_json)
    if plot:
        api.plot(answer, plot)


def compare(
    game: options.Game,
    other: Annotated[str | None, typer.Argument(metavar="[GAME]", help="The second game.")] = None,
    second_changes: Annotated[
        list[str] | None, option("--with", "KEY=VALUE", "Change a rule of the second. Repeatable.")
    ] = None,
    of: options.Of = "win",
    changes: options.Set = None,
    deals: options.Deals = None,
    precision: options.Precision = None,
    seconds: options.Seconds = None,
    seed: options.Seed = "0",
    workers: options.Workers = None,
    confidence: options.Confidence = "0.95",
    shuffle: options.Shuffle = "perfect",
    player: options.Player = None,
    deal_seconds: options.DealSeconds = None,
    memory: options.Memory = None,
    as_json: options.Json = False,
) -> None:
    """Two games, or one with a changed rule, on the same deals."""

    def progress(found: Comparison) -> None:
        both = f"{figure(found.first)} against {figure(found.second)}"
        status.update(found.first.done, f"{both}, {counted(found.deals, 'deal')}")

    with watched(as_json):
        found = api.compare(
            game,
            other,
            changes=parse_assignments(second_changes),
            of=of,
            set=parse_assignments(changes),
            deals=deals,
            precision=precision,
            seconds=seconds,
            seed=seed,
            workers=workers,
            confidence=confidence,
            shuffle=shuffle,
            player=player,
            deal_seconds=deal_seconds,
            memory=memory,
            progress=progress,
        )
    show_result(found, as_json)


def sweep(
    game: options.Game,
    grid: Annotated[
        list[str], typer.Argument(metavar="KEY=A,B,C...", help="One or two keys. 1..5 is a range.")
    ],
    of: options.Of = "win",
    changes: options.Set = None,
    method: options.Method = "auto",
    deals: options.Deals = None,
    precision: options.Precision = None,
    seconds: options.Seconds = None,
    seed: options.Seed = "0",
    workers: options.Workers = None,
    confidence: options.Confidence = "0.95",
    plot: options.Plot = None,
    shuffle: options.Shuffle = "perfect",
    player: options.Player = None,
    deal_seconds: options.DealSeconds = None,
    memory: options.Memory = None,
    form: Annotated[str, option("--format", "FORMAT", "table, csv or json.")] = "table",
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False,
    as_json: options.Json = False,
) -> None:
    """The odds over a grid of rules. A budget is for each cell."""
    if as_json or as_csv:
        form = "json" if as_json else "csv"
    form = inputs.choice("format", form, ("table", "csv", "json"))
    axes = {key: _values(text) for key, text in parse_assignments(grid).items()}
    if len(axes) < len(grid):
        raise UlamError("a sweep takes each key once")
    if plot:
        check_path(plot)
    with watched(form == "json"):
        found = api.sweep(
            game,
            axes,
            of=of,
            set=parse_assignments(changes),
            method=method,
            deals=deals,
            precision=precision,
            seconds=seconds,
            seed=seed,
            workers=workers,
            confidence=confidence,
            shuffle=shuffle,
            player=player,
            deal_seconds=deal_seconds,
            memory=memory,
            progress=_progress,
        )
    if form == "csv":
        show(sweep_csv(found))
    else:
        show_result(found, form == "json")
    if plot:
        api.plot(found, plot)


def _values(text: str) -> list[str]:
    values: list[str] = []
    for word in filter(None, map(str.strip, text.split(","))):
        span = re.fullmatch(r"([0-9]{1,9})\.\.([0-9]{1,9})", word)
        values += (
            map(str, range(int(span[1]), int(span[2]) + 1)[: MAX_CELLS + 1]) if span else [word]
        )
    return values

"""The commands that deal with single deals."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import closing
from pathlib import Path
from typing import Annotated, TextIO

import typer

from ulam import api, inputs
from ulam.cli import options
from ulam.cli.options import option, switch
from ulam.cli.terminal import show, show_json, show_result, status, watched
from ulam.deals.board_format import write_board
from ulam.deals.position import Position
from ulam.deals.reader import read_deals
from ulam.errors import MAX_FILE_BYTES, UlamError, read_text, unreadable
from ulam.questions.dealing import SEARCH_SECONDS, deal_number, dealer_for, position_of
from ulam.questions.play_results import Deal, Hint, Solution
from ulam.questions.solving import SOLVE_SECONDS, Solver, positions_in, rules_of
from ulam.referee.notation import read_moves
from ulam.report.play_text import deal_title, hint_text, solution_text
from ulam.report.tables import BANK_COLUMNS, bank_csv, csv_line
from ulam.rules.schema import Rules
from ulam.rules.settings import parse_assignments
from ulam.running.pools import Threads, as_they_come

_DEAL_FORMATS = {"text": "text", "json": "json", "board": "board"}
_DEAL_FORMATS |= {"jsonl": "json", "solvitaire": "json", "fc-solve": "board", "pysol": "board"}


def _numbers(first: str | None, count: str, numbering: str | None) -> range:
    start = deal_number(first, numbering)
    return range(start, start + inputs.whole("count", count, 1, inputs.MAX_DEALS))


def deal(
    game: options.Game,
    changes: options.Set = None,
    number: options.Number = None,
    seed: options.Seed = "0",
    numbering: options.Numbering = None,
    count: options.Count = "1",
    where: Annotated[
        str | None, option("--where", "OUTCOME", "The first deal that is a win, loss or no-move.")
    ] = None,
    form: Annotated[
        str, option("--format", "FORMAT", "text; json (Solvitaire's); board (fc-solve's, PySol's).")
    ] = "text",
    shuffle: options.Shuffle = "perfect",
    seconds: Annotated[str, option("--seconds", "S", "For --where.")] = str(SEARCH_SECONDS),
    workers: options.Workers = None,
    memory: options.Memory = None,
    as_json: options.Json = False,
) -> None:
    """Show a deal, or write it to a file that solve reads."""
    form = _DEAL_FORMATS[inputs.choice("format", form, _DEAL_FORMATS)]
    found, numbers = api.load(game, parse_assignments(changes)), _numbers(number, count, numbering)
    if where is not None and len(numbers) > 1:
        raise UlamError("--where finds one deal, so it takes no --count")
    with watched():
        for each in numbers:
            dealt = api.deal(
                found,
                number if where else each,
                seed=seed,
                numbering=numbering,
                shuffle=shuffle,
                where=where,
                seconds=seconds,
                workers=workers,
                memory=memory,
            )
            if as_json or form == "json":
                show_json(dealt.to_dict() if as_json else dealt.deal)
            else:
                parting = {"text": "\n", "board": "---\n"}[form] * (each > numbers[0])
                show(parting + (_board(dealt) if form == "board" else str(dealt)))


def _board(dealt: Deal) -> str:
    rules, position = dealt.dealt
    if not (isinstance(rules, Rules) and isinstance(position, Position)):
        raise UlamError("a game function has a deck, but no board. Use --format json.")
    return write_board(rules, position)


def _standard_input() -> TextIO:
    """A reader of its own, as Python aborts if it exits while a thread waits on `sys.stdin`."""
    return open(sys.stdin.fileno(), encoding="utf-8-sig", closefd=False)


def _positions(rules: Rules, file: str) -> Iterator[Position]:
    if file == "-":
        return read_deals(rules, _standard_input(), "standard input")
    return positions_in(rules, Path(file))


def solve(
    game: options.Game,
    file: Annotated[
        str | None, typer.Argument(metavar="[FILE|-]", help="Deals or positions to solve.")
    ] = None,
    changes: options.Set = None,
    number: options.Number = None,
    seed: options.Seed = "0",
    numbering: options.Numbering = None,
    count: options.Count = "1",
    seconds: Annotated[str, option("--seconds", "S", "For each deal.")] = str(SOLVE_SECONDS),
    memory: options.Memory = None,
    workers: options.Workers = None,
    drawn: Annotated[bool, switch("--show", "Draw the table after each move.")] = False,
    hint: Annotated[bool, switch("--hint", "Say which legal moves keep the win.")] = False,
    as_json: options.Json = False,
) -> None:
    """Can a deal be won with every card known, and how?"""
    rules, threads = rules_of(game, parse_assignments(changes)), inputs.worker_count(workers)
    jobs: Iterable[tuple[str, Position]]
    if file is None:
        dealer = dealer_for(seed, "perfect", numbering)
        jobs = (
            (deal_title(each, dealer.seed, numbering), position_of(rules, dealer, each, numbering))
            for each in _numbers(number, count, numbering)
        )
    elif (number, numbering, count) != (None, None, "1"):
        raise UlamError("give a file or a deal's number, not both")
    else:
        jobs = ((f"Deal {i}", each) for i, each in enumerate(_positions(rules, file), 1))
    with watched(), closing(Threads(threads)) as pool:
        solver = Solver(rules, seconds, memory, threads, pool.stop)

        def answer(title: str, start: Position) -> tuple[str, Solution | Hint]:
            return title, solver.hint(start) if hint else solver.solve(start)

        for title, found in as_they_come(pool, answer, jobs):
            if as_json:
                show_json(found.to_dict())
            else:
                show(
                    hint_text(found)
                    if isinstance(found, Hint)
                    else solution_text(found, title, drawn)
                )


def verify(
    game: options.Game,
    deal: Annotated[str, typer.Argument(metavar="DEAL", help="A file with one deal, or -.")],
    moves: Annotated[
        str, typer.Argument(metavar="MOVES", help="A solution: JSON, words or fc-solve's notation.")
    ],
    changes: options.Set = None,
    as_json: options.Json = False,
) -> None:
    """Replay a solution, and name the first illegal move."""
    rules = rules_of(game, parse_assignments(changes))
    if deal == moves == "-":
        raise UlamError("only one of the two files can be standard input")
    try:
        piped = _standard_input().read(MAX_FILE_BYTES) if "-" in (deal, moves) else ""
    except UnicodeError as error:
        raise unreadable("standard input", error) from None
    text = piped if moves == "-" else read_text(Path(moves))
    try:
        read_moves(text)
    except UlamError as error:
        raise UlamError(f"{moves}: {error}") from None
    found = api.verify(rules, piped if deal == "-" else Path(deal), text)
    show_result(found, as_json)
    raise typer.Exit(0 if found.valid else 1)


def bank(
    game: options.Game,
    count: Annotated[str, option("--count", "N", "How many deals.")] = "100",
    changes: options.Set = None,
    seed: options.Seed = "0",
    grade: Annotated[
        list[str] | None,
        option("--grade", "GRADE", "Only easy, medium, hard or expert. Repeatable."),
    ] = None,
    form: Annotated[str, option("--format", "FORMAT", "jsonl or csv.")] = "jsonl",
    workers: options.Workers = None,
    as_csv: Annotated[bool, switch("--csv", "Print CSV.")] = False,
    as_json: options.Json = False,
) -> None:
    """Deals proved winnable, each with its solution and a grade."""
    as_csv |= inputs.choice("format", form, ("jsonl", "json", "csv")) == "csv" and not as_json
    settings, grades = parse_assignments(changes), ",".join(grade) if grade else None
    found = api.bank(game, count, set=settings, seed=seed, grade=grades, workers=workers)
    total = inputs.whole("count", count, 1, inputs.MAX_DEALS)
    with watched():
        if as_csv:
            show(csv_line(BANK_COLUMNS))
        for made, each in enumerate(found, 1):
            if as_csv:
                show(bank_csv(each))
            else:
                show_json(each.to_dict())
            status.update(made / total, f"{made:,} of the first {each.number:,} deals")

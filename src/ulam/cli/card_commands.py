"""`ulam deal` and `ulam verify`."""

from collections.abc import Iterable
from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from ulam import api, inputs
from ulam.cli import options
from ulam.cli.options import option
from ulam.cli.terminal import show, show_json, show_result, watched
from ulam.deals.board_format import write_board
from ulam.deals.position import Position
from ulam.deals.reader import opened
from ulam.deals.shuffle import Dealer
from ulam.errors import MAX_FILE_BYTES, UlamError, naming, read_text, warn
from ulam.questions.dealing import SEARCH_SECONDS, deal_of
from ulam.questions.numbers import deal_numbers, dealer_for
from ulam.questions.play_results import Deal
from ulam.questions.solve.solving import rules_of
from ulam.referee.notation import read_moves
from ulam.rules.catalogue import Game
from ulam.rules.schema import Rules
from ulam.rules.settings import parse_assignments
from ulam.rules.shape import shape_of

Numbers = Annotated[
    list[str] | None,
    option("--number", "N", "Deals from 1, such as 617, ms617, 1,5,9 or 10-20. Repeatable."),
]
_MICROSOFT_DEPTHS = (7, 7, 7, 7, 6, 6, 6, 6)
_DEAL_FORMATS = {"text": "text", "json": "json", "board": "board"}
_DEAL_FORMATS |= {"jsonl": "json", "solvitaire": "json", "fc-solve": "board", "pysol": "board"}


def mention_microsoft(game: Game, dealer: Dealer, numbering: str | None) -> None:
    """A FreeCell deal's number mostly means Microsoft's."""
    is_like_freecell = isinstance(game, Rules) and shape_of(game).depths == _MICROSOFT_DEPTHS
    if is_like_freecell and numbering is None and dealer == Dealer():
        warn("These are ulam's own deal numbers. For Microsoft FreeCell's, add --numbering ms.")


def deal(
    game: options.Game,
    changes: options.Set = None,
    number: Numbers = None,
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
    found = api.load(game, parse_assignments(changes))
    ranges, own_numbering = deal_numbers(number or [], count, numbering)
    dealer = dealer_for(seed, shuffle, own_numbering)
    if where is not None and (number or ranges != [range(1, 2)]):
        raise UlamError("--where finds the first such deal, so it takes no --number or --count")
    if number:
        mention_microsoft(found, dealer, own_numbering)
    with watched():
        deals: Iterable[Deal] = (
            deal_of(found, dealer, each, own_numbering) for each in chain(*ranges)
        )
        if where is not None:
            first = api.deal(
                found,
                seed=seed,
                numbering=numbering,
                shuffle=shuffle,
                where=where,
                seconds=seconds,
                workers=workers,
                memory=memory,
            )
            if first.undecided and form != "text":
                warn("%d earlier deals stayed undecided.", len(first.undecided))
            deals = [first]
        for index, dealt in enumerate(deals):
            if as_json or form == "json":
                show_json(dealt.to_dict() if as_json else dealt.deal)
            else:
                parting = {"text": "\n", "board": "---\n"}[form] * (index > 0)
                show(parting + (_board(dealt) if form == "board" else str(dealt)))


def _board(dealt: Deal) -> str:
    rules, position = dealt.dealt
    if not (isinstance(rules, Rules) and isinstance(position, Position)):
        raise UlamError("a game function has a deck, but no board. Use --format json.")
    return write_board(rules, position)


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
    text = _piped() if moves == "-" else read_text(Path(moves))
    with naming(moves):
        read_moves(text)
    found = api.verify(rules, Path(deal), text)
    show_result(found, as_json)
    raise typer.Exit(0 if found.valid else 1)


def _piped() -> str:
    with opened("-") as (file, _):
        return file.read(MAX_FILE_BYTES)

"""The `ulam` command."""

import atexit
import gc
import io
import logging
import os
import sys
from typing import Annotated

import typer

from ulam.cli import (
    advise_command,
    bank_command,
    card_commands,
    odds_commands,
    other_commands,
    solve_command,
)
from ulam.cli.terminal import status
from ulam.errors import UlamError
from ulam.version import __version__

BAD_INPUT = 2
YOUNG_OBJECTS = 100_000

app = typer.Typer(
    help="What are the odds? Exact counts, simulation and solvers for solitaire games.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
for _command in (
    other_commands.games,
    odds_commands.odds,
    card_commands.deal,
    solve_command.solve,
    advise_command.advise,
    card_commands.verify,
    odds_commands.compare,
    odds_commands.sweep,
    odds_commands.merge,
    odds_commands.undecided,
    bank_command.bank,
    other_commands.serve,
):
    app.command()(_command)


def _show_version(asked: bool) -> None:
    if asked:
        print(f"ulam {__version__}")
        raise typer.Exit


_VERSION = typer.Option("--version", callback=_show_version, help="Show the version and exit.")


@app.callback()
def _before_any_command(version: Annotated[bool, _VERSION] = False) -> None:
    pass


def main() -> None:
    # Numba's import leaves much that lives on. Scanning it for cycles slows the start and the end.
    gc.set_threshold(YOUNG_OBJECTS)
    atexit.register(gc.freeze)
    # A file or pipe would get the system's code page, which may have no suits.
    for stream in sys.stdout, sys.stderr:
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=None if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    logging.getLogger("ulam").addHandler(status)
    try:
        app(prog_name="ulam")
    except UlamError as error:
        print(f"ulam: {error}", file=sys.stderr)
        sys.exit(BAD_INPUT)
    except OSError as error:  # Such as a full disk behind standard output.
        print(f"ulam: {error}", file=sys.stderr)
        os._exit(BAD_INPUT)

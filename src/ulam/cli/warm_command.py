"""`ulam warm`, which compiles before anybody waits."""

import time
from contextlib import closing
from typing import Annotated

import typer

from ulam import inputs
from ulam.cli import options
from ulam.cli.options import option
from ulam.cli.terminal import show, status, watched
from ulam.errors import UlamError
from ulam.questions.solve.solving import rules_of
from ulam.rules import catalogue
from ulam.rules.schema import Rules
from ulam.rules.settings import parse_assignments

_GAMES = "Built-in names or .toml rules files. By default, every built-in game."


def warm(
    games: Annotated[list[str] | None, typer.Argument(metavar="[GAME]...", help=_GAMES)] = None,
    changes: options.Set = None,
    workers: Annotated[
        int | None, option("--workers", "N", "Processes; by default one for each core.")
    ] = None,
) -> None:
    """Compile the games' searches and players now, so that no later command waits for that."""
    if changes and not games:
        raise UlamError("--set needs a game, as in: ulam warm klondike --set stock.passes=3")
    count, began = inputs.worker_count(workers), time.monotonic()
    chosen = [rules_of(game, parse_assignments(changes)) for game in games or ()]
    with watched():
        import numba

        from ulam.jit.cache import cache_folder, is_writable
        from ulam.questions.warm.helpers import Helpers
        from ulam.questions.warm.rehearsals import jobs_for

        if numba.config.DISABLE_JIT:
            raise UlamError("NUMBA_DISABLE_JIT is set, so there is nothing to compile")
        if not is_writable(folder := cache_folder()):
            raise UlamError(f"{folder} can't be written. NUMBA_CACHE_DIR names another folder.")
        built_in = (catalogue.load(name) for name in catalogue.games())
        jobs = jobs_for(chosen or (game for game in built_in if isinstance(game, Rules)))
        with closing(Helpers(jobs, count)) as helpers:
            status.update(None, "Compiling")
            for done, ((rules, _), fault) in enumerate(helpers.results(), 1):
                if fault:
                    raise UlamError(f"compiling for {rules.name} failed: {fault}")
                status.update(done / len(jobs), f"Compiled {done} of {len(jobs)} parts")
    show(f"The kernels are in {folder}, after {time.monotonic() - began:.0f} s.")

"""Results to standard output; progress and messages to standard error."""

import logging
import re
import sys
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import typer

from ulam.questions.results import Interrupted, Result, json_line

QUIET_SECONDS = 0.7  # Shorter runs need no progress bar.
LOG_SECONDS = 10  # Between lines, when standard error is a file.
_RED_CARD = re.compile(r"\b(?:10|[2-9AJQK])[♦♥]")


def show(text: str) -> None:
    """Typer drops the colours when the output is no terminal."""
    status.hide()
    typer.echo(_RED_CARD.sub(lambda card: typer.style(card[0], fg="red"), text))


def show_json(data: Any) -> None:
    show_bytes(json_line(data))


def show_bytes(lines: bytes) -> None:
    status.hide()
    sys.stdout.buffer.write(lines)
    sys.stdout.flush()


def show_result(result: Result, as_json: bool) -> None:
    if as_json:
        show_json(result.to_dict())
    else:
        show(str(result))


class Status(logging.Handler):
    """The progress bar, which messages and results push aside."""

    def __init__(self) -> None:
        super().__init__()
        self._live: Any = None
        self._quiet_until = 0.0

    def emit(self, record: logging.LogRecord) -> None:
        self.hide()
        print(record.getMessage(), file=sys.stderr, flush=True)

    def begin(self) -> None:
        wait = QUIET_SECONDS if sys.stderr.isatty() else LOG_SECONDS
        self._quiet_until = time.monotonic() + wait

    def update(self, share: float, text: str) -> None:
        if time.monotonic() < self._quiet_until:
            return
        if not sys.stderr.isatty():
            print(f"{share:4.0%}  {text}", file=sys.stderr, flush=True)
            self.begin()
            return
        if self._live is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            words = TextColumn("{task.description}", markup=False)
            columns = BarColumn(20), TaskProgressColumn(), words
            self._live = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._live.add_task("", total=1)
            self._live.start()
        self._live.update(self._live.task_ids[0], completed=share, description=text)

    def hide(self, for_good: bool = False) -> None:
        if self._live is not None and (for_good or sys.stdout.isatty()):
            self._live.stop()
            self._live = None
            self.begin()


status = Status()


@contextmanager
def watched(as_json: bool = False) -> Iterator[None]:
    """Allow a progress bar, and on Ctrl-C print the result so far."""
    status.begin()
    try:
        yield
    except KeyboardInterrupt as stop:
        status.hide(for_good=True)
        print("Interrupted.", file=sys.stderr)
        if isinstance(stop, Interrupted):
            show_result(stop.result, as_json)
        raise typer.Exit(130) from None
    finally:
        status.hide(for_good=True)

"""Results to standard output; progress and messages to standard error."""

import logging
import re
import sys
import threading
import time
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

import typer

from ulam.questions.results import Interrupted, Result, json_line
from ulam.rules.schema import Rules

QUIET_SECONDS = 0.7  # Shorter runs need no progress bar.
LOG_SECONDS = 10  # Between lines, when standard error is a file.
COMPILING = "ulam.compiling"  # The logger of jit/progress.py.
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
        self._drawing = threading.RLock()  # Any thread may be compiling.

    def emit(self, record: logging.LogRecord) -> None:
        message = record.getMessage()
        if (record.name, record.levelno) != (COMPILING, logging.DEBUG):
            self.hide()
            print(message, file=sys.stderr, flush=True)
        elif message:
            self.update(None, message)
        else:
            self.hide(for_good=True)

    def begin(self) -> None:
        wait = QUIET_SECONDS if sys.stderr.isatty() else LOG_SECONDS
        self._quiet_until = time.monotonic() + wait

    def update(self, share: float | None, text: str) -> None:
        """With no share, the bar only pulses."""
        if share is None or time.monotonic() >= self._quiet_until:
            if sys.stderr.isatty():
                with self._drawing:
                    self._draw(share, text)
            elif share is not None:
                print(f"{share:4.0%}  {text}", file=sys.stderr, flush=True)
                self.begin()

    def _draw(self, share: float | None, text: str) -> None:
        if self._live is None:
            from rich.console import Console
            from rich.progress import BarColumn, Progress, TaskProgressColumn, TextColumn

            words = TextColumn("{task.description}", markup=False)
            columns = BarColumn(20), TaskProgressColumn(), words
            self._live = Progress(
                *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
            )
            self._live.add_task("", total=1)
        self._live.tasks[0].total = None if share is None else 1
        self._live.update(self._live.task_ids[0], completed=share, description=text)
        self._live.start()

    def hide(self, for_good: bool = False) -> None:
        with self._drawing:
            if self._live is not None and (for_good or sys.stdout.isatty()):
                self._live.stop()
                self._live = None
                self.begin()


status = Status()


def on_every_core(command: str, rules: Rules, cores: int) -> AbstractContextManager[None]:
    """For whatever the command has to compile."""
    from ulam.questions.warm.ahead import compiling_ahead

    return compiling_ahead(command, rules, cores)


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

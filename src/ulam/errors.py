"""The errors and warnings that users are meant to read."""

import difflib
import logging
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

MAX_FILE_BYTES = 1_000_000
warn = logging.getLogger("ulam").warning


class UlamError(ValueError):
    """Bad input, or a question that no engine covers. The message names the cause."""


class IllegalMove(UlamError):
    """A well-formed move that the rules forbid."""


class NoBound(UlamError):
    """A score with every card known can't be bounded by a search that is not done."""


def require(holds: object, message: str) -> None:
    if not holds:
        raise UlamError(message)


@contextmanager
def naming(where: object) -> Iterator[None]:
    """An error raised inside begins with the file, line or key that it is about."""
    try:
        yield
    except UlamError as error:
        raise UlamError(f"{where}: {error}") from None


def clip(value: object) -> str:
    """Quote a user's value, short enough for one line."""
    text = repr(value)
    return text if len(text) <= 60 else text[:57] + "..."


def unknown(kind: str, given: object, known: Iterable[str], otherwise: str = "") -> UlamError:
    """The error for a misspelt name, with its nearest match."""
    names = list(known)
    nearest = difflib.get_close_matches(str(given)[:100], names, n=1)
    advice = f"Did you mean '{nearest[0]}'?" if nearest else otherwise
    return UlamError(
        f"unknown {kind} {clip(given)}. {advice or 'Choose from: ' + ', '.join(names)}"
    )


def unreadable(path: object, error: OSError | UnicodeError) -> UlamError:
    if isinstance(error, OSError):
        return UlamError(f"{path}: {error.strerror}")
    return UlamError(f"{path}: not UTF-8 text. Save it with the encoding UTF-8.")


def read_text(path: Path) -> str:
    """A small text file, or the reason why it can't be read."""
    try:
        with path.open(encoding="utf-8-sig") as file:
            text = file.read(MAX_FILE_BYTES + 1)
    except (OSError, UnicodeError) as error:
        raise unreadable(path, error) from None
    if len(text) > MAX_FILE_BYTES:
        raise UlamError(f"{path}: larger than the limit of 1 MB")
    return text

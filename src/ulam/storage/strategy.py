"""A strategy as a CSV file."""

import csv
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from ulam.errors import UlamError
from ulam.storage.rows import as_text

_HEADER_END = "choice,value,next best,its value,chance"


def strategy_path(name: str | os.PathLike[str]) -> Path:
    """Checked before the count."""
    path = Path(name)
    if path.suffix.lower() != ".csv":
        raise UlamError(f"{path}: a strategy's name must end in .csv. For a picture, use --plot.")
    if not path.parent.is_dir():
        raise UlamError(f"{path}: there is no such folder")
    try:
        with path.open(encoding="utf-8", errors="replace") as file:
            start = file.read(1 << 20)
    except FileNotFoundError:
        return path
    except OSError as error:
        raise UlamError(f"{path}: {error.strerror}") from None
    if start and _HEADER_END not in start:
        raise UlamError(f"{path}: it holds other data. It is unchanged; choose another file.")
    return path


def write_strategy(path: Path, rows: Iterable[list[Any]]) -> None:
    """The file is replaced only once all of it is written."""
    draft = path.with_name(f"{path.name}.{os.getpid()}.draft")
    try:
        with draft.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            texts = ([as_text(c) if isinstance(c, str) else c for c in row] for row in rows)
            csv.writer(file).writerows(texts)
        draft.replace(path)
    except OSError as error:
        raise UlamError(f"{path}: {error.strerror}") from None
    finally:
        draft.unlink(missing_ok=True)

"""What the expert likes, by kind of game. Banks' shares and saved runs rest on these numbers."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

TASTES_FILE = Path(__file__).with_name("tastes.toml")


@cache
def taste_tables() -> dict[str, dict[str, int]]:
    return tomllib.loads(TASTES_FILE.read_text(encoding="utf-8"))


def tastes_for(kind: str, record: np.dtype) -> tuple[int, ...]:
    """The values of a record's fields. What a table leaves out is zero."""
    table = taste_tables()[kind]
    return tuple(table.get(name, 0) for name in record.names or ())

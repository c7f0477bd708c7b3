"""The expert's weights, by kind of game."""

import tomllib
from functools import cache
from pathlib import Path

import numpy as np

WEIGHTS_FILE = Path(__file__).with_name("weights.toml")


@cache
def weight_tables() -> dict[str, dict[str, int]]:
    return tomllib.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))


def weights_for(kind: str, record: np.dtype) -> tuple[int, ...]:
    """The values of a record's fields. What a table leaves out is zero."""
    table = weight_tables()[kind]
    return tuple(table.get(name, 0) for name in record.names or ())

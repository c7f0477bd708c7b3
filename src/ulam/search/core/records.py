"""The types of the records in which kernels get their rules and keep their state."""

from typing import Any

import numpy as np


def record(numbers: str, *others: tuple[Any, ...]) -> np.dtype:
    """A whole number for each word of `numbers`, and then fields as NumPy takes them."""
    return np.dtype([*[(name, np.int64) for name in numbers.split()], *others], align=True)

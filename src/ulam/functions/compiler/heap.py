"""Python's data, laid out as compiled code reads it."""

from collections import Counter, defaultdict, deque
from typing import Any

import msgspec
import numpy as np

from ulam.functions import tags
from ulam.jit import Array

_ROWS: dict[type, int] = {tuple: tags.TUPLE, list: tags.LIST, deque: tags.DEQUE, range: tags.VIEW}
_MAPPINGS: dict[type, int] = {dict: tags.DICT, Counter: tags.COUNTER, defaultdict: tags.DEFAULTS}
MAX_ITEMS = 10**7


class NotData(Exception):
    pass


class Heap:
    """Its rows are frozen, and last as long as it does."""

    def __init__(self) -> None:
        self.mappings: list[int] = []  # Compiled code gives each its hash table.
        self._arrays: list[Array] = []
        self._placed: dict[Any, tuple[tuple[int, int], Any]] = {}

    def put(self, value: Any) -> tuple[int, int]:
        """The value's tag and word."""
        kind = type(value)
        if value is None:
            return tags.NONE, 0
        if kind is bool or (kind is int and -(2**63) <= value < 2**63):
            return tags.BOOL if kind is bool else tags.INT, int(value)
        if kind is float:
            return tags.FLOAT, int(np.float64(value).view(np.int64))
        key = value if kind is str else id(value)
        if key not in self._placed:
            self._placed[key] = self._container(value), value
        return self._placed[key][0]

    def _container(self, value: Any) -> tuple[int, int]:
        kind = type(value)
        if kind is str:
            return tags.STR, self._row([*map(ord, value)])
        if kind in _ROWS and len(value) <= MAX_ITEMS and not getattr(value, "maxlen", None):
            return _ROWS[kind], self._row(value)
        if kind in _MAPPINGS or kind in (set, frozenset):
            values = self._row(value.values()) if kind in _MAPPINGS else 0
            self.mappings.append(self._row(value, values))
            return _MAPPINGS.get(kind, tags.SET), self.mappings[-1]
        if isinstance(value, msgspec.Struct):
            return self.record(msgspec.structs.asdict(value))
        if isinstance(value, tuple) and hasattr(value, "_asdict"):
            return self.record(value._asdict())
        raise NotData(kind.__name__ if kind is not int else "whole number beyond 64 bits")

    def record(self, fields: dict[str, Any]) -> tuple[int, int]:
        return tags.RECORD, self._row(fields.values(), self._row(fields))

    def _row(self, items: Any, extra: int = 0) -> int:
        pairs = [self.put(item) for item in items]
        row = np.zeros(tags.HEADER + len(pairs), np.int64)
        kinds = np.array([tag for tag, _ in pairs], np.int8)
        words = row[tags.HEADER :]
        words[:] = [word for _, word in pairs]
        row[: tags.INDEX] = len(pairs), tags.FROZEN, words.ctypes.data, kinds.ctypes.data, extra
        self._arrays += [row, kinds]
        return int(row.ctypes.data)

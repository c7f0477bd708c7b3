"""Python's data, laid out as compiled code reads it."""

from collections import Counter, defaultdict, deque, namedtuple
from typing import Any

import msgspec
import numpy as np

from ulam.functions import tags
from ulam.jit import Array

_ROWS: dict[type, int] = {tuple: tags.TUPLE, list: tags.LIST, deque: tags.DEQUE, range: tags.RANGE}
_MAPPINGS: dict[type, int] = {dict: tags.DICT, Counter: tags.COUNTER, defaultdict: tags.DEFAULTDICT}
_SETS: dict[type, int] = {set: tags.SET, frozenset: tags.FROZENSET}
_RECORD = namedtuple("_RECORD", "")
_TAGS = _ROWS | _MAPPINGS | _SETS | {str: tags.STR, int: tags.INT, bool: tags.BOOL}
MAX_ITEMS = 10**7


class NotData(Exception):
    pass


def tags_with(method: str) -> int:
    """A bit for each tag whose values have this method in Python. A record's may be a field."""
    found = [tag for kind, tag in _TAGS.items() if hasattr(kind, method)]
    hidden = range(tags.CARD, tags.RED + 1) if hasattr(int, method) else ()
    return sum(1 << tag for tag in (*found, *hidden))


def is_record(kind: Any) -> bool:
    """A class of named tuples that leaves their operators as they are."""
    if getattr(kind, "__bases__", ()) != (tuple,) or not hasattr(kind, "_fields"):
        return False
    added = [name for name in vars(kind).keys() - vars(_RECORD) if callable(vars(kind)[name])]
    return not any(name.startswith("__") and "annotate" not in name for name in added)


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
        if kind is float and value == value:
            return tags.FLOAT, int(np.float64(value).view(np.int64))
        key = value if kind is str else id(value)
        if key not in self._placed:
            self._placed[key] = self._container(value), value
        return self._placed[key][0]

    def _container(self, value: Any) -> tuple[int, int]:
        kind = type(value)
        if kind is str:
            return tags.STR, self._row([*map(ord, value)])
        if kind in _ROWS and len(value) <= MAX_ITEMS and getattr(value, "maxlen", None) is None:
            return _ROWS[kind], self._row(value)
        if kind in _MAPPINGS or kind in _SETS:
            values = self._row(value.values()) if kind in _MAPPINGS else 0
            self.mappings.append(self._row(value, values))
            return _TAGS[kind], self.mappings[-1]
        if isinstance(value, msgspec.Struct) and kind.__module__.startswith("ulam."):
            return self.record(msgspec.structs.asdict(value))
        if is_record(kind):
            return self.record(value._asdict())
        raise NotData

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

"""Kernels run by the interpreter, so that they can be tested and stepped through.

Their code is not rewritten. It is handed stand-ins that act as Numba's values do: numbers of any
width are read as 64 bits and wrap around, and a record's fields are attributes.
"""

from collections.abc import Callable
from functools import cache, wraps
from types import CellType, FunctionType, ModuleType
from typing import Any

import numpy as np

BINARY = "add", "sub", "mul", "and", "or", "xor", "lshift", "rshift"


class Int64(int):
    pass


class UInt64(int):
    pass


def _wrapped(value: int, is_unsigned: bool = False) -> int:
    return UInt64(value % 2**64) if is_unsigned else Int64((value + 2**63) % 2**64 - 2**63)


def _define(name: str) -> None:
    operation, is_shift = getattr(int, f"__{name}__"), name.endswith("shift")

    def apply(left: Any, right: Any) -> Any:
        if not (isinstance(left, int) and isinstance(right, int)):
            return NotImplemented
        is_unsigned = type(left) is UInt64 and (is_shift or type(right) is UInt64)
        return _wrapped(operation(left, int(right) % 64 if is_shift else right), is_unsigned)

    for kind in Int64, UInt64:
        setattr(kind, f"__{name}__", apply)
        setattr(kind, f"__r{name}__", lambda right, left: apply(left, right))


for _name in (*BINARY, "floordiv", "mod"):
    _define(_name)


class Memory:
    """An array or a record."""

    __slots__ = ("raw",)

    def __init__(self, raw: Any) -> None:
        object.__setattr__(self, "raw", raw)

    def __getitem__(self, key: Any) -> Any:
        return _stand_in(self.raw[key])

    def __setitem__(self, key: Any, value: Any) -> None:
        kind = self.raw.dtype[key] if isinstance(key, str) else self.raw.dtype
        self.raw[key] = np.asarray(_unwrapped(_stand_in(value))).astype(kind.base)

    def __getattr__(self, name: str) -> Any:
        return self[name] if isinstance(self.raw, np.void) else _stand_in(getattr(self.raw, name))

    __setattr__ = __setitem__

    def __len__(self) -> int:
        return len(self.raw)

    def __repr__(self) -> str:
        return repr(self.raw)


class _Globals(dict[str, Any]):
    def __init__(self, module: dict[str, Any]) -> None:
        super().__init__(__name__=module["__name__"])
        self._module = module

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, _stand_in(self._module[name]))


class _Module:
    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def __getattr__(self, name: str) -> Any:
        return _stand_in(getattr(self._module, name))


def _each(convert: Callable[[Any], Any], values: tuple[Any, ...]) -> Any:
    return getattr(values, "_make", tuple)(map(convert, values))


def _stand_in(value: Any) -> Any:
    if isinstance(value, (Int64, Memory)):
        return value
    if type(value) is int or isinstance(value, np.integer):
        return _wrapped(int(value), isinstance(value, np.uint64))
    if isinstance(value, (np.ndarray, np.void)):
        return Memory(value)
    if isinstance(value, np.generic):
        return value.item()
    if isinstance(value, tuple):
        return _each(_stand_in, value)
    if isinstance(value, ModuleType):
        return _Module(value)
    if isinstance(value, type) and issubclass(value, np.integer):
        return lambda number: _stand_in(np.uint64(int(number) % 2**64).astype(value))
    if not callable(value):
        return value
    return _inside(value.py_func) if hasattr(value, "py_func") else getattr(value, "twin", value)


def _unwrapped(value: Any) -> Any:
    if isinstance(value, tuple):
        return _each(_unwrapped, value)
    if isinstance(value, Int64 | UInt64):
        return int(value)
    return value.raw if isinstance(value, Memory) else value


@cache
def _inside(function: Any) -> Callable[..., Any]:
    """The function as other kernels call it."""
    cells = tuple(CellType(_stand_in(cell.cell_contents)) for cell in function.__closure__ or ())
    defaults = _stand_in(function.__defaults__)
    body = FunctionType(function.__code__, _Globals(function.__globals__), None, defaults, cells)
    return lambda *args, **named: _stand_in(
        body(*_stand_in(args), **{name: _stand_in(value) for name, value in named.items()})
    )


def interpreted(function: Callable[..., Any]) -> Any:
    """The function as Python calls it, with ordinary numbers and arrays."""

    @wraps(function)
    def call(*args: Any, **named: Any) -> Any:
        return _unwrapped(_inside(function)(*args, **named))

    call.signatures = []  # type: ignore[attr-defined]  # As for a kernel not yet compiled.
    return call


def has_twin(twin: Callable[..., Any]) -> Callable[[Any], Any]:
    """Give an intrinsic the Python that does the same."""

    def attach(intrinsic: Any) -> Any:
        intrinsic.twin = lambda *args: _stand_in(twin(*_unwrapped(args)))
        return intrinsic

    return attach

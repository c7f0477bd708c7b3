"""Kernels on disk, each filed under a hash of all that its machine code depends on.

Numba's own cache looks only at the date of the kernel's file, so it misses a changed callee or
constant, and it falls back to folders where that goes unnoticed.
"""

import hashlib
import logging
import os
import pickle
import sys
import tempfile
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys


class KernelCache(NullCache):
    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        rtsys.initialize(
            context
        )  # Not `context.refresh`: only compiling needs all that it imports.
        try:
            payload = pickle.loads(self._path(signature, context.codegen()).read_bytes())
        except (OSError, EOFError, pickle.UnpicklingError):
            return None
        return CompileResult._rebuild(context, *payload)

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        path = self._path(signature, compiled.codegen)
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with tempfile.NamedTemporaryFile(dir=path.parent, delete=False) as draft:
                draft.write(serialize.dumps(compiled._reduce()))
            os.replace(draft.name, path)
        except OSError:
            _say_unwritable(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        machine = codegen.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
        facts = [repr(machine), *map(_layout, signature), *_facts(self._kernel, set())]
        name = hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32]
        home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
        return Path(numba.config.CACHE_DIR or home, "ulam", f"{self._kernel.__name__}-{name}")


@cache
def _say_unwritable(folder: Path) -> None:
    logging.getLogger("ulam").warning(
        "%s can't be written, so each run compiles again. NUMBA_CACHE_DIR names another.", folder
    )


def _layout(kind: Any) -> str:
    """A type's name, which for a named tuple leaves out the order of its fields."""
    if isinstance(kind, numba.types.BaseNamedTuple):
        return f"{kind}{kind.fields}{[*map(_layout, kind.types)]}"
    return str(kind)


def _facts(value: Any, seen: set[int]) -> Iterator[str]:
    """The code and constants that can be reached from a value, without paths or line numbers."""
    if hasattr(value, "py_func"):
        yield repr(sorted(value.targetoptions.items()))
        yield from _facts(value.py_func, seen)
    elif hasattr(value, "_defn"):  # An intrinsic.
        yield from _facts(value._defn, seen)
    elif isinstance(value, FunctionType):
        yield f"{value.__module__}.{value.__qualname__}"
        if id(value) not in seen and value.__module__.startswith("ulam."):
            seen.add(id(value))
            bound = [cell.cell_contents for cell in value.__closure__ or ()]
            for each in (value.__code__, value.__defaults__, *bound, *_globals_read(value)):
                yield from _facts(each, seen)
    elif isinstance(value, CodeType):
        yield repr((value.co_code, value.co_names, value.co_varnames, value.co_freevars))
        yield from _facts(value.co_consts, seen)
    elif isinstance(value, tuple | list):
        yield repr((len(value), getattr(value, "_fields", None)))
        for each in value:
            yield from _facts(each, seen)
    elif isinstance(value, np.ndarray):
        yield repr((value.dtype, value.shape, value.tobytes()))
    elif isinstance(value, type | ModuleType):
        members = [
            getattr(value, key, None) for key in ("_fields", "_field_defaults", "__members__")
        ]
        yield value.__name__ if isinstance(value, ModuleType) else repr((value, members))
    else:
        yield repr(value)


def _globals_read(function: FunctionType) -> list[Any]:
    """Those that it names, and what it may read from ulam's modules among them."""
    names, codes = list[str](), [function.__code__]
    for code in codes:
        names += code.co_names
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    found = [function.__globals__[name] for name in names if name in function.__globals__]
    ours = [v for v in found if isinstance(v, ModuleType) and v.__name__.startswith("ulam.")]
    return found + [vars(module)[name] for module in ours for name in names if name in vars(module)]

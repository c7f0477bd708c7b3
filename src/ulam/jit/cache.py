"""Kernels on disk, each filed under a hash of all that its machine code depends on.

Numba's own cache looks only at the date of the kernel's file, so it misses a changed callee or
constant, and it falls back to folders where that goes unnoticed.
"""

import hashlib
import logging
import os
import pickle
import re
import sys
import time
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

KEPT_SECONDS = 30 * 24 * 3600  # Since a kernel was last used.
_CHECKSUM_BYTES = 32
_OUR_FILES = re.compile(r"\w+-[0-9a-f]{32}(\.kernel\w*)?")  # Those of any release, and drafts.


class KernelCache(NullCache):
    """A file is a checksum and then a pickle. One that is damaged is compiled again."""

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Not `context.refresh`: only compiling needs all that it imports.
        rtsys.initialize(context)
        path = self._path(signature, context.codegen())
        try:
            stored = path.read_bytes()
        except OSError:
            return None
        payload = stored[_CHECKSUM_BYTES:]
        if stored[:_CHECKSUM_BYTES] != _checksum(path, payload):
            return None
        with suppress(OSError):
            os.utime(path)
        return CompileResult._rebuild(context, *pickle.loads(payload))

    def save_overload(self, signature: Any, compiled: Any) -> None:
        if compiled.library.has_dynamic_globals:  # It holds addresses of this process.
            return
        path = self._path(signature, compiled.codegen)
        payload = serialize.dumps(compiled._reduce())
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            _evict_unused(path.parent)
            with NamedTemporaryFile(dir=path.parent, prefix=path.name, delete=False) as draft:
                draft.write(_checksum(path, payload) + payload)
            os.replace(draft.name, path)
        except OSError:
            _say_unwritable(path.parent)

    def _path(self, signature: Any, codegen: Any) -> Path:
        machine = codegen.magic_tuple(), sys.version, numba.__version__, numba.config.BOUNDSCHECK
        facts = [repr(machine), *map(_layout, signature), *_facts(self._kernel, set())]
        name = hashlib.sha256("\n".join(facts).encode()).hexdigest()[:32]
        chosen = numba.config.CACHE_DIR
        folder = Path(chosen, "ulam") if chosen else user_cache_path("ulam", appauthor=False)
        return folder / f"{self._kernel.__name__}-{name}.kernel"


def _checksum(path: Path, payload: bytes) -> bytes:
    return hashlib.sha256(path.name.encode() + payload).digest()


def _evict_unused(folder: Path) -> None:
    """Safe beside other processes: each reads a file whole, and compiles what it can't find."""
    for path in folder.iterdir():
        if _OUR_FILES.fullmatch(path.name):
            with suppress(OSError):
                times = path.stat()
                if max(times.st_atime, times.st_mtime) < time.time() - KEPT_SECONDS:
                    path.unlink()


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

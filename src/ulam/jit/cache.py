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
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import cache
from pathlib import Path
from tempfile import NamedTemporaryFile, TemporaryFile
from types import CodeType, FunctionType, ModuleType
from typing import Any

import numba
import numpy as np
from numba.core import serialize
from numba.core.caching import NullCache
from numba.core.compiler import CompileResult
from numba.core.compiler_lock import global_compiler_lock
from numba.core.runtime import rtsys
from platformdirs import user_cache_path

from ulam.jit import progress

KEPT_SECONDS = 30 * 24 * 3600  # Since a kernel was last used.
PATIENCE = 120  # Seconds, with a process that is compiling a kernel, and may have been suspended.
_CHECKSUM_BYTES = 32
_OUR_FILES = re.compile(r"\w+-[0-9a-f]{32}(\.kernel\w*)?")  # Those of any release, and drafts.


def cache_folder() -> Path:
    chosen = numba.config.CACHE_DIR
    return Path(chosen, "ulam") if chosen else user_cache_path("ulam", appauthor=False)


def is_writable(folder: Path) -> bool:
    try:
        folder.mkdir(parents=True, exist_ok=True)
        TemporaryFile(dir=folder).close()
    except OSError:
        return False
    return True


class KernelCache(NullCache):
    """A file is a checksum and then a pickle. One that is damaged is compiled again.

    A process claims a kernel that it compiles, and others that need the same one wait for it.
    """

    def __init__(self, kernel: Any) -> None:
        self._kernel = kernel
        self._claims = ExitStack()

    def ending_claims(self, compile: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """For the kernel's `compile`, which calls the two methods below, and may fail between."""

        def compile_once(signature: Any) -> Any:
            with global_compiler_lock, self._claims:
                return compile(signature)

        return compile_once

    def load_overload(self, signature: Any, context: Any) -> Any:
        # Not `context.refresh`: only compiling needs all that it imports.
        rtsys.initialize(context)
        path = self._path(signature, context.codegen())
        if loaded := self._read(path, context):
            return loaded
        self._claims.callback(progress.log.debug, "")
        with suppress(OSError):  # That includes the end of patience.
            self._claims.enter_context(_claimed(path))
        return self._read(path, context)

    def _read(self, path: Path, context: Any) -> Any:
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
        return cache_folder() / f"{self._kernel.__name__}-{name}.kernel"


@contextmanager
def _claimed(path: Path) -> Iterator[None]:
    """The lock's file is deleted. At worst, two processes then compile the same kernel."""
    from filelock import FileLock

    path.parent.mkdir(parents=True, exist_ok=True)
    progress.log.debug("Compiling")
    lock = path.with_suffix(".kernel_lock")
    with FileLock(lock, timeout=PATIENCE):
        try:
            yield
        finally:
            with suppress(OSError):
                lock.unlink()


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

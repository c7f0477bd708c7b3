"""How kernels are compiled and cached, and the machine instructions that Numba does not name."""

import hashlib
import logging
import os
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar

import numba
from llvmlite import ir
from numba.core import cgutils, event, types
from numba.extending import intrinsic

F = TypeVar("F", bound=Callable[..., Any])
Array = Any  # A NumPy array; each kernel's docstring gives the shape.
Record = Any  # One row of a structured array, passed by reference.

_PACKAGES = Path(__file__).parent.parent
# Kernels never allocate, so reference counts and checks for division by zero are dead weight.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk."""
    users_folder = numba.config.CACHE_DIR
    numba.config.CACHE_DIR = _cache_folder(function.__module__, users_folder)
    try:
        return numba.njit(cache=True, **_OPTIONS)(function)
    finally:
        numba.config.CACHE_DIR = users_folder


def inner(function: F) -> F:
    """Compile a function that only other kernels call."""
    return numba.njit(no_cpython_wrapper=True, **_OPTIONS)(function)


def inline(function: F) -> F:
    """Like `inner`, for a function that must dissolve into its callers."""
    return numba.njit(no_cpython_wrapper=True, forceinline=True, **_OPTIONS)(function)


@cache
def _cache_folder(module: str, users_folder: str) -> str:
    """Numba misses a changed callee in another file, so the name hashes every imported source."""
    digest = hashlib.sha256(repr(numba.config.BOUNDSCHECK).encode())
    modules = [module]
    for name in modules:
        path = _PACKAGES.joinpath(*name.split(".")).with_suffix(".py")
        if path.exists():
            source = path.read_bytes()
            digest.update(source)
            imported = re.findall(r"^from (ulam[\w.]*) import", source.decode(), re.MULTILINE)
            modules += [other for other in imported if other not in modules]
    home = os.environ.get("XDG_CACHE_HOME") or os.path.expanduser("~/.cache")
    return os.path.join(users_folder or home, "ulam", digest.hexdigest()[:16])


class _CompileNotice(event.Listener):
    """Explains the wait, once. Loading a cached kernel raises no event."""

    said = False

    def on_start(self, started: Any) -> None:
        dispatcher = started.data["dispatcher"]
        if not self.said and dispatcher.targetoptions.get("_nrt") is False:
            self.said = True
            logging.getLogger("ulam").warning(
                "Compiling kernels for this machine. They are cached, so this happens once."
            )

    def on_end(self, ended: Any) -> None:
        pass


event.register("numba:compile", _CompileNotice())


def _bit_instruction(emit: Callable[[Any, Any], Any]) -> Callable[[int], int]:
    @intrinsic
    def instruction(context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return instruction


_ZERO_GIVES_64 = ir.Constant(ir.IntType(1), 0)
count_bits = _bit_instruction(lambda builder, bits: builder.ctpop(bits))
lowest_bit = _bit_instruction(lambda builder, bits: builder.cttz(bits, _ZERO_GIVES_64))


@intrinsic
def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # Read, keep, data.

    return types.void(array, types.int64), emit


prefetch: Callable[[Array, int], None] = _prefetch

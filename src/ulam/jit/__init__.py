"""How kernels are compiled."""

import hashlib
from collections.abc import Callable
from functools import partial
from typing import Any, TypeVar

import numba
from numba.core import event

from ulam.jit.cache import KernelCache
from ulam.jit.instructions import (
    as_bytes,
    count_bits,
    highest_bit,
    lowest_bit,
    move_bytes,
    prefetch,
)
from ulam.jit.parts import KernelCompiler, part
from ulam.jit.plain import interpreted
from ulam.jit.progress import CompileNotice

__all__ = [
    "Array",
    "Record",
    "apart",
    "as_bytes",
    "c_kernel",
    "compile_for",
    "count_bits",
    "highest_bit",
    "inline",
    "inner",
    "kernel",
    "large_kernel",
    "lowest_bit",
    "move_bytes",
    "prefetch",
]

F = TypeVar("F", bound=Callable[..., Any])
Array = Any  # A NumPy array; each kernel's docstring gives the shape.
Record = Any  # One row of a structured array, passed by reference.

# Kernels never allocate, so reference counts and checks for division by zero are dead weight.
_OPTIONS = {"nogil": True, "_nrt": False, "error_model": "numpy", "no_cfunc_wrapper": True}


def kernel(function: F) -> F:
    """Compile a function that Python calls, and keep the machine code on disk.

    It must not return a named tuple: Numba crashes if Ctrl-C comes while it builds one.
    """
    return _compiled(function, _OPTIONS)


def large_kernel(function: F) -> F:
    """A kernel that reaches long parts in several ways. It compiles far sooner, with more calls."""
    return _compiled(function, _OPTIONS, is_large=True)


def c_kernel(function: F) -> F:
    """A kernel that other machine code may call, at `c_address_of` it."""
    return _compiled(function, _OPTIONS | {"no_cfunc_wrapper": False})


def _compiled(function: F, options: dict[str, Any], is_large: bool = False) -> F:
    if numba.config.DISABLE_JIT:
        return interpreted(function)
    compiler = partial(KernelCompiler, is_large=is_large)
    compiled = numba.njit(**options, pipeline_class=compiler)(_named_apart(function))
    compiled._cache = KernelCache(compiled)
    compiled.compile = compiled._cache.ending_claims(compiled.compile)
    return compiled


def compile_for(kernel: Any, *arguments: Any) -> Any:
    """Compile or load a kernel as a call with these would, without running it."""
    signature = tuple(map(numba.typeof, arguments))
    kernel.compile(signature)
    return kernel.overloads[signature]


def inner(function: F) -> F:
    """Compile a function for other kernels to call. Called from Python, it is interpreted."""
    return part(_named_apart(function), _OPTIONS)


def apart(function: F) -> F:
    """Like `inner`, for a function that stays one, and small.

    LLVM would inline a deep tree of calls whole, which takes it many times as long.
    """
    return part(_named_apart(function), _OPTIONS | {"forceinline": False})


def inline(function: F) -> F:
    """Like `inner`, for a function that must dissolve into its callers."""
    return part(_named_apart(function), _OPTIONS | {"forceinline": True})


def _named_apart(function: F) -> F:
    """Machine code is linked by name, so each copy that a factory makes needs its own."""
    if cells := function.__closure__:
        bound = [cell.cell_contents for cell in cells]
        names = [(v.__module__, v.__qualname__) if callable(v) else v for v in bound]
        function.__qualname__ += "_" + hashlib.sha256(repr(names).encode()).hexdigest()[:8]
    return function


event.register("numba:compile", CompileNotice())

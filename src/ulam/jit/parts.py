"""Functions that only kernels call are kept as LLVM code until a kernel takes them in.

Numba would optimise each with all that it calls, and make machine code that nothing runs. In a
deep tree of calls, that doubles the wait for a first answer.
"""

from collections.abc import Callable
from typing import Any

from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.compiler import Compiler
from numba.core.registry import CPUDispatcher

from ulam.jit.plain import interpreted


def part(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    chosen = options | {"nopython": True, "no_cpython_wrapper": True}
    return _PartDispatcher(function, targetoptions=chosen, pipeline_class=_PartCompiler)


class _PartDispatcher(CPUDispatcher):
    def __call__(self, *args: Any, **named: Any) -> Any:
        """A part has no machine code of its own to call."""
        return interpreted(self.py_func)(*args, **named)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """One version serves every constant that it is called with."""
        return super().get_call_template([*map(types.unliteral, args)], keywords)


class _PartLibrary(JITCodeLibrary):
    def _optimize_final_module(self) -> None:
        pass

    def _finalize_final_module(self) -> None:
        self._finalized = True


class _PartCompiler(Compiler):
    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state, context = self.state, self.state.targetctx
        state.flags.no_compile = True
        state.library = _PartLibrary(context.codegen(), function.__qualname__)
        compiled = super().compile_extra(function)
        # Callers look a function up by its entry point, which may be any built-in of its own.
        entry_point = object().__sizeof__
        context.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)

"""Functions that only kernels call are kept as LLVM code until a kernel takes them in.

Numba would optimise each with all that it calls, and make machine code that nothing runs. In a
deep tree of calls, that doubles the wait for a first answer.

Numba inlines an `inner` part whose first caller is `inline`, which makes the quickest searches. In
a large kernel that would copy long parts many times over. So there they stay functions, and LLVM
decides on the short ones.
"""

from collections.abc import Callable
from contextvars import ContextVar
from functools import partial
from types import SimpleNamespace
from typing import Any

from llvmlite.binding import Linkage, create_new_module_pass_manager
from numba import types
from numba.core.codegen import JITCodeLibrary
from numba.core.registry import CPUDispatcher

from ulam.jit.pipeline import LeanCompiler
from ulam.jit.plain import interpreted

LONG = 60  # Blocks of LLVM code.
_is_large = ContextVar("is_large", default=False)  # Is that so of the kernel being compiled?


def part(function: Callable[..., Any], options: dict[str, Any]) -> Any:
    """With `forceinline` set to False, it is never inlined."""
    chosen = options | {"nopython": True, "no_cpython_wrapper": True}
    compiler = partial(_PartCompiler, is_marked="forceinline" in options)
    return _PartDispatcher(function, targetoptions=chosen, pipeline_class=compiler)


class _PartDispatcher(CPUDispatcher):
    def __call__(self, *args: Any, **named: Any) -> Any:
        """A part has no machine code of its own to call."""
        return interpreted(self.py_func)(*args, **named)

    def get_call_template(self, args: Any, keywords: Any) -> Any:
        """One version serves every constant that it is called with."""
        return super().get_call_template([*map(types.unliteral, args)], keywords)


class _Library(JITCodeLibrary):
    def _optimize_functions(self, module: Any) -> None:
        module.data_layout = self._codegen._data_layout
        if _is_large.get():  # Only a tidying, as the whole is optimised once more.
            passes = create_new_module_pass_manager()
            passes.add_sroa_pass()
            passes.add_simplify_cfg_pass()
            passes.run(module, self._codegen._pass_builder())
            return
        # Numba builds a pipeline of passes even for each function that is only declared.
        defined = [function for function in module.functions if not function.is_declaration]
        super()._optimize_functions(SimpleNamespace(functions=defined))


class _PartLibrary(_Library):
    is_apart = goes_by_length = False

    def add_ir_module(self, module: Any) -> None:
        for function in module.functions:
            if not function.is_declaration and function.name.startswith("_ZN"):
                if self.is_apart or (self.goes_by_length and len(function.blocks) > LONG):
                    function.attributes.add("noinline")
                if self.is_apart:
                    function.attributes.add("optsize")
        super().add_ir_module(module)

    def finalize(self) -> None:
        """Numba would copy in all that it calls, and again at each level of a tree of calls."""
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        """For a caller that is no kernel, such as one of Numba's overloads."""
        module = super()._get_module_for_linking().clone()
        _link_callees(self, module)
        return module


class _PartCompiler(LeanCompiler):
    def __init__(self, *args: Any, is_marked: bool) -> None:
        super().__init__(*args)
        self._is_marked = is_marked

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        state, context, flags = self.state, self.state.targetctx, self.state.flags
        flags.no_compile = True
        state.library = _PartLibrary(context.codegen(), function.__qualname__)
        if _is_large.get() and not self._is_marked:
            flags.forceinline, state.library.goes_by_length = False, True
        else:
            state.library.is_apart = flags.is_set("forceinline") and not flags.forceinline
        compiled = super().compile_extra(function)
        # Callers look a function up by its entry point, which may be any built-in of its own.
        entry_point = object().__sizeof__
        context.insert_user_function(entry_point, compiled.fndesc, [compiled.library])
        return compiled._replace(entry_point=entry_point)


def _link_callees(caller: Any, module: Any) -> None:
    """LLVM takes in only what is already called, so each part comes after all of its callers."""
    for library in reversed(_callees_first(caller, {})):
        module.link_in(JITCodeLibrary._get_module_for_linking(library), preserve=True)


def _callees_first(caller: Any, found: dict[Any, None]) -> dict[Any, None]:
    for library in caller._linking_libraries:
        if library not in found and isinstance(library, _PartLibrary):
            _callees_first(library, found)
        found[library] = None
    return found


class _KernelLibrary(_Library):
    def finalize(self) -> None:
        _link_callees(self, self._final_module)
        self._linking_libraries.clear()
        super().finalize()

    def _optimize_final_module(self) -> None:
        """Parts that stay apart become private, so that LLVM may drop their idle arguments."""
        for function in self._final_module.functions:
            is_apart = b"optsize" in b" ".join(function.attributes)
            if function.linkage == Linkage.linkonce_odr and (is_apart or _is_large.get()):
                # Under its old name, the loader would hand it to kernels that pass them all.
                function.linkage, function.name = "internal", function.name + ".private"
        if _is_large.get():  # Numba's first round is for counted references.
            passes, builder = self._codegen._module_pass_manager()
            passes.run(self._final_module, builder)
        else:
            super()._optimize_final_module()


class KernelCompiler(LeanCompiler):
    def __init__(self, *args: Any, is_large: bool) -> None:
        super().__init__(*args)
        self._is_large = is_large

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        self.state.library = _KernelLibrary(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        before = _is_large.set(self._is_large)
        try:
            return super().compile_extra(function)
        finally:
            _is_large.reset(before)

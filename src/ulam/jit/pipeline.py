"""Numba's pipeline, without the work that kernels never need. That is a third of their wait.

A kernel defines no function, raises nothing and allocates nothing, so it counts no references.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from numba.core import transforms, typed_passes, untyped_passes
from numba.core.compiler import Compiler, DefaultPassBuilder
from numba.core.compiler_machinery import PassManager
from numba.core.postproc import PostProcessor, VariableLifetime
from numba.core.types.functions import BaseFunction

_IDLE_PASSES = {
    untyped_passes.WithLifting,
    untyped_passes.InlineClosureLikes,
    untyped_passes.RewriteDynamicRaises,
    untyped_passes.MakeFunctionToJitFunction,
    untyped_passes.InlineInlinables,
    untyped_passes.FindLiterallyCalls,
    untyped_passes.LiteralUnroll,
    untyped_passes.LiteralPropagationSubPipelinePass,
    typed_passes.NopythonRewrites,  # They fuse the operations on whole arrays.
    typed_passes.IRLegalization,  # It marks where each reference ends.
    typed_passes.AnnotateTypes,
    typed_passes.DumpParforDiagnostics,
}
_resolve, _post_process = BaseFunction.get_call_type, PostProcessor.run
_resolved: dict[Any, tuple[Any, Any]] = {}


class _Passes(PassManager):
    def _runPass(self, index: int, step: Any, state: Any) -> None:
        """Numba spells out the arguments' types for each pass, and a plan's fills pages."""
        step.analysis = self._analysis
        step.run_pass(state)


def _resolve_once(function: Any, context: Any, args: Any, keywords: Any) -> Any:
    """Numba tries dozens of templates for each `a & b`, each time that it types or lowers it."""
    key = function, context, tuple(args), tuple(dict(keywords).items())
    if key not in _resolved:
        signature = _resolve(function, context, args, keywords)
        _resolved[key] = signature, function.get_impl_key(signature)
    signature, function._impl_keys[signature.args] = _resolved[key]
    return signature


def _post_process_lazily(
    step: Any, emit_dels: bool = False, extend_lifetimes: bool = False
) -> None:
    """Numba finds the live variables after most passes, and only these two cases read them."""
    code = step.func_ir
    if emit_dels or code.is_generator:
        _post_process(step, emit_dels, extend_lifetimes)
    else:
        code.blocks = transforms.canonicalize_cfg(code.blocks)
        code.variable_lifetime, code.generator_info = VariableLifetime(code.blocks), None


@contextmanager
def _replacing(owner: type, name: str, method: Callable[..., Any]) -> Iterator[None]:
    """The compiler's lock is held, so nobody else's function meets this."""
    before = getattr(owner, name)
    setattr(owner, name, method)
    try:
        yield
    finally:
        setattr(owner, name, before)


class LeanCompiler(Compiler):
    def define_pipelines(self) -> list[PassManager]:
        lean = _Passes("lean")
        usual = DefaultPassBuilder.define_nopython_pipeline(self.state)
        lean.passes = [each for each in usual.passes if each[0] not in _IDLE_PASSES]
        lean.finalize()
        return [lean]

    def compile_extra(self, function: Callable[..., Any]) -> Any:
        with (
            _replacing(BaseFunction, "get_call_type", _resolve_once),
            _replacing(PostProcessor, "run", _post_process_lazily),
        ):
            return super().compile_extra(function)

"""One kernel calls another by its address, so that the callee is not compiled a second time."""

from collections.abc import Callable
from typing import Any

import numba
from numba.core import types
from numba.extending import intrinsic

from ulam.jit import compile_for
from ulam.jit.plain import has_twin


def c_address_of(kernel: Any, arguments: tuple[Any, ...]) -> int:
    """Of a `c_kernel`, which takes a record by its address. 0 where kernels are interpreted."""
    if numba.config.DISABLE_JIT:
        return 0
    compiled = compile_for(kernel, *arguments)
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_cfunc_wrapper_name))


def address_of(kernel: Any, arguments: tuple[Any, ...]) -> Any:
    """For `call_at`, with arguments of just these types. The kernel must return a whole number."""
    if numba.config.DISABLE_JIT:
        return kernel
    compiled = compile_for(kernel, *arguments)
    assert compiled.signature.return_type == types.int64
    return compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name)


@has_twin(lambda kernel, arguments: kernel(*arguments))
@intrinsic
def _call_at(context: Any, address: Any, arguments: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        calls, kinds = context.call_conv, tuple(arguments)
        pointer = calls.get_function_type(types.int64, kinds).as_pointer()
        values = [builder.extract_value(args[1], index) for index in range(len(kinds))]
        callee = builder.inttoptr(args[0], pointer)
        status, result = calls.call_function(builder, callee, types.int64, kinds, values)
        with builder.if_then(status.is_error, likely=False):
            calls.return_status_propagate(builder, status)
        return result

    return types.int64(types.int64, arguments), emit


call_at: Callable[[Any, tuple[Any, ...]], int] = _call_at

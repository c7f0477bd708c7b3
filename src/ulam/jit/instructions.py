"""Machine instructions that Numba does not name."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ulam.jit.plain import has_twin


def _bit_instruction(twin: Callable[[int], int], emit: Callable[..., Any]) -> Callable[[int], int]:
    @has_twin(lambda bits: twin(bits % 2**64))
    @intrinsic
    def instruction(context: Any, bits: Any) -> Any:
        return types.int64(types.int64), lambda _, builder, __, args: emit(builder, args[0])

    return instruction


_ZERO_GIVES_64 = ir.Constant(ir.IntType(1), 0)
count_bits = _bit_instruction(int.bit_count, lambda builder, bits: builder.ctpop(bits))
lowest_bit = _bit_instruction(
    lambda bits: (bits & -bits or 1 << 64).bit_length() - 1,
    lambda builder, bits: builder.cttz(bits, _ZERO_GIVES_64),
)
highest_bit = _bit_instruction(  # -1 for no bits.
    lambda bits: bits.bit_length() - 1,
    lambda builder, bits: builder.sub(bits.type(63), builder.ctlz(bits, _ZERO_GIVES_64)),
)


@has_twin(lambda array, index: None)
@intrinsic
def _prefetch(context: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(signature.args[0])(context, builder, args[0]).data
        address = builder.bitcast(builder.gep(data, [args[1]]), cgutils.voidptr_t)
        shape = ir.FunctionType(ir.VoidType(), [address.type, *[cgutils.int32_t] * 3])
        hint = cgutils.get_or_insert_function(builder.module, shape, "llvm.prefetch.p0")
        builder.call(hint, [address, *map(cgutils.int32_t, (0, 3, 1))])  # Read, keep, data.

    return types.void(array, types.int64), emit


prefetch: Callable[[Any, int], None] = _prefetch


@has_twin(lambda words: words.reshape(-1).view(np.uint8))
@intrinsic
def _as_bytes(context: Any, words: Any) -> Any:
    view = types.Array(types.uint8, 1, "C")

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        source = context.make_array(words)(context, builder, args[0])
        target, one = context.make_array(view)(context, builder), cgutils.intp_t(1)
        data = builder.bitcast(source.data, target.data.type)
        size = builder.mul(source.nitems, source.itemsize)
        context.populate_array(
            target, data=data, shape=[size], strides=[one], itemsize=one, meminfo=None
        )
        return target._getvalue()

    return (view(words), emit) if words.layout == "C" else None


as_bytes: Callable[[Any], Any] = _as_bytes  # A row of words, seen as bytes. It costs nothing.


def _plain_move_bytes(words: Any, to: int, start: int, count: int) -> None:
    row = words.view(np.uint8)
    row[to : to + count] = row[start : start + count].copy()


@has_twin(_plain_move_bytes)
@intrinsic
def _move_bytes(context: Any, words: Any, to: Any, start: Any, count: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        data = context.make_array(words)(context, builder, args[0]).data
        row = builder.bitcast(data, cgutils.voidptr_t)
        ends = [builder.gep(row, [offset]) for offset in args[1:3]]
        cgutils.raw_memmove(builder, *ends, args[3], 1)

    return types.void(words, types.int64, types.int64, types.int64), emit


move_bytes: Callable[[Any, int, int, int], None] = _move_bytes  # Within a row. They may overlap.

"""Vectors of 32 bytes, which fit one register: sums that don't wrap, tables, and transposing."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic

from ulam.jit import inline
from ulam.jit.plain import has_twin
from ulam.jit.vectors import PlainVector, Vector, address, converter, least, loader, row_of, where

ROW = 32
HALF = ROW // 2
FULL_BYTE = 255
_BYTE, _INDEX = ir.IntType(8), ir.IntType(32)
_HALF_ROW = ir.VectorType(_BYTE, HALF)

row_at = loader(ROW)
narrow, wide = converter(8, ROW), converter(16, ROW)


@inline
def plus(first: Vector, second: Any) -> Vector:
    """A sum that stops at FULL_BYTE."""
    return least(first, narrow(second) ^ FULL_BYTE) + second


@inline
def minus(first: Vector, second: Any) -> Vector:
    """A difference that stops at 0."""
    return where(first < second, 0, first - second)


@has_twin(lambda table, indexes: PlainVector(table.reshape(-1).view("u1")[indexes.lanes]))
@intrinsic
def _look_up(context: Any, table: Any, indexes: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        """LLVM knows this pattern, and makes it one instruction where the processor has one."""
        start = address(context, builder, table, args[0], _HALF_ROW, _INDEX(0))
        entries, found = builder.load(start, align=1), indexes.machine(ir.Undefined)
        for lane in map(_INDEX, range(ROW)):
            entry = builder.extract_element(entries, builder.extract_element(args[1], lane))
            found = builder.insert_element(found, entry, lane)
        return found

    return indexes(table, indexes), emit


def _picked(builder: Any, first: Any, second: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(first, second, ir.VectorType(_INDEX, ROW)(lanes))


def _plain_transpose(source: Any, first: int, stride: int, rows: Any, row: int) -> None:
    read = row_of(source.reshape(-1).view("u1"), 0, first + (ROW - 1) * stride + HALF)
    written = rows.view("u1").reshape(-1, ROW)
    for lane in range(ROW):
        written[row : row + HALF, lane] = read[first + lane * stride :][:HALF]


@has_twin(_plain_transpose)
@intrinsic
def _transpose(context: Any, source: Any, first: Any, stride: Any, rows: Any, row: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        def piece(number: int) -> Any:
            offset = builder.add(args[1], builder.mul(args[2], args[2].type(number)))
            start = address(context, builder, source, args[0], _BYTE, offset)
            return builder.load(builder.bitcast(start, _HALF_ROW.as_pointer()), align=1)

        square = [_picked(builder, piece(n), piece(n + HALF), [*range(ROW)]) for n in range(HALF)]
        # Four perfect shuffles of 16 rows transpose them, in each half of the lanes.
        low = [half + n + other for half in (0, HALF) for n in range(8) for other in (0, ROW)]
        for _ in range(4):
            pairs = zip(square[:8], square[8:], strict=True)
            square = [_picked(builder, *p, [n + up for n in low]) for p in pairs for up in (0, 8)]
        for number, each in enumerate(square):
            index = builder.add(args[4], args[4].type(number))
            builder.store(each, address(context, builder, rows, args[3], each.type, index), align=1)

    return types.void(source, types.int64, types.int64, rows, types.int64), emit


# From a table of HALF bytes. Every index must be below HALF.
look_up: Callable[[Any, Vector], Vector] = _look_up
# Reads HALF bytes at each of `first`, `first + stride` and so on, ROW times. The nth of each
# goes to `rows[row + n]`.
transpose: Callable[[Any, int, int, Any, int], None] = _transpose

"""Rows of unsigned numbers that kernels treat as one value.

Numba widens every small number to 64 bits, and so its loops seldom fill a vector register. These
keep their width, and LLVM turns them into the vector instructions of any processor. Arithmetic
wraps around, a plain number stands for itself in every lane, and a comparison gives a mask.
"""

import operator
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import types
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from ulam.jit import inline
from ulam.jit.plain import BINARY, has_twin

LANES = 64
Vector = Any
_INSTRUCTIONS = (
    ("add", "add"),
    ("sub", "sub"),
    ("mul", "mul"),
    ("and", "and_"),
    ("or", "or_"),
    ("xor", "xor"),
    ("lshift", "shl"),
    ("rshift", "lshr"),
)
_COMPARISONS = (("eq", "=="), ("lt", "<"))


class PlainVector:
    """A vector in a kernel that is interpreted."""

    def __init__(self, lanes: Any) -> None:
        self.lanes = lanes

    def __repr__(self) -> str:
        return repr(self.lanes)


def _lanes(value: Any, kind: Any) -> Any:
    given = value.lanes if isinstance(value, PlainVector) else np.uint64(int(value) % 2**64)
    return given.astype(kind)


def _lane_by_lane(operation: Callable[[Any, Any], Any], left: Any, right: Any) -> PlainVector:
    kind = (left if isinstance(left, PlainVector) else right).lanes.dtype
    return PlainVector(operation(_lanes(left, kind), _lanes(right, kind)))


for _name in (*BINARY, "eq", "lt", "gt"):
    _apply = partial(_lane_by_lane, getattr(operator, f"__{_name}__"))
    setattr(PlainVector, f"__{_name}__", lambda left, right, apply=_apply: apply(left, right))
    setattr(PlainVector, f"__r{_name}__", lambda right, left, apply=_apply: apply(left, right))


def row_of(rows: Any, index: int, lanes: int) -> Any:
    """Like the machine, it reads on past the end of a slice, into the array that holds it."""
    first = rows.reshape(-1).view(f"u{rows.itemsize}")
    return np.lib.stride_tricks.as_strided(first, [(index + 1) * lanes])[-lanes:]


def _plain_store(rows: Any, index: int, value: Any) -> None:
    row = row_of(rows, index, len(value.lanes) if isinstance(value, PlainVector) else LANES)
    row[:] = _lanes(value, row.dtype)


class _VectorType(types.Type):
    def __init__(self, bits: int, lanes: int) -> None:
        self.bits, self.lanes, self.machine = bits, lanes, ir.VectorType(ir.IntType(bits), lanes)
        super().__init__(f"vector{bits}x{lanes}")


@register_model(_VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: _VectorType) -> None:
        super().__init__(manager, kind, kind.machine)


def _resized(builder: Any, value: Any, bits: int, target: Any) -> Any:
    goal = getattr(target, "element", target).width
    return (
        value if bits == goal else (builder.trunc if bits > goal else builder.zext)(value, target)
    )


def _as_vector(builder: Any, value: Any, given: Any, kind: _VectorType) -> Any:
    if isinstance(given, _VectorType):
        return _resized(builder, value, given.bits, kind.machine)
    number = _resized(builder, value, value.type.width, kind.machine.element)
    first = builder.insert_element(kind.machine(None), number, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.lanes)(None))


def _common_type(*given: Any) -> _VectorType | None:
    kind, *others = {each for each in given if not isinstance(each, types.Integer)} or {None}
    return kind if isinstance(kind, _VectorType) and not others else None


def _define(name: str, emit: Callable[[Any, Any, Any], Any], gives_mask: bool) -> None:
    def typer(left: Any, right: Any) -> Any:
        kind = _common_type(left, right)
        return _VectorType(1, kind.lanes) if kind and gives_mask else kind

    def lower(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        kind = _common_type(*signature.args)
        assert kind
        both = zip(args, signature.args, strict=True)
        return emit(builder, *(_as_vector(builder, *each, kind) for each in both))

    function = getattr(operator, f"__{name}__")
    type_callable(function)(lambda context: typer)
    for pair in (_VectorType,) * 2, (_VectorType, types.Integer), (types.Integer, _VectorType):
        lower_builtin(function, *pair)(lower)


def _define_operators() -> None:
    for name, method in _INSTRUCTIONS:
        _define(name, lambda builder, a, b, m=method: getattr(builder, m)(a, b), False)  # type: ignore[misc]
    for name, sign in _COMPARISONS:
        _define(name, lambda builder, a, b, s=sign: builder.icmp_unsigned(s, a, b), True)  # type: ignore[misc]


_define_operators()


def address(context: Any, builder: Any, kind: Any, array: Any, item: Any, index: Any) -> Any:
    """For an intrinsic: a pointer into an array, seen as items of another machine type."""
    data = context.make_array(kind)(context, builder, array).data
    return builder.gep(builder.bitcast(data, item.as_pointer()), [index])


def loader(lanes: int) -> Callable[[Any, int], Vector]:
    """It sees a contiguous array as rows of so many items, and never checks the index."""

    @has_twin(lambda rows, index: PlainVector(row_of(rows, index, lanes).copy()))
    @intrinsic
    def load(context: Any, rows: Any, index: Any) -> Any:
        _ = _define_operators  # Named here, so that the cache of kernels sees it change.
        kind = _VectorType(rows.dtype.bitwidth, lanes)

        def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
            row = address(context, builder, rows, args[0], kind.machine, args[1])
            return builder.load(row, align=1)

        return kind(rows, types.int64), emit

    return load


@has_twin(_plain_store)
@intrinsic
def _store(context: Any, rows: Any, index: Any, value: Any) -> Any:
    kind = _VectorType(rows.dtype.bitwidth, getattr(value, "lanes", LANES))

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        row = address(context, builder, rows, args[0], kind.machine, args[1])
        builder.store(_as_vector(builder, args[2], value, kind), row, align=1)

    return types.void(rows, types.int64, value), emit


def converter(bits: int, lanes: int = LANES) -> Callable[[Any], Vector]:
    """It takes a number, or a vector of as many lanes."""

    @has_twin(lambda value: PlainVector(np.full(lanes, _lanes(value, f"u{bits // 8}"))))
    @intrinsic
    def convert(context: Any, value: Any) -> Any:
        kind = _VectorType(bits, lanes)
        return kind(value), lambda _, builder, __, args: _as_vector(builder, args[0], value, kind)

    return convert


@has_twin(lambda mask, chosen, other: _lane_by_lane(partial(np.where, mask.lanes), chosen, other))
@intrinsic
def _where(context: Any, mask: Any, chosen: Any, other: Any) -> Any:
    kind = _common_type(chosen, other)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        assert kind
        first = _as_vector(builder, args[1], chosen, kind)
        return builder.select(args[0], first, _as_vector(builder, args[2], other, kind))

    return kind and (kind(mask, chosen, other), emit)


@has_twin(lambda mask: sum(1 << int(lane) for lane in np.flatnonzero(mask.lanes)))
@intrinsic
def _as_bits(context: Any, mask: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        bits = builder.bitcast(args[0], ir.IntType(mask.lanes))
        return _resized(builder, bits, mask.lanes, ir.IntType(64))

    return types.int64(mask), emit


load = loader(LANES)
store: Callable[[Any, int, Any], None] = _store
where: Callable[[Vector, Any, Any], Vector] = _where
as_bits: Callable[[Vector], int] = _as_bits  # A mask, with lane 0 in the lowest bit.
lanes_of_8, lanes_of_32 = converter(8), converter(32)


@inline
def least(first: Vector, second: Vector) -> Vector:
    return where(first < second, first, second)

"""What mixes the lanes of a vector of bytes: moving them about, adding them up, and making them."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import intrinsic

from ulam.jit.plain import has_twin
from ulam.jit.vectors import LANES, PlainVector, Vector, _VectorType


def permuter(source_of: Callable[[int], int]) -> Callable[[Vector], Vector]:
    """It gives each lane the value of another."""
    sources = [*map(source_of, range(LANES))]

    @has_twin(lambda vector: PlainVector(vector.lanes[sources]))
    @intrinsic
    def permute(context: Any, vector: Any) -> Any:
        picks = ir.VectorType(ir.IntType(32), LANES)(sources)
        return vector(vector), lambda _, build, __, args: build.shuffle_vector(*args, *args, picks)

    return permute


@has_twin(lambda vector: int(vector.lanes.sum()) % 256)
@intrinsic
def _total(context: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        shape = ir.FunctionType(ir.IntType(8), [vector.machine])
        name = f"llvm.vector.reduce.add.v{vector.lanes}i8"
        add_up = cgutils.get_or_insert_function(builder.module, shape, name)
        return builder.zext(builder.call(add_up, args), ir.IntType(64))

    return types.int64(vector), emit


@has_twin(lambda bits: PlainVector(np.array([bits >> n & 1 for n in range(LANES)], np.uint8)))
@intrinsic
def _from_bits(context: Any, bits: Any) -> Any:
    mask, row = _VectorType(1, LANES), _VectorType(8, LANES)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        return builder.zext(builder.bitcast(args[0], mask.machine), row.machine)

    return row(types.int64), emit


total: Callable[[Vector], int] = _total  # Modulo 256.
from_bits: Callable[[int], Vector] = _from_bits  # A 1 or a 0 in each lane.

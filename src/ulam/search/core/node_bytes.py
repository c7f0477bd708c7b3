"""The bytes of a node. An unsigned index spares Numba's check for a negative one."""

import numpy as np

from ulam.jit import Array, inline


@inline
def byte(node: Array, index: int) -> int:
    return int(np.int64(node[np.uint64(index)]))


@inline
def put(node: Array, index: int, value: int) -> None:
    node[np.uint64(index)] = value

"""For a search that makes each safe move at once, and so leaves it out of its paths."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from ulam.jit import Array, Record, inline, inner, kernel
from ulam.search.core.best_first import copy_node

NO_MOVE = -1
MOST_SAFE_MOVES = 52


class Settling(NamedTuple):
    settle: Callable[[Record, Array], None]
    make_child: Callable[[Record, Array, Array, int], None]  # As `best_first` takes it.
    in_full: Callable[[Array, Array, Array], list[int]]  # Plans, root and path give every move.


def settling(
    step: Callable[[Record, Array, int], None], safe_move: Callable[[Record, Array], int]
) -> Settling:
    """`step` makes one move in place. `safe_move` gives one that sends a card home, or NO_MOVE."""

    @inner
    def settle(plan: Record, node: Array) -> None:
        move = safe_move(plan, node)
        while move != NO_MOVE:
            step(plan, node, move)
            move = safe_move(plan, node)

    @inline
    def make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
        copy_node(plan, child, parent)
        step(plan, child, plan.moves[index])
        settle(plan, child)

    @kernel
    def trace(plans: Array, node: Array, path: Array, steps: Array) -> int:
        plan, count, played = plans[0], 0, 0
        while True:
            move = safe_move(plan, node)
            if move == NO_MOVE:
                if played == len(path):
                    return count
                move, played = path[played], played + 1
            step(plan, node, move)
            steps[count], count = move, count + 1

    def in_full(plans: Array, root: Array, path: Array) -> list[int]:
        steps = np.empty(len(path) + MOST_SAFE_MOVES, np.int64)
        return steps[: trace(plans, np.array(root), path, steps)].tolist()

    return Settling(settle, make_child, in_full)

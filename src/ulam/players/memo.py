"""The routes that one decision's rollouts have planned, as many guesses lead to the same sight.

A recalled route counts as the work that it once took, so a memo changes only the time.
"""

import numpy as np

from ulam.jit import Array, Record, inline

SIGHT, WORK, IS_LAST, CHANGES = range(4)  # A row. From CHANGES on, the bits that the route flips.
MOST_ROWS = 1 << 14
WORK_A_ROW = 8  # A route takes two or three times as much, so few rows are overwritten.


def memo_for(work: int, node_words: int) -> Array:
    rows = min(1 << (work // WORK_A_ROW).bit_length(), MOST_ROWS)
    return np.zeros((rows, CHANGES + node_words), np.int64)


NO_MEMO = np.zeros((0, CHANGES), np.int64)


@inline
def recall(
    plan: Record, planner: Record, memo: Array, sight: int, node: Array
) -> tuple[bool, bool]:
    """Go to the route's end, if it is known. Says whether it is, and whether it is the last."""
    row = sight & (len(memo) - 1)
    if not sight or memo[row, SIGHT] != sight:
        return False, False
    for word in range(plan.node_words):
        node[word] ^= memo[row, CHANGES + word]
    planner.work += memo[row, WORK]
    return True, memo[row, IS_LAST] != 0


@inline
def remember(
    plan: Record, memo: Array, sight: int, start: Array, end: Array, work: int, is_last: bool
) -> None:
    row = sight & (len(memo) - 1)
    memo[row, SIGHT], memo[row, WORK], memo[row, IS_LAST] = sight, work, is_last
    for word in range(plan.node_words):
        memo[row, CHANGES + word] = start[word] ^ end[word]

"""Reading a node of Gaps.

A card's number is 16 * its suit + its rank from 1 for a two, so its successor's is one more, and
0 is a gap. A node is a byte for each place, then the redeals made, then the mask of loose rows
(see `gaps_twos.py`), and outside the key the moves made.
"""

import numpy as np

from ulam.jit import Array, Record, as_bytes, inline

GAP, TWO, THREE = range(3)


@inline
def at(node: Array, place: int) -> int:
    return int(np.int64(as_bytes(node)[np.uint64(place)]))


@inline
def survey(plan: Record, node: Array) -> None:
    """Note where each card is, the gaps, the starts of the loose rows, and the twos on those."""
    gaps, loose, pooled = 0, 0, 0
    for place in range(plan.places):
        plan.where[at(node, place)] = place
        gaps |= (at(node, place) == GAP) << place
    for row in range(plan.rows):
        if at(node, plan.places + 1) >> row & 1:
            loose, pooled = loose | 1 << row * plan.width, pooled | 1 << at(node, row * plan.width)
    plan.gaps, plan.loose, plan.pooled = gaps, loose, pooled & ~(1 << GAP)


@inline
def held(plan: Record, node: Array, place: int) -> int:
    """The cards that may be taken to lie on a place."""
    return int(plan.pooled if plan.loose >> place & 1 else 1 << at(node, place))


@inline
def wanted(plan: Record, place: int, on_its_left: int) -> int:
    """The cards that a place takes, after any of these."""
    return int(
        plan.twos[place] if plan.starts >> place & 1 else (on_its_left & ~1) << 1 & plan.deck
    )

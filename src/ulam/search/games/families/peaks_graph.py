"""Every set of places that can be left in a layout, and the plays that lead from one to the next.

It is the same for all deals. The sets are numbered layer by layer, from the whole layout to the
empty one.
"""

from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ulam.jit import Array


class Plays(NamedTuple):
    """A list for each set, one after another."""

    first: Array  # By set: where its list begins. One more entry ends the last.
    other: Array  # By play: the set at its other end,
    place: Array  # and the place that it empties.


class Graph(NamedTuple):
    left: Array  # By set: its places, as a mask,
    covered: Array  # and how many of them are covered.
    onward: Plays
    back: Plays


@lru_cache(maxsize=64)
def count_sets(peaks: int, rows: int) -> int:
    """Without listing them. A set's outline goes up or down at each step, within the layout's."""
    ways, ceiling, slope = [1], 0, rows - 1
    for step in [1, 1, *([1] * slope + [-1] * slope) * peaks, -1, -1]:
        ceiling, beside = ceiling + step, [0, *ways, 0, 0]
        ways = [beside[height] + beside[height + 2] for height in range(ceiling + 1)]
    return ways[0]


@lru_cache(maxsize=2)
def graph_of(covers: tuple[int, ...]) -> Graph:
    """From the mask of those that lie on each place."""
    bits, none = 1 << np.arange(len(covers)), np.zeros(0, np.int64)
    layers, first = [np.array([bits.sum()])], 0
    onward, back = [], [_lists(none, 1, none, none)]
    for _ in covers:
        sets = layers[-1]
        source, place = np.nonzero(sets[:, None] & (bits | covers) == bits)
        after, target, ways = np.unique(
            sets[source] ^ bits[place], return_inverse=True, return_counts=True
        )
        # With lists of one length side by side, a processor foresees where each loop ends.
        order = np.argsort(ways, kind="stable")
        target = np.argsort(order)[target]
        onward.append(_lists(source, len(sets), first + len(sets) + target, place))
        back.append(_lists(target, len(after), first + source, place))
        layers.append(after[order])
        first += len(sets)
    ahead = _joined([*onward, _lists(none, 1, none, none)])
    cards = np.repeat(np.arange(len(layers))[::-1], [*map(len, layers)])
    covered = (cards - np.diff(ahead.first)).astype(np.uint8)
    return Graph(np.concatenate(layers), covered, ahead, _joined(back))


def _lists(owner: Array, sets: int, other: Array, place: Array) -> tuple[Array, Array, Array]:
    """Those of one layer, with their lengths."""
    order, lengths = np.argsort(owner, kind="stable"), np.bincount(owner, minlength=sets)
    return lengths, other[order].astype(np.uint32), place[order].astype(np.uint8)


def _joined(layers: list[tuple[Array, Array, Array]]) -> Plays:
    lengths, other, place = map(np.concatenate, zip(*layers, strict=True))
    return Plays(np.cumsum(np.append(0, lengths), dtype=np.uint32), other, place)

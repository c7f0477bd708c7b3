"""Find a level's best offers among the rows of its blocks, and sort them."""

import numpy as np

from ulam.deals.shuffle_kernels import at
from ulam.jit import Array, count_bits, inline, lowest_bit
from ulam.jit.byte_rows import FULL_BYTE, ROW, narrow, plus, row_at
from ulam.jit.vectors import LANES, as_bits, load, store
from ulam.search.core.node_bytes import byte

# A sorted offer is a move, its score, and its node's place in the level.
SCORE_SHIFT, PARENT_SHIFT = 16, 24


@inline
def add_handicaps(blocks: Array) -> int:
    """Add to each offer how far its node is behind the best. Returns the best score."""
    best = 1 << 30
    for block in blocks:
        for lane in range(block.nodes):
            best = min(best, int(np.int64(block.score[lane])))
    for block in blocks:
        for lane in range(ROW):
            behind = min(np.int64(block.score[lane]) - best, FULL_BYTE)
            block.handicap[lane] = behind if lane < block.nodes else FULL_BYTE
        handicaps = row_at(block.handicap, 0)
        for row in range(block.offers):
            store(block.change, row, plus(row_at(block.change, row), handicaps))
        store(block.change, block.offers, narrow(FULL_BYTE))  # Rows are read two at a time.
    return best


@inline
def bar_for(blocks: Array, wanted: int) -> int:
    """The lowest score that so many offers beat, or else FULL_BYTE."""
    too_low, step = 0, 128
    while step:
        count = 0
        for block in blocks:
            for pair in range(block.offers + 1 >> 1):
                count += count_bits(as_bits(load(block.change, pair) < too_low + step))
        too_low, step = too_low + step * (count < wanted), step >> 1
    return min(too_low + 1, FULL_BYTE)


@inline
def sort_offers(blocks: Array, bar: int, ordered: Array, found: Array, starts: Array) -> int:
    """Returns how many beat the bar. `found` and `starts` are scratch."""
    count, lowest = 0, bar
    for score in range(bar + 1):
        starts[score] = 0
    for number in range(len(blocks)):
        block = blocks[number]
        for pair in range(block.offers + 1 >> 1):
            lanes = as_bits(load(block.change, pair) < bar)
            while lanes:
                place, lanes = LANES * pair + lowest_bit(lanes), lanes & lanes - 1
                score, parent = byte(block.change, place), ROW * number + (place & ROW - 1)
                move = byte(block.card, place) | byte(block.host, place) << 8
                found[at(count)] = move | score << SCORE_SHIFT | parent << PARENT_SHIFT
                starts[at(score + 1)] += 1
                count, lowest = count + 1, min(lowest, score)
    total = 0
    for score in range(lowest, bar):
        starts[at(score)] = total = total + starts[at(score)]
    for offer in found[:count]:
        start = at(offer >> SCORE_SHIFT & 255)
        ordered[at(starts[start])] = offer
        starts[start] += 1
    return count

"""The offers that wait: a queue for each step, which files them in buckets by their score."""

import numpy as np

from ulam.jit import Array, Record, inline, lowest_bit, prefetch
from ulam.search.core.frontier import MOVE, PARENT
from ulam.search.games.beam.weights import SAME_LEVEL

BUCKETS = 4096
LAST = BUCKETS - 1  # For the offers that wait until there is no other.
NEXT = 0  # An offer is a row of NEXT, PARENT and MOVE. Row 0 of a queue stands for none.
FIELDS = [
    ("dropped", np.int64),
    ("queue", np.int64, 3),  # The queue that now serves each step.
    *[(name, np.int64, 3) for name in ("used", "waiting")],
    ("groups", np.int64, 3),  # A bit for each group of 64 buckets that holds an offer.
    ("filled", np.int64, (3, 64)),  # For such a group, a bit for each bucket that does.
    ("newest", np.int32, (3, BUCKETS)),  # For such a bucket, its first offer.
]


@inline
def push(beam: Record, queues: Array, step: int, bucket: int, parent: int, move: int) -> None:
    queue = beam.queue[step]
    row = beam.used[queue] + 1
    if row == queues.shape[1]:
        beam.dropped += 1
        return
    offer, group = queues[queue, row], bucket >> 6
    filled = beam.filled[queue, group] * (beam.groups[queue] >> group & 1)
    offer[NEXT] = beam.newest[queue, bucket] * (filled >> (bucket & 63) & 1)
    offer[PARENT], offer[MOVE] = parent, move
    beam.newest[queue, bucket], beam.used[queue] = row, row
    beam.filled[queue, group] = filled | 1 << (bucket & 63)
    beam.groups[queue] |= 1 << group
    beam.waiting[queue] += 1


@inline
def _best_bucket(beam: Record, queue: int) -> int:
    group = lowest_bit(beam.groups[queue])
    return group << 6 | lowest_bit(beam.filled[queue, group])


@inline
def pop(plan: Record, beam: Record, queues: Array, words: Array) -> tuple[int, int, int]:
    queue = beam.queue[SAME_LEVEL]
    bucket = _best_bucket(beam, queue)
    offer = queues[queue, beam.newest[queue, bucket]]
    beam.newest[queue, bucket] = offer[NEXT]
    beam.filled[queue, bucket >> 6] ^= (offer[NEXT] == 0) << (bucket & 63)
    beam.groups[queue] ^= (beam.filled[queue, bucket >> 6] == 0) << (bucket >> 6)
    beam.waiting[queue] -= 1
    if beam.waiting[queue]:  # Load the next offer's parent while this one is made.
        upcoming = queues[queue, beam.newest[queue, _best_bucket(beam, queue)]]
        prefetch(queues, 3 * (queue * queues.shape[1] + upcoming[NEXT]))
        for word in range(0, plan.node_words + 7, 8):
            prefetch(words, upcoming[PARENT] * plan.node_words + word)
    return int(bucket), int(np.int64(offer[PARENT])), int(np.int64(offer[MOVE]))


@inline
def drop(beam: Record, step: int) -> None:
    queue = beam.queue[step]
    beam.dropped += beam.waiting[queue]
    beam.used[queue] = beam.waiting[queue] = beam.groups[queue] = 0

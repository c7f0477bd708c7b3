"""One run of the beam, at one width.

A game passes through stages, one for each row or turn of the stock, and a stage through levels, one
for each move that makes progress. Only positions of the same level compete, so dealing is neither
rushed nor put off. A level expands its `width` best positions and drops the rest. A move waits as
an offer, and is made only when its turn comes.

A run that ends without having dropped an offer has seen every position, and proves a loss.
"""

import numpy as np

from ulam.jit import Array, Record, as_bytes, inline, inner, kernel
from ulam.search.beam.digging import reset
from ulam.search.beam.moves import AT_ONCE, list_offers
from ulam.search.beam.nodes import hash_of, height, is_same, make_child, rehash
from ulam.search.beam.plan import KIN, MAX_OFFERS
from ulam.search.beam.weights import NEXT_LEVEL, NEXT_STAGE, SAME_LEVEL
from ulam.search.frontier import MOVE, PARENT
from ulam.search.workspace import (
    FIRST_TABLE,
    FULL,
    LOST,
    NODE_MASK,
    PAUSED,
    ROOT,
    WON,
    enter,
    resize_table,
)

BUCKETS = 4096
LAST = BUCKETS - 1  # For the offers that wait until there is no other.
SCORE_SHIFT, LOWEST_SCORE = 3, -2048
MAX_KINS = 1 << 16
NEXT = 0  # An offer is a row of NEXT, PARENT and MOVE. Row 0 of a queue stands for none.
_NUMBERS = "width kin_limit patience room kin_mask best stalled dropped"
BEAM = np.dtype(
    [
        *[(name, np.int64) for name in _NUMBERS.split()],
        ("queue", np.int64, 3),  # The queue that now serves each step.
        *[(name, np.int64, 3) for name in ("used", "waiting", "lowest", "highest")],
        ("newest", np.int32, (3, BUCKETS)),
        ("kins", np.int32, MAX_KINS),  # How many of each kin this level has expanded.
    ],
    align=True,
)


@inline
def _push(beam: Record, queues: Array, step: int, bucket: int, parent: int, move: int) -> None:
    queue = beam.queue[step]
    row = beam.used[queue] + 1
    if row == queues.shape[1]:
        beam.dropped += 1
        return
    offer = queues[queue, row]
    offer[NEXT], offer[PARENT], offer[MOVE] = beam.newest[queue, bucket], parent, move
    beam.newest[queue, bucket], beam.used[queue] = row, row
    beam.lowest[queue] = min(beam.lowest[queue], bucket)
    beam.highest[queue] = max(beam.highest[queue], bucket * (bucket != LAST))
    beam.waiting[queue] += 1


@inline
def _pop(beam: Record, queues: Array) -> tuple[int, int, int]:
    queue = beam.queue[SAME_LEVEL]
    bucket = beam.lowest[queue]
    while beam.newest[queue, bucket] == 0:
        bucket = bucket + 1 if bucket < beam.highest[queue] else LAST
    offer = queues[queue, beam.newest[queue, bucket]]
    beam.newest[queue, bucket], beam.lowest[queue] = offer[NEXT], bucket
    beam.waiting[queue] -= 1
    return int(bucket), int(np.int64(offer[PARENT])), int(np.int64(offer[MOVE]))


@inner
def _drop(beam: Record, step: int) -> None:
    queue = beam.queue[step]
    beam.dropped += beam.waiting[queue]
    for bucket in range(beam.lowest[queue], beam.highest[queue] + 1):
        beam.newest[queue, bucket] = 0
    beam.newest[queue, LAST] = beam.used[queue] = beam.waiting[queue] = beam.highest[queue] = 0
    beam.lowest[queue] = LAST


@inner
def _begin_level(beam: Record) -> bool:
    """Returns whether any offer is left."""
    _drop(beam, SAME_LEVEL)
    beam.stalled += 1
    if beam.dropped and beam.stalled > beam.patience:
        _drop(beam, NEXT_LEVEL)
    step = NEXT_LEVEL
    if beam.waiting[beam.queue[step]] == 0:
        step, beam.best = NEXT_STAGE, LAST
    beam.queue[SAME_LEVEL], beam.queue[step] = beam.queue[step], beam.queue[SAME_LEVEL]
    _make_room(beam)
    return bool(beam.waiting[beam.queue[SAME_LEVEL]])


@inline
def _make_room(beam: Record) -> None:
    beam.room = beam.width
    for kin in range(beam.kin_mask + 1):
        beam.kins[kin] = 0


@inline
def _is_known(
    plan: Record, progress: Record, table: Array, words: Array, node: int, is_proof: bool
) -> bool:
    """Where nothing can be proved any more, an equal hash will do."""
    hashed = hash_of(words[node])
    slot = hashed & (progress.table_size - 1)
    while table[slot]:
        may_be = (table[slot] ^ hashed) & ~NODE_MASK == 0
        if may_be and (not is_proof or is_same(plan, words[table[slot] & NODE_MASK], words[node])):
            return True
        slot = (slot + 1) & (progress.table_size - 1)
    return False


@inner
def _queue_offers(plan: Record, beam: Record, queues: Array, node: int, count: int) -> None:
    """A node takes no room if it is a dead end, or only leads to a safe move."""
    beam.dropped += count == MAX_OFFERS
    for offer in plan.offers[:count]:
        bucket = min(max(offer[1] - LOWEST_SCORE >> SCORE_SHIFT, 0), LAST - 1)
        _push(beam, queues, offer[2], bucket, node, offer[0])
    beam.room -= count > 0 and plan.offers[0, 1] != AT_ONCE


@inline
def _is_won(plan: Record, node: Array) -> bool:
    cards = 0
    for slot in range(plan.stock + 1):
        cards += height(plan, node, slot)
    return cards == 0


@kernel
def advance(
    plans: Array,
    beams: Array,
    digs: Array,
    layers: Array,
    queues: Array,
    progresses: Array,
    table: Array,
    links: Array,
    words: Array,
    budget: int,
) -> int:
    """LOST means that the run has ended. It is a proof only if nothing was dropped."""
    plan, beam, dig, progress = plans[0], beams[0], digs[0], progresses[0]
    if progress.nodes == 0:
        resize_table(progress, table, FIRST_TABLE)
        for step in range(3):
            beam.queue[step], beam.lowest[step], beam.highest[step] = step, 0, LAST
            _drop(beam, step)
        beam.dropped, beam.stalled, beam.best, progress.nodes = 0, 0, LAST, ROOT
        reset(dig)
        rehash(plan, words[0])
        _push(beam, queues, NEXT_STAGE, 0, 0, 0)
    dig.work = 0
    while dig.work < 4 * budget:
        dig.work += 1
        is_over = beam.room <= 0 or beam.waiting[beam.queue[SAME_LEVEL]] == 0
        if is_over and not _begin_level(beam):
            return LOST
        node = progress.nodes
        if node == len(words):
            return FULL
        bucket, parent, move = _pop(beam, queues)
        make_child(plan, words[node], words[parent], move)
        kin = words[node, KIN] >> 8 & beam.kin_mask
        if 0 < bucket < LAST and beam.kins[kin] >= beam.kin_limit:
            _push(beam, queues, SAME_LEVEL, LAST, parent, move)
            continue
        if _is_known(plan, progress, table, words, node, beam.dropped == 0):
            continue
        if 2 * node > progress.table_size < len(table):
            resize_table(progress, table, 4 * progress.table_size)
            for known in range(ROOT, node):
                enter(progress, table, hash_of(words[known]), known)
        enter(progress, table, hash_of(words[node]), node)
        links[node, PARENT], links[node, MOVE] = parent, move
        progress.nodes, beam.kins[kin] = node + 1, beam.kins[kin] + 1
        has_dug = parent == 0 or words[node, KIN] != words[parent, KIN]
        count = list_offers(plan, dig, layers, as_bytes(words[node]), has_dug)
        _queue_offers(plan, beam, queues, node, count)
        if count and 0 < bucket < beam.best:
            beam.best, beam.stalled = bucket, 0
        if count == 0 and _is_won(plan, as_bytes(words[node])):
            progress.last_node = node
            return WON
    return PAUSED

"""One run of the beam, at one width.

A game passes through phases, one for each row or turn of the stock, and a phase through levels, one
for each move that makes progress. Only positions of the same level compete, so dealing is neither
rushed nor put off. A level expands its `width` best positions and drops the rest. A move waits as
an offer, and is made only when its turn comes.

A run that ends without having dropped an offer has seen every position, and proves a loss.
"""

import numpy as np

from ulam.jit import Array, Record, as_bytes, highest_bit, inline, inner, kernel
from ulam.search.core.frontier import DEPTH, MOVE, PARENT
from ulam.search.core.records import record
from ulam.search.core.workspace import FULL, LOST, NODE_MASK, PAUSED, ROOT, WON, enter, resize_table
from ulam.search.games.beam.digging import reset
from ulam.search.games.beam.moves import AT_ONCE, list_offers
from ulam.search.games.beam.nodes import fill_in, hash_of, height, is_same, is_sorted, make_child
from ulam.search.games.beam.plan import CLUSTER, DETOUR_SHIFT, MAX_OFFERS, THEN_DEAL
from ulam.search.games.beam.queues import FIELDS, LAST, drop, pop, push
from ulam.search.games.beam.weights import NEXT_LEVEL, NEXT_PHASE, SAME_LEVEL

LOWEST_SCORE = -2048
FIRST_TABLE = 256
MAX_CLUSTERS = 1 << 16
RUN = record(
    "width per_move cluster_limit patience room cluster_mask best stalled phase_began",
    *FIELDS,
    ("clusters", np.int32, MAX_CLUSTERS),  # How many of each cluster this level has expanded.
)


@inner
def _begin_level(beam: Record, progress: Record, table: Array) -> bool:
    """Returns whether any offer is left."""
    drop(beam, SAME_LEVEL)
    beam.stalled += 1
    if beam.dropped and beam.stalled > beam.patience:
        drop(beam, NEXT_LEVEL)
    step = NEXT_LEVEL
    if beam.waiting[beam.queue[step]] == 0:
        step, beam.best = NEXT_PHASE, LAST
        # Phases share positions only after a redeal, so the table starts afresh and stays small.
        last_phase, beam.phase_began = progress.nodes - beam.phase_began, progress.nodes
        resize_table(progress, table, max(FIRST_TABLE, 8 << highest_bit(last_phase | 1)))
    beam.queue[SAME_LEVEL], beam.queue[step] = beam.queue[step], beam.queue[SAME_LEVEL]
    _make_room(beam)
    return bool(beam.waiting[beam.queue[SAME_LEVEL]])


@inline
def _make_room(beam: Record) -> None:
    beam.room = beam.width
    for cluster in range(beam.cluster_mask + 1):
        beam.clusters[cluster] = 0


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


@inline
def _length_of(move: int) -> int:
    """In the referee's moves, without the cards of a row."""
    return (move != THEN_DEAL) + (move >> DETOUR_SHIFT)


@inner
def _queue_offers(
    plan: Record, beam: Record, queues: Array, node: int, made: int, count: int
) -> None:
    """A node takes no room if it is a dead end, or only leads to a safe move."""
    beam.dropped += count == MAX_OFFERS
    for offer in plan.offers[:count]:
        score = offer[1]
        if beam.per_move:  # Halved, to stay within the buckets.
            score = (score + beam.per_move * (made + _length_of(offer[0]))) >> 1
        bucket = min(max(score - LOWEST_SCORE >> plan.score_shift, 0), LAST - 1)
        push(beam, queues, offer[2], bucket, node, offer[0])
    beam.room -= count > 0 and plan.offers[0, 1] != AT_ONCE


@inline
def _is_won(plan: Record, node: Array) -> bool:
    cards = 0
    for slot in range(plan.stock + 1):
        cards += height(plan, node, slot)
    return cards == 0 or is_sorted(plan, node)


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
        for step in range(3):
            beam.queue[step] = step
            drop(beam, step)
        beam.dropped, beam.stalled, beam.best = 0, 0, LAST
        progress.nodes = beam.phase_began = ROOT
        links[0, DEPTH] = 0
        reset(dig)
        fill_in(plan, words[0])
        push(beam, queues, NEXT_PHASE, 0, 0, 0)
    dig.work = 0
    while dig.work < 4 * budget:
        dig.work += 1
        is_over = beam.room <= 0 or beam.waiting[beam.queue[SAME_LEVEL]] == 0
        if is_over and not _begin_level(beam, progress, table):
            return LOST
        node = progress.nodes
        if node == len(words):
            return FULL
        bucket, parent, move = pop(plan, beam, queues, words)
        make_child(plan, words[node], words[parent], move)
        cluster = words[node, CLUSTER] >> 8 & beam.cluster_mask
        if 0 < bucket < LAST and beam.clusters[cluster] >= beam.cluster_limit:
            push(beam, queues, SAME_LEVEL, LAST, parent, move)
            continue
        if _is_known(plan, progress, table, words, node, beam.dropped == 0):
            continue
        if 2 * (node - beam.phase_began) > progress.table_size < len(table):
            resize_table(progress, table, 4 * progress.table_size)
            for known in range(beam.phase_began, node):
                enter(progress, table, hash_of(words[known]), known)
        enter(progress, table, hash_of(words[node]), node)
        links[node, PARENT], links[node, MOVE] = parent, move
        links[node, DEPTH] = links[parent, DEPTH] + _length_of(move)
        progress.nodes, beam.clusters[cluster] = node + 1, beam.clusters[cluster] + 1
        has_dug = parent == 0 or words[node, CLUSTER] != words[parent, CLUSTER]
        count = list_offers(plan, dig, layers, words[node], has_dug)
        _queue_offers(plan, beam, queues, node, links[node, DEPTH], count)
        if count and 0 < bucket < beam.best:
            beam.best, beam.stalled = bucket, 0
        if count == 0 and _is_won(plan, as_bytes(words[node])):
            progress.last_node = node
            return WON
    return PAUSED

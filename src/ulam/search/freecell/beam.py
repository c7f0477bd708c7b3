"""A beam search whose levels count the moves that send no card home, so its wins are short.

A move is scored from its parent alone, and is made only if it is among its level's best. The
beam drops positions and knows them by a hash, so it finds wins and never shows a loss.
"""

from typing import NamedTuple

import numpy as np

from ulam.deals.shuffle_kernels import at
from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.freecell.plan import CELLS, FLOOR, HOME, NODE
from ulam.search.freecell.play import (
    MOVE_BITS,
    disorder_of,
    key_after,
    move_of,
    pile_of,
    play,
    safe,
    settle,
    under,
    wanted,
)
from ulam.search.klondike.masks import ACES, both, within

MAX_LEVELS = 128
PATIENCE = 14  # Levels without a new best score before a beam counts as stuck.
BUCKETS = 256
BUCKET_SHIFT = 1
OFFERS_PER_NODE = 24
STUCK, EXHAUSTED = -1, -2  # In place of a winner. No wider beam helps one that is exhausted.
_SLOT_BITS = 24
_MOVE_MASK, _SLOT_MASK = (1 << MOVE_BITS) - 1, (1 << _SLOT_BITS) - 1

QUEUE = np.dtype(
    [
        *[(name, np.int64) for name in ("size", "lowest", "base")],
        ("newest", np.int32, BUCKETS),  # By score, the head of a list of offers.
    ],
    align=True,
)


class Beam(NamedTuple):
    """Two levels take turns in the rows of `queues` and `offers`, and in the halves of `nodes`."""

    nodes: Array
    queues: Array
    offers: Array  # A move, then its parent's slot in `nodes`, then the next offer of its list.
    trail: Array  # For each node that was made: its move, and then its parent's place here.
    seen: Array


BYTES_PER_WIDTH = 2 * NODE.itemsize + 8 * (2 * OFFERS_PER_NODE + 5 * MAX_LEVELS)


def new_beam(width: int) -> Beam:
    return Beam(
        np.empty(2 * width, NODE),
        np.empty(2, QUEUE),
        np.empty((2, OFFERS_PER_NODE * width), np.int64),
        np.empty(MAX_LEVELS * width + 1, np.int64),
        np.empty(4 * MAX_LEVELS * width, np.int64),
    )


@inner
def sweep(plan: Record, beam: Beam, root: Record, width: int) -> tuple[int, int]:
    """The winner's place in the trail, and the number of nodes made."""
    nodes, seen_mask = beam.nodes, 1
    while seen_mask < 2 * MAX_LEVELS * width - 1:
        seen_mask = 2 * seen_mask + 1
    for slot in range(seen_mask + 1):
        beam.seen[slot] = 0
    made, record, patience, is_whole = 0, 1 << 30, PATIENCE, True
    _empty(beam.queues[0], _score(plan, root, _urgent(plan, root.home)))
    for level in range(MAX_LEVELS):
        now = level & 1
        queue, offers = beam.queues[now], beam.offers[now]
        _empty(beam.queues[1 - now], _lowest_score(queue))
        if _lowest_score(queue) < record or not level:
            record, patience = _lowest_score(queue), PATIENCE
        slot = now * width
        while slot < (now + 1) * width:
            node = nodes[at(slot)]
            if made:
                offer = _take(queue, offers)
                if offer < 0:
                    break
                move, parent = offer & _MOVE_MASK, offer >> MOVE_BITS & _SLOT_MASK
                key = key_after(nodes[parent], move)
                if not _is_new(beam.seen, seen_mask, key):
                    continue
                nodes[at(slot)] = nodes[parent]
                beam.trail[at(made)] = move | node.trail << MOVE_BITS
                play(plan, node, move)
            else:
                nodes[0], move = root, FLOOR
            node.trail, made = made, made + 1
            tops = settle(plan, node)
            if node.home == plan.deck:
                return node.trail, made
            _offer_moves(plan, beam, now, slot, tops, move & 63)
            slot += 1
        is_whole &= slot < (now + 1) * width
        patience -= 1
        if slot == now * width or not patience:
            return (EXHAUSTED if is_whole and patience else STUCK), made
    return STUCK, made


@inline
def _empty(queue: Record, likely_score: int) -> None:
    queue.size, queue.lowest = 0, BUCKETS // 2
    queue.base = likely_score - (BUCKETS // 2 << BUCKET_SHIFT)
    for bucket in range(BUCKETS):
        queue.newest[bucket] = 0


@inline
def _lowest_score(queue: Record) -> int:
    while queue.size and not queue.newest[at(queue.lowest)]:
        queue.lowest += 1
    return int(queue.base + (queue.lowest << BUCKET_SHIFT))


@inline
def _give(queue: Record, offers: Array, offer: int, score: int) -> None:
    bucket = min(max(score - queue.base >> BUCKET_SHIFT, 0), BUCKETS - 1)
    if queue.size + 1 < len(offers):
        queue.size += 1
        offers[at(queue.size)] = offer | queue.newest[at(bucket)] << MOVE_BITS + _SLOT_BITS
        queue.newest[at(bucket)], queue.lowest = queue.size, min(queue.lowest, bucket)


@inline
def _take(queue: Record, offers: Array) -> int:
    while not queue.newest[at(queue.lowest)]:
        if queue.lowest == BUCKETS - 1:
            return -1
        queue.lowest += 1
    offer = offers[at(queue.newest[at(queue.lowest)])]
    queue.newest[at(queue.lowest)] = offer >> MOVE_BITS + _SLOT_BITS
    return int(offer)


@inline
def _is_new(seen: Array, mask: int, key: int) -> bool:
    slot = key & mask
    while seen[at(slot)]:
        if seen[at(slot)] == key:
            return False
        slot = slot + 1 & mask
    seen[at(slot)] = key
    return True


@inline
def _urgent(plan: Record, home: int) -> tuple[int, int, int, int]:
    """The cards wanted next and second, and those of the two lowest ranks in play."""
    out, everywhere = plan.deck & ~home, ACES * (both(home) & both(home) >> 16 & 0xFFFF)
    return (
        within(home, 1) & out,
        within(home, 2) & out,
        within(everywhere, 1) & out,
        within(everywhere, 2) & out,
    )


@inline
def _burden(plan: Record, urgent: tuple[int, int, int, int], cards: int) -> int:
    """The cost of each card that lies above these."""
    cost = plan.over_next * count_bits(cards & urgent[0])
    cost += plan.over_second * count_bits(cards & urgent[1])
    cost += plan.over_lowest * count_bits(cards & urgent[2])
    return int(cost + plan.over_second_lowest * count_bits(cards & urgent[3]))


@inline
def _score(plan: Record, node: Record, urgent: tuple[int, int, int, int]) -> int:
    """All but the cost of the room to work in."""
    score, buried = node.disorder + plan.out * count_bits(plan.deck & ~node.home), urgent[1]
    buried &= ~node.cells
    while buried:
        card = lowest_bit(buried)
        above = count_bits(node.held[node.pile[card]]) - 1 - node.level[card]
        score += above * _burden(plan, urgent, 1 << card)
        buried &= buried - 1
    return int(score)


@inline
def _offer_moves(plan: Record, beam: Beam, now: int, slot: int, tops: int, just_moved: int) -> None:
    node = beam.nodes[at(slot)]
    urgent, cells, spaces = _urgent(plan, node.home), plan.cells - count_bits(node.cells), 0
    score, playable, sure = (
        _score(plan, node, urgent),
        wanted(plan, node.home),
        safe(plan, node.home),
    )
    for pile in range(plan.piles):
        spaces += node.held[pile] == 0
    queue, offers = beam.queues[1 - now], beam.offers[1 - now]
    free = (tops & ~(1 << FLOOR) | node.cells) & ~(1 << just_moved & ~playable)
    while free:
        card = lowest_bit(free)
        free &= free - 1
        hosts = plan.hosts[card] & tops
        if node.cells >> card & 1:
            source, lifted = CELLS, score - plan.in_cell[card]
            cells_then, spaces_then = cells + 1, spaces
        else:
            source, host = pile_of(node, card), under(node, card)
            beneath = node.held[at(source)] ^ 1 << card
            lifted = score - disorder_of(plan, card, host, beneath) - _burden(plan, urgent, beneath)
            lifted -= plan.goes_home * (sure >> host & 1) + plan.may_go_home * (
                playable >> host & 1
            )
            lifted -= plan.has_host * (plan.hosts[at(host)] & tops != 0)
            lifted -= plan.hosts_cell * (plan.riders[at(host)] & node.cells != 0)
            lifted -= plan.hosts_top * (plan.riders[at(host)] & tops & ~(1 << card) != 0)
            cells_then, spaces_then = cells, spaces + (beneath == 0)
            hosts &= ~((beneath == 0) << FLOOR)
            if cells:
                cost = plan.in_cell[card] + plan.room[at(cells - 1), at(spaces_then)]
                _give(
                    queue, offers, move_of(card, source, CELLS) | slot << MOVE_BITS, lifted + cost
                )
        while hosts:
            host = lowest_bit(hosts)
            hosts &= hosts - 1
            target = pile_of(node, host)
            held = node.held[at(target)]
            cost = disorder_of(plan, card, host, held) + _burden(plan, urgent, held)
            cost += plan.room[at(cells_then), at(spaces_then - (host == FLOOR))]
            _give(queue, offers, move_of(card, source, target) | slot << MOVE_BITS, lifted + cost)
        if playable >> card & 1:
            cost = plan.early_home - plan.out + plan.room[at(cells_then), at(spaces_then)]
            offer = move_of(card, source, HOME) | slot << MOVE_BITS
            _give(beam.queues[now], beam.offers[now], offer, lifted + cost)

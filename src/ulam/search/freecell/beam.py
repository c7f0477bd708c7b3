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
from ulam.search.klondike.masks import LANE, both, within

MAX_LEVELS = 128
LAST_EFFORT = 400  # What a score of nothing counts as, where the beam narrows with the score.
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
def sweep(plan: Record, beam: Beam, root: Record, width: int) -> tuple[int, int, int]:
    """The winner's place in the trail, the number of nodes made, and the most cards home."""
    nodes, seen_mask = beam.nodes, 1
    while seen_mask < 2 * MAX_LEVELS * width - 1:
        seen_mask = 2 * seen_mask + 1
    for slot in range(seen_mask + 1):
        beam.seen[slot] = 0
    made, most_home, record, patience, is_whole = 0, 0, 1 << 30, plan.patience, True
    _empty(beam.queues[0], _score(plan, root))
    for level in range(MAX_LEVELS):
        now = level & 1
        queue, offers = beam.queues[now], beam.offers[now]
        _empty(beam.queues[1 - now], _lowest_score(queue))
        if _lowest_score(queue) < record or not level:
            record, patience = _lowest_score(queue), plan.patience
        slot, effort = now * width, max(_lowest_score(queue), 0) + LAST_EFFORT
        last = slot + min(width, 1 + width * effort // plan.full_width)
        while slot < last:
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
                return node.trail, made, 0
            most_home = max(most_home, count_bits(node.home))
            _offer_moves(plan, beam, now, slot, tops, move & 63)
            slot += 1
        is_whole &= slot < last
        patience -= 1
        if slot == now * width or not patience:
            return (EXHAUSTED if is_whole and patience else STUCK), made, most_home
    return STUCK, made, most_home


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
def _score(plan: Record, node: Record) -> int:
    """All but the cost of the room to work in. It leaves each pile's burden in the plan.

    A pile's burden is what each card on it costs, for the urgent cards that it would bury.
    """
    home = node.home
    score = node.disorder + plan.out * count_bits(plan.deck & ~home)
    lowest = count_bits(both(home) & both(home) >> 16 & LANE)
    for pile in range(16):
        plan.burden[pile] = 0
    for lane in range(0, 64, 16):
        height = count_bits(home >> lane & LANE)
        for ahead in range(2):
            card = lane + height + ahead
            pile, is_buried = pile_of(node, card) & 15, (plan.deck & ~node.cells) >> card & 1
            weight = plan.urgency[ahead, at(min(height - lowest, 2))] & -is_buried
            plan.burden[at(pile)] += weight
            plan.own_burden[at(card)] = weight
            score += weight * (np.int64(node.height[at(pile)]) - 1 - node.level[at(card)])
    return int(score)


@inline
def _offer_moves(plan: Record, beam: Beam, now: int, slot: int, tops: int, just_moved: int) -> None:
    node, origin = beam.nodes[at(slot)], slot << MOVE_BITS
    score, playable, sure = _score(plan, node), wanted(plan, node.home), safe(plan, node.home)
    urgent, cells, spaces = within(node.home, 2), plan.cells - count_bits(node.cells), 0
    for pile in range(plan.piles):
        spaces += node.height[pile] == 0
    queue, offers = beam.queues[1 - now], beam.offers[1 - now]
    free = (tops & ~(1 << FLOOR) | node.cells) & ~(1 << just_moved & ~playable)
    to_cell, placeable, rest = free & ~node.cells, free & playable, node.cells
    while rest:
        card, rest = lowest_bit(rest), rest & rest - 1
        plan.lifted[at(card)] = score - plan.in_cell[at(card)]
        placeable |= (plan.hosts[at(card)] & tops != 0) << card
    while to_cell:
        card, to_cell = lowest_bit(to_cell), to_cell & to_cell - 1
        source, host = pile_of(node, card), under(node, card)
        beneath = node.held[at(source)] ^ 1 << card
        lifted = score - disorder_of(plan, card, host, beneath) - plan.burden[at(source)]
        lifted += plan.own_burden[at(card)] & -(urgent >> card & 1)
        hopes = sure >> host & 1 | (playable >> host & 1) << 1
        hopes |= (plan.hosts[at(host)] & tops != 0) << 2
        hopes |= (plan.riders[at(host)] & node.cells != 0) << 3
        hopes |= (plan.riders[at(host)] & tops & ~(1 << card) != 0) << 4
        plan.lifted[at(card)] = lifted = lifted - plan.hope[at(hopes)]
        placeable |= (plan.hosts[at(card)] & tops != 0) << card
        if cells:
            cost = plan.in_cell[at(card)] + plan.room[at(cells - 1), at(spaces + (beneath == 0))]
            _give(queue, offers, move_of(card, source, CELLS) | origin, lifted + cost)
    placeable &= free
    while placeable:
        card, placeable = lowest_bit(placeable), placeable & placeable - 1
        source, lifted = pile_of(node, card), plan.lifted[at(card)]
        is_floor = under(node, card) == FLOOR
        cells_then, spaces_then = cells + (source == CELLS), spaces + is_floor
        hosts = plan.hosts[at(card)] & tops & ~(is_floor << FLOOR)
        while hosts:
            host, hosts = lowest_bit(hosts), hosts & hosts - 1
            target = pile_of(node, host)
            cost = disorder_of(plan, card, host, node.held[at(target)]) + plan.burden[at(target)]
            cost += plan.room[at(cells_then), at(spaces_then - (host == FLOOR))]
            _give(queue, offers, move_of(card, source, target) | origin, lifted + cost)
        if playable >> card & 1:
            cost = plan.early_home - plan.out + plan.room[at(cells_then), at(spaces_then)]
            offer = move_of(card, source, HOME) | origin
            _give(beam.queues[now], beam.offers[now], offer, lifted + cost)

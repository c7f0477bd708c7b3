"""A search of Tri Peaks in layers, with one node for each set of places left.

Playing a card after fewer turns of the stock is no worse (see peaks.py), and the position that
follows depends on nothing else. So a node holds, for each rank, the fewest turns after which a
card of that rank can be played next, and all ways to one set of places merge by taking the least.

The first passes keep only the best nodes of each layer. A pass that dropped none proves a loss.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, kernel, lowest_bit
from ulam.search.core.frontier import DEPTH, MOVE, PARENT
from ulam.search.core.model import ALONE, move_of, rank_of
from ulam.search.core.workspace import FULL, LOST, PAUSED, ROOT, WON, mixed, resize_table
from ulam.search.games.families.covers import uncovered, uncovered_among

LEFT, HOLE, TURNED = range(3)  # A position: the mask of places, the hole's rank, and a count.
TIMES, FREE, NODE_WORDS = 1, 3, 4  # A node: LEFT, two words with a byte for each rank, and a mask.
NEVER = 127
SCORE, DROPPED = DEPTH, 511
FIRST_WIDTH, WIDENING = 6, 8
BYTES = 0x0101_0101_0101_0101  # The lowest bit of each byte,
HIGH_BITS = ~(127 * BYTES)  # and the highest.


@inline
def are_neighbours(plan: Record, one: int, other: int) -> bool:
    gap = abs(one - other)
    return bool(gap == 1 or (plan.wraps and gap == plan.ranks - 1))


@inline
def _least(one: int, other: int) -> int:
    """Byte by byte, for values below 128."""
    borrowed_none = ((one | HIGH_BITS) - other) & HIGH_BITS  # Where `one` is no less.
    takes_other = ((borrowed_none >> 7) & BYTES) * 255
    return one ^ ((one ^ other) & takes_other)


@inline
def _times(plan: Record, hole: int, turned: int, half: int) -> int:
    """When each rank can next be played, with this rank in the hole after so many turns."""
    later = plan.next_lead[turned, half]
    return int(later ^ (later ^ turned * BYTES) & plan.neighbours[hole, half])


@inline
def _time_of(words: Array, node: int, rank: int) -> int:
    return int(words[node, TIMES + (rank >> 3)] >> 8 * (rank & 7) & 255)


@inner
def _time_the_stock(plan: Record) -> None:
    stock = plan.cards - plan.places
    for hole in range(plan.ranks):
        for rank in range(plan.ranks):
            plan.neighbours[hole, rank >> 3] |= (
                255 * are_neighbours(plan, hole, rank) << 8 * rank % 64
            )
    for half in range(2):
        plan.next_lead[stock, half] = NEVER * BYTES
        for turned in range(stock, 0, -1):
            hole = rank_of(plan, plan.places + turned - 1)
            plan.next_lead[turned - 1, half] = _times(plan, hole, turned, half)


@inline
def _begin_pass(plan: Record, progress: Record, words: Array, width: int) -> None:
    first = progress.nodes
    words[first, LEFT], words[first, FREE] = words[ROOT, LEFT], uncovered(plan, words[ROOT, LEFT])
    for half in range(2):
        words[first, TIMES + half] = _times(plan, words[ROOT, HOLE], 0, half)
    plan.width, plan.has_dropped, progress.nodes = width, False, first + 1
    plan.next_node = plan.layer_end = first


@inline
def _score(plan: Record, words: Array, node: int) -> int:
    free, soonest = words[node, FREE], NEVER
    while free:
        soonest = min(soonest, _time_of(words, node, rank_of(plan, lowest_bit(free))))
        free &= free - 1
    covered = count_bits(words[node, LEFT] ^ words[node, FREE])
    return DROPPED if soonest == NEVER else 3 * soonest + 2 * covered


@inner
def _begin_layer(plan: Record, progress: Record, links: Array, words: Array) -> int:
    """Score the new nodes, drop those past the width, and bound the number of their children."""
    plan.layer_end = progress.nodes
    for score in range(DROPPED + 1):
        plan.counts[score] = 0
    for node in range(plan.next_node, plan.layer_end):
        links[node, SCORE] = _score(plan, words, node)
        plan.counts[links[node, SCORE]] += 1
    worst, room, children = 0, plan.width, 0
    while worst < DROPPED - 1 and plan.counts[worst] < room:
        worst, room = worst + 1, room - plan.counts[worst]
    for node in range(plan.next_node, plan.layer_end):
        room -= links[node, SCORE] == worst
        if links[node, SCORE] < worst + (room >= 0):
            children += count_bits(words[node, FREE])
        elif links[node, SCORE] != DROPPED:
            links[node, SCORE], plan.has_dropped = DROPPED, True
    return children


@inline
def _merge(
    plan: Record, progress: Record, table: Array, words: Array, parent: int, place: int, turned: int
) -> None:
    left, hole = words[parent, LEFT] ^ 1 << place, rank_of(plan, place)
    slot = mixed(0, left) >> 20 & progress.table_size - 1
    while table[slot] and words[table[slot], LEFT] != left:
        slot = slot + 1 & progress.table_size - 1
    node = table[slot]
    if not node:
        table[slot] = node = progress.nodes
        progress.nodes += 1
        freed = uncovered_among(plan, left, plan.beneath[place])
        words[node, LEFT], words[node, FREE] = left, words[parent, FREE] & left | freed
        words[node, TIMES] = words[node, TIMES + 1] = NEVER * BYTES
    for half in range(2):
        times = _times(plan, hole, turned, half)
        words[node, TIMES + half] = _least(words[node, TIMES + half], times)


@inner
def _write_path(plan: Record, progress: Record, links: Array, words: Array, last: int) -> None:
    """Back from the node with one card left, through earlier nodes that lead to each in time."""
    length, place = count_bits(words[ROOT, LEFT]), lowest_bit(words[last, LEFT])
    progress.last_node, left = ROOT + length, words[last, LEFT]
    turned, step = _time_of(words, last, rank_of(plan, place)), ROOT + length
    for node in range(last - 1, ROOT, -1):
        played = words[node, LEFT] ^ left
        if step == ROOT + 1 or count_bits(played) != 1 or not played & words[node, FREE]:
            continue
        rank, hole = rank_of(plan, place), rank_of(plan, lowest_bit(played))
        before = _time_of(words, node, hole)
        if (
            before <= turned
            and _times(plan, hole, before, rank >> 3) >> 8 * rank % 64 & 255 == turned
        ):
            links[step, PARENT] = step - 1
            links[step, MOVE] = move_of(place, plan.places, ALONE, turned - before)
            left, place, turned, step = words[node, LEFT], lowest_bit(played), before, step - 1
    links[step, PARENT], links[step, MOVE] = ROOT, move_of(place, plan.places, ALONE, turned)


@kernel
def advance_in_layers(
    plans: Array,
    context: None,
    frontiers: Array,
    progresses: Array,
    table: Array,
    links: Array,
    words: Array,
    budget: int,
) -> int:
    """Takes the place of the kernel of best_first.py."""
    plan, progress = plans[0], progresses[0]
    if progress.nodes == 0:
        progress.nodes, progress.last_node = ROOT + 1, ROOT
        if not words[ROOT, LEFT]:
            return WON
        _time_the_stock(plan)
        _begin_pass(plan, progress, words, FIRST_WIDTH)
    for _ in range(budget):
        if plan.next_node == progress.nodes:
            if not plan.has_dropped:
                return LOST
            _begin_pass(plan, progress, words, WIDENING * plan.width)
        if plan.next_node == plan.layer_end:
            children = _begin_layer(plan, progress, links, words)
            if progress.nodes + children >= len(words):
                return FULL
            size = 16
            while size <= children:
                size *= 2
            resize_table(progress, table, size)
        node = plan.next_node
        plan.next_node += 1
        free = words[node, FREE] if links[node, SCORE] != DROPPED else 0
        while free:
            place = lowest_bit(free)
            free &= free - 1
            turned = _time_of(words, node, rank_of(plan, place))
            if turned == NEVER:
                continue
            if words[node, LEFT] == 1 << place:
                _write_path(plan, progress, links, words, node)
                return WON
            _merge(plan, progress, table, words, node, place, turned)
    return PAUSED

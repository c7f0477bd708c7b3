"""A search of Tri Peaks over the graph of peaks_graph.py, with one row of times for each set.

Playing a card after fewer turns of the stock is no worse (see peaks.py), and the position that
follows depends on nothing else. So a set's row holds, for each rank, the fewest turns after which a
card of that rank can be played next, and all ways to one set merge by taking the least.

Two narrow beams win most deals. For the others, one sweep makes every play of the graph, which
decides the deal. That is quicker than any wide beam, as it never branches.
"""

import threading
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ulam.deals.position import Position
from ulam.deals.rows import Pattern
from ulam.deals.shuffle_kernels import at
from ulam.jit import Array, inline, inner, kernel
from ulam.jit.vectors import Vector, converter, least, loader, store, where
from ulam.rules.families.peaks import Peaks
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.limits import Found, Limits
from ulam.search.core.model import ALONE, move_of
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import ranks_beside
from ulam.search.core.stages import Batch, Stage, afresh
from ulam.search.core.workspace import LOST, WON
from ulam.search.games.families.covers import covers_of_places
from ulam.search.games.families.peaks import PEAKS
from ulam.search.games.families.peaks_graph import Graph, count_sets, graph_of

ROW = 16  # Bytes: one for each rank,
REACHED = ROW - 1  # and one for the fewest turns after which the set is left.
NEVER = 127  # Past any stock.
WIDTHS = 4, 16
MOST_PLACES = 64
LONG_WAIT = 8  # Turns. A beam's score counts no longer wait.
SET_BITS = 20
VACANT = 1 << 40  # In the beam, whose other entries are a score and then a set.
DEALS_PER_CALL = 1024
SETS_PER_CALL = 1_000_000  # Some tens of milliseconds, after which Ctrl-C is heard.
_row_at, _row_of = loader(ROW), converter(8, ROW)


class Scratch(NamedTuple):
    times: Array  # A row for each set. Between deals, all are NEVER.
    # By turns made and the hole's rank: the row of a set that is reached just so.
    after: Array
    beside: Array  # By rank: a row that is 1 for its neighbours, and at REACHED.
    beam: Array
    reached: Array  # The sets that the beam has come to.


def _prepare(rules: Rules) -> tuple[Graph, Scratch]:
    graph = graph_of(tuple(covers_of_places(rules)))
    return graph, _scratch(
        threading.get_ident(), len(graph.left), rules.deck.ranks, rules.hole.wraps
    )


@lru_cache(maxsize=16)
def _scratch(thread: int, sets: int, ranks: int, wraps: bool) -> Scratch:
    """It takes longer to make than a deal does to decide."""
    beside = np.zeros((ranks, ROW), np.uint8)
    for rank in range(ranks):
        beside[rank, [REACHED, *ranks_beside(rank, ranks, (1, -1), wraps)]] = 1
    times, after = (np.full(rows * ROW, NEVER, np.uint8) for rows in (sets, (NEVER + 1) * ROW))
    reached = np.empty(max(WIDTHS) * MOST_PLACES**2, np.int64)
    return Scratch(times, after, beside, np.empty(max(WIDTHS), np.int64), reached)


def _ranks(cards: Array) -> Array:
    """A deal is the ranks from 0 of its places, its stock in the order of turning, and its hole."""
    return ((cards >> 8) - 1).astype(np.uint8)


def _search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    (graph, scratch), places = _prepare(rules), start.of_kind(Kind.PLACE)
    hole = start.piles[Kind.HOLE][-1]
    cards = [pile[0] if pile else hole for pile in places] + start.piles[Kind.STOCK][::-1] + [hole]
    left = sum(1 << number for number, pile in enumerate(places) if pile)
    root, found = int(np.argmax(graph.left == left)), np.empty(1, np.int8)
    path = np.empty((left.bit_count() if moves else 0, 2), np.int64)
    _, states = _decide(graph, scratch, root, len(places), _ranks(np.array([cards])), found, path)
    if found[0] == LOST or not moves:
        return Found(bool(found[0] == WON), states)
    taps = np.diff(path[:, 1], prepend=0).tolist()
    plays = zip(path[:, 0].tolist(), taps, strict=True)
    line = [move_of(place, len(places), ALONE, tapped) for place, tapped in plays]
    return Found(True, states, PEAKS.line_of(rules, start, line))


def _batch(rules: Rules, pattern: Pattern) -> Batch:
    (graph, scratch), piles = _prepare(rules), pattern.columns
    places = [piles[name][0] for name in pattern.like.shape.names[Kind.PLACE]]

    def decide(rows: Array, limits: Limits) -> Array:
        deals = _ranks(rows[:DEALS_PER_CALL])
        found = np.empty(len(deals), np.int8)
        no_path = np.empty((0, 2), np.int64)
        return found[: _decide(graph, scratch, 0, len(places), deals, found, no_path)[0]]

    return Batch(places + piles[Kind.STOCK][::-1] + piles[Kind.HOLE], decide)


@kernel
def _decide(
    graph: Graph, scratch: Scratch, root: int, places: int, deals: Array, found: Array, path: Array
) -> tuple[int, int]:
    """Counts the deals and sets that it tried. A `path` gets each play's place and time."""
    states, sets = 0, len(graph.left)
    for number in range(len(deals)):
        ranks, found[number] = deals[number], LOST
        _time_the_stock(scratch, ranks, places)
        for tried in range(len(WIDTHS) + 1):
            store(scratch.times, root, _row_at(scratch.after, byte(ranks, len(ranks) - 1)))
            is_sweep, count = tried == len(WIDTHS), sets - root
            if is_sweep:
                _sweep(graph, scratch, ranks, root)
            else:
                count = _run_a_beam(graph, scratch, ranks, root, scratch.beam[: WIDTHS[tried]])
            if _time(scratch, sets - 1, REACHED) != NEVER:
                found[number] = WON
                if len(path):
                    _retrace(graph, scratch, ranks, path)
            for i in range(count):
                store(scratch.times, root + i if is_sweep else scratch.reached[i], _row_of(NEVER))
            states += count
            if found[number] == WON:
                break
        if states > SETS_PER_CALL:
            return number + 1, states
    return len(deals), states


@inline
def _time(scratch: Scratch, left: int, rank: int) -> int:
    return byte(scratch.times, ROW * left + rank)


@inline
def _time_the_stock(scratch: Scratch, ranks: Array, places: int) -> None:
    later = _row_of(NEVER)  # When each rank's neighbour is next turned.
    for turned in range(len(ranks) - places - 1, -1, -1):
        for hole in range(len(scratch.beside)):
            row = where(_row_at(scratch.beside, hole) == 1, turned, later)
            store(scratch.after, ROW * turned + hole, row)
        later = _row_at(scratch.after, ROW * turned + byte(ranks, places + turned - 1))


@inline
def _row_after(scratch: Scratch, left: int, rank: int) -> Vector:
    """For playing a card as soon as it can go. If it never can, the row is all NEVER."""
    return _row_at(scratch.after, ROW * _time(scratch, left, rank) + rank)


@inline
def _sweep(graph: Graph, scratch: Scratch, ranks: Array, root: int) -> None:
    first, other, place = graph.back
    for left in range(root + 1, len(graph.left)):
        row = _row_of(NEVER)
        for play in range(byte(first, left), byte(first, left + 1)):
            row = least(row, _row_after(scratch, byte(other, play), byte(ranks, byte(place, play))))
        store(scratch.times, left, row)


@inline
def _run_a_beam(graph: Graph, scratch: Scratch, ranks: Array, root: int, beam: Array) -> int:
    """Returns how many sets it came to."""
    first, other, place = graph.onward
    scratch.reached[0], layer, count = root, 0, 1
    while layer < count:
        _choose(graph, scratch, ranks, scratch.reached[layer:count], beam)
        layer = count
        for chosen in beam:
            if chosen == VACANT:
                break
            source = chosen & (1 << SET_BITS) - 1
            for play in range(byte(first, source), byte(first, source + 1)):
                target, rank = byte(other, play), byte(ranks, byte(place, play))
                is_new = _time(scratch, target, REACHED) == NEVER
                is_played = _time(scratch, source, rank) != NEVER
                row = least(_row_at(scratch.times, target), _row_after(scratch, source, rank))
                store(scratch.times, target, row)
                scratch.reached[at(count)], count = target, count + (is_new & is_played)
    return count


@inline
def _choose(graph: Graph, scratch: Scratch, ranks: Array, layer: Array, beam: Array) -> None:
    """The sets whose next two cards can go soonest, and that have the fewest covered, in order."""
    for slot in range(len(beam)):
        beam[slot] = VACANT
    first, _, place = graph.onward
    for left in layer:
        soonest = second = NEVER
        for play in range(byte(first, left), byte(first, left + 1)):
            time = _time(scratch, left, byte(ranks, byte(place, play)))
            soonest, second = min(soonest, time), min(second, max(soonest, time))
        score = 2 * soonest + min(second, soonest + LONG_WAIT) + byte(graph.covered, left)
        offer = score << SET_BITS | left
        for slot in range(len(beam)):
            beam[slot], offer = min(beam[slot], offer), max(beam[slot], offer)


@inner
def _retrace(graph: Graph, scratch: Scratch, ranks: Array, path: Array) -> None:
    """Back from the empty set, by plays that let the next one be made in time."""
    first, other, place = graph.back
    left, wanted = len(graph.left) - 1, REACHED
    for step in range(len(path) - 1, -1, -1):
        for play in range(byte(first, left), byte(first, left + 1)):
            source, rank = byte(other, play), byte(ranks, byte(place, play))
            turned = _time(scratch, source, rank)
            leads_on = byte(scratch.after, ROW * (ROW * turned + rank) + wanted)
            if leads_on == _time(scratch, left, wanted):
                path[step, 0], path[step, 1], left, wanted = place[play], turned, source, rank
                break


def _stage(most_sets: int, least_memory: int) -> Stage:
    def covers(rules: Rules, start: Position) -> bool:
        layout = rules.layout
        return isinstance(layout, Peaks) and count_sets(layout.count, layout.rows) <= most_sets

    return Stage(
        "peaks-in-layers", covers, afresh(_search), least_memory=least_memory, batch=_batch
    )


PEAKS_IN_LAYERS = _stage(1 << 16, 0)  # Three peaks of four rows have 22,932 sets,
MANY_PEAKS_IN_LAYERS = _stage(1 << SET_BITS, 1 << 28)  # and four have 536,648.

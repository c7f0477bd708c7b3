"""One run of the beam. Each turn of the stock starts a layer, which expands its best tables."""

from typing import NamedTuple

import numpy as np

from ulam.jit import Array, Record, inline, inner, kernel
from ulam.search.core.records import record
from ulam.search.core.workspace import LOST, PAUSED, WON, mixed
from ulam.search.games.chains.game import (
    NO_WAY,
    Table,
    face_on,
    home_to_clear_a_space,
    home_to_free,
    play,
    survey,
)
from ulam.search.games.chains.plan import MAX_CARDS, NO_SOURCE, TURN, WASTE
from ulam.search.games.chains.score import (
    SOON,
    WASTE_ROW,
    cards_to_come,
    lay_on_waste,
    price_piles,
    score_of,
)

BUCKETS, SCORE_SHIFT, LOWEST_SCORE = 4096, 2, -4096
OFFERS_PER_WIDTH = 8  # The last layer plays the game out, so it may expand them all.
BEAM = record(
    "width turned room offered waiting lowest steps first_step rows first_row",
    *[(name, np.int64, 2) for name in ("soon", "stock")],  # Cards to come.
    ("newest", np.int32, BUCKETS),  # An offer, or 0 for none.
)
STEP = np.dtype([("home", np.int64), ("parent", np.int32), ("source", np.int32)])
OFFER = np.dtype(
    [(name, np.int64) for name in ("depths", "home", "once", "twice", "move_home")]
    + [(name, np.int32) for name in ("waste", "parent", "source", "next")]
)


class Arrays(NamedTuple):
    beams: Array
    offers: Array
    hashes: Array  # Of this layer's offers. Nothing is proved, so an equal hash will do.
    expanded: Array  # This layer's.
    steps: Array  # To each table that any layer has expanded.
    wastes: Array


def sizes(width: int, cards: int) -> list[tuple[int, np.dtype]]:
    offers = OFFERS_PER_WIDTH * width + 1
    return [
        (1, BEAM),
        (offers, OFFER),
        (2 << (offers - 2).bit_length(), np.dtype(np.int64)),
        (width, OFFER),
        (cards * width + offers, STEP),
        (cards * width + 1, WASTE_ROW),
    ]


def arrays_for(width: int, cards: int) -> Arrays:
    arrays = Arrays(*(np.zeros(count, kind) for count, kind in sizes(width, cards)))
    arrays.beams["width"] = width
    return arrays


@inline
def _table_in(offer: Record) -> Table:
    return int(offer.waste), offer.depths, offer.home, (offer.once, offer.twice)


@inner
def _offer(plan: Record, arrays: Arrays, table: Table, parent: int, source: int, home: int) -> None:
    beam, hashes = arrays.beams[0], arrays.hashes
    if beam.offered + 1 == len(arrays.offers):
        return
    table = play(plan, arrays.wastes, table, source, home, False)
    hashed = mixed(mixed(mixed(0, table[0]), table[1]), table[2]) | 1
    slot = hashed >> 8 & len(hashes) - 1
    while hashes[slot]:
        if hashes[slot] == hashed:
            return
        slot = (slot + 1) & len(hashes) - 1
    hashes[slot], beam.offered, beam.waiting = hashed, beam.offered + 1, beam.waiting + 1
    score = score_of(plan, beam, arrays.wastes, table)
    bucket = min(max(score - LOWEST_SCORE >> SCORE_SHIFT, 0), BUCKETS - 1)
    offer = arrays.offers[beam.offered]
    offer.waste, offer.depths, offer.home, (offer.once, offer.twice) = table
    offer.parent, offer.source, offer.move_home = parent, source, home
    offer.next, beam.newest[bucket] = beam.newest[bucket], beam.offered
    beam.lowest = min(beam.lowest, bucket)


@inline
def _pop(beam: Record, offers: Array) -> int:
    while beam.newest[beam.lowest] == 0:
        beam.lowest += 1
    best = beam.newest[beam.lowest]
    beam.newest[beam.lowest], beam.waiting = offers[best].next, beam.waiting - 1
    return int(best)


@inline
def _expand(plan: Record, arrays: Arrays, table: Table, step: int) -> None:
    tops, spaces, _ = survey(plan, table[1])
    for suit in range(4):
        home = home_to_clear_a_space(table, suit, tops, spaces)
        if home != NO_WAY:
            _offer(plan, arrays, table, step, NO_SOURCE, home)
    for index in range(plan.piles + 1):
        source = index if index < plan.piles else WASTE
        face = face_on(plan, arrays.wastes, table, source)
        home = home_to_free(table, source, face, tops, spaces) if face else NO_WAY
        if home != NO_WAY:
            _offer(plan, arrays, table, step, source, home)


@inner
def _clear_layer(plan: Record, arrays: Arrays) -> None:
    beam = arrays.beams[0]
    for slot in range(len(arrays.hashes)):
        arrays.hashes[slot] = 0
    for bucket in range(BUCKETS):
        beam.newest[bucket] = 0
    beam.offered, beam.waiting, beam.lowest, beam.first_step = 0, 0, BUCKETS - 1, beam.steps
    beam.room = beam.width if beam.turned < plan.cards else len(arrays.offers)
    beam.soon[0], beam.soon[1] = cards_to_come(plan, beam.turned, SOON)
    beam.stock[0], beam.stock[1] = cards_to_come(plan, beam.turned, MAX_CARDS)


@inline
def _turned(plan: Record, beam: Record, wastes: Array, table: Table) -> Table:
    """The table with the layer's card on its waste."""
    if wastes[table[0]].above <= beam.first_row:
        beam.rows += 1
        lay_on_waste(plan, wastes, beam.rows, table[0], plan.stock[beam.turned - 1])
    return int(wastes[table[0]].above), table[1], table[2], table[3]


@inline
def _first_table(plan: Record, wastes: Array) -> Table:
    for row in range(plan.first_turn):
        lay_on_waste(plan, wastes, row + 1, row, plan.stock[row])
    return plan.first_turn, plan.depths, plan.home, (plan.once, plan.twice)


@inner
def _turn(plan: Record, arrays: Arrays) -> None:
    beam = arrays.beams[0]
    first, count = beam.first_step, beam.steps - beam.first_step
    beam.turned, beam.first_row = beam.turned + 1, beam.rows
    _clear_layer(plan, arrays)
    for index in range(count):
        table = _turned(plan, beam, arrays.wastes, _table_in(arrays.expanded[index]))
        _offer(plan, arrays, table, first + index, TURN, table[2])


@kernel
def advance(plans: Array, arrays: Arrays, budget: int) -> int:
    """LOST means only that the run has ended. A win is the last of the steps."""
    plan, beam = plans[0], arrays.beams[0]
    if beam.steps == 0:
        price_piles(plan)
        beam.turned = beam.rows = plan.first_turn
        _clear_layer(plan, arrays)
        _offer(plan, arrays, _first_table(plan, arrays.wastes), -1, NO_SOURCE, plan.home)
    for _ in range(budget):
        if beam.room == 0 or beam.waiting == 0:
            if beam.turned == plan.cards:
                return LOST
            _turn(plan, arrays)
        offer, step = arrays.offers[_pop(beam, arrays.offers)], arrays.steps[beam.steps]
        step.parent, step.source, step.home = offer.parent, offer.source, offer.move_home
        if beam.turned < plan.cards:
            arrays.expanded[beam.steps - beam.first_step] = offer
        beam.steps, beam.room = beam.steps + 1, beam.room - 1
        if offer.twice == plan.deck:
            return WON
        _expand(plan, arrays, _table_in(offer), beam.steps - 1)
    return PAUSED


@kernel
def log_path(plans: Array, arrays: Arrays, path: Array) -> None:
    """Play some steps again, and write each card that they free to `plan.log`."""
    plan, beam = plans[0], arrays.beams[0]
    beam.turned = beam.rows = plan.first_turn
    table = _first_table(plan, arrays.wastes)
    for step in path:
        if step.source == TURN:
            beam.turned, arrays.wastes[table[0]].above = beam.turned + 1, 0
            table = _turned(plan, beam, arrays.wastes, table)
        table = play(plan, arrays.wastes, table, int(step.source), step.home, True)

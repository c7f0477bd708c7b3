"""The engine of Tri Peaks.

The places are cards 0 and up, and the stock follows in the order in which it is turned.

Pruning. With the same places left and the same rank in the hole, having turned fewer cards is no
worse: the other's line can be copied, with more turns at its first turn. So each free card is
offered once, after the fewest turns that let it go, and a turn is no move of its own.
"""

import numpy as np

from ulam.cards import rank
from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.rules.families.peaks import Peaks
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.model import (
    ALONE,
    TAP,
    Counting,
    Model,
    move_of,
    new_plan,
    offer,
    plan_type,
    rank_of,
    redraw,
    worth_of,
)
from ulam.search.games.families.covers import covers_of_places, list_unseen, uncovered

LEFT, HOLE, TURNED = range(3)  # A node: the mask of places, the hole's rank, and a count.
PLAN = plan_type("places ranks wraps hidden", ("covers", np.int64, 64))


def encode(rules: Rules, position: Position, prunes: bool) -> tuple[Array, Array]:
    places, hole = position.of_kind(Kind.PLACE), position.piles[Kind.HOLE][-1]
    plans = new_plan(
        PLAN,
        [pile[0] if pile else hole for pile in places] + position.piles[Kind.STOCK][::-1],
        key_words=2 if prunes else 3,
        node_words=3,
        prunes=prunes,
        places=len(places),
        ranks=rules.deck.ranks,
        wraps=rules.hole.wraps,
        hidden=rules.peaks.hidden,
        covers=covers_of_places(rules),
    )
    left = sum(1 << number for number, pile in enumerate(places) if pile)
    return plans, np.array([left, rank(hole) - 1, 0])


@inline
def _are_neighbours(plan: Record, one: int, other: int) -> bool:
    gap = abs(one - other)
    return bool(gap == 1 or (plan.wraps and gap == plan.ranks - 1))


@inner
def _list_moves(plan: Record, node: Array) -> int:
    plan.listed, free, next_card = 0, uncovered(plan, node[LEFT]), plan.places + node[TURNED]
    most_taps = plan.cards - next_card if plan.prunes else 0
    while free:
        place, hole = lowest_bit(free), node[HOLE]
        free &= free - 1
        for taps in range(most_taps + 1):
            if _are_neighbours(plan, rank_of(plan, place), hole):
                offer(plan, move_of(place, plan.places, ALONE, taps))
                break
            hole = rank_of(plan, next_card + taps)
    if not plan.prunes and next_card < plan.cards:
        offer(plan, TAP)
    return int(plan.listed)


@inline
def _play(plan: Record, node: Array, move: int) -> None:
    if move == TAP:
        node[HOLE] = rank_of(plan, plan.places + node[TURNED])
        node[TURNED] += 1
    else:
        node[LEFT] ^= 1 << (move & 255)
        node[HOLE] = rank_of(plan, move & 255)
        node[TURNED] += move >> 24


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return count_bits(node[LEFT])


@inline
def _places_left(plan: Record, node: Array) -> int:
    return int(node[LEFT])


@inline
def _worth_out(plan: Record, node: Array, worth: Array) -> int:
    return worth_of(plan, node[LEFT], 0, worth)


@inline
def _cards_home(plan: Record, node: Array) -> int:
    return int(plan.places - count_bits(node[LEFT]))


@inline
def _score(plan: Record, node: Array) -> int:
    covered = node[LEFT] & ~uncovered(plan, node[LEFT])
    return int(3 * node[TURNED] + 2 * count_bits(covered))


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    in_time = known[TURNED] <= node[TURNED] if plan.prunes else known[TURNED] == node[TURNED]
    return bool(known[LEFT] == node[LEFT] and known[HOLE] == node[HOLE] and in_time)


@inner
def _unseen(plan: Record, node: Array) -> int:
    face_down = node[LEFT] & ~uncovered(plan, node[LEFT]) if plan.hidden else 0
    count = list_unseen(plan, face_down, 0, 0)
    for card in range(plan.places + node[TURNED], plan.cards):
        plan.unseen[count], count = card, count + 1
    return count


@inner
def _guess(plan: Record, node: Array, seed: int) -> None:
    redraw(plan, _unseen(plan, node), seed)


@inline
def _lag(plan: Record, known: Array, node: Array) -> int:
    return int(node[TURNED] - known[TURNED])


PEAKS = Model(
    sections=(Peaks,),
    encode=encode,
    list_moves=_list_moves,
    play=_play,
    cards_out=_cards_out,
    cards_home=_cards_home,
    worth_out=_worth_out,
    level=_cards_home,
    score=_score,
    counting=Counting(_cards_out, prunes=True, lag=_lag),
    unseen=_unseen,
    guess=_guess,
    stands_for=_stands_for,
    places_left=_places_left,
    keeps_gains=lambda rules: True,
)

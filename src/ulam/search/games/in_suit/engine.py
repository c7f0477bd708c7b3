"""The search for games built in suit. It gives verdicts, and leaves a win's moves to later stages.

A card goes home as soon as it can: the only card that could still be built on it can go home too.
"""

import numpy as np

from ulam.deals.position import Position
from ulam.deals.rows import Pattern
from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.rules.schema import Rules
from ulam.search.core.batches import batched
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.limits import Found, Limits
from ulam.search.core.sets_by_suit import ACES, LANE, bit_of, bit_of_dealt, within
from ulam.search.core.stages import Batch, Share, Stage, afresh
from ulam.search.core.workspace import explore, states_in
from ulam.search.games.in_suit import down, up_or_down
from ulam.search.games.in_suit.plan import (
    BURDEN,
    DEALT,
    HOME,
    NODE_WORDS,
    TOPS,
    covers,
    in_row_order,
    lift,
    moved_in,
    plans_for,
)

# The score, of which less is better: for a dealt card and each lower one beneath it,
PER_DEALT, PER_LOWER, PER_LOWER_IN_SUIT = 12, 4, 5
PER_OUT, PER_CELL, CELLS_SQUARED = 7, 8, 3  # for a card that is not home, and for the cells in use.
MOVES_A_LEVEL = 8


def _search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    plans, row = plans_for(rules, start), in_row_order(start, start.piles)
    plans["row"][0, : len(row)] = [*map(bit_of, row)]
    won, space = explore(_advance, plans, np.zeros(NODE_WORDS, np.int64), limits)
    return Found(None if won and moves else won, states_in(space))


def _batch(rules: Rules, pattern: Pattern) -> Batch:
    decide = _in_batches(plans_for(rules, pattern.like), None, None)
    return Batch(in_row_order(pattern.like, pattern.columns), decide)


@inline
def _load(plans: Array, context: None, same: None, cards: Array, root: Array) -> None:
    for i in range(len(cards)):
        plans[0].row[i] = bit_of_dealt(cards[i])


@inner
def _begin(plan: Record, root: Array) -> bool:
    for word in range(NODE_WORDS):
        root[word] = 0
    root[HOME], pile, top = plan.deck, 0, 0
    for i in range(plan.row_length):
        root[HOME] ^= 1 << plan.row[i]
    for i in range(plan.in_piles):
        if plan.floors >> i & 1:
            pile = top = 0
        card = plan.row[i]
        lower = pile & ACES * ((1 << (card & 15)) - 1)
        burden = PER_DEALT + PER_LOWER * count_bits(lower)
        burden += PER_LOWER_IN_SUIT * count_bits(lower & LANE << (card & 48))
        plan.beneath[card], plan.burden[card] = top, burden
        root[DEALT] |= 1 << card
        root[TOPS] ^= top | 1 << card
        root[BURDEN] += burden
        pile, top = pile | 1 << card, 1 << card
    _settle(plan, root)
    return bool(root[HOME] == plan.deck)


@inline
def _settle(plan: Record, node: Array) -> None:
    while True:
        free = node[TOPS] | moved_in(plan, node)  # Built down, only lower cards lie on these.
        if plan.goes_up:
            free = up_or_down.exposed_in(plan, node)
        going = free & within(node[HOME], 1)
        if not going:
            return
        lift(plan, node, going & -going)
        node[HOME] |= going & -going


@inline
def _list_moves(plan: Record, node: Array) -> int:
    return up_or_down.list_moves(plan, node) if plan.goes_up else down.list_moves(plan, node)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    for word in range(NODE_WORDS):
        child[word] = parent[word]
    if plan.goes_up:
        up_or_down.play(plan, child, plan.moves[index])
    else:
        down.play(plan, child, plan.moves[index])
    _settle(plan, child)


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    if child[HOME] == plan.deck:
        return WINNING, 0
    cells = 0 if plan.goes_up else count_bits(down.in_cells(plan, child))
    score = child[BURDEN] + PER_OUT * count_bits(plan.deck ^ child[HOME])
    return depth // MOVES_A_LEVEL, score + cells * (PER_CELL + CELLS_SQUARED * cells)


_advance = best_first(
    begin=_begin, list_moves=_list_moves, make_child=_make_child, rate=_rate, dives=True
)
_in_batches = batched(_advance, _load)
IN_SUIT = Stage(
    "in-suit",
    lambda rules, start: covers(rules),
    afresh(_search),
    share=Share(100_000, growth=8),
    batch=_batch,
)

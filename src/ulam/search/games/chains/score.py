"""What a table costs. It affects the speed, never a verdict."""

import numpy as np

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.sets_by_suit import from_the_ace
from ulam.search.games.chains.game import Table, survey
from ulam.search.games.chains.loose_cards import Cards, heads, plus, suit_of
from ulam.search.games.chains.plan import MAX_DEPTH

SOON = 8  # Cards of the stock.
KING = 12
# Tables share their wastes. A row is a top card, with the cards and cost of it and all beneath.
# `above` is the latest row that was turned onto it. Row 0 is the empty waste.
WASTE_ROW = np.dtype(
    [(name, np.int64) for name in ("face", "once", "twice")]
    + [(name, np.int32) for name in ("cost", "beneath", "above")],
    align=True,
)


@inline
def _lower_in_suit(face: int, faces: int) -> int:
    return faces & suit_of(face) & face - 1


@inner
def price_piles(plan: Record) -> None:
    for pile in range(plan.piles):
        cost, beneath = plan.pile, 0
        for depth in range(1, MAX_DEPTH + 1):
            face = plan.top[pile, depth]
            if face:
                cost += plan.fixed + plan.fixed_low * (KING - (lowest_bit(face) & 15)) // 4
                cost += plan.fixed_blocks * (_lower_in_suit(face, beneath) != 0)
                cost += plan.noise[0, lowest_bit(face)]
                plan.cost[pile, depth], beneath = cost, beneath | face


@inline
def lay_on_waste(plan: Record, wastes: Array, row: int, beneath: int, face: int) -> None:
    top, under = wastes[row], wastes[beneath]
    top.once, top.twice = plus((under.once, under.twice), (face, 0))
    others, blocked = (
        (plan.deck & ~top.twice, plan.deck & ~top.once),
        _lower_in_suit(face, top.once),
    )
    cost = plan.waste + plan.waste_low * (KING - (lowest_bit(face) & 15)) // 4
    cost += plan.waste_blocks * (blocked != 0) + plan.waste_blocks_each * count_bits(blocked)
    cost += plan.waste_twin * (face & under.once != 0)
    cost += plan.waste_host * (face << 1 & under.once != 0)
    cost += plan.waste_heads * heads(others, from_the_ace(others[0]), (0, 0)) // 4
    top.cost = under.cost + cost + plan.noise[1, lowest_bit(face)]
    top.face, top.beneath, top.above, under.above = face, beneath, 0, row


@inline
def cards_to_come(plan: Record, turned: int, most: int) -> Cards:
    cards = 0, 0
    for place in range(turned, min(turned + most, plan.cards)):
        cards = plus(cards, (plan.stock[place], 0))
    return cards


@inline
def score_of(plan: Record, beam: Record, wastes: Array, table: Table) -> int:
    waste, depths, home, freed = table
    tops, spaces, score = survey(plan, depths)
    free = spaces - heads(freed, home, tops)
    if free > 0:
        score -= plan.space + plan.more_spaces * (free - 1)
        score -= plan.late_space * free * beam.turned >> 6
    score += plan.ready * count_bits(from_the_ace(freed[0])) + plan.higher * count_bits(home)
    score += plan.lower * count_bits(from_the_ace(freed[1]))
    soon = plus(freed, (beam.soon[0], beam.soon[1]))
    score += plan.soon_ready * count_bits(from_the_ace(soon[0]))
    score += plan.soon_heads * heads(soon, from_the_ace(soon[0]), tops)
    last = plus(freed, (beam.stock[0], beam.stock[1]))
    score += plan.last_ready * count_bits(from_the_ace(last[0]))
    score += plan.last_lower * count_bits(from_the_ace(last[1]))
    score += plan.last_heads * heads(last, from_the_ace(last[0]), tops)
    return int(score + wastes[waste].cost)

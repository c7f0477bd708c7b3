"""Making moves on a node, whose key and disorder are kept up to date card by card.

A move is a card, its source << 6 and its target << 10.
"""

import numpy as np

from ulam.deals.shuffle_kernels import at, hashed
from ulam.jit import Record, count_bits, inline, inner, lowest_bit
from ulam.search.freecell.plan import CELLS, FLOOR, HOME, IN_CELL
from ulam.search.klondike.masks import LANE, both, other_colour, twins, within

MOVE_BITS = 14


@inline
def move_of(card: int, source: int, target: int) -> int:
    return card | source << 6 | target << 10


@inline
def parts_of(move: int) -> tuple[int, int, int]:
    return move & 63, move >> 6 & 15, move >> 10 & 15


@inline
def top_of(node: Record, pile: int) -> int:
    return int(np.int64(node.top[at(pile)]))


@inline
def pile_of(node: Record, card: int) -> int:
    return int(np.int64(node.pile[at(card)]))


@inline
def under(node: Record, card: int) -> int:
    return int(np.int64(node.under[at(card)]))


@inline
def disorder_of(plan: Record, card: int, host: int, beneath: int) -> int:
    """What a card costs where it lies, whatever the foundations hold."""
    lower, hosts = beneath & plan.lower[at(card)], plan.hosts[at(card)]
    is_built, over_own_suit = hosts >> host & 1, lower >> (card & 48) & LANE != 0
    cost = plan.blocking[is_built, at(over_own_suit), count_bits(lower)]
    cost += plan.as_blocker[at(card)] * (lower != 0) + plan.on_floor[at(card)] * (beneath == 0)
    return int(cost + plan.over_host * count_bits(beneath & hosts & ~(1 << host)))


@inline
def _key_of(card: int, host: int) -> int:
    return hashed(card, host)


@inline
def key_after(node: Record, move: int) -> int:
    card, _, target = parts_of(move)
    host = IN_CELL if target >= CELLS else top_of(node, target)
    arrival = _key_of(card, host) if target != HOME else 0
    return int(node.key ^ _key_of(card, under(node, card)) ^ arrival)


@inline
def put(plan: Record, node: Record, card: int, target: int) -> None:
    if target == HOME:
        node.home |= 1 << card
        return
    node.pile[at(card)] = target
    if target == CELLS:
        node.under[at(card)] = IN_CELL
        node.cells |= 1 << card
        node.disorder += plan.in_cell[at(card)]
    else:
        host, beneath = top_of(node, target), node.held[at(target)]
        node.under[at(card)], node.level[at(card)] = host, count_bits(beneath)
        node.top[at(target)], node.held[at(target)] = card, beneath | 1 << card
        node.height[at(target)] += 1
        node.disorder += disorder_of(plan, card, host, beneath)
    node.key ^= _key_of(card, under(node, card))


@inline
def play(plan: Record, node: Record, move: int) -> None:
    card, source, target = parts_of(move)
    host = under(node, card)
    node.key ^= _key_of(card, host)
    if source == CELLS:
        node.cells ^= 1 << card
        node.disorder -= plan.in_cell[at(card)]
    else:
        node.top[source] = host
        node.held[source] ^= 1 << card
        node.height[source] -= 1
        node.disorder -= disorder_of(plan, card, host, node.held[source])
    put(plan, node, card, target)
    if plan.logged >= 0:
        plan.log[plan.logged] = move
        plan.logged += 1


@inline
def wanted(plan: Record, home: int) -> int:
    return int(within(home, 1) & ~home & plan.deck)


@inline
def safe(plan: Record, home: int) -> int:
    """The wanted cards that are of no more use in play."""
    spent = other_colour(both(within(home, 2))) & twins(within(home, 3))
    return wanted(plan, home) & (-1 if plan.same_suit else spent)


@inline
def settle(plan: Record, node: Record) -> int:
    """Send home every safe card. The result is the top cards, with FLOOR if a pile is empty."""
    while True:
        tops = 0
        for pile in range(plan.piles):
            tops |= 1 << top_of(node, pile)
            node.pile[node.top[pile]] = pile
        going = safe(plan, node.home) & (tops | node.cells)
        if not going:
            return tops
        while going:
            card = lowest_bit(going)
            play(plan, node, move_of(card, pile_of(node, card), HOME))
            going &= going - 1


@inner
def clear(plan: Record, node: Record) -> None:
    node.home = node.cells = node.key = node.disorder = node.trail = 0
    for pile in range(plan.piles):
        node.top[pile], node.held[pile], node.height[pile] = FLOOR, 0, 0

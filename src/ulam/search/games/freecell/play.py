"""Making moves on one node. A move is a card, and what it goes on << 8."""

from ulam.deals.shuffle_kernels import at
from ulam.jit import Record, inline, inner, lowest_bit
from ulam.jit.byte_rows import narrow, row_at
from ulam.jit.vectors import as_bits, store
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_suit import both, other_colour, twins, within
from ulam.search.core.workspace import mixed
from ulam.search.games.freecell.plan import EARLY, FLOOR, HOME, MAX_ROWS, MOVED, WANTED

MOVE_BITS = 16
TO_HOME = 255  # In the log, in place of a slot.


@inline
def slot_of(node: Record, card: int) -> int:
    return byte(node.slot, card)


@inline
def _beneath_top(plan: Record, node: Record, slot: int) -> int:
    """Where in `node.cards` the card beneath a slot's top is."""
    return int(plan.bottom[at(slot)] + plan.stride[at(slot)] * (byte(node.height, slot) - 1))


@inline
def _key_of(card: int, host: int) -> int:
    return mixed(0, card << 8 | host)


@inline
def key_after(plan: Record, node: Record, card: int, source: int, host: int) -> int:
    """It is blind to the order of the piles, and of the cells."""
    left = byte(node.cards, _beneath_top(plan, node, source))
    return int(node.key ^ _key_of(card, left) ^ _key_of(card, host) * (host != HOME))


@inline
def _copy(plan: Record, node: Record, original: Record) -> None:
    node.home, node.exposed = original.home, original.exposed
    store(node.height, 0, row_at(original.height, 0))
    for row in range(2):
        store(node.slot, row, row_at(original.slot, row))
    for row in range(plan.node_rows):
        store(node.cards, row, row_at(original.cards, row))


@inline
def put(plan: Record, node: Record, card: int, slot: int) -> None:
    host = byte(node.cards, slot)
    node.height[at(slot)] += 1
    node.slot[at(card)] = slot
    node.cards[at(_beneath_top(plan, node, slot))], node.cards[at(slot)] = host, card
    node.exposed = node.exposed & ~(1 << host) | 1 << card


@inline
def put_home(node: Record, card: int) -> None:
    node.home |= 1 << card
    node.cards[at(WANTED + (card >> 4))] = card + 1


@inline
def _lift(plan: Record, node: Record, card: int, slot: int) -> None:
    beneath = _beneath_top(plan, node, slot)
    host = byte(node.cards, beneath)
    node.cards[at(slot)], node.cards[at(beneath)] = host, plan.empty[at(slot)]
    node.height[at(slot)] -= 1
    node.exposed = node.exposed ^ 1 << card | 1 << host


@inline
def play(plan: Record, node: Record, card: int, source: int, target: int) -> None:
    """The key is the caller's to set."""
    _lift(plan, node, card, source)
    if target == TO_HOME:
        put_home(node, card)
    else:
        put(plan, node, card, target)
    if plan.logged >= 0:
        plan.log[plan.logged] = card | source << 8 | target << 16
        plan.logged += 1


@inline
def target_of(node: Record, host: int) -> int:
    return TO_HOME if host == HOME else lowest_bit(as_bits(row_at(node.cards, 0) == host))


@inline
def _safe(plan: Record, home: int) -> int:
    """The wanted cards that are of no more use in play."""
    spent = other_colour(both(within(home, 2))) & twins(within(home, 3))
    return int(within(home, 1) & ~home & plan.deck & (-1 if plan.same_suit else spent))


@inline
def settle(plan: Record, node: Record) -> None:
    """Send home every safe card."""
    while _safe(plan, node.home) & node.exposed:
        card = lowest_bit(_safe(plan, node.home) & node.exposed)
        source = slot_of(node, card)
        node.key = key_after(plan, node, card, source, HOME)
        play(plan, node, card, source, TO_HOME)


@inline
def make_child(plan: Record, node: Record, parent: Record, move: int, key: int) -> None:
    card, host = move & 255, move >> 8
    _copy(plan, node, parent)
    play(plan, node, card, slot_of(parent, card), target_of(parent, host))
    node.key, node.cards[MOVED] = key, card
    node.cards[EARLY] += host == HOME
    settle(plan, node)


@inner
def clear(plan: Record, node: Record) -> None:
    node.home = node.exposed = node.key = node.trail = 0
    store(node.height, 0, narrow(0))
    for row in range(MAX_ROWS):
        store(node.cards, row, narrow(FLOOR))
    for slot in range(plan.slots):
        node.cards[slot] = plan.empty[slot]
    for lane in range(4):
        node.cards[WANTED + lane] = 16 * lane
    node.cards[EARLY] = 0

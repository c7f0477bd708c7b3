"""Reading a node. `plan.py` gives the layout."""

from ulam.jit import Array, Record, inline
from ulam.search.core.node_bytes import byte
from ulam.search.games.general.plan import (
    FLOOR,
    IN_ORDER,
    IN_STOCK,
    NO_CARD,
    NO_REDEAL,
    ON_HIDDEN,
    PASSES,
    POINTER,
    TO_TABLEAU,
    UNDER,
)


@inline
def under(node: Array, card: int) -> int:
    return byte(node, UNDER + card)


@inline
def top(plan: Record, node: Array, slot: int) -> int:
    return byte(node, plan.tops + slot)


@inline
def height(plan: Record, node: Array, foundation: int) -> int:
    return byte(node, plan.heights + foundation)


@inline
def face_of(plan: Record, card: int) -> int:
    return byte(plan.face, card)


@inline
def hidden_beneath(plan: Record, node: Array, card: int) -> int:
    return byte(node, plan.dealt_ons + card) if plan.dealt_ons else byte(plan.dealt_on, card)


@inline
def card_beneath(plan: Record, node: Array, card: int) -> int:
    """Face up or down, or NO_CARD."""
    beneath = under(node, card)
    if beneath == ON_HIDDEN:
        return hidden_beneath(plan, node, card)
    return beneath if beneath < FLOOR else NO_CARD


@inline
def pile_size(plan: Record, node: Array, pile: int) -> int:
    card, cards = top(plan, node, pile), 0
    while card != NO_CARD:
        card, cards = card_beneath(plan, node, card), cards + 1
    return cards


@inline
def is_built(plan: Record, upper: int, lower: int) -> bool:
    return bool(plan.hosts[face_of(plan, upper)] >> face_of(plan, lower) & 1)


@inline
def rows_to_come(plan: Record, node: Array) -> bool:
    return bool(plan.stock_to == TO_TABLEAU and byte(node, POINTER) < plan.stock)


@inline
def redeal_to_come(plan: Record, node: Array) -> bool:
    return bool(plan.redeal != NO_REDEAL and byte(node, PASSES) < plan.redeals)


@inline
def piles_differ(plan: Record, node: Array) -> bool:
    """Does it matter which pile is which?"""
    return rows_to_come(plan, node) or (plan.redeal >= IN_ORDER and redeal_to_come(plan, node))


@inline
def wanted_faces(plan: Record, node: Array) -> int:
    """The faces that the foundations take next."""
    wanted = 0
    for suit in range(plan.suits):
        for foundation in range(suit * plan.copies, (suit + 1) * plan.copies):
            wanted |= 1 << 4 * height(plan, node, foundation) + suit
    return wanted


@inline
def foundation_at(plan: Record, node: Array, suit: int, cards: int) -> int:
    """A foundation of the suit that holds so many cards. There must be one."""
    foundation = suit * plan.copies
    while height(plan, node, foundation) != cards:
        foundation += 1
    return int(foundation)


@inline
def stock_size(plan: Record, node: Array) -> int:
    """The cards in the waste and the stock together."""
    size = 0
    for card in range(plan.stock):
        size += under(node, card) == IN_STOCK
    return size


@inline
def stock_card(plan: Record, node: Array, place: int) -> int:
    """The card at a place, from 1, in the waste followed by the stock, or NO_CARD."""
    for card in range(plan.stock):
        place -= under(node, card) == IN_STOCK
        if place == 0 and under(node, card) == IN_STOCK:
            return card
    return NO_CARD


@inline
def move_of(card: int, source: int, target: int) -> int:
    return card | source << 8 | target << 16

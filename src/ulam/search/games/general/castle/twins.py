"""An easier and smaller game, which forgets where each of some twin cards lies.

Twins have the same hosts and take the same cards, so only the foundations tell them apart. A card
is loose if it lies on a host, in a cell or in a space that takes it, under only such cards. It
stays so until it goes home. The easier game may swap loose twins at any time. So positions that
differ by such swaps share one key, and a loose card on top may go home as any of its loose twins.

Every real move has its like from any position with the same key, so a loss holds in the real game.
A safe move must be safe in all of those positions. It is made at once only if the card's face is in
no doubt. If every face that a card could have is safe, only its moves home are offered.
"""

from ulam.jit import Array, Record, as_bytes, inline, inner, lowest_bit
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.workspace import mixed
from ulam.search.games.general.nodes import face_of, height, is_built, top, under
from ulam.search.games.general.offers import offer
from ulam.search.games.general.plan import EXTRA, FLOOR, FOUNDATION, IN_CELL, NO_CARD, UNDER
from ulam.search.games.general.play import is_safe

LOOSE = 64  # In a key, plus the first face of the twins.
WAITING = 128  # In a key, before the pile of `late_hosts.py`.
PILE_BITS = 6


@inline
def _lies_loose(plan: Record, node: Array, card: int) -> bool:
    beneath = under(node, card)
    if beneath == FLOOR:
        return bool(plan.space_takes >> face_of(plan, card) & 1)
    return is_built(plan, card, beneath) if beneath < FLOOR else beneath == IN_CELL


@inline
def loose_faces(plan: Record, node: Array) -> int:
    faces = 0
    for slot in range(plan.piles + plan.cells):
        card = top(plan, node, slot)
        while card < FLOOR and _lies_loose(plan, node, card):
            faces, card = faces | 1 << face_of(plan, card), under(node, card)
    return faces


@inline
def faces_in_doubt(plan: Record, node: Array) -> int:
    """Those of the loose cards that have a loose twin."""
    left, in_doubt = loose_faces(plan, node), 0
    while left:
        twins = plan.twins[lowest_bit(left)] & left
        in_doubt, left = in_doubt | twins * (twins & twins - 1 != 0), left ^ twins
    return in_doubt


@inner
def write_key(plan: Record, words: Array) -> None:
    node, in_cells, in_reserve = as_bytes(words), 0, 0
    for slot in range(plan.piles, plan.piles + plan.cells):
        left = plan.twins[face_of(plan, top(plan, node, slot))] & ~in_cells
        in_cells |= left & -left
    for slot in range(plan.piles + plan.cells, plan.slots):
        in_reserve |= 1 << face_of(plan, top(plan, node, slot))
    words[plan.key], words[plan.key + 1] = in_cells, in_reserve
    for word in range(plan.key + 2, plan.node_words):
        words[word] = 0
    at = 8 * (plan.key + 2)
    for suit in range(plan.suits):
        put(node, at + suit, height(plan, node, suit))
    _write_piles(plan, node, at + plan.suits)


@inline
def _write_piles(plan: Record, node: Array, at: int) -> None:
    """Piles with only loose cards are alike, so they come last, in the order of their hashes."""
    waiting = 0
    for pile in range(plan.piles):
        end = _write_pile(plan, node, at, pile)
        if byte(node, end - 1) != NO_CARD:
            at = end
            continue
        sign, place = 0, waiting
        for index in range(at, end):
            sign = mixed(sign, byte(node, index))
        sign = sign << PILE_BITS | pile
        while place and plan.signs[place - 1] > sign:
            plan.signs[place], place = plan.signs[place - 1], place - 1
        plan.signs[place], waiting = sign, waiting + 1
    for place in range(waiting):
        at = _write_pile(plan, node, at, plan.signs[place] & (1 << PILE_BITS) - 1)


@inline
def _write_pile(plan: Record, node: Array, at: int, pile: int) -> int:
    """The loose cards, and the first other one. That has never moved, so it implies the rest."""
    card = top(plan, node, pile)
    put(node, at, WAITING)
    at += byte(node, EXTRA) == pile + 1
    while card < FLOOR and _lies_loose(plan, node, card):
        put(node, at, LOOSE + lowest_bit(plan.twins[face_of(plan, card)]))
        card, at = under(node, card), at + 1
    put(node, at, card if card < FLOOR else NO_CARD)
    return at + 1


@inline
def offer_swaps(plan: Record, node: Array) -> None:
    """Add the moves home of a top card as its twin. Such a move names the twin."""
    for slot in range(plan.slots):
        face = face_of(plan, top(plan, node, slot))
        could_be = plan.twins[face] & plan.in_doubt * (plan.in_doubt >> face & 1)
        is_forced = could_be and could_be & ~plan.wanted == 0 and _are_safe(plan, node, could_be)
        plan.listed *= not is_forced
        going = could_be & plan.wanted & ~((not is_forced) << face)
        going &= -1 if plan.swaps else 1 << face
        while going:
            twin, going = lowest_bit(going), going & going - 1
            offer(plan, byte(plan.card_with, twin), slot, FOUNDATION + (twin & 3))
        if is_forced:
            return


@inline
def _are_safe(plan: Record, node: Array, faces: int) -> bool:
    while faces and is_safe(plan, node, lowest_bit(faces)):
        faces &= faces - 1
    return faces == 0


@inline
def is_swap(plan: Record, node: Array, move: int) -> bool:
    source = move >> 8 & 255
    return source < FOUNDATION <= move >> 16 and top(plan, node, source) != move & 255


@inline
def swap(plan: Record, node: Array, one: int, other: int) -> None:
    beneath = under(node, one)
    put(node, UNDER + one, under(node, other))
    put(node, UNDER + other, beneath)
    _rename(node, UNDER, plan.cards, one, other)
    _rename(node, plan.tops, plan.slots, one, other)


@inline
def _rename(node: Array, first: int, count: int, one: int, other: int) -> None:
    for index in range(first, first + count):
        card = byte(node, index)
        put(node, index, other if card == one else one if card == other else card)

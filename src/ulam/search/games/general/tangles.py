"""Positions in which some card can never leave the one beneath it, where any card moves its load.

An easier game only cuts piles. A cut bares the card beneath for good, and no card is ever covered.
A face-up card is cut off if a space takes it, or some host is bare other than the top of its own
piece. A bare card is cut off if its suit is bare up to it, and a whole suit goes once each card is
cut off or lies on the next. Cards outside the tableau count as bare and cut off.

Where kings fit only spaces and nothing else does, places are counted too. Rivals are cards with the
same hosts, and each that has moved holds one of their places until it can go home. If there are too
few for all, the easier game tries both: that a card is the next to take one, and that it is not.

When a real move first parts two cards, it passes these tests. So if the easier game always leaves
a card uncut, the position is lost. It needs one deck, no cell and no redeal.

Every set is a mask of faces.
"""

from typing import NamedTuple

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import ACES, ONE_SUIT, from_the_ace
from ulam.search.games.general.nodes import card_beneath, face_of, height, top, under
from ulam.search.games.general.plan import (
    ANY_GROUP,
    CARDS,
    KINGS,
    NO_CARD,
    NO_REDEAL,
    ON_HIDDEN,
    ONE_HOLE,
    UNKNOWN,
)

# `plan.gathered` is free without a redeal. It holds the face beneath each face, then the one above.
ABOVE, NO_FACE = 64, UNKNOWN


class Table(NamedTuple):
    deck: int
    gone: int  # Home for good.
    face_up: int
    in_order: int  # On the next card of their suit.
    floors: int
    spaces: int


@inline
def is_tangled(plan: Record, node: Array, tries: int) -> bool:
    """After so many tries at sharing out the places, the answer is no."""
    applies = plan.groups == ANY_GROUP and plan.dead_ends and plan.kind != ONE_HOLE
    applies = applies and plan.copies == 1 and plan.cells == 0 and plan.redeal == NO_REDEAL
    applies = applies and (plan.kind == CARDS or not plan.wraps)
    return bool(applies and _stays_tangled(plan, node, tries))


@inner
def _stays_tangled(plan: Record, node: Array, tries: int) -> bool:
    """Depth first. `plan.hashes` is free between expansions, and holds the choices left to try."""
    table, cut, bare = survey(plan, node)
    if not _has_hope(plan, table, cut, bare, 0):
        return True
    moved, barred, depth, stack, has_failed = 0, 0, 0, plan.hashes, False
    for _ in range(tries):
        cut, bare, moved, contested = _cut_freely(plan, table, cut, bare, moved, False)
        if cut == table.deck:
            return False
        if contested & ~barred and (not has_failed or _has_hope(plan, table, cut, bare, moved)):
            face = lowest_bit(contested & ~barred)
            stack[depth], stack[depth + 1], stack[depth + 2] = cut, bare, moved
            stack[depth + 3], depth = barred | 1 << face, depth + 4
            cut, moved, barred = cut | 1 << face, moved | 1 << face, barred & ~_rivals(plan, face)
            bare |= 1 << byte(plan.gathered, face)
        elif depth:
            depth -= 4
            cut, bare, moved = stack[depth], stack[depth + 1], stack[depth + 2]
            barred, has_failed = stack[depth + 3], True
        else:
            return True
    return False


@inline
def _has_hope(plan: Record, table: Table, cut: int, bare: int, moved: int) -> bool:
    return _cut_freely(plan, table, cut, bare, moved, True)[0] == table.deck


@inline
def survey(plan: Record, node: Array) -> tuple[Table, int, int]:
    """The table, and the cards that begin cut off and bare."""
    deck = ((1 << plan.suits) - 1) * ONE_SUIT & (1 << 4 * plan.ranks) - 1
    outside, tops, gone, face_up, in_order, floors, spaces = deck, 0, 0, 0, 0, 0, 0
    for pile in range(plan.piles):
        card, above, is_up = top(plan, node, pile), NO_FACE, True
        spaces, tops = spaces + (card == NO_CARD), tops | 1 << face_of(plan, card)
        while card != NO_CARD:
            face, beneath = face_of(plan, card), card_beneath(plan, node, card)
            plan.gathered[face], plan.gathered[ABOVE + face] = face_of(plan, beneath), above
            outside, face_up = outside ^ 1 << face, face_up | is_up << face
            in_order |= (face_of(plan, beneath) == face + 4) << face
            floors |= (beneath == NO_CARD) << face
            card, above, is_up = beneath, face, under(node, card) != ON_HIDDEN
    for suit in range(0 if plan.removable else plan.suits):
        gone |= ONE_SUIT << suit & (1 << 4 * height(plan, node, suit)) - 1
    return Table(deck, gone, face_up, in_order, floors, spaces), outside, outside | tops


@inner
def _cut_freely(
    plan: Record, table: Table, cut: int, bare: int, moved: int, shares: bool
) -> tuple[int, int, int, int]:
    """Make every cut that robs no rival, or with `shares` every cut. Also gives the contested."""
    before, contested = -1, 0
    while cut != before:
        before, contested, leaving = cut, 0, going_home(plan, table, cut, bare)
        left = (table.face_up | bare | leaving) & table.deck & ~cut
        while left:
            face, left = lowest_bit(left), left & left - 1
            if not leaving >> face & 1:
                places, seekers = _places(plan, table, face, cut, bare, moved & ~leaving)
                contested |= (0 < places < seekers) << face
                if places < (1 if shares else seekers):
                    continue
                moved |= (not shares) << face
            cut, bare = cut | 1 << face, bare | 1 << byte(plan.gathered, face)
    return cut, bare, moved, contested


@inline
def _places(
    plan: Record, table: Table, face: int, cut: int, bare: int, holders: int
) -> tuple[int, int]:
    """How many places are open to a card, and how many cards may want one, itself among them."""
    hosts, spaces = plan.hosts[face] & bare & ~table.gone, 0
    is_king = face >> 2 == plan.ranks - 1
    if is_king or plan.spaces != KINGS:
        spaces = table.spaces + count_bits(cut & table.floors)
    if hosts and hosts & hosts - 1 == 0 and 1 << _own_top(plan, face, cut) == hosts:
        hosts = 0
    places = count_bits(hosts) + spaces
    if places == 0 or plan.spaces != KINGS or plan.hosts[4 * (plan.ranks - 1)]:
        return places, 1
    rivals = _rivals(plan, face)
    seekers = rivals & table.deck & ~cut & ~(table.floors * is_king)
    if not seekers >> face & 1:  # A king would give up one space for another.
        return 0, 1
    return places - count_bits(rivals & holders), count_bits(seekers)


@inline
def _own_top(plan: Record, face: int, cut: int) -> int:
    above = byte(plan.gathered, ABOVE + face)
    while above != NO_FACE and not cut >> above & 1:
        face, above = above, byte(plan.gathered, ABOVE + above)
    return face


@inline
def _rivals(plan: Record, face: int) -> int:
    rivals = 0
    for other in range(face & ~3, (face | 3) + 1):
        rivals |= (plan.hosts[other] == plan.hosts[face]) << other
    return rivals


@inline
def going_home(plan: Record, table: Table, cut: int, bare: int) -> int:
    """The cards that can go to the foundations."""
    if plan.kind == CARDS:
        return from_the_ace(bare & table.deck)
    kings = 4 * (plan.ranks - 1)
    suits = from_the_ace(cut | table.in_order | ACES << kings) >> kings & bare & ACES
    return int(suits * ONE_SUIT)

"""Builds that no win can regret, where one deck is built down in suit.

No other card wants a build's host, which can't go home first. So a winning line can be copied with
the build made at once, if that hinders no move that the line makes before the card's own. Where
there is a redeal, the copy has the same cards home by then.

Single cards (La Belle Lucie). The build could only stop the host from moving. A host has no use for
that if it lies on its own host, or is a king and its pile's last card. Where no space can be
filled, nor has any king or any last card.

Cards with their loads (Scorpion). The build could only stop a card from moving onto its own load.
In the line, that same move would have put the host into this card's load. Take a set of cards that
can be built now, none of which can come to carry its host while they all stay, as `tangles.py`
reckons it. The first of them that the line moves may as well move now, so only their builds are
tried. A card outside the tableau has no load, and is such a set alone. The waste's card needs draw
1, and no row may be still to come.

Both need foundations, spaces for kings at most, and no cell, limit or wrapping. The first needs no
stock, no card coming back, and no redeal but a shuffled one. The second needs no redeal.
"""

from ulam.jit import Array, Record, inline, inner, lowest_bit
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import ACES
from ulam.search.games.general.nodes import face_of, is_built, rows_to_come, top, under
from ulam.search.games.general.plan import FLOOR, FOUNDATION, KINGS, NEVER, SINGLES, WASTE
from ulam.search.games.general.tangles import ABOVE, NO_FACE, Table, going_home, survey


@inner
def keep_safe_builds(plan: Record, node: Array) -> None:
    """If the list has some that are enough, strike out all other moves."""
    if rows_to_come(plan, node):
        return
    carriers = 0
    for i in range(plan.listed):
        move = plan.moves[i]
        if not _is_build(plan, node, move):
            continue
        if _is_safe_alone(plan, node, move):
            plan.moves[0], plan.listed = move, 1
            return
        if plan.groups != SINGLES and move >> 8 & 255 < plan.piles:
            carriers |= 1 << face_of(plan, move & 255)
    enough, kept = _few_that_are_enough(plan, node, carriers) if carriers else 0, 0
    if enough:
        for i in range(plan.listed):
            plan.moves[kept] = move = plan.moves[i]
            kept += _is_build(plan, node, move) and enough >> face_of(plan, move & 255) & 1 != 0
        plan.listed = kept


@inline
def _is_build(plan: Record, node: Array, move: int) -> bool:
    return move >> 16 < plan.piles and top(plan, node, move >> 16) < FLOOR


@inline
def _is_safe_alone(plan: Record, node: Array, move: int) -> bool:
    source, host = move >> 8 & 255, top(plan, node, move >> 16)
    if plan.groups != SINGLES:
        waste_is_plain = plan.draw == 1 and plan.uncovers != 0
        return bool(plan.piles <= source < FOUNDATION or (source == WASTE and waste_is_plain))
    beneath = under(node, host)
    if beneath < FLOOR and is_built(plan, host, beneath):
        return True
    is_king, is_last = face_of(plan, host) >> 2 == plan.ranks - 1, beneath == FLOOR
    return bool(is_king or is_last if plan.spaces == NEVER else is_king and is_last)


@inline
def _few_that_are_enough(plan: Record, node: Array, faces: int) -> int:
    """Leave out one face after another, while some of the rest are still enough."""
    table, outside, bare = survey(plan, node)
    untried = faces = _that_can_stay(plan, table, outside, bare, faces)
    while untried and faces & faces - 1:
        face, untried = untried & -untried, untried & untried - 1
        faces = _that_can_stay(plan, table, outside, bare, faces ^ face) or faces
        untried &= faces
    return faces


@inner
def _that_can_stay(plan: Record, table: Table, outside: int, bare: int, faces: int) -> int:
    """The most of these of which none can come to carry its host while they all stay."""
    cut, before = outside, 0
    while faces and faces != before:
        cut, bare = _cut_all_but(plan, table, cut, bare, faces)
        left = before = faces
        while left:
            face, left = lowest_bit(left), left & left - 1
            faces ^= (_most_load(plan, face, outside, cut, bare) >> face + 4 & 1) << face
    return faces


@inline
def _cut_all_but(plan: Record, table: Table, cut: int, bare: int, staying: int) -> tuple[int, int]:
    """The cards that may move or go home, and those that may come to be bare.

    In suit a card has one host, so all are cut at once, far sooner than `tangles.py` would.
    """
    kings = (plan.spaces == KINGS) * (ACES << 4 * (plan.ranks - 1)) & ~table.floors
    while True:
        placed = bare >> 4 | kings * (table.spaces > 0 or cut & table.floors != 0)
        going = placed & (table.face_up | bare) | going_home(plan, table, cut, bare & ~staying)
        going &= table.deck & ~(cut | staying)
        if not going:
            return cut, bare
        cut |= going
        while going:
            bare, going = bare | 1 << byte(plan.gathered, lowest_bit(going)), going & going - 1


@inline
def _most_load(plan: Record, face: int, outside: int, cut: int, bare: int) -> int:
    load, joining = 0, 1 << face
    while joining:
        rider = lowest_bit(joining)
        while rider != NO_FACE:
            load |= 1 << rider
            rider = NO_FACE if outside >> rider & 1 else byte(plan.gathered, ABOVE + rider)
        joining = (load & bare) >> 4 & cut & ~load
    return load

"""Positions that are lost even in an easier game, in which no move ever does harm.

There a card that has once been uncovered is *free*: it may go home whenever a home wants it, and
yet stays at hand to be built on. A space that has once been empty stays so. The cards of the stock,
and of piles that a refill or a redeal may take from, are free from the start. A card leaves its
pile, with any run on it, if it fits a free card or a space, or if a home can take it.

But a stock at hand that is turned in packets brings up the same cards in each pass, until one
leaves. That frees the card before it and all behind it. Those further ahead are *undisturbed*.

Homes are counted by class, and each class has every free card to itself. A face goes there no more
often than it is free, nor than there are places for it: the homes that want it now, and the cards
gone there, or yet to be dealt there, on which it fits. The second of a face to go home from one
pile needs a second place.

All that the real game allows is allowed here. So if a pile can't be cleared, or some card can't go
home, the position is lost. traits.py asks that homes take single cards, for good.
"""

from ulam.jit import Array, Record, apart, inline, lowest_bit
from ulam.jit.vectors import as_bits, least, store
from ulam.rulebook.book import BUILT, EMPTY, END, ENDS_EMPTY, NOTHING, RUN, STARTS, TOP
from ulam.rulebook.nodes import BASE, at_base, byte, face_at, height, hidden, item, riders, start_of
from ulam.rulebook.redeal import is_listed
from ulam.rulebook.stock import row_of
from ulam.rulebook.taking import ways_joining
from ulam.search.games.groups.keys import comes_up, phase_of
from ulam.search.games.groups.outlook import LATER, NEXT, for_all_faces, outlook_of, row_of_faces
from ulam.search.games.groups.traits import PASS_TO_COME

FREE, OUT = range(2)  # The rows of `plan.copies`.
WANTED, RANKS = range(2)  # The columns of `plan.reach`.
TRIAL = 200  # Looks that are made whatever they find.
WORTH = 20  # Looks that each dead end pays for. Beyond those, one position in so many gets one.


@inline
def is_dead_end(plan: Record, node: Array) -> bool:
    """It seldom looks in a deal where that has seldom paid."""
    if not plan.has_dead_ends or (plan.waits_for_base and not byte(node, BASE)):
        return False
    plan.credit += 1
    if plan.credit < WORTH * (1 - TRIAL):
        return False
    is_dead = _is_lost_at_ease(plan, node)
    plan.credit = min(plan.credit - WORTH + is_dead * WORTH * WORTH, 0)
    return is_dead


@apart
def _is_lost_at_ease(plan: Record, node: Array) -> bool:
    phase = phase_of(plan, node)
    _set_out(plan, node, phase)
    has_changed = True
    while has_changed:
        has_changed = False
        for kind in range(plan.home_classes):
            has_changed |= _send_home(plan, node, kind)
        parked = ~as_bits(row_of_faces(plan.copies, FREE) == 0) & plan.fitting & ~plan.hosting
        has_changed |= parked != 0
        _add_hosts(plan, node, parked)
        has_changed |= plan.undisturbed > 0 and _disturb(plan, node)
        for pile in range(plan.stock):
            while plan.left[pile] and _dig(plan, node, pile):
                has_changed = True
    for pile in range(plan.stock):
        for level in range(plan.left[pile] if plan.ends[pile] == ENDS_EMPTY else 0):
            if face_at(plan, node, start_of(plan, node, pile) + level) != plan.joker:
                return True
    if not plan.all_go_home:
        return False
    out = row_of_faces(plan.copies, OUT)
    for kind in range(plan.home_classes):
        out = out - least(out, row_of_faces(plan.gone_home, kind))
    return as_bits(out == 0) != -1


@inline
def _set_out(plan: Record, node: Array, phase: int) -> None:
    nothing, loose = for_all_faces(0), 0
    store(plan.copies, FREE, nothing)
    store(plan.copies, OUT, nothing)
    plan.fitting = plan.hosting = plan.taken_once = plan.taken_twice = 0
    for kind in range(plan.home_classes):
        store(plan.places, kind, nothing)
        store(plan.gone_home, kind, nothing)
        plan.reach[kind, WANTED] = plan.reach[kind, RANKS] = 0
    plan.left[plan.stock] = 0
    for pile in range(plan.stock + 1 - plan.deals_home):
        first, cards = start_of(plan, node, pile), height(node, pile)
        plan.left[pile] = plan.sent[pile] = 0
        if plan.is_home[pile]:
            _count_places(plan, node, pile)
            continue
        for at in range(first, first + cards):
            face = face_at(plan, node, at)
            plan.copies[OUT, face] += 1
            plan.copies[FREE, face] += plan.flows[phase, pile]
            loose |= plan.flows[phase, pile] << face
        _uncover(plan, node, pile, 0 if plan.flows[phase, pile] else cards)
    _add_hosts(plan, node, loose if plan.flow_hosts[phase] else 0)
    plan.undisturbed = 0
    if plan.has_packets and phase == PASS_TO_COME:
        plan.undisturbed = height(node, plan.waste) + height(node, plan.stock)
        _free_the_covered(plan, node, 0, -1)


@inline
def _tops_a_packet(plan: Record, node: Array, index: int) -> bool:
    """In this pass or the next. The index is in the row of the waste and the stock."""
    turned = height(node, plan.waste)
    return comes_up(plan, node, 0, index + 1) or comes_up(plan, node, turned, index + 1)


@apart
def _free_the_covered(plan: Record, node: Array, first: int, copies: int) -> None:
    for index in range(first, plan.undisturbed):
        face = face_at(plan, node, start_of(plan, node, plan.waste) + index)
        plan.copies[FREE, face] += 0 if _tops_a_packet(plan, node, index) else copies


@apart
def _disturb(plan: Record, node: Array) -> bool:
    first, cards = (
        start_of(plan, node, plan.waste),
        height(node, plan.waste) + height(node, plan.stock),
    )
    leaving = plan.taken_once | (plan.fitting if plan.parks[plan.waste] else 0)
    for index in range(min(plan.undisturbed + 1, cards)):
        is_free = index == plan.undisturbed or _tops_a_packet(plan, node, index)
        if is_free and (leaving >> face_at(plan, node, first + index)) & 1:
            _free_the_covered(plan, node, max(index - 1, 0), 1)
            plan.undisturbed = max(index - 1, 0)
            return True
    return False


@inline
def _count_places(plan: Record, node: Array, home: int) -> None:
    kind, row = plan.home_class[home], outlook_of(plan, node, home)
    plan.reach[kind, WANTED] |= plan.outlook[row, NEXT] | plan.outlook[row, LATER]
    _add_places(plan, kind, plan.outlook[row, NEXT])
    if plan.deals_home and is_listed(plan, row_of(plan, node), home):
        plan.reach[kind, WANTED] = plan.reach[kind, RANKS] = -1
        way, other_way = at_base(plan, node, home, BUILT), at_base(plan, node, home, BUILT + 1)
        for at in range(start_of(plan, node, plan.stock), start_of(plan, node, plan.stock + 1)):
            face = face_at(plan, node, at)
            _add_places(plan, kind, riders(plan, way, face) | riders(plan, other_way, face))
    for level in range(height(node, home) if plan.is_followed[home] else 0):
        face = face_at(plan, node, start_of(plan, node, home) + level)
        plan.reach[kind, RANKS] |= plan.of_rank[plan.rank[face]]


@inline
def _add_places(plan: Record, kind: int, faces: int) -> None:
    faces &= plan.in_use
    while faces:
        plan.places[kind, lowest_bit(faces)] = min(plan.places[kind, lowest_bit(faces)] + 1, 255)
        faces &= faces - 1


@apart
def _add_hosts(plan: Record, node: Array, faces: int) -> None:
    plan.hosting |= faces
    while faces:
        plan.fitting |= plan.riders_in_play[byte(node, BASE), lowest_bit(faces)]
        faces &= faces - 1


@apart
def _uncover(plan: Record, node: Array, pile: int, left: int) -> None:
    plan.left[pile] = left
    if not left:
        plan.fitting |= plan.sets[at_base(plan, node, pile, STARTS)]
        return
    face = face_at(plan, node, start_of(plan, node, pile) + left - 1)
    plan.copies[FREE, face] += plan.gives[pile] != NOTHING
    plan.fitting |= riders(plan, at_base(plan, node, pile, BUILT), face)
    plan.fitting |= riders(plan, at_base(plan, node, pile, BUILT + 1), face)


@inline
def _send_home(plan: Record, node: Array, kind: int) -> bool:
    home, has_sent = plan.class_home[kind], False
    wanted, at = plan.reach[kind, WANTED], plan.follows[home]
    while item(plan, at) != END:
        lead, at = item(plan, at), at + 1
        wanted &= plan.reach[plan.home_class[lead], RANKS] if plan.is_home[lead] else -1
    way, other_way = at_base(plan, node, home, BUILT), at_base(plan, node, home, BUILT + 1)
    while True:
        most = least(row_of_faces(plan.places, kind), row_of_faces(plan.copies, FREE))
        faces = wanted & as_bits(row_of_faces(plan.gone_home, kind) < most)
        if not faces:
            return has_sent
        has_sent, plan.taken_twice = True, plan.taken_twice | (plan.taken_once & faces)
        plan.taken_once |= faces
        while faces:
            face, faces = lowest_bit(faces), faces & (faces - 1)
            plan.gone_home[kind, face] += 1
            plan.reach[kind, RANKS] |= plan.of_rank[plan.rank[face]]
            _add_places(plan, kind, riders(plan, way, face) | riders(plan, other_way, face))


@inline
def _is_waiting(plan: Record, piles: int) -> bool:
    while item(plan, piles) != END and not plan.left[item(plan, piles)]:
        piles += 1
    return item(plan, piles) != END


@inline
def _lowest_face_up(plan: Record, node: Array, pile: int, top: int) -> int:
    down = hidden(plan, node, pile)
    return 0 if plan.face_up_between[pile] != EMPTY else min(down, top)


@inline
def _dig(plan: Record, node: Array, pile: int) -> bool:
    """Take off the top card, or the shortest run that can go."""
    left, first = plan.left[pile], start_of(plan, node, pile)
    if plan.gives[pile] == NOTHING or _is_waiting(plan, plan.covered_by[pile]):
        return False
    if _is_waiting(plan, plan.gives_after[pile]):
        return False
    level, top = left - 1, face_at(plan, node, first + left - 1)
    face, fitting = top, plan.fitting if plan.parks[pile] else 0
    taken = plan.taken_twice if (plan.sent[pile] >> top) & 1 else plan.taken_once
    if (taken & ~fitting) >> top & 1:
        if plan.gives[pile] == TOP or not plan.parks[pile]:  # Else a run might have carried it.
            plan.sent[pile] |= 1 << top
        fitting = -1
    lowest = _lowest_face_up(plan, node, pile, level) if plan.gives[pile] > TOP else level
    while not (fitting >> face) & 1:
        if level <= lowest:
            return False
        upper, level, face = face, level - 1, face_at(plan, node, first + level - 1)
        if not ways_joining(plan, node, pile, RUN, upper, face):
            return False
    carried = 0
    for at in range(first + level, first + left - 1):
        plan.copies[FREE, face_at(plan, node, at)] += 1
        carried |= 1 << face_at(plan, node, at) | 1 << top
    _add_hosts(plan, node, carried)
    _uncover(plan, node, pile, level)
    return True

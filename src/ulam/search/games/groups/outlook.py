"""Which faces a home wants next, which it may want later, and in how many moves.

The answer depends only on its top card and its height, so recent ones are remembered.
"""

from ulam.jit import Array, Record, apart, inline, lowest_bit
from ulam.jit.vectors import Vector, converter, least, loader, store, where
from ulam.rulebook.book import ALL, BUILT, EMPTY, FACES, STARTS
from ulam.rulebook.nodes import (
    BASE,
    PASSES,
    at_base,
    byte,
    face_at,
    height,
    item,
    riders,
    start_of,
    top_face,
)
from ulam.rulebook.taking import BOTH_WAYS, ways_kept, ways_left
from ulam.search.core.workspace import mixed
from ulam.search.games.groups.plan import LATEST, OUTLOOKS
from ulam.search.games.groups.weights import DELAY, TWIN

STATE, NEXT, LATER = range(3)  # The columns of `plan.outlook`.
UNWANTED = 255
row_of_faces, for_all_faces, widened = loader(FACES), converter(8, FACES), converter(16, FACES)


@apart
def outlook_of(plan: Record, node: Array, home: int) -> int:
    """Its row of `plan.outlook` and `plan.outlook_due`, until the next call."""
    cards, ways = height(node, home), ways_kept(plan, node, home) & ways_left(plan, node, home)
    top = top_face(plan, node, home) if cards else 0
    state = ((plan.equals[home] + 1) << 26 | top << 18 | cards << 10 | byte(node, BASE) << 2) | ways
    row = (mixed(state, 0) >> 20) & (OUTLOOKS - 1)
    if plan.outlook[row, STATE] != state:
        plan.outlook[row, STATE] = state
        _look_ahead(plan, node, home, ways, row)
    return row


@inline
def _riders_of(plan: Record, node: Array, home: int, ways: int, face: int) -> int:
    first = riders(plan, at_base(plan, node, home, BUILT), face)
    second = riders(plan, at_base(plan, node, home, BUILT + 1), face)
    return int((first if ways & 1 else 0) | (second if ways & 2 else 0))


@apart
def _look_ahead(plan: Record, node: Array, home: int, ways: int, row: int) -> None:
    cards, sequence, soonest, later = height(node, home), plan.sequence[home], 0, 0
    faces = plan.sets[at_base(plan, node, home, STARTS)]
    if cards:
        faces = _riders_of(plan, node, home, ways, top_face(plan, node, home))
    store(plan.outlook_due, row, for_all_faces(UNWANTED))
    for due in range(plan.limit[home] - cards if plan.at_once[home] < ALL else 0):
        faces &= plan.sets[plan.only[home]]
        if sequence != EMPTY:
            faces &= plan.of_rank[item(plan, sequence + cards + due)]
        elif due and not faces & ~later:
            break
        soonest, later = (soonest, later | faces) if due else (faces, 0)
        lower, faces = faces, 0
        while lower:
            face, lower = lowest_bit(lower), lower & (lower - 1)
            plan.outlook_due[row, face] = min(plan.outlook_due[row, face], due, LATEST)
            faces |= _riders_of(plan, node, home, ways, face)
    plan.outlook[row, NEXT], plan.outlook[row, LATER] = soonest, later


@apart
def write_delays(plan: Record, root: Array) -> None:
    """For each face, the cards that the stock must give before a home can want it.

    The first row has the first of each card's copies go before it, and the second the last. Only a
    search may call this, as it looks at the stock.
    """
    plan.first_stock, first = height(root, plan.stock), start_of(plan, root, plan.stock)
    for copy in range(2):
        arrival, delay = plan.due[0], plan.due[1]  # As scratch.
        for face in range(plan.faces):
            arrival[face], plan.delay[copy, face] = 0 if copy else UNWANTED, UNWANTED
        for pile in range(plan.stock + 1):
            for at in range(start_of(plan, root, pile), start_of(plan, root, pile + 1)):
                face, turn = face_at(plan, root, at), max(at - first + 1, 0)
                if not plan.is_home[pile]:
                    arrival[face] = turn if copy else min(turn, arrival[face])
        for home in plan.goal[: plan.goals]:
            dues = plan.outlook_due[outlook_of(plan, root, home)]
            for face in range(plan.faces):
                delay[face] = UNWANTED if dues[face] else 0
            for due in range(LATEST):
                for face in range(plan.faces):
                    if dues[face] == due:
                        plan.delay[copy, face] = min(plan.delay[copy, face], delay[face])
                        later, turn = _riders_of(plan, root, home, BOTH_WAYS, face), arrival[face]
                        while later:
                            rider, later = lowest_bit(later), later & (later - 1)
                            delay[rider] = min(delay[rider], max(delay[face], turn))


@inline
def _delay(plan: Record, node: Array, second: Vector) -> Vector:
    turned = for_all_faces(plan.first_stock - height(node, plan.stock))
    soon, late = row_of_faces(plan.delay, 0), row_of_faces(plan.delay, 1)
    soon, late = widened(soon - least(soon, turned)), widened(late - least(late, turned))
    twin = plan.weights[TWIN]
    turns = where(second == UNWANTED, late, (soon * (16 - twin) + late * twin) >> 4)
    return for_all_faces((least(turns, widened(plan.first_stock)) * plan.weights[DELAY]) >> 6)


@apart
def write_due(plan: Record, node: Array, row: int) -> None:
    """Into `plan.due`. Either copy of a face may be the one that waits for the second home."""
    first = second = for_all_faces(UNWANTED)
    for i in range(plan.goals):
        due = row_of_faces(plan.outlook_due, outlook_of(plan, node, plan.goal[i]))
        first, second = least(first, due), least(second, where(first < due, due, first))
    wait = widened(where(second == UNWANTED, 0, second - first)) * plan.weights[TWIN]
    due = first + for_all_faces(wait >> 4)
    if plan.weights[DELAY] and node[PASSES] == 1:
        due = due + _delay(plan, node, second)
    store(plan.due, row, where(first == UNWANTED, row_of_faces(plan.resting_due, 0), due))

"""States of the easier game that no real win passes through."""

from ulam.jit import Array, Record, inline, inner, lowest_bit
from ulam.search.core.sets_by_suit import bare, either, from_the_ace, riders_of
from ulam.search.games.yukon.moves import spaces_in
from ulam.search.games.yukon.plan import COVERED, HOME, NOT_REAL, SIDES, UNMOVED


@inner
def is_dead_end(plan: Record, node: Array) -> bool:
    return _is_deadlocked(plan, node) or (node[SIDES] == NOT_REAL and _is_adrift(plan, node))


@inline
def _is_deadlocked(plan: Record, node: Array) -> bool:
    """As in `klondike/deadlock.py`: hosts are never used up, but by today's riders."""
    unmoved, home, covered = node[UNMOVED], node[HOME], node[COVERED]
    in_play = plan.deck & ~home
    riders = in_play & ~unmoved
    while covered:
        hosts, stuck = in_play & ~covered, riders & ~home
        spare = bare(hosts, stuck)
        placeable = riders_of(spare) | plan.kings * (spaces_in(plan, unmoved, stuck) > 0)
        more_home = from_the_ace(home | hosts & spare)
        leaving = unmoved & ~(covered & plan.face_down) & (placeable | more_home)
        if not leaving and more_home == home:
            return True
        home, unmoved = more_home, unmoved & ~leaving
        while leaving:
            covered, leaving = covered & ~plan.beneath[lowest_bit(leaving)], leaving & leaving - 1
    return False


@inline
def _is_adrift(plan: Record, node: Array) -> bool:
    """In a real position, a chain of hosts leads from the floor to every rider."""
    unmoved, covered = node[UNMOVED], node[COVERED]
    riders = plan.deck & ~unmoved & ~node[HOME]
    hosts, reached, fresh = 0, 0, unmoved & plan.floors | riders & plan.kings
    while fresh:
        reached, hosts, carriers = reached | fresh, hosts | fresh & ~covered, fresh & covered
        while carriers:
            card, carriers = carriers & -carriers, carriers & carriers - 1
            while card & covered:
                card = plan.above[lowest_bit(card)]
            hosts |= card
        fresh = riders_of(either(hosts)) & riders & ~reached
    return bool(riders & ~reached)

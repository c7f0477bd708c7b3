"""The moves of the easier game: an unmoved card goes home, or becomes a rider.

A state is possible if no class has more riders than hosts, and no more kings ride than there are
piles without an unmoved floor. A real move makes one of these moves, sends a rider home, or only
shifts a rider between twins.

A rider that can go home now can do so at any later time in the line, and until then it is in the
way only of a move that needs its place. So riders go home only in the least sets that allow a move,
and of two states with the same unmoved cards, one with fewer home can reach the other.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.sets_by_suit import (
    LANE,
    bare,
    either,
    from_the_ace,
    overloaded,
    riders_of,
    within,
)
from ulam.search.games.yukon.plan import COVERED, HOME, MAX_MOVES, TO_HOME, UNMOVED


@inline
def spaces_in(plan: Record, unmoved: int, riders: int) -> int:
    return int(plan.piles - count_bits(unmoved & plan.floors | riders & plan.kings))


@inline
def _up_to(bit: int) -> int:
    """The card and the lower ones of its suit."""
    return (2 << bit) - 1 & LANE << (bit & 48)


@inner
def list_moves(plan: Record, node: Array) -> int:
    unmoved, home, covered = node[UNMOVED], node[HOME], node[COVERED]
    riders, hosts = plan.deck & ~unmoved & ~home, plan.deck & ~covered & ~home
    ready = from_the_ace(home | riders & hosts)
    spare = bare(hosts, riders & ~ready)
    going_home = unmoved & hosts & spare & within(ready, 1)
    leaving = unmoved & ~(covered & plan.face_down) & (riders_of(spare) | plan.kings)
    plan.listed = 0
    while going_home:
        bit, going_home = lowest_bit(going_home), going_home & going_home - 1
        _offer(plan, node, bit | TO_HOME, home | _up_to(bit), ready)
    while leaving:
        bit, leaving = lowest_bit(leaving), leaving & leaving - 1
        _offer(plan, node, bit, home, ready)
    return int(plan.listed)


@inner
def _offer(plan: Record, node: Array, move: int, least_home: int, ready: int) -> None:
    """List the move with each least set of the `ready` riders gone that leaves room for all."""
    card = 1 << (move & 63)
    plan.options[0], options = least_home, 1
    while options:
        options -= 1
        home = plan.options[options]
        riders = plan.deck & ~home & (~node[UNMOVED] | card)
        short = overloaded(plan.deck & ~home & ~node[COVERED], riders) & plan.deck
        crowded = riders_of(either(short & -short))
        if spaces_in(plan, node[UNMOVED], riders) < 0:
            crowded = plan.kings
        if not crowded:
            row = min(plan.listed, MAX_MOVES - 1)  # The search gives up on a full list.
            plan.moves[row], plan.sent[row], plan.listed = move, home & ~node[HOME], row + 1
        crowded &= ready & ~home
        while crowded:
            plan.options[options] = home | _up_to(lowest_bit(crowded))
            options, crowded = options + 1, crowded & crowded - 1

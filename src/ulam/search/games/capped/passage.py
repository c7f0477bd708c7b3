"""Which heights of the foundations a game can pass through, and how cramped the way is.

Whatever the heights, each card still out needs a place of its own above a floor card that is out.
A place accepts the card that begins there, if all beneath it are out, and any card that could be
built on one that the place beneath accepts. If no matching gives every card a place, no position
has those heights. A game's heights rise one card at a time, so it needs a path of the others.

`plan.to_go[0]` is the least cost of such a path from given heights to the win, and `[1]` that of
one back to the first position. A step costs more the more cards must have moved, and the fewer
places are spare. The costs only order the search.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, kernel, lowest_bit
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.games.capped.moves import first_place
from ulam.search.games.capped.plan import NO_FACE

SHUT = 1 << 24
CRAMPING = 64


@inline
def heights_of(node: Array) -> int:
    """Four bits for each suit."""
    return byte(node, 0) | byte(node, 1) << 4 | byte(node, 2) << 8 | byte(node, 3) << 12


@kernel
def chart(plans: Array) -> None:
    plan, won = plans[0], 0
    ahead, behind, first = plan.to_go[0], plan.to_go[1], heights_of(plan.start)
    for suit in range(plan.suits):
        won |= plan.ranks << 4 * suit
    for heights in range(won, -1, -1):  # For now, `behind` holds each step's own cost.
        rest, out = SHUT * (heights != won), 0
        for suit in range(4):
            cards, lowest = heights >> 4 * suit & 15, first >> 4 * suit & 15
            if not lowest <= cards <= won >> 4 * suit & 15:
                rest = SHUT
                break
            if cards < won >> 4 * suit & 15:
                rest = min(rest, ahead[heights + (1 << 4 * suit)])
            out |= ONE_SUIT << suit & -1 << 4 * cards
        behind[heights] = SHUT if rest == SHUT else _cost(plan, out & plan.deck)
        ahead[heights] = min(rest + behind[heights], SHUT)
    for heights in range(won + 1):
        rest = SHUT * (heights != first)
        for suit in range(plan.suits):
            if heights >> 4 * suit & 15:
                rest = min(rest, behind[heights - (1 << 4 * suit)])
        behind[heights] = min(rest + behind[heights], SHUT)


@inner
def _cost(plan: Record, out: int) -> int:
    homeless, places, moved = out & ~plan.floors, 0, 0
    for pile in range(plan.piles):
        beneath = out & 1 << plan.floor[pile]
        is_whole = beneath != 0
        for i in range(plan.room):
            dealt = byte(plan.start, plan.faces + first_place(plan, pile) + i)
            is_whole &= out >> dealt & 1 != 0
            moved += out >> dealt & (not is_whole)
            riders = _riders(plan, beneath) if i < plan.limit else 0
            beneath = plan.accepts[places] = (riders | is_whole << dealt) & homeless
            places += beneath != 0
    spare = places - count_bits(homeless)
    if spare < 0 or not _can_house(plan, places, homeless):
        return SHUT
    return CRAMPING * moved // (spare + 2)


@inline
def _riders(plan: Record, hosts: int) -> int:
    riders = 0
    while hosts:
        riders, hosts = riders | plan.riders[lowest_bit(hosts)], hosts & hosts - 1
    return riders


@inline
def _can_house(plan: Record, places: int, homeless: int) -> bool:
    """Each place in turn takes a card, if need be from a place that can take another instead."""
    for first in range(places):
        place, seen, untried, plan.held[first] = first, 0, 0, NO_FACE
        while not plan.accepts[place] & homeless:
            new = plan.accepts[place] & ~seen
            seen, untried = seen | new, untried | new
            while new:
                plan.reached_from[lowest_bit(new)], new = place, new & new - 1
            if not untried:
                break
            place, untried = plan.place_of[lowest_bit(untried)], untried & untried - 1
        free = plan.accepts[place] & homeless
        face, homeless = lowest_bit(free) if free else NO_FACE, homeless ^ free & -free
        while face != NO_FACE:
            plan.place_of[face] = place
            face, plan.held[place] = plan.held[place], face
            place = plan.reached_from[face]
        if not homeless:
            break
    return homeless == 0

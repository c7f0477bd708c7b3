"""The game by counts.

A card is fixed until it first moves, unless it lies on its host or a floor with nothing fixed
above it. Any other card of the tableau is loose. Runs move as one, so the loose cards can take any
arrangement in which each has a host or a space, and only their number of each face matters.

A table is the depth of fixed cards in each pile, each suit's higher foundation, and the freed
cards, which are loose or home. A card goes to the lower foundation as soon as it can.
A higher foundation takes a host away, so it waits until that frees a card or a space.
"""

from ulam.jit import Array, Record, inline
from ulam.search.core.sets_by_suit import LANE, from_the_ace
from ulam.search.games.chains.loose_cards import (
    Cards,
    gaps,
    heads,
    loose,
    plus,
    suit_of,
    without_host,
)
from ulam.search.games.chains.plan import NO_SOURCE, WASTE

Table = tuple[int, int, int, Cards]  # The waste's top row, the depths, home and the freed cards.
NO_WAY = -1


@inline
def depth_of(depths: int, pile: int) -> int:
    return depths >> 4 * pile & 15


@inline
def survey(plan: Record, depths: int) -> tuple[Cards, int, int]:
    """The top fixed cards, the piles without one, and the cost of all fixed cards."""
    tops, spaces, cost = (0, 0), 0, 0
    for pile in range(plan.piles):
        depth = depth_of(depths, pile)
        tops = plus(tops, (plan.top[pile, depth], 0))
        spaces, cost = spaces + (depth == 0), cost + plan.cost[pile, depth]
    return tops, spaces, cost


@inline
def face_on(plan: Record, wastes: Array, table: Table, source: int) -> int:
    if source == WASTE:
        return int(wastes[table[0]].face)
    return int(plan.top[source, depth_of(table[1], source)])


@inline
def _raised(freed: Cards, home: int, suit: int, tops: Cards, spaces: int) -> int:
    """Home with a suit's next loose card. Its riders must have a place before it leaves its own."""
    face = gaps(home) & suit & freed[0]
    hosts = plus(loose(freed, home | face), tops)
    return home | face if face and without_host(loose(freed, home), hosts) <= spaces else NO_WAY


@inline
def home_to_clear_a_space(table: Table, suit: int, tops: Cards, spaces: int) -> int:
    _, _, home, freed = table
    needed = heads(freed, home, tops)
    while home != NO_WAY and heads(freed, home, tops) >= needed:
        home = _raised(freed, home, LANE << 16 * suit, tops, spaces)
    return home


@inline
def home_to_free(table: Table, source: int, face: int, tops: Cards, spaces: int) -> int:
    """The lowest foundations with which a top card has a place, perhaps on one of them."""
    _, _, home, freed = table
    while home != NO_WAY:
        cards = loose(freed, home)
        if without_host(plus(cards, (face, 0)), plus(cards, tops)) <= spaces:
            break
        if gaps(home) & face:
            others = tops if source == WASTE else (tops[0] & ~face | tops[1], tops[1] & ~face)
            return home | face if heads(freed, home, others) <= spaces else NO_WAY
        home = _raised(freed, home, suit_of(face), tops, spaces)
    return home


@inline
def _free(plan: Record, wastes: Array, table: Table, source: int) -> Table:
    waste, depths, home, freed = table
    freed = plus(freed, (face_on(plan, wastes, table, source), 0))
    if source == WASTE:
        return int(wastes[waste].beneath), depths, home, freed
    depth = depth_of(depths, source)
    return (
        waste,
        depths - plan.fall[source, depth],
        home,
        plus(freed, (plan.frees[source, depth], 0)),
    )


@inline
def play(plan: Record, wastes: Array, table: Table, source: int, home: int, logs: bool) -> Table:
    """Make a move, and free each card that has two hosts or could join a lower foundation."""
    table = table[0], table[1], home, table[3]
    while True:
        if logs:
            plan.log[plan.logged, 0], plan.log[plan.logged, 1] = source, table[2]
            plan.logged += 1
        if source <= WASTE:
            table = _free(plan, wastes, table, source)
        waste, depths, home, freed = table
        table = waste, depths, home | from_the_ace(freed[1]) | gaps(freed[1]) & freed[0], freed
        tops = survey(plan, depths)[0]
        safe = plus(freed, tops)[1] >> 1 | gaps(freed[1])
        source = WASTE if wastes[waste].face & safe else NO_SOURCE
        for pile in range(plan.piles if tops[0] & safe else 0):
            source = pile if face_on(plan, wastes, table, pile) & safe else source
        if source == NO_SOURCE:
            return table

"""What each left card costs where it lies. A node keeps the sum."""

from ulam.jit import Array, Record, inline, inner, lowest_bit
from ulam.jit.across_lanes import total
from ulam.jit.vectors import lanes_of_8, load
from ulam.search.games.groups.counts.counting import (
    beyond,
    could_be_home,
    count_among,
    faces_in,
    heads,
    places_on,
)
from ulam.search.games.groups.counts.moves import is_in
from ulam.search.games.groups.counts.plan import COST, FACES, LEFT, PASS, TURN
from ulam.search.games.groups.counts.weights import (
    BLOCKS,
    CARD,
    CROWD,
    HEADS,
    IN_TALON,
    LOW,
    ON_HOST,
    ON_TWIN,
    ROLE_WIDTH,
    STUCK,
    TALON,
    TALON_LOW,
)


@inline
def is_waste_priced(plan: Record, node: Array) -> bool:
    """Its order only matters in the last pass."""
    return bool(node[PASS] == plan.last_pass and not plan.at_hand)


@inner
def price_of(plan: Record, node: Array, card: int) -> int:
    """By the cards that are left beneath it, and by how all others could lie meanwhile."""
    weights, at, face = plan.weights, ROLE_WIDTH * plan.role[card], card & 63
    pile = count_among(plan, node, LEFT, plan.under[card])
    others = load(plan.deck, 0) - pile
    loose = others - could_be_home(others)
    runs, lower = heads(plan, loose, lanes_of_8(0)), (1 << face) - (1 << (face & 48))
    whole = (
        weights[at + CARD]
        + weights[at + BLOCKS] * (faces_in(pile) & lower != 0)
        + weights[at + ON_TWIN] * (faces_in(beyond(pile, lanes_of_8(1))) >> face & 1)
        + weights[at + ON_HOST] * (faces_in(places_on(plan, pile)) >> face & 1)
    )
    quarters = weights[at + LOW] * (plan.ranks - 1 - (face & 15)) + weights[at + HEADS] * runs
    small = weights[at + CROWD] * runs * runs + weights[at + STUCK] * total(loose)
    return int(whole + (quarters >> 2) + (small >> 4) + plan.toll[card])


@inline
def price_the_waste(plan: Record, node: Array, first: int) -> None:
    """Add the cards that have been turned since the talon was at this place."""
    for place in range(first, node[TURN] if is_waste_priced(plan, node) else 0):
        if is_in(node, LEFT, plan.talon[place]):
            node[COST] += price_of(plan, node, plan.talon[place])


@inner
def price_the_cards(plan: Record, root: Array) -> None:
    root[COST] = 0
    for copy in range(plan.copies):
        faces = root[LEFT + copy]
        while faces:
            card, faces = FACES * copy + lowest_bit(faces), faces & faces - 1
            if plan.role[card] == TALON:
                low = plan.weights[TALON_LOW] * (plan.ranks - 1 - (card & 15)) >> 2
                toll = plan.toll[card] if plan.last_pass > 1 or plan.at_hand else 0
                plan.price[card] = plan.weights[IN_TALON] + low + toll
            else:
                plan.price[card] = price_of(plan, root, card)
            root[COST] += plan.price[card]
    price_the_waste(plan, root, 0)

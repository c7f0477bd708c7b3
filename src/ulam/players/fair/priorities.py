"""The greedy player's priority for each move."""

from ulam.jit import Array, Record, inline, inner
from ulam.search.games.general.nodes import card_beneath, face_of, is_built, top, under
from ulam.search.games.general.plan import (
    CARDS,
    FLOOR,
    FOUNDATION,
    NO_CARD,
    ON_HIDDEN,
    STOCK,
    SUIT_RUNS,
    WASTE,
)

# What it is worth to lift a card from each place.
UNCOVERS = 400  # Plus the pile's depth.
FROM_RESERVE = 350
FREES_A_WANTED_CARD = 330
FROM_UNBUILT = 300
FROM_CELL = 280
EMPTIES_A_PILE = 260
FROM_WASTE = 200
JOINS_ITS_SUIT = 180
TURN = 100  # Anything below this is tried only when the stock has nothing more to give.
IDLE = 10
# What it is worth to put it in each place.
GOES_HOME = 110
HOSTS_A_BASE = 120  # A pile's run can then move onto it.
SAME_SUIT = 30
TAKES_A_SPACE = -40
TAKES_A_CELL = 50  # In place of the lift's worth; less for each card above the next one wanted.


@inner
def priority(plan: Record, node: Array, move: int) -> int:
    card, source, target = move & 255, (move >> 8) & 255, move >> 16
    if source == STOCK:
        return TURN
    if plan.piles <= target < FOUNDATION:
        return TAKES_A_CELL - _digging_left(plan, node, card) if source < plan.piles else 0
    host = top(plan, node, target) if target < plan.piles else NO_CARD
    in_suit = plan.groups == SUIT_RUNS and host != NO_CARD and _same_suit(plan, card, host)
    worth = _lift(plan, node, card, source, in_suit)
    if target >= FOUNDATION:
        return max(worth, FROM_WASTE) + GOES_HOME
    if source >= plan.piles and _hosts_a_base(plan, node, card):
        worth += HOSTS_A_BASE
    return worth + SAME_SUIT * in_suit + TAKES_A_SPACE * (host == NO_CARD)


@inline
def _same_suit(plan: Record, card: int, other: int) -> bool:
    return (face_of(plan, card) ^ face_of(plan, other)) & 3 == 0


@inline
def _lift(plan: Record, node: Array, card: int, source: int, joins_suit: bool) -> int:
    if source >= FOUNDATION:
        return FROM_WASTE if source == WASTE else IDLE
    if source >= plan.piles:
        return FROM_CELL if source < plan.piles + plan.cells else FROM_RESERVE
    beneath = under(node, card)
    if beneath == ON_HIDDEN:
        depth = 0
        while card != NO_CARD:
            card, depth = card_beneath(plan, node, card), depth + 1
        return UNCOVERS + depth
    if beneath >= FLOOR:
        return EMPTIES_A_PILE
    if (plan.wanted >> face_of(plan, beneath)) & 1:
        return FREES_A_WANTED_CARD
    if not is_built(plan, card, beneath):
        return FROM_UNBUILT
    return JOINS_ITS_SUIT if joins_suit and not _same_suit(plan, card, beneath) else IDLE


@inline
def _hosts_a_base(plan: Record, node: Array, host: int) -> bool:
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        if card != NO_CARD:
            while under(node, card) < FLOOR and is_built(plan, card, under(node, card)):
                card = under(node, card)
            if card_beneath(plan, node, card) != NO_CARD and is_built(plan, card, host):
                return True
    return False


@inline
def _digging_left(plan: Record, node: Array, card: int) -> int:
    """How many cards must leave this pile before a wanted one shows, or 20 if none does."""
    depth = 0
    while card != NO_CARD and plan.kind == CARDS:
        if (plan.wanted >> face_of(plan, card)) & 1:
            return min(depth, 20)
        card, depth = card_beneath(plan, node, card), depth + 1
    return 20

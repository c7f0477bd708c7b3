"""List and make the moves that take a left card out, and the taps.

With the stock at hand, as groups/moves.py argues, each card that turning can bring up is offered,
and a tap is no move. A move is a card, its kind, and the redeals that come before it.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.games.groups.counts.plan import (
    COST,
    FACES,
    LEFT,
    MOST_MOVES,
    NO_CARD,
    PASS,
    SPACES,
    TOPS,
    TURN,
)
from ulam.search.games.groups.counts.weights import TALON

CARD_BITS, KIND_BITS = 255, 7 << 8
TO_A_BUILDER, TO_A_HOME, LOOSE_TO_A_HOME, BACK_FROM_HOME, TAP = (kind << 8 for kind in range(5))
REDEALS_SHIFT, MOVE_BITS = 11, 14


@inline
def is_in(node: Array, first: int, card: int) -> bool:
    return bool(node[first + (card >> 6)] >> (card & 63) & 1)


@inline
def is_cleared(plan: Record, node: Array) -> bool:
    return not (node[LEFT] | node[LEFT + 1] | node[LEFT + 2] | node[LEFT + 3])


@inline
def _draw(plan: Record, passes: int) -> int:
    return int(plan.draws[min(passes, plan.listed_passes)])


@inline
def has_a_pass_after(plan: Record, passes: int) -> bool:
    return bool(plan.is_endless or passes < plan.last_pass)


@inline
def is_order_kept(plan: Record, passes: int) -> bool:
    """If a card of the talon goes early, do the others come up as they would have?"""
    is_singly = passes >= plan.listed_passes and _draw(plan, passes) == 1
    return is_singly or not has_a_pass_after(plan, passes)


@inline
def may_tap(plan: Record, node: Array) -> bool:
    return bool(node[TURN] < plan.talon_size or has_a_pass_after(plan, node[PASS]))


@inline
def offer(plan: Record, count: int, move: int) -> int:
    """A list that is full may lack some."""
    plan.moves[min(count, MOST_MOVES - 1)] = move
    return min(count + 1, MOST_MOVES)


@inline
def offer_each(plan: Record, count: int, kind: int, faces: int) -> int:
    while faces:
        count, faces = offer(plan, count, kind | lowest_bit(faces)), faces & faces - 1
    return count


@inline
def offer_tops(plan: Record, node: Array, count: int, kind: int, copy: int, faces: int) -> int:
    return offer_each(plan, count, kind | FACES * copy, faces & node[TOPS + copy])


@inner
def offer_the_stock(
    plan: Record, node: Array, count: int, homing: int, parking: int, safe: int
) -> int:
    """Those of the given faces. Turning stops at one that is safe."""
    first, passes, wanted = node[TURN], node[PASS], homing | parking
    for redeals in range(max(plan.listed_passes - passes, 1) + 1):
        draw, turned, card = _draw(plan, passes), 0, NO_CARD
        stops = safe if is_order_kept(plan, passes) else 0
        for place in range(first, plan.talon_size + 1):
            if turned == draw or (turned and place == plan.talon_size):
                turned, face = 0, card & 63
                if wanted >> face & 1:
                    move = redeals << REDEALS_SHIFT | card
                    if homing >> face & 1:
                        count = offer(plan, count, move | TO_A_HOME)
                    if parking >> face & 1:
                        count = offer(plan, count, move | TO_A_BUILDER)
                    if stops >> face & 1:
                        return count
            if place < plan.talon_size and is_in(node, LEFT, plan.talon[place]):
                card, turned = plan.talon[place], turned + 1
        if not has_a_pass_after(plan, passes) or (first == 0 and passes >= plan.listed_passes):
            break
        first, passes = 0, passes + 1
    return count


@inline
def _turn_to(plan: Record, node: Array, place: int) -> None:
    while place < plan.talon_size and not is_in(node, LEFT, plan.talon[place]):
        place += 1
    node[TURN] = place


@inline
def _lay(plan: Record, node: Array, card: int) -> None:
    for copy in range(plan.copies):
        node[TOPS + copy] &= ~plan.under[card, copy]
    node[TOPS + (card >> 6)] |= 1 << (card & 63)
    _turn_to(plan, node, plan.place[card] + 1)


@inline
def _turn_over(plan: Record, node: Array, redeals: int) -> None:
    for copy in range(plan.copies):
        node[TOPS + copy] &= ~plan.in_talon[copy]
    node[PASS] = min(node[PASS] + redeals, plan.last_pass)
    _turn_to(plan, node, 0)


@inner
def tap(plan: Record, node: Array) -> None:
    if node[TURN] == plan.talon_size:
        _turn_over(plan, node, 1)
        return
    for _ in range(_draw(plan, node[PASS])):
        if node[TURN] < plan.talon_size:
            _lay(plan, node, plan.talon[node[TURN]])


@inline
def lift(plan: Record, node: Array, card: int) -> None:
    """A top card is out, and so are those that fall after it."""
    while True:
        node[LEFT + (card >> 6)] &= ~(1 << (card & 63))
        node[TOPS + (card >> 6)] &= ~(1 << (card & 63))
        node[COST] -= plan.price[card]
        below = plan.beneath[card]
        while below != NO_CARD and not is_in(node, LEFT, below):
            below = plan.beneath[below]
        if below == NO_CARD:
            node[SPACES] += plan.opens[card]
            return
        if not plan.falls[below]:
            node[TOPS + (below >> 6)] |= 1 << (below & 63)
            return
        card = below


@inline
def take(plan: Record, node: Array, move: int) -> None:
    card = move & CARD_BITS
    is_at_hand = plan.at_hand and plan.role[card] == TALON
    if is_at_hand:
        _turn_over(plan, node, move >> REDEALS_SHIFT)
        _turn_to(plan, node, plan.place[card] + 1)
    lift(plan, node, card)
    if is_at_hand and plan.is_endless and _is_as_at_first(plan, node):
        _turn_over(plan, node, 0)


@inline
def _is_as_at_first(plan: Record, node: Array) -> bool:
    """Of an endless stock: do just the same cards come up as from the start of a pass?"""
    if node[PASS] < plan.listed_passes:
        return False
    turned = 0
    for copy in range(plan.copies):
        turned += count_bits(node[LEFT + copy] & plan.turned[node[TURN], copy])
    return bool(node[TURN] == plan.talon_size or turned % _draw(plan, node[PASS]) == 0)

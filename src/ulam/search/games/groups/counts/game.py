"""The game by counts itself, in which a node also has the cards that are at home."""

from ulam.jit import Array, Record, as_bytes, inline, inner, lowest_bit
from ulam.jit.vectors import Vector, as_bits
from ulam.search.core.sets_by_suit import ACES, LANE
from ulam.search.games.groups.counts.counting import (
    always_hosted,
    at_home,
    beyond,
    by_class,
    cards_out,
    from_above,
    idle_faces,
    in_all_classes,
    left_hosts,
    may_be_bared,
    places_on,
    room_at_home,
    with_the_corner,
)
from ulam.search.games.groups.counts.moves import (
    BACK_FROM_HOME,
    CARD_BITS,
    KIND_BITS,
    LOOSE_TO_A_HOME,
    TAP,
    TO_A_BUILDER,
    TO_A_HOME,
    is_order_kept,
    may_tap,
    offer,
    offer_each,
    offer_the_stock,
    offer_tops,
    take,
    tap,
)
from ulam.search.games.groups.counts.plan import (
    COST,
    FACES,
    HOMES,
    NO_CARD,
    PASS,
    SPACES,
    TOPS,
    TURN,
)
from ulam.search.games.groups.counts.prices import is_waste_priced, price_of, price_the_waste
from ulam.search.games.groups.counts.weights import TALON

NO_MOVE = -1


@inline
def room_of(plan: Record, node: Array, loose: Vector, hosts: Vector) -> tuple[int, int]:
    """The faces that have a bare host, and the spaces that no head needs."""
    riders, places = by_class(plan, loose), places_on(plan, loose + hosts)
    return as_bits(riders < places), node[SPACES] - in_all_classes(plan, beyond(riders, places))


@inner
def list_moves(plan: Record, node: Array) -> int:
    home, out, hosts = at_home(node), cards_out(plan, node), left_hosts(plan, node)
    hosted, spaces = room_of(plan, node, out - home, with_the_corner(plan, hosts, out))
    idle, count = idle_faces(plan, home), 0
    placeable = hosted | (plan.starters if spaces else 0)
    wanted = as_bits(home < room_at_home(plan, home))
    bare_and_wanted = wanted & may_be_bared(plan, placeable)
    for copy in range(plan.copies):
        homing = bare_and_wanted | wanted & ~plan.on_builders[copy]
        count = offer_tops(plan, node, count, TO_A_HOME, copy, homing)
        count = offer_tops(plan, node, count, TO_A_BUILDER, copy, placeable & plan.parking[copy])
    count = offer_each(plan, count, LOOSE_TO_A_HOME, bare_and_wanted & as_bits(home < out))
    if plan.recalls:
        on_top = as_bits(from_above(home) < home)
        count = offer_each(plan, count, BACK_FROM_HOME, on_top & placeable & ~idle)
    if plan.at_hand:
        parking = placeable & plan.talon_parks & ~idle
        safe = idle | parking & always_hosted(plan, out, hosts)
        return offer_the_stock(plan, node, count, wanted, parking, safe)
    return offer(plan, count, TAP) if may_tap(plan, node) else count


@inner
def advance_node(plan: Record, node: Array, move: int) -> None:
    """Make a listed move, or NO_MOVE at the root, and all that are safe after it."""
    move = _safe_move(plan, node) if move == NO_MOVE else move
    while move != NO_MOVE:
        if plan.logged != NO_CARD:
            plan.log[plan.logged], plan.logged = move, plan.logged + 1
        _make(plan, node, move)
        move = _safe_move(plan, node)


@inline
def _make(plan: Record, node: Array, move: int) -> None:
    card, kind = move & CARD_BITS, move & KIND_BITS
    if kind == TAP:
        first = node[TURN]
        tap(plan, node)
        price_the_waste(plan, node, first)
        return
    if kind != TO_A_BUILDER:
        as_bytes(node)[8 * HOMES + (card & 63)] += -1 if kind == BACK_FROM_HOME else 1
    if kind <= TO_A_HOME:
        if plan.role[card] == TALON and is_waste_priced(plan, node):
            node[COST] -= price_of(plan, node, card)
        take(plan, node, move)


@inline
def _safe_move(plan: Record, node: Array) -> int:
    """Loose cards go home first, from the lowest rank, so that each is bare in its turn."""
    home, out = at_home(node), cards_out(plan, node)
    idle = idle_faces(plan, home)
    loose = idle & as_bits(home < out)
    if loose:
        ranks = (loose | loose >> 16 | loose >> 32 | loose >> 48) & LANE
        return LOOSE_TO_A_HOME | lowest_bit(loose & ACES << lowest_bit(ranks))
    hosted = always_hosted(plan, out, left_hosts(plan, node))
    for copy in range(plan.copies):
        tops = node[TOPS + copy] & (-1 if is_order_kept(plan, node[PASS]) else ~plan.in_talon[copy])
        if tops & idle:
            return TO_A_HOME | FACES * copy + lowest_bit(tops & idle)
        if tops & hosted & plan.parking[copy]:
            return TO_A_BUILDER | FACES * copy + lowest_bit(tops & hosted & plan.parking[copy])
    return NO_MOVE

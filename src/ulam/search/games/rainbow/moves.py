"""List and make Rainbow's moves, under the rules that `plan.covers` allows.

A turn is no move, as the stock need be turned only to play the card that comes up. Safe moves are
made at once, as `general/play.py` argues, so the stock is never turned past a safe card. Where
ranks wrap, that holds once the base rank is home, as nothing can then lie round the corner.

Dead ends. When a card leaves the waste, those beneath it are still there, and keep the higher cards
of their suits from going home. Of these, all that are played by then lie in the tableau. If they
need too many piles even with the other cards to lie on, that card can never leave.
"""

from ulam.jit import Array, Record, count_bits, highest_bit, inline, inner, lowest_bit
from ulam.search.core.model import offer
from ulam.search.core.sets_by_rank import ACES, ONE_SUIT
from ulam.search.core.settling import NO_MOVE, settling
from ulam.search.games.rainbow.plan import (
    BOTTOMS,
    HOME,
    LEFT,
    NOT_IN_STOCK,
    PLACE_BITS,
    RESERVED,
    TABLE,
    TO_HOME,
)


@inline
def _by_rank(faces: int) -> int:
    """How many cards each rank has, in its four bits."""
    pairs = faces - (faces >> 1 & 5 * ONE_SUIT)
    return (pairs & 3 * ONE_SUIT) + (pairs >> 2 & 3 * ONE_SUIT)


@inline
def _a_rank_lower(plan: Record, by_rank: int) -> int:
    """Where ranks wrap, the base rank's four bits become the last rank's."""
    return int(by_rank >> 4 | (by_rank & plan.corner) << plan.last_rank)


@inline
def _ranks_of(faces: int) -> int:
    return (faces | faces >> 1 | faces >> 2 | faces >> 3) & ONE_SUIT


@inline
def _excess(counts: int, less: int) -> int:
    """By rank, and never below zero."""
    differences = (counts | 8 * ONE_SUIT) - (less & 15 * ONE_SUIT)
    return differences & 7 * (differences >> 3 & ONE_SUIT)


@inline
def _piles_for(plan: Record, counts: int, hosts: int) -> int:
    unplaced = _excess(counts, _a_rank_lower(plan, hosts))
    twos, fours = count_bits(unplaced & 2 * ONE_SUIT), count_bits(unplaced & 4 * ONE_SUIT)
    return count_bits(unplaced & ONE_SUIT) + 2 * twos + 4 * fours


@inline
def _with_helpers(plan: Record, counts: int, spares: int) -> int:
    """Adds each spare card that can have a host. One that needs a pile saves at most one."""
    hosts, before = counts + spares, 0
    while hosts != before:
        room = _excess(_a_rank_lower(plan, hosts), counts)
        before, hosts = hosts, counts + spares - _excess(spares, room)
    return hosts


@inline
def _bare_ranks(plan: Record, node: Array) -> int:
    riders = _by_rank(node[TABLE] & ~node[BOTTOMS])
    spare = _excess(_by_rank(node[TABLE]), riders << 4 | riders >> plan.last_rank & plan.corner)
    return _ranks_of(spare) * 15


@inline
def piles_in_use(plan: Record, node: Array) -> int:
    counts = _by_rank(node[TABLE])
    return count_bits(node[BOTTOMS]) or _piles_for(plan, counts, counts)


@inline
def waste_of(plan: Record, node: Array) -> int:
    """Its places: those before the last card played, or before the first position's stock."""
    left = node[LEFT] & RESERVED - 1
    played = ~left & (1 << plan.cards) - 1
    return int(left & (1 << max(highest_bit(played) + 1, plan.turned)) - 1)


@inline
def _wanted(plan: Record, node: Array) -> int:
    return int((node[HOME] << 4 | ACES) & ~node[HOME] & plan.deck)


@inline
def _safe(plan: Record, node: Array) -> int:
    """The wanted cards of the two lowest ranks that are not all home."""
    wanted = _wanted(plan, node)
    return 0 if wanted & plan.corner else wanted & 255 << (lowest_bit(wanted) & 60)


@inline
def _offer(plan: Record, cards: int, target: int, place: int) -> None:
    while cards:
        offer(plan, lowest_bit(cards) | target | place << 8)
        cards &= cards - 1


@inner
def list_moves(plan: Record, node: Array) -> int:
    reserve, wanted = plan.reserve[node[LEFT] >> PLACE_BITS], _wanted(plan, node)
    bare = -1 if piles_in_use(plan, node) < plan.piles else _bare_ranks(plan, node)
    plan.listed = 0
    _offer(plan, wanted & (node[TABLE] & bare | reserve), TO_HOME, NOT_IN_STOCK)
    _offer(plan, _a_rank_lower(plan, bare) & (node[BOTTOMS] | reserve), 0, NOT_IN_STOCK)
    waste, safe = waste_of(plan, node), _safe(plan, node)
    places = node[LEFT] & RESERVED - 1 & -1 << max(highest_bit(waste), 0)
    while places:
        place, places = lowest_bit(places), places & places - 1
        _offer(plan, plan.stock[place] & wanted, TO_HOME, place)
        if plan.stock[place] & safe:
            break
        _offer(plan, plan.stock[place] & _a_rank_lower(plan, bare), 0, place)
    return int(plan.listed)


@inline
def step(plan: Record, node: Array, move: int) -> None:
    """Make one move, and refill the space that it leaves."""
    card, place = 1 << (move & 63), move >> 8
    if place != NOT_IN_STOCK:
        node[LEFT] ^= 1 << place
    elif not node[TABLE] & card:
        node[LEFT] -= RESERVED
    node[TABLE] = node[TABLE] & ~card if move & TO_HOME else node[TABLE] | card
    node[HOME] |= card if move & TO_HOME else 0
    if node[BOTTOMS] & card:
        refill = plan.reserve[node[LEFT] >> PLACE_BITS]
        node[TABLE], node[BOTTOMS] = node[TABLE] | refill, node[BOTTOMS] ^ card | refill
        node[LEFT] -= RESERVED
    node[BOTTOMS] *= node[LEFT] >= RESERVED


@inline
def safe_move(plan: Record, node: Array) -> int:
    safe, waste = _safe(plan, node), waste_of(plan, node)
    cards = safe & (node[TABLE] & _bare_ranks(plan, node) | plan.reserve[node[LEFT] >> PLACE_BITS])
    if cards:
        return lowest_bit(cards) | TO_HOME | NOT_IN_STOCK << 8
    if waste and safe & plan.stock[highest_bit(waste)]:
        return lowest_bit(plan.stock[highest_bit(waste)]) | TO_HOME | highest_bit(waste) << 8
    return NO_MOVE


@inner
def is_dead_end(plan: Record, node: Array) -> bool:
    """It looks only just above each card that is the lowest of its suit so far."""
    if plan.keeps_a_gap and _ranks_of(node[TABLE]) == _ranks_of(plan.deck):
        return True
    waste = waste_of(plan, node)
    waiting = plan.turned_by[max(highest_bit(waste), 0)] & ~(node[TABLE] | node[HOME])
    played, spares, barred = node[TABLE] | waiting, plan.deck ^ node[HOME], 0
    while waste:
        place = lowest_bit(waste)
        barred |= plan.stock[place] * ONE_SUIT
        beneath = waiting & plan.turned_by[place]
        counts = _by_rank(played & barred & ~beneath)
        if _piles_for(plan, counts, counts) > plan.piles:
            hosts = _with_helpers(plan, counts, _by_rank(spares ^ beneath) - counts)
            if _piles_for(plan, counts, hosts) > plan.piles:
                return True
        waste &= ~plan.barred[place]
    return False


settle, make_child, in_full = settling(step, safe_move)

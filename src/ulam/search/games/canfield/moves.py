"""List and make Canfield's moves.

The stock is at hand, and safe moves are made at once, as `general/moves.py` and `general/play.py`
argue. One more rule keeps every win:

Late splits. Moving part of a pile to a space only bares its host. While that host's twin is bare
it serves as well, so the move can wait.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.sets_by_suit import (
    bare,
    both,
    hosts_of,
    other_colour,
    riders_of,
    twins,
    within,
)
from ulam.search.core.settling import NO_MOVE, settling
from ulam.search.games.canfield.plan import (
    BOTTOMS,
    CLOCK,
    CROSSED,
    HOME,
    NOT_IN_STOCK,
    RESERVED,
    STOCK,
    TABLE,
    TO_CROSSED_HOST,
    TO_HOME,
    TO_HOST,
    TO_SPACE,
)


@inline
def bare_cards(plan: Record, node: Array) -> int:
    """Where runs can cross, the twin of a bare card counts too."""
    riders = node[TABLE] & ~node[BOTTOMS]
    if not plan.is_strict:
        return bare(node[TABLE], riders)
    return int(node[TABLE] & ~hosts_of(riders & ~node[CROSSED] | twins(node[CROSSED])))


@inline
def wanted_by(home: int) -> int:
    return within(home, 1) & ~home


@inline
def _offer(plan: Record, cards: int, target: int, place: int) -> None:
    while cards:
        plan.moves[plan.listed] = lowest_bit(cards) | target << 8 | place << 16
        plan.listed += 1
        cards &= cards - 1


@inner
def list_moves(plan: Record, node: Array) -> int:
    table, bottoms, reserve = node[TABLE], node[BOTTOMS], plan.reserve[node[CLOCK] // RESERVED]
    hosts, wanted = bare_cards(plan, node), wanted_by(node[HOME])
    riders, crossed = twins(riders_of(hosts)), riders_of(hosts) * plan.is_strict
    to_space = -(count_bits(bottoms) < plan.piles)
    plan.listed = 0
    _offer(plan, wanted & (table & hosts | reserve), TO_HOME, NOT_IN_STOCK)
    _offer(plan, riders & (bottoms | reserve), TO_HOST, NOT_IN_STOCK)
    _offer(plan, crossed & (bottoms | reserve), TO_CROSSED_HOST, NOT_IN_STOCK)
    _offer(plan, to_space * plan.splits & table & ~bottoms & ~riders, TO_SPACE, NOT_IN_STOCK)
    left, waste = node[STOCK], node[CLOCK] % RESERVED
    count, next_pass = 0, plan.draw
    while left:
        place, left, count = lowest_bit(left), left & left - 1, count + 1
        card = 1 << plan.stock[place]
        if count == waste or count == next_pass or left == 0:
            _offer(plan, card & wanted, TO_HOME, place)
            _offer(plan, card & riders, TO_HOST, place)
            _offer(plan, card & crossed, TO_CROSSED_HOST, place)
            _offer(plan, card & to_space, TO_SPACE, place)
        waste += plan.draw * (count == waste)
        next_pass += plan.draw * (count == next_pass)
    return int(plan.listed)


@inline
def step(plan: Record, node: Array, move: int) -> None:
    """Make one move, and refill the space that it leaves."""
    card, target, place = 1 << (move & 63), move >> 8 & 3, move >> 16
    if place != NOT_IN_STOCK:
        node[STOCK] ^= 1 << place
        waste = count_bits(node[STOCK] & (1 << place) - 1)
        # From some places, the same cards come up as from the start of a pass.
        waste *= waste % plan.draw != 0 and node[STOCK] >> place != 0
        node[CLOCK] += waste - node[CLOCK] % RESERVED
    elif not node[TABLE] & card:
        node[CLOCK] -= RESERVED
    node[TABLE] = node[TABLE] & ~card | card * (target != TO_HOME)
    node[BOTTOMS] = node[BOTTOMS] & ~card | card * (target == TO_SPACE)
    node[HOME] |= card * (target == TO_HOME)
    if plan.is_strict:
        node[CROSSED] = node[CROSSED] & ~card | card * (target == TO_CROSSED_HOST)
    if node[CLOCK] >= RESERVED and count_bits(node[BOTTOMS]) < plan.piles:
        refill = plan.reserve[node[CLOCK] // RESERVED]
        node[TABLE], node[BOTTOMS] = node[TABLE] | refill, node[BOTTOMS] | refill
        node[CLOCK] -= RESERVED


@inline
def safe_cards(home: int) -> int:
    riders_can_go = other_colour(both(within(home, 2))) & twins(within(home, 3))
    return wanted_by(home) & (riders_can_go | other_colour(both(within(home, 1))))


@inline
def safe_move(plan: Record, node: Array) -> int:
    safe = safe_cards(node[HOME])
    safe &= node[TABLE] & bare_cards(plan, node) | plan.reserve[node[CLOCK] // RESERVED]
    return lowest_bit(safe) | TO_HOME << 8 | NOT_IN_STOCK << 16 if safe else NO_MOVE


settle, make_child, in_full = settling(step, safe_move)

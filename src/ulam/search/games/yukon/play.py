"""Make a move of the easier game, and follow it in the real position where a shift or two allow.

A card whose two riders are home goes home at once: see the safe moves of `general/play.py`.
"""

from ulam.jit import Array, Record, inline, inner, lowest_bit
from ulam.search.core.sets_by_suit import (
    ACES,
    both,
    either,
    hosts_of,
    other_colour,
    riders_of,
    twins,
    within,
)
from ulam.search.games.yukon.plan import (
    COVERED,
    HOME,
    NOT_REAL,
    SENT,
    SIDES,
    TO_HOME,
    TO_SPACE,
    UNMOVED,
    UPPER_SUITS,
)


@inner
def play(plan: Record, node: Array, move: int, sent: int) -> None:
    node[SENT], rank = sent, ACES
    while sent:
        while sent & rank:
            card = sent & rank & -(sent & rank)
            _shift_rider_off(plan, node, card)
            _send_home(plan, node, card)
            sent ^= card
        rank <<= 1
    if move < TO_HOME:
        _find_a_place(plan, node, 1 << move)
        _uncover(plan, node, 1 << move)
    settle(plan, node)


@inline
def settle(plan: Record, node: Array) -> None:
    while True:
        wanted = within(node[HOME], 1)
        safe = wanted & other_colour(both(wanted)) & plan.deck & ~node[HOME] & ~node[COVERED]
        if not safe:
            return
        _send_home(plan, node, safe & -safe)


@inline
def _log(plan: Record, card: int, target: int) -> None:
    if plan.logged >= 0:
        plan.log[plan.logged, 0], plan.log[plan.logged, 1] = lowest_bit(card), target
        plan.logged += 1


@inline
def _uncover(plan: Record, node: Array, card: int) -> None:
    node[UNMOVED] &= ~card
    node[COVERED] &= ~plan.beneath[lowest_bit(card)]


@inline
def _send_home(plan: Record, node: Array, card: int) -> None:
    _uncover(plan, node, card)
    node[HOME] |= card
    _log(plan, card, TO_HOME)


@inline
def _host_of(node: Array, rider: int) -> int:
    return hosts_of(either(rider)) & (UPPER_SUITS if node[SIDES] & rider else ~UPPER_SUITS)


@inline
def _rider_on(node: Array, host: int) -> int:
    side = node[SIDES] if host & UPPER_SUITS else ~node[SIDES]
    return int(riders_of(either(host)) & side & ~node[UNMOVED] & ~node[HOME])


@inline
def _is_bare(node: Array, host: int) -> bool:
    return not (host & (node[HOME] | node[COVERED]) or _rider_on(node, host))


@inline
def _lay(plan: Record, node: Array, card: int, host: int) -> None:
    node[SIDES] = node[SIDES] & ~card | (card if host & UPPER_SUITS else 0)
    _log(plan, card, lowest_bit(host))


@inner
def _look_down(plan: Record, node: Array, top: int, card: int) -> tuple[bool, int]:
    """Is the card in this top's pile? And a rider above it that could shift to another pile."""
    each, shifter = top, 0
    while each and each != card:
        if each & node[UNMOVED]:
            each = plan.beneath[lowest_bit(each)]
            continue
        rider, each = each, _host_of(node, each) & plan.deck
        if each and twins(each) != top and _is_bare(node, twins(each)):
            shifter = rider
    return each != 0, shifter


@inner
def _try_to_lay(plan: Record, node: Array, card: int, host: int) -> bool:
    """A bare host in the card's own pile must first be carried off."""
    is_in_the_way, shifter = _look_down(plan, node, host, card)
    if is_in_the_way:
        if not shifter:
            return False
        _lay(plan, node, shifter, twins(_host_of(node, shifter)))
    _lay(plan, node, card, host)
    return True


@inline
def _shift_rider_off(plan: Record, node: Array, card: int) -> None:
    rider = _rider_on(node, card) if node[SIDES] != NOT_REAL else 0
    if rider and not _try_to_lay(plan, node, rider, twins(card)):
        node[SIDES] = NOT_REAL


@inline
def _find_a_place(plan: Record, node: Array, card: int) -> None:
    if node[SIDES] == NOT_REAL or card & plan.kings:
        _log(plan, card, TO_SPACE)
        return
    host = hosts_of(either(card)) & UPPER_SUITS
    has_choice = _is_bare(node, twins(host))
    if not _is_bare(node, host) or (has_choice and _look_down(plan, node, host, card)[0]):
        host = twins(host)
    if _try_to_lay(plan, node, card, host):
        return
    rival = _rider_on(node, twins(host))
    if rival and not _look_down(plan, node, host, rival)[0]:
        _lay(plan, node, rival, host)
        _lay(plan, node, card, twins(host))
    else:
        node[SIDES] = NOT_REAL

"""Refute a Klondike state by playing an easier game in which nothing is ever used up."""

from ulam.jit import Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.probe import State
from ulam.search.core.sets_by_suit import bare, from_the_ace, riders_of
from ulam.search.games.klondike.moves import spare_hosts
from ulam.search.games.klondike.plan import PASS, face_up


@inline
def is_deadlocked(plan: Record, state: State) -> bool:
    return bool(plan.deadlocks and cards_in_reach(plan, state) != plan.deck)


@inner
def cards_in_reach(plan: Record, state: State) -> int:
    """Grow the sets of cards that could ever be hosts, leave their place, or go home.

    A card that was once a host stays one. The one thing kept from the real game is that today's
    riders need a host, or a pile, until they can go home. The result is those that could go home.
    """
    hosts, stock = face_up(plan, state), _in_reach(plan, state, 0)
    riders, back = hosts & ~state.unmoved, spare_hosts(plan, state) & state.home
    in_place, home = state.hidden | state.unmoved & ~plan.stock, state.home
    while True:
        stuck = riders & ~home
        spare = bare(hosts, stuck)
        placeable = riders_of(spare)
        if count_bits(in_place & plan.floors | stuck & plan.kings) < plan.piles:
            placeable |= plan.kings
        more_home = from_the_ace(home | stock | hosts & spare)
        leaving = in_place & hosts & (placeable | more_home)
        uncovered = back & ~((state.home & ~hosts) >> 1)
        more_hosts = hosts | (stock | uncovered) & placeable
        if not leaving and more_home == home and more_hosts == hosts:
            before, stock = stock, _in_reach(plan, state, stock & (home | hosts))
            if stock == before:
                return int(home)
        home, hosts, in_place = more_home, more_hosts, in_place & ~leaving
        while leaving:
            hosts |= plan.beneath[lowest_bit(leaving)]
            leaving &= leaving - 1
        if not in_place and not stuck and stock == state.unmoved & plan.stock:
            return int(plan.deck)


@inline
def _in_reach(plan: Record, state: State, playable: int) -> int:
    """The stock cards that could come up, if any of the `playable` ones may be taken out.

    A card comes up when the one after it is played, when it is the last, or when a pass stops at
    it: this pass, or any later one, which may find some of the playable cards before it gone.
    """
    left, waste = state.unmoved & plan.stock, state.clock % PASS
    reached, previous, place, gone = 0, 0, 0, 0
    may_redeal = state.clock // PASS < plan.redeals or not plan.last_pass
    for i in range(plan.stock_size):
        card = plan.stock_order[i] & left
        if not card:
            continue
        if card & playable:
            reached |= previous
        if may_redeal and gone >= plan.draw - 1 and place + 1 >= plan.draw:
            return int(reached | left)
        place, left = place + 1, left ^ card
        in_this_pass = place >= waste and (place - waste) % plan.draw == 0
        in_a_later_pass = may_redeal and place >= plan.draw and place % plan.draw <= gone
        if in_this_pass or in_a_later_pass or not left:
            reached |= card
        previous, gone = card, gone + (card & playable != 0)
    return reached

"""Building up or down in suit, with no cells, as in Fortress.

Moved cards that lie on each other make a run, and when its top card moves, the others follow it one
by one. That loses nothing. Other cards can use only a run's two ends, and the places that it takes:
spaces, and the hosts beyond its ends. While a line has a run split over several places, a copy can
keep it whole, and pour it from one of those places to another whenever an end is wanted on top.

A move is a card, plus 64 times where it goes.
"""

from ulam.jit import Array, Record, highest_bit, inline, lowest_bit
from ulam.search.games.in_suit.plan import FLOORED, ON_LOWER, TOPS, lift, moved_in, spaces_in

TO_HIGHER, TO_LOWER, TO_FLOOR = range(3)


@inline
def _on_higher(plan: Record, node: Array) -> int:
    return int(moved_in(plan, node) & ~(node[FLOORED] | node[ON_LOWER]))


@inline
def exposed_in(plan: Record, node: Array) -> int:
    hosts = _on_higher(plan, node) << 1 | node[ON_LOWER] >> 1
    return int((node[TOPS] | moved_in(plan, node)) & ~hosts)


@inline
def _offer(plan: Record, cards: int, target: int, count: int) -> int:
    while cards:
        plan.moves[count] = lowest_bit(cards) | target << 6
        cards, count = cards & cards - 1, count + 1
    return count


@inline
def list_moves(plan: Record, node: Array) -> int:
    exposed = exposed_in(plan, node)
    count = _offer(plan, exposed & exposed >> 1, TO_HIGHER, 0)
    count = _offer(plan, exposed & exposed << 1, TO_LOWER, count)
    starters = exposed & plan.starts & ~node[FLOORED] if spaces_in(plan, node) else 0
    return _offer(plan, starters, TO_FLOOR, count)


@inline
def play(plan: Record, node: Array, move: int) -> None:
    """A run turns over as it moves."""
    card, target, on_higher = 1 << (move & 63), move >> 6, _on_higher(plan, node)
    rising = (on_higher + card ^ on_higher) & moved_in(plan, node) & ~card
    base = 1 << highest_bit(~node[ON_LOWER] & 2 * card - 1)
    falling = card - base & moved_in(plan, node)
    lift(plan, node, card | rising | falling)
    node[ON_LOWER] |= rising | (card if target == TO_LOWER else 0)
    node[FLOORED] |= card if target == TO_FLOOR else 0

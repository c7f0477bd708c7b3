"""Building down in suit, with cells, as in Eight Off.

A moved card that is not on a floor is built if its host has a place in a pile, and is in a cell
otherwise. That loses nothing: no other card wants the host, and a build from a cell can be undone.
So nothing is kept of where such cards are, and moving a card takes its riders along, by way of the
cells. A move is a card, with TO_FLOOR if it goes into a space.
"""

from ulam.jit import Array, Record, count_bits, highest_bit, inline, lowest_bit
from ulam.search.games.in_suit.plan import FLOORED, TOPS, lift, moved_in, spaces_in

TO_FLOOR = 64


@inline
def _built(plan: Record, node: Array) -> int:
    """The unbroken runs of moved cards below the piles' tops and floors."""
    loose = moved_in(plan, node) & ~node[FLOORED]
    built = (node[TOPS] | node[FLOORED]) >> 1 & loose
    for ranks in (1, 2, 4, 8):
        built |= built >> ranks & loose
        loose &= loose >> ranks
    return int(built)


@inline
def in_cells(plan: Record, node: Array) -> int:
    return int(moved_in(plan, node) & ~node[FLOORED] & ~_built(plan, node))


@inline
def list_moves(plan: Record, node: Array) -> int:
    built, bases, count = _built(plan, node), node[TOPS] | node[FLOORED], 0
    free = plan.cells - count_bits(moved_in(plan, node) & ~node[FLOORED] & ~built)
    starters = plan.starts & ~node[FLOORED] if spaces_in(plan, node) else 0
    cards = bases | starters & moved_in(plan, node)
    while cards:
        card, cards = lowest_bit(cards), cards & cards - 1
        riders = card - 1 - highest_bit(~built & (1 << card) - 1)
        needs_a_cell = ~(bases | built) >> card + 1 & 1
        plan.moves[count] = card
        count += bases >> card & (riders + needs_a_cell <= free)
        plan.moves[count] = card | TO_FLOOR
        count += starters >> card & (riders <= free)
    return count


@inline
def play(plan: Record, node: Array, move: int) -> None:
    card = 1 << (move & 63)
    lift(plan, node, card)
    if move & TO_FLOOR:
        node[FLOORED] |= card

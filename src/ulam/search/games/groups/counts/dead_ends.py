"""Nodes that are lost even in an easier game, in which no move ever does harm.

There a host takes any number of cards, and stays a host for ever. A space stays empty. The cards
that a tap may yet bring up are *free*, as are those that are out. A free card with a place is a
host, and a left card may go home if the free cards could bring a home that far, or if a copy of it
could come back from one to make room.

All that the game by counts allows is allowed here, so if a pile can't be cleared, the node is lost.
"""

from ulam.jit import Array, Record, inline, inner, lowest_bit
from ulam.jit.across_lanes import from_bits
from ulam.jit.vectors import as_bits, lanes_of_8
from ulam.search.core.best_first import copy_node
from ulam.search.games.groups.counts.counting import (
    at_home,
    cards_out,
    could_be_home,
    faces_in,
    left_hosts,
    places_on,
    room_at_home,
    with_the_corner,
)
from ulam.search.games.groups.counts.moves import has_a_pass_after, is_cleared, lift
from ulam.search.games.groups.counts.plan import FACES, LEFT, PASS, SPACES, TOPS, TURN


@inline
def is_dead_end(plan: Record, node: Array) -> bool:
    return not (plan.takes_any and node[SPACES]) and _is_lost_at_ease(plan, node)


@inner
def _is_lost_at_ease(plan: Record, real: Array) -> bool:
    node, home = plan.eased, at_home(real)
    copy_node(plan, node, real)
    # Of `hosts`, it only matters which faces have any.
    hosts = cards_out(plan, node) - (lanes_of_8(0) if plan.recalls else home)
    recallable = faces_in(home) if plan.recalls else 0
    buried = 0 if has_a_pass_after(plan, node[PASS]) else node[TURN]
    for copy in range(plan.copies):
        free = plan.in_talon[copy] & ~plan.turned[buried, copy]
        node[LEFT + copy], node[TOPS + copy] = node[LEFT + copy] & ~free, node[TOPS + copy] & ~free
    placeable = 0
    while not (is_cleared(plan, node) or (plan.takes_any and node[SPACES])):
        out, before = cards_out(plan, node), placeable
        hosts = hosts | left_hosts(plan, node) | from_bits(faces_in(out - home) & placeable)
        placeable = faces_in(places_on(plan, with_the_corner(plan, hosts, out)))
        placeable |= plan.starters if node[SPACES] else 0
        wanted = as_bits(home < room_at_home(plan, could_be_home(out))) | placeable & recallable
        has_moved = False
        for copy in range(plan.copies):
            faces = node[TOPS + copy] & (wanted | placeable & plan.parking[copy])
            has_moved |= faces != 0
            # Some may have been bared since `left_hosts`, by a card of an earlier copy.
            hosts = hosts | from_bits(faces & plan.on_builders[copy])
            while faces:
                lift(plan, node, FACES * copy + lowest_bit(faces))
                faces &= faces - 1
        if not has_moved and placeable == before:
            return True
    return False

"""Cards as vectors, with the number of each face, and what they ask of the builders."""

from ulam.jit import Array, Record, as_bytes, inline
from ulam.jit.across_lanes import from_bits, permuter, total
from ulam.jit.vectors import Vector, as_bits, lanes_of_8, least, load
from ulam.search.core import sets_by_suit
from ulam.search.core.sets_by_suit import ACES
from ulam.search.games.groups.counts.plan import HOMES, LEFT, TOPS

_twins, _other_colour = permuter(lambda face: face ^ 32), permuter(lambda face: face ^ 16)
from_above = permuter(lambda face: min(face + 1, face | 15))
_from_below = permuter(lambda face: face & 48 | (face - 1) & 15)  # The last of a suit's lanes is 0.
_first_rank = permuter(lambda face: face & 48)
_down_1, _down_2, _down_4, _down_8 = (
    permuter(lambda face, by=by: max(face - by, face & 48))  # type: ignore[misc]
    for by in (1, 2, 4, 8)
)


@inline
def faces_in(cards: Vector) -> int:
    return ~as_bits(cards == 0)


@inline
def count_among(plan: Record, node: Array, first: int, cards: Array) -> Vector:
    """Those of a node's set that are in another."""
    counts = lanes_of_8(0)
    for copy in range(plan.copies):
        counts = counts + from_bits(node[first + copy] & cards[copy])
    return counts


@inline
def at_home(node: Array) -> Vector:
    return load(as_bytes(node[HOMES:]), 0)


@inline
def cards_out(plan: Record, node: Array) -> Vector:
    return load(plan.deck, 0) - count_among(plan, node, LEFT, plan.all)


@inline
def left_hosts(plan: Record, node: Array) -> Vector:
    return count_among(plan, node, TOPS, plan.on_builders)


@inline
def with_the_corner(plan: Record, hosts: Vector, out: Vector) -> Vector:
    """Where ranks wrap, each card of the first that has shown is a host for ever, at no cost."""
    return hosts + (_first_rank(hosts + out) & load(plan.corner, 0))


@inline
def could_be_home(out: Vector) -> Vector:
    out = least(out, _down_1(out))
    out = least(out, _down_2(out))
    out = least(out, _down_4(out))
    return least(out, _down_8(out))


@inline
def room_at_home(plan: Record, home: Vector) -> Vector:
    """For each face, the homes that have come as far as the rank before."""
    return _from_below(home) + load(plan.first_homes, 0)


@inline
def beyond(cards: Vector, others: Vector) -> Vector:
    return cards - least(cards, others)


@inline
def by_class(plan: Record, cards: Vector) -> Vector:
    cards = cards + (_twins(cards) & plan.with_twins)
    return cards + (_other_colour(cards) & plan.with_other_colour)


@inline
def places_on(plan: Record, hosts: Vector) -> Vector:
    """For each face, the hosts that it fits."""
    places = from_above(by_class(plan, hosts))
    return _other_colour(places) if plan.alternates else places


@inline
def in_all_classes(plan: Record, numbers: Vector) -> int:
    return total(numbers & load(plan.one_of_a_class, 0))


@inline
def heads(plan: Record, loose: Vector, hosts: Vector) -> int:
    return in_all_classes(plan, beyond(by_class(plan, loose), places_on(plan, loose + hosts)))


@inline
def hosts_of(plan: Record, classes: int) -> int:
    return (sets_by_suit.other_colour(classes) if plan.alternates else classes) << 1


@inline
def may_be_bared(plan: Record, placeable: int) -> int:
    """The faces whose riders have somewhere else to go."""
    return hosts_of(plan, placeable) | ACES


@inline
def idle_faces(plan: Record, home: Vector) -> int:
    """Those that are safe at home, as any win can do without them elsewhere.

    A face is *ready* if all its copies could go home now. Only one that is not ready needs a host,
    and that host may need one in turn. A longer chain would pass a class with a face that is not
    ready, as each suit goes home in order.
    """
    unready = beyond(load(plan.deck, 0), room_at_home(plan, home))
    needed = hosts_of(plan, faces_in(by_class(plan, unready)))
    return as_bits(unready == 0) & ~needed & ~hosts_of(plan, needed)


@inline
def always_hosted(plan: Record, out: Vector, hosts: Vector) -> int:
    """Faces that are safe on a builder, as they are built in suit and no host is still to show.

    No more hosts can go home than copies of the face, so each copy that is out has one for good.
    """
    shown = from_above(out + hosts)
    return 0 if plan.with_twins else faces_in(shown) & as_bits(shown == load(plan.deck, 0))

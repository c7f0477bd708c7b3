"""How far a node is from a win: lower is better. weights.toml has the terms."""

from ulam.jit import Array, Record, count_bits, inline, inner
from ulam.jit.across_lanes import total
from ulam.jit.vectors import Vector, as_bits, lanes_of_8, load
from ulam.search.games.groups.counts.counting import (
    at_home,
    cards_out,
    could_be_home,
    count_among,
    faces_in,
    heads,
    left_hosts,
)
from ulam.search.games.groups.counts.game import room_of
from ulam.search.games.groups.counts.plan import COST, LEFT, SPACES, TOPS, TURN
from ulam.search.games.groups.counts.weights import (
    EMPTIED,
    HOME,
    LAST,
    LATE_SPACE,
    LATER,
    MORE_SPACES,
    MOVABLE,
    NOW,
    PLACES,
    SOON,
    SPACE,
    TOPS_OUT,
)

SOON_CARDS, LATER_CARDS = 4, 14


@inline
def _outlook(plan: Record, out: Vector, hosts: Vector, weight: int) -> int:
    """With so many cards out: those that could be home, and the heads of the rest."""
    home = could_be_home(out)
    return int(
        plan.weights[weight] * total(home)
        + plan.weights[weight + 1] * heads(plan, out - home, hosts)
    )


@inner
def score_of(plan: Record, node: Array) -> int:
    out, home, hosts = cards_out(plan, node), at_home(node), left_hosts(plan, node)
    hosted, spaces = room_of(plan, node, out - home, hosts)
    tops, turn, weights = count_among(plan, node, TOPS, plan.all), node[TURN], plan.weights
    score = (
        node[COST]
        + weights[EMPTIED] * node[SPACES]
        + weights[SPACE] * (spaces > 0)
        + weights[MORE_SPACES] * spaces
        + (weights[LATE_SPACE] * spaces * (turn + 1) // (plan.talon_size + 1))
        + weights[PLACES] * count_bits(hosted & as_bits(out < load(plan.deck, 0)))
        + weights[MOVABLE] * count_bits(hosted & faces_in(tops))
        + weights[HOME] * total(home)
        + _outlook(plan, out, hosts, NOW)
        + _outlook(plan, out + tops, lanes_of_8(0), TOPS_OUT)
    )
    out = out - count_among(plan, node, LEFT, plan.turned[turn])
    for cards, weight in (SOON_CARDS, SOON), (LATER_CARDS, LATER), (plan.talon_size, LAST):
        coming = count_among(plan, node, LEFT, plan.turned[min(turn + cards, plan.talon_size)])
        score += _outlook(plan, out + coming, hosts, weight)
    return int(score)

"""The expert's kernels: find the routes that are worth a thought, and play each out on guesses.

A playout is the planner's own game, which never peeks. So unlike a solver's verdict on a guess,
it gives no credit for a win that takes a lucky choice later on.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ulam.jit import Array, Record, inline, inner, kernel
from ulam.players.fair import INDEX, MOVE, Sight, copy_node, hash_of, numbers, roll, seed_dice
from ulam.players.planner import (
    COST,
    DEPTH,
    INSIDE,
    KIND,
    LISTED_AT,
    LONGEST_ROUTE,
    MOVED,
    NODE_MASK,
    PARENT,
    STANDS_FOR,
    START,
    TAPPED,
    Tree,
    explorer_for,
    slot_of,
)
from ulam.players.seat import NEXT, NOW, ROOT, PlainEnding, Seat

# `steps` are the moves, by index. `games` and the fields after it are sums over the playouts;
# `left` counts the cards that stayed out or unseen in those that lost.
ROUTE = np.dtype(
    [
        *numbers("length cost taps is_last games wins cards left reward"),
        ("steps", np.int16, LONGEST_ROUTE),
    ],
    align=True,
)
MOST_ROUTES = 500  # In a playout. Costs that vary with the guess could lead it in a circle.
SETUP_WORK = 10  # A playout counts as so many positions more, so that even an empty one is work.


class RouteKernels(NamedTuple):
    sit_down: Callable[..., PlainEnding]
    follow: Callable[..., PlainEnding]
    find_routes: Callable[..., int]
    try_routes: Callable[..., None]


@inner
def _write_route(tree: Tree, route: Record, end: int, is_last: bool) -> None:
    links = tree.links
    route.length, route.cost, route.is_last = links[end, DEPTH], links[end, COST], is_last
    route.taps = links[end, KIND] == TAPPED
    route.games = route.wins = route.cards = route.left = route.reward = 0
    while end != START:
        route.steps[links[end, DEPTH] - 1], end = links[end, LISTED_AT], links[end, PARENT]


@inline
def _are_alike(tree: Tree, first: int, second: int) -> bool:
    """Do two routes end by moving the same card, and is neither `variety` percent longer?"""
    one, other = tree.links[first], tree.links[second]
    shorter, longer = min(one[DEPTH], other[DEPTH]), max(one[DEPTH], other[DEPTH])
    is_near = 100 * (longer - shorter) < tree.minds[0].style.variety * shorter
    return bool(is_near and one[KIND] == other[KIND] and one[MOVED] == other[MOVED])


@inner
def _write_best_leaves(tree: Tree, routes: Array) -> int:
    """Of the leaves that no other stands for. Each is worth the best that it stands for."""
    links, nodes = tree.links, tree.minds[0].nodes
    for node in range(nodes):
        first = node
        while links[first, STANDS_FOR] != START:
            first = links[first, STANDS_FOR]
        links[first, COST] = min(links[first, COST], links[node, COST])
    for count in range(len(routes)):
        best = START
        for node in range(nodes):
            if links[node, KIND] != INSIDE and links[node, STANDS_FOR] == START:
                best = node if not best or links[node, COST] < links[best, COST] else best
        if best == START:
            return count
        _write_route(tree, routes[count], best, False)
        links[best, STANDS_FOR] = best
        for node in range(nodes if tree.minds[0].style.variety else 0):
            if _are_alike(tree, node, best):
                links[node, STANDS_FOR] = best
    return len(routes)


@cache
def route_kernels(sight: Sight) -> RouteKernels:
    explore, list_moves, make_child = explorer_for(sight), sight.list_moves, sight.make_child
    begin, look, guess, view, masks = sight.begin, sight.look, sight.guess, sight.view, sight.masks
    cards_out, cards_home, unseen = sight.cards_out, sight.cards_home, sight.unseen
    cost_of, tapping, hindsight = sight.cost, sight.tapping, sight.hindsight

    @inline
    def restart(seat: Seat) -> None:
        copy_node(seat.plans[0], seat.nodes[NOW], seat.nodes[ROOT])
        begin(seat.plans[0], seat.nodes[NOW])

    @inline
    def imagine(real: Seat, imagined: Seat) -> None:
        copy_node(real.plans[0], imagined.nodes[ROOT], real.nodes[NOW])
        guess(imagined.plans[0], real.plans[0], imagined.nodes[ROOT], imagined.dice)

    @inner
    def take_steps(seat: Seat, route: Record, steps: int, made: int) -> None:
        plan, node = seat.plans[0], seat.nodes[NOW]
        for step in range(steps):
            index = int(np.int64(route.steps[step]))
            list_moves(plan, node)
            seat.path[made + step, MOVE], seat.path[made + step, INDEX] = plan.moves[index], index
            make_child(plan, seat.nodes[NEXT], node, index)
            copy_node(plan, node, seat.nodes[NEXT])
        look(plan, node)

    @inline
    def ending_of(seat: Seat, made: int) -> PlainEnding:
        plan, node = seat.plans[0], seat.nodes[NOW]
        return (made, cards_out(plan, node), cards_home(plan, node), unseen(plan, node))

    @kernel
    def sit_down(seat: Seat, seed: int, number: int) -> PlainEnding:
        seed_dice(seat.dice, seed, number)
        restart(seat)
        return ending_of(seat, 0)

    @kernel
    def follow(seat: Seat, routes: Array, chosen: int, made: int) -> PlainEnding:
        take_steps(seat, routes[chosen], routes[chosen].length, made)
        return ending_of(seat, made + routes[chosen].length)

    @inline
    def put_off_what_can_wait(plan: Record, tree: Tree, spare: Array) -> None:
        """A leaf stands for any deeper one that a move leads to: better to see a card first."""
        mind, links = tree.minds[0], tree.links
        for node in range(mind.nodes):
            links[node, STANDS_FOR] = START
        for node in range(mind.nodes):
            count = list_moves(plan, tree.words[node]) if links[node, KIND] != INSIDE else 0
            for index in range(count):
                make_child(plan, spare, tree.words[node], index)
                other = tree.table[slot_of(tree.table, hash_of(plan, spare))] & NODE_MASK
                if links[other, KIND] != INSIDE and links[other, DEPTH] > links[node, DEPTH]:
                    links[other, STANDS_FOR] = node

    @kernel
    def find_routes(real: Seat, imagined: Seat, tree: Tree, routes: Array, breadth: int) -> int:
        """Write the best looking routes from the real seat's position, and count them."""
        imagine(real, imagined)
        restart(imagined)
        plan = imagined.plans[0]
        end, is_last = explore(plan, tree, imagined.nodes[NOW], breadth, len(tree.links))
        is_win = tree.links[end, KIND] != TAPPED and cards_out(plan, tree.words[end]) == 0
        if is_win or tree.links[end, KIND] == INSIDE:
            _write_route(tree, routes[0], end, is_last)
            routes[0].wins = is_win
            return 1
        put_off_what_can_wait(plan, tree, imagined.nodes[NEXT])
        return _write_best_leaves(tree, routes)

    @inline
    def play_on(seat: Seat, tree: Tree, taps: int) -> None:
        """To the end, or until the stock is about to be tapped for the `horizon`th time."""
        plan, node, style, links = seat.plans[0], seat.nodes[NOW], tree.minds[0].style, tree.links
        is_last = False
        for _ in range(MOST_ROUTES):
            if is_last or not cards_out(plan, node):
                break
            seen = view(seat.plans, node)
            end, is_last = explore(seen, tree, node, style.breadth, style.patience)
            if links[end, KIND] == TAPPED:
                taps += 1
                if taps == style.horizon:
                    end, is_last = links[end, PARENT], True
            if masks or links[end, KIND] == INSIDE:
                copy_node(plan, node, tree.words[end])
            else:
                list_moves(plan, tree.words[links[end, PARENT]])
                make_child(plan, node, tree.words[links[end, PARENT]], links[end, LISTED_AT])
            look(plan, node)

    @inline
    def record(plan: Record, node: Array, route: Record, style: Record) -> bool:
        out, cards = cards_out(plan, node), cards_home(plan, node)
        route.games, route.cards = route.games + 1, route.cards + cards
        cost = cost_of(plan, node, node, True) + tapping(plan, node)
        route.reward += style.card * cards - (style.ending * cost >> 4)
        if out == 0:
            route.wins, route.reward = route.wins + 1, route.reward + style.win + style.hindsight
        else:
            route.left += out + unseen(plan, node)
        return out == 0

    @kernel
    def try_routes(
        real: Seat,
        imagined: Seat,
        tree: Tree,
        aid: Any,
        routes: Array,
        games: int,
        work: int,
        guesses: bool,
    ) -> None:
        """Play all the routes out on each new guess, until the games or the work are used up.

        Without `guesses` the imagined seat keeps its cards, and only the jitter varies.
        """
        mind, plan, style = tree.minds[0], imagined.plans[0], tree.minds[0].style
        mind.work, made = 0, 0
        while mind.work < work and made < games:
            if guesses:
                imagine(real, imagined)
            mind.salt, made, is_new_guess = roll(imagined.dice, 1 << 30), made + 1, True
            for route in routes:
                restart(imagined)
                is_at_horizon = route.taps and style.horizon == 1
                take_steps(imagined, route, route.length - is_at_horizon, 0)
                copy_node(plan, imagined.nodes[NEXT], imagined.nodes[NOW])
                if not (route.is_last or is_at_horizon):
                    play_on(imagined, tree, route.taps)
                mind.work += SETUP_WORK
                if not record(plan, imagined.nodes[NOW], route, style) and style.hindsight:
                    won, spent = hindsight(plan, aid, imagined.nodes[NEXT], is_new_guess)
                    route.reward += style.hindsight * won
                    mind.work, is_new_guess = mind.work + spent, False

    return RouteKernels(sit_down, follow, find_routes, try_routes)

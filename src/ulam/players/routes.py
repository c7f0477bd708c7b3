"""The expert's kernels: find the routes that are worth a thought, and play each out on guesses.

A rollout is the planner's own game, which never peeks. So unlike a solver's verdict on a guess,
it gives no credit for a win that takes a lucky choice later on.
"""

from collections.abc import Callable
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from ulam.jit import Array, Record, inline, inner, large_kernel
from ulam.players.episode import NEXT, NOW, ROOT, Episode, PlainStatus, steps_for
from ulam.players.fair.dice import roll, seed_dice
from ulam.players.fair.encoding import SURE, Encoding, numbers
from ulam.players.memo import recall, remember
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
from ulam.search.core.best_first import copy_node, hash_of

# `steps` are the moves, by index. `games` and the fields after it are sums over the rollouts;
# `left` counts the cards that stayed out or unseen in those that lost.
ROUTE = np.dtype(
    [
        *numbers("length cost taps is_last games wins cards left reward"),
        ("steps", np.int16, LONGEST_ROUTE),
    ],
    align=True,
)
MOST_ROUTES = 500  # In a rollout. Costs that vary with the guess could lead it in a circle.
SETUP_WORK = 10  # A rollout counts as so many positions more, so that even an empty one is work.


class RouteKernels(NamedTuple):
    start_game: Callable[..., PlainStatus]
    follow: Callable[..., PlainStatus]
    find_routes: Callable[..., int]
    roll_out_routes: Callable[..., None]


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
    is_near = 100 * (longer - shorter) < tree.planners[0].settings.variety * shorter
    return bool(is_near and one[KIND] == other[KIND] and one[MOVED] == other[MOVED])


@inner
def _write_best_leaves(tree: Tree, routes: Array) -> int:
    """Of the leaves that no other stands for. Each is worth the best that it stands for."""
    links, nodes = tree.links, tree.planners[0].nodes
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
        for node in range(nodes if tree.planners[0].settings.variety else 0):
            if _are_alike(tree, node, best):
                links[node, STANDS_FOR] = best
    return len(routes)


@cache
def route_kernels(encoding: Encoding) -> RouteKernels:
    list_moves, make_child, turn_up = encoding.list_moves, encoding.make_child, encoding.turn_up
    determinise, observe, is_masked = encoding.determinise, encoding.observe, encoding.is_masked
    cards_out, cards_home, unseen = encoding.cards_out, encoding.cards_home, encoding.unseen
    cost_of, stock_cost, hindsight = encoding.cost, encoding.stock_cost, encoding.hindsight
    chance, sight_of = encoding.chance, encoding.sight
    explore, (restart, advance, status_of) = explorer_for(encoding), steps_for(encoding)

    @inline
    def resample(real: Episode, sampled: Episode) -> None:
        copy_node(real.plans[0], sampled.nodes[ROOT], real.nodes[NOW])
        determinise(sampled.plans[0], real.plans[0], sampled.nodes[ROOT], sampled.dice)

    @inner
    def take_steps(episode: Episode, route: Record, steps: int, made: int) -> None:
        plan, node = episode.plans[0], episode.nodes[NOW]
        for step in range(steps):
            index = int(np.int64(route.steps[step]))
            list_moves(plan, node)
            make_child(plan, episode.nodes[NEXT], node, index)
            advance(episode, made + step, index)
        turn_up(plan, node)

    @large_kernel
    def start_game(episode: Episode, seed: int, number: int) -> PlainStatus:
        seed_dice(episode.dice, seed, number)
        restart(episode)
        return status_of(episode, 0)

    @large_kernel
    def follow(episode: Episode, routes: Array, chosen: int, made: int) -> PlainStatus:
        take_steps(episode, routes[chosen], routes[chosen].length, made)
        return status_of(episode, made + routes[chosen].length)

    @inline
    def put_off_what_can_wait(plan: Record, tree: Tree, spare: Array) -> None:
        """A leaf stands for any deeper one that a move leads to: better to see a card first."""
        planner, links = tree.planners[0], tree.links
        for node in range(planner.nodes):
            links[node, STANDS_FOR] = START
        for node in range(planner.nodes):
            count = list_moves(plan, tree.words[node]) if links[node, KIND] != INSIDE else 0
            for index in range(count):
                make_child(plan, spare, tree.words[node], index)
                other = tree.table[slot_of(tree.table, hash_of(plan, spare))] & NODE_MASK
                if links[other, KIND] != INSIDE and links[other, DEPTH] > links[node, DEPTH]:
                    links[other, STANDS_FOR] = node

    @large_kernel
    def find_routes(
        real: Episode, sampled: Episode, tree: Tree, routes: Array, breadth: int
    ) -> int:
        """Write the best looking routes from the real episode's position, and count them."""
        resample(real, sampled)
        restart(sampled)
        plan = sampled.plans[0]
        end, is_last = explore(plan, tree, sampled.nodes[NOW], breadth, len(tree.links))
        is_win = tree.links[end, KIND] != TAPPED and cards_out(plan, tree.words[end]) == 0
        if is_win or tree.links[end, KIND] == INSIDE:
            _write_route(tree, routes[0], end, is_last)
            routes[0].wins = is_win
            return 1
        put_off_what_can_wait(plan, tree, sampled.nodes[NEXT])
        return _write_best_leaves(tree, routes)

    @inline
    def go_to(plan: Record, tree: Tree, node: Array, end: int) -> None:
        if is_masked or tree.links[end, KIND] == INSIDE:
            copy_node(plan, node, tree.words[end])
        else:
            parent = tree.words[tree.links[end, PARENT]]
            list_moves(plan, parent)
            make_child(plan, node, parent, tree.links[end, LISTED_AT])

    @inline
    def play_on(episode: Episode, tree: Tree, memo: Array, taps: int) -> bool:
        """To the end, or to the limit that `horizon` or `ahead` sets. Was it cut short?"""
        plan, node, links = episode.plans[0], episode.nodes[NOW], tree.links
        planner, is_last, is_cut = tree.planners[0], False, False
        settings = planner.settings
        for made in range(1, MOST_ROUTES + 1):
            if is_last or is_cut or not cards_out(plan, node):
                break
            sight = sight_of(plan, node) if len(memo) else 0
            is_recalled, is_last = recall(plan, planner, memo, sight, node)
            if not is_recalled:
                seen, before = observe(episode.plans, node), planner.work
                end, is_last = explore(seen, tree, node, settings.breadth, settings.patience)
                if links[end, KIND] == TAPPED:
                    taps += 1
                    if taps == settings.horizon:
                        end, is_cut = links[end, PARENT], True
                elif sight:
                    work = planner.work - before
                    remember(plan, memo, sight, node, tree.words[end], work, is_last)
                go_to(plan, tree, node, end)
            is_cut |= made == settings.ahead and not is_last
            if not is_cut:
                turn_up(plan, node)
        return is_cut

    @inline
    def record(plan: Record, node: Array, route: Record, settings: Record, is_cut: bool) -> bool:
        out, cards = cards_out(plan, node), cards_home(plan, node)
        route.games, route.cards = route.games + 1, route.cards + cards
        cost = cost_of(plan, node, node, True) + stock_cost(plan, node) if settings.ending else 0
        route.reward += settings.card * cards - ((settings.ending * cost) >> 4)
        if out == 0:
            route.wins += 1
            route.reward += settings.win + settings.hindsight
        else:
            route.left += out + unseen(plan, node)
            route.reward += settings.win * chance(plan, node) // SURE if is_cut else 0
        return out == 0

    @large_kernel
    def roll_out_routes(
        real: Episode,
        sampled: Episode,
        tree: Tree,
        probes: Any,
        routes: Array,
        memo: Array,
        games: int,
        work: int,
        resamples: bool,
    ) -> None:
        """Play all the routes out on each new guess, until the games or the work are used up.

        Unless it `resamples`, the sampled episode keeps its cards, and only the jitter varies.
        """
        planner, plan, settings = tree.planners[0], sampled.plans[0], tree.planners[0].settings
        planner.work, made = 0, 0
        while planner.work < work and made < games:
            if resamples:
                resample(real, sampled)
            planner.salt, made, is_new_sample = roll(sampled.dice, 1 << 30), made + 1, True
            for route in routes:
                restart(sampled)
                is_cut = route.taps != 0 and settings.horizon == 1
                take_steps(sampled, route, route.length - 1 if is_cut else route.length, 0)
                copy_node(plan, sampled.nodes[NEXT], sampled.nodes[NOW])
                if not (route.is_last or is_cut):
                    is_cut = play_on(sampled, tree, memo, route.taps)
                planner.work += SETUP_WORK
                has_won = record(plan, sampled.nodes[NOW], route, settings, is_cut)
                if settings.hindsight and not has_won:
                    won, spent = hindsight(plan, probes, sampled.nodes[NEXT], is_new_sample)
                    route.reward += settings.hindsight if won else 0
                    planner.work, is_new_sample = planner.work + spent, False

    return RouteKernels(start_game, follow, find_routes, roll_out_routes)

"""The expert. It plans several routes, plays each out on guesses, and drops the worse half."""

import math
import sys
import time
from collections.abc import Iterator

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.players.effort import POSITIONS, Stop, never
from ulam.players.fair import experts_sight, solve_in_states, tastes_for
from ulam.players.planner import LONGEST_ROUTE, STYLE, Tree
from ulam.players.routes import ROUTE, route_kernels
from ulam.players.seat import MAX_GAME, Ending, played_at, seat_at
from ulam.players.view import Played
from ulam.referee.moves import Move
from ulam.rules.schema import Rules

SLICE = 50_000  # Positions between looks at `stop`: some ten milliseconds.
EVERY = sys.maxsize
SMALLEST_TREE, LARGEST_TREE = 1 << 12, 1 << 17
OPEN_DECISIONS = 10  # With nothing left to learn, it spends the work of so many on one search.


class Expert:
    """`seed` and `number` set its dice. With `for_cards` it plays for the score, not the win."""

    def __init__(
        self, rules: Rules, start: Position, effort: int, for_cards: bool, seed: int, number: int
    ) -> None:
        self.rules, self.effort, self._dice = rules, effort, (seed, number)
        self.sight = experts_sight(rules, start)
        self.kernels, self.aid = route_kernels(self.sight), self.sight.aid()
        self.sit_at(start)
        nodes = min(SMALLEST_TREE << (effort // 4).bit_length(), LARGEST_TREE)
        self.tree = Tree.of_size(nodes, self.seat.nodes.shape[1])
        self.mind = self.tree.minds[0]
        self.mind["style"] = tastes_for(self.sight.kind_of(rules), STYLE)
        self.style = self.mind["style"]
        if for_cards:
            self.style["card"] = self.style["win"] // rules.deck.size + 1
            self.style["win"] = self.style["hindsight"] = 0

    def sit_at(self, start: Position) -> None:
        """The first start, or any position that can follow from it or from a guess at it."""
        self.start, self.seat = start, seat_at(self.sight, self.rules, start)
        self.imagined = self.seat.imagined()
        self.state = Ending(*self.kernels.sit_down(self.seat, *self._dice))

    def warm_up(self) -> None:
        """Load or compile the kernels."""
        stay = np.zeros(1, ROUTE)
        stay["is_last"] = True
        self.kernels.find_routes(self.seat, self.imagined, self.tree, stay.copy(), 0)
        self.try_out(stay, 1, 1)
        list(self.lines_of(stay))

    def play(self, stop: Stop = never) -> Played | None:
        """The whole game, or None if it is stopped."""
        is_last, may_solve = False, self.effort > 0
        while not is_last and self.state.cards_out and self.state.made < MAX_GAME - LONGEST_ROUTE:
            routes = self.routes()
            if may_solve and not (self.state.unseen or routes["wins"][0]):
                may_solve = False
                if solved := self._solved():
                    return solved
            if len(routes) > 1:
                routes = self.ranked(routes, self.effort * POSITIONS, stop)
            if stop():
                return None
            self.state = Ending(*self.kernels.follow(self.seat, routes, 0, self.state.made))
            is_last = routes["is_last"][0]
        return self._played()

    def play_quickly(self) -> tuple[bool, int]:
        """One playout on the true cards: whether it wins, and its cards home."""
        style, stay = self.style.copy(), np.zeros(1, ROUTE)
        self.style["horizon"] = self.style["hindsight"] = 0
        self.try_out(stay, 1, 1, guesses=False)
        self.mind["style"] = style
        return bool(stay["wins"][0]), int(stay["cards"][0])

    def _played(self) -> Played:
        return played_at(self.sight, self.rules, self.start, self.seat, self.state)

    def _solved(self) -> Played | None:
        line, states = self._played().line(), OPEN_DECISIONS * POSITIONS * self.effort
        rest = solve_in_states(self.rules, line.position, states).line
        for move in rest.moves if rest else ():
            line.play(move)
        return Played.of(line) if rest else None

    def lines_of(self, routes: Array) -> Iterator[list[Move]]:
        """The moves of each route from the start, with those that it makes without thought."""
        for chosen in range(len(routes)):
            self.state = Ending(*self.kernels.follow(self.seat, routes, chosen, 0))
            moves = self._played().line().moves
            self.state = Ending(*self.kernels.sit_down(self.seat, *self._dice))
            yield moves

    def routes(self) -> Array:
        """The routes that look best from where it sits, before any is tried."""
        routes = np.zeros(self.style["routes"] if self.effort else 1, ROUTE)
        breadth = 4 * int(self.style["breadth"]) + 2 * self.effort
        count = self.kernels.find_routes(self.seat, self.imagined, self.tree, routes, breadth)
        return routes[:count]

    def ranked(self, routes: Array, work: int, stop: Stop, seconds: float = math.inf) -> Array:
        """Best first. Each round has an equal share of both limits, and half as many routes."""
        rounds = (len(routes) - 1).bit_length()
        live = len(routes)
        while live > 1:
            end = time.perf_counter() + seconds / rounds
            self.try_out(routes[:live], EVERY, work // rounds, stop, end)
            routes[:live] = self.in_order(routes[:live])
            live = (live + 1) // 2
        return routes

    def in_order(self, routes: Array) -> Array:
        """Of routes tried on the same guesses. How they looked counts as `trust` guesses more."""
        merit = routes["reward"] - self.style["trust"] * routes["cost"]
        return routes[np.lexsort((routes["length"], -merit))]

    def try_out(
        self,
        routes: Array,
        games: int,
        work: int,
        stop: Stop = never,
        deadline: float = math.inf,
        guesses: bool = True,
    ) -> None:
        """Add playouts to the routes' sums: at least one each, and up to any limit."""
        arrays = self.seat, self.imagined, self.tree, self.aid, routes
        last = min(int(routes["games"][0]) + games, EVERY)
        while True:
            left = last - int(routes["games"][0])
            self.kernels.try_routes(*arrays, left, min(max(work, 1), SLICE), guesses)
            work -= int(self.mind["work"])
            if work <= 0 or routes["games"][0] == last or stop() or time.perf_counter() > deadline:
                return

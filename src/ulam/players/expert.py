"""The expert. It plans several routes, plays each out on guesses, and drops the worse half."""

import math
import sys
from collections.abc import Iterator, Sequence

import numpy as np

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array, Record
from ulam.players.effort import POSITIONS, Stop, never
from ulam.players.episode import MAX_GAME, ROOT, Episode, Status
from ulam.players.fair.encoding import Encoding
from ulam.players.fair.roster import expert_encoding
from ulam.players.fair.weights import WEIGHTS, weights_for
from ulam.players.memo import NO_MEMO, memo_for
from ulam.players.planner import LONGEST_ROUTE, SETTINGS, Tree
from ulam.players.routes import ROUTE, route_kernels
from ulam.players.view import Played
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.search.core.limits import Limits
from ulam.search.solver import solve_position

SLICE = 50_000  # Positions between looks at `stop`: some ten milliseconds.
EVERY = sys.maxsize
SMALLEST_TREE, LARGEST_TREE = 1 << 12, 1 << 17
OPEN_DECISIONS = 10  # With nothing left to learn, it spends the work of so many on one search.
OPEN_EFFORT = 4  # At least, for that search. With less, a beam can't reach the end of a long game.
OPEN_MEMORY = 1 << 28
# Harmless moves in every order can fill the tree. So before it gives up with a full one, it looks
# again, and a position counts as so much better for each move that it is further on.
PULLS = 30, 1000


class Expert:
    """`seed` and `number` set its dice. With `for_cards` it plays for the score, not the win."""

    def __init__(
        self,
        rules: Rules,
        start: Position,
        effort: int,
        for_cards: bool,
        seed: int,
        number: int,
        knows_stock: bool = False,
        encoding: Encoding | None = None,
    ) -> None:
        self.rules, self.effort, self._dice = rules, effort, (seed, number)
        self.encoding, self.knows_stock = encoding or expert_encoding(rules, start), knows_stock
        self.kernels, self.probes = route_kernels(self.encoding), self.encoding.probes()
        self.start_at(start)
        nodes = min(SMALLEST_TREE << (effort // 4).bit_length(), LARGEST_TREE)
        self.tree = Tree.of_size(nodes, self.episode.nodes.shape[1])
        self.planner = self.tree.planners[0]
        self.kind = self.encoding.kind_of(rules)
        self.work = effort * POSITIONS // WEIGHTS.tables[self.kind].get("slowness", 1)
        self.planner["settings"] = weights_for(self.kind, SETTINGS)
        self.settings = self.planner["settings"]
        if for_cards:
            self.settings["card"] = self.settings["win"] // rules.deck.size + 1
            self.settings["win"] = self.settings["hindsight"] = self.settings["ahead"] = 0

    def start_at(self, start: Position, gaps: Sequence[Card] = ()) -> None:
        """The first start, or any position that can follow from it or from a guess at it.

        `gaps` are unseen cards of the stock and the waste, if the encoding can mask those.
        """
        self.episode = Episode.at(self.encoding, self.rules, start, self.knows_stock)
        self.encoding.mask_gaps(self.episode.nodes[ROOT], gaps)
        self.start, self.sampled = start, self.episode.copy()
        self.status = Status(*self.kernels.start_game(self.episode, *self._dice))

    def play(self, stop: Stop = never) -> Played | None:
        """The whole game, or None if it is stopped."""
        is_last, all_seen, may_solve = False, None, False
        while not is_last and self.status.cards_out and self.status.made < MAX_GAME - LONGEST_ROUTE:
            routes = self.routes()
            if not (all_seen or self.status.unseen or routes["wins"][0]):
                all_seen = self._played()
                may_solve = not routes["is_last"][0] or self._is_tree_full()
                if self.effort and (solved := self._solved(all_seen)):
                    return solved
            if len(routes) > 1:
                routes = self.ranked(routes, stop)
            if stop():
                return None
            self.status = Status(*self.kernels.follow(self.episode, routes, 0, self.status.made))
            is_last = routes["is_last"][0]
        # The play since every card was seen showed nothing, so it may count as mere thought.
        if all_seen and may_solve and self.status.cards_out and not self.effort:
            return self._solved(all_seen) or self._played()
        return self._played()

    def quick_rollout(self) -> tuple[bool, int]:
        """One rollout on the true cards: whether it wins, and its cards home."""
        sums = self.planners_games(1, EVERY, resamples=False)
        return bool(sums["wins"]), int(sums["cards"])

    def planners_games(self, games: int, work: int, resamples: bool = True) -> Record:
        """A route's sums over rollouts from its position, which go to the end and never peek."""
        settings, stay = self.settings.copy(), np.zeros(1, ROUTE)
        self.settings["horizon"] = self.settings["ahead"] = self.settings["hindsight"] = 0
        self.roll_out(stay, games, work, resamples=resamples)
        self.planner["settings"] = settings
        return stay[0]

    def _played(self) -> Played:
        return self.episode.played(self.encoding, self.rules, self.start, self.status)

    def _solved(self, so_far: Played) -> Played | None:
        line, states = so_far.line(), OPEN_DECISIONS * POSITIONS * max(self.effort, OPEN_EFFORT)
        limits = Limits(math.inf, OPEN_MEMORY, states=states)
        rest = solve_position(self.rules, line.position, limits, True).line
        for move in rest.moves if rest else ():
            line.play(move)
        return Played.of(line) if rest else None

    def lines_of(self, routes: Array) -> Iterator[list[Move]]:
        """The moves of each route from the start, with those that it makes without thought."""
        for chosen in range(len(routes)):
            self.status = Status(*self.kernels.follow(self.episode, routes, chosen, 0))
            moves = self._played().line().moves
            self.status = Status(*self.kernels.start_game(self.episode, *self._dice))
            yield moves

    def routes(self) -> Array:
        """The routes that look best from its position, before any is tried."""
        routes = np.zeros(self.settings["routes"] if self.effort else 1, ROUTE)
        breadth = 4 * int(self.settings["breadth"]) + 2 * self.effort
        arrays = self.episode, self.sampled, self.tree, routes
        count = self.kernels.find_routes(*arrays, breadth)
        wander = int(self.settings["wander"])
        for pull in PULLS:
            if not (routes["is_last"][0] and self._is_tree_full()):
                break
            self.settings["wander"] = -self.settings["step"] - pull
            count = self.kernels.find_routes(*arrays, breadth)
        self.settings["wander"] = wander
        return routes[:count]

    def _is_tree_full(self) -> bool:
        """If not, a last route was chosen from all positions that the moves can reach."""
        return bool(2 * self.planner["nodes"] >= len(self.tree.links))

    def ranked(self, routes: Array, stop: Stop = never) -> Array:
        """Best first. Each round has an equal share of the work, and half as many routes."""
        rounds = (len(routes) - 1).bit_length()
        live, memo = len(routes), memo_for(self.work, self.episode.nodes.shape[1])
        while live > 1:
            self.roll_out(routes[:live], EVERY, self.work // rounds, stop, memo=memo)
            routes[:live] = self.in_order(routes[:live])
            live = (live + 1) // 2
        return routes

    def in_order(self, routes: Array) -> Array:
        """Of routes tried on the same guesses. How they looked counts as `trust` guesses more."""
        merit = routes["reward"] - self.settings["trust"] * routes["cost"]
        return routes[np.lexsort((routes["length"], -merit))]

    def roll_out(
        self,
        routes: Array,
        games: int,
        work: int,
        stop: Stop = never,
        resamples: bool = True,
        memo: Array = NO_MEMO,
    ) -> None:
        """Add rollouts to the routes' sums: at least one each, and up to any limit."""
        arrays = self.episode, self.sampled, self.tree, self.probes, routes, memo
        last = min(int(routes["games"][0]) + games, EVERY)
        while True:
            left = last - int(routes["games"][0])
            self.kernels.roll_out_routes(*arrays, left, min(max(work, 1), SLICE), resamples)
            work -= int(self.planner["work"])
            if work <= 0 or routes["games"][0] == last or stop():
                return

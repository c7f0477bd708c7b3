"""Weigh each legal move of a position with unknown cards.

A move stands for a route: itself, and the moves after it up to the next thing learned. The expert
picks a favourite. Then each route is played out on the same arrangements of the unknown cards,
by a player who doesn't peek, which gives its chance and may overrule the favourite.
"""

import random
import time
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import count
from typing import NamedTuple

from ulam.cards import UNKNOWN
from ulam.deals.arrangements import arrangements_of
from ulam.deals.outline import may_reshuffle
from ulam.deals.position import Position
from ulam.deals.unknown import turned_up, unknown_places, unnamed_cards
from ulam.jit import Array
from ulam.players.effort import Stop
from ulam.players.expert import Expert
from ulam.players.view import unseen
from ulam.referee.moves import REDEAL, Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.stats.intervals import paired_difference

Route = tuple[Move, ...]  # Without the moves that these force.
FEW = 24  # Up to so many arrangements, each is tried once, and by the expert itself.
EFFORT = 8  # Of the expert, where it finds a route or plays one of few arrangements.
WORK_PER_SAMPLE = 1500  # Positions for the choice of a favourite.
CHOOSING = 0.35  # The most of the time that this choice may take.
CLOSE_RIVALS = 4  # When time is short, the routes after so many get a quarter of the samples.
SLOW_ROUND = 0.02  # Time is short if a sample of every route takes this share of it.
OVERRULING_ERROR = 0.01


class End(NamedTuple):
    won: bool
    cards: int


@dataclass
class Weighed:
    route: Route
    after: Position  # As the player sees it.
    goes_back: bool  # It passes through the position that it starts from.
    ends: dict[int, End] = field(default_factory=dict)  # By arrangement.

    @property
    def wins(self) -> int:
        return sum(end.won for end in self.ends.values())

    @property
    def chance(self) -> float:
        return self.wins / len(self.ends)

    @property
    def cards(self) -> float:
        return sum(end.cards for end in self.ends.values()) / len(self.ends)

    @property
    def merit(self) -> tuple[float, float, int]:
        return self.chance, self.cards, -len(self.route)

    def surely_beats(self, other: "Weighed", error: float) -> bool:
        both = self.ends.keys() & other.ends.keys()
        leads = [self.ends[number].won - other.ends[number].won for number in both]
        return paired_difference(leads.count(1), leads.count(-1), 0, len(leads), error)[0] > 0


class Weighing(NamedTuple):
    options: list[Weighed]  # The best, and then the others by their chance.
    is_exact: bool  # Every arrangement was tried.
    is_stuck: bool  # No line shows a card or brings one home.
    seconds: float


class Adviser:
    """`seen` has UNKNOWN for each card that the player can't see, so nothing here can peek."""

    def __init__(self, rules: Rules, seen: Position, seed: int) -> None:
        self.rules, self.referee, self.seen, self.seed = rules, referee_for(rules), seen, seed
        self.arrangements = arrangements_of(rules, seen, seed, FEW, may_reshuffle(rules, seen))
        self.expert = Expert(rules, self.arrangements(1), EFFORT, False, seed, 0)
        self.expert.warm_up()
        # The expert takes for known an endless stock, the waste, and which cards are out of play.
        counts, places = unseen(rules, seen), unknown_places(seen)
        self._can_choose = len(places) == len(unnamed_cards(seen)) and all(
            height < counts.get(name, 0) for name, height in places
        )

    def weigh(self, samples: int, seconds: float, stop: Stop, kept: Route = ()) -> Weighing:
        """Until either limit. `kept` is the rest of an earlier best route, to be the favourite."""
        began = time.perf_counter()
        ranked = [kept] if kept else self._ranked(samples, CHOOSING * seconds, stop)
        options = self._options([route for route in ranked if route])
        is_exact = self._sample(options, samples, began + seconds, stop)
        by_merit = sorted(options, key=lambda option: option.merit, reverse=True)
        best = next((option for option in by_merit if not option.goes_back), options[0])
        favourite = options[0] if ranked[0] else best
        if not (kept or self._can_choose):  # Luck must not favour a needless detour.
            favourite = next(o for o in by_merit if o is favourite or len(o.route) == 1)
        is_overruled = best.chance > favourite.chance and (
            is_exact or best.surely_beats(favourite, OVERRULING_ERROR)
        )
        best = best if is_overruled else favourite
        is_stuck = self._can_choose and not any(ranked) and not best.wins
        others = [option for option in by_merit if option is not best]
        return Weighing([best, *others], is_exact, is_stuck, time.perf_counter() - began)

    def first_route(self) -> Route:
        return next(self._seen_part(self.seen, self.expert.routes()))

    def _ranked(self, samples: int, seconds: float, stop: Stop) -> list[Route]:
        self.expert.effort = max(EFFORT, min(samples, 200))
        self.expert.start_at(self.arrangements(1))
        routes = self.expert.routes()
        if self._can_choose and len(set(self._seen_part(self.seen, routes))) > 1:
            routes = self.expert.ranked(routes, samples * WORK_PER_SAMPLE, stop, seconds)
        found = list(self._seen_part(self.seen, routes))
        self.expert.effort = EFFORT
        return found

    def _seen_part(self, seen: Position, routes: Array) -> Iterator[Route]:
        """The expert's routes, each as far as the first thing that a person learns from it."""
        for moves in self.expert.lines_of(routes):
            position, route = seen.copy(), list[Move]()
            for move in moves:
                if not (route and self.referee.forced_move(position)):
                    route.append(self._as_in(position, move))
                if self._make(position, move):
                    break
            yield tuple(route)

    def _as_in(self, position: Position, move: Move) -> Move:
        """A tap of the stock names the cards that this position has there."""
        tap = self.referee.forced_move(position) or self.referee.stock_move(position)
        return tap if tap and tap[1:] == move[1:] else move

    def _make(self, position: Position, move: Move) -> bool:
        """Also says whether anything is learned."""
        move = self._as_in(position, move)
        self.referee.apply(position, move)
        is_shuffled = move == REDEAL and position.shape.reshuffles
        is_turned = UNKNOWN in move.cards and move.target != Kind.STOCK
        return is_shuffled or is_turned or bool(turned_up(position))

    def _make_through(self, position: Position, move: Move) -> bool:
        learns = self._make(position, move)
        while forced := self.referee.forced_move(position):
            learns |= self._make(position, forced)
        return learns

    def _options(self, ranked: list[Route]) -> list[Weighed]:
        """One for each legal move. Routes that end alike share their samples."""
        routes: dict[Move, Route] = {}
        for route in ranked:
            routes.setdefault(route[0], route)
        for move in self.referee.legal_moves(self.seen):
            if move not in routes:
                routes[move] = (move, *self._route_after(move))
        options: list[Weighed] = []
        for route in routes.values():
            after, goes_back = self.seen.copy(), False
            for move in route:
                self._make_through(after, move)
                goes_back |= after.piles == self.seen.piles
            ends = next((other.ends for other in options if other.after == after), {})
            options.append(Weighed(route, after, goes_back, ends))
        return options

    def _route_after(self, move: Move) -> Route:
        after = self.seen.copy()
        if self._make_through(after, move) or self.referee.is_won(after):
            return ()
        self.expert.start_at(self._followed(self.arrangements(1), (move,)))
        return next(self._seen_part(after, self.expert.routes()[:1]))

    def _followed(self, whole: Position, route: Route) -> Position:
        position = whole.copy()
        for move in route:
            self.referee.apply(position, self._as_in(position, move))
            while forced := self.referee.forced_move(position):
                self.referee.apply(position, forced)
        return position

    def _sample(self, options: list[Weighed], samples: int, deadline: float, stop: Stop) -> bool:
        """Each route gets at least one arrangement. Says whether all got all that there are."""
        ways, began = self.arrangements.count, time.perf_counter()
        numbers = random.Random(self.seed).sample(range(1, ways + 1), ways) if ways else count(1)
        is_slow = False
        for done, number in zip(range(samples), numbers, strict=False):
            whole = self.arrangements(number)
            for option in options[:CLOSE_RIVALS] if is_slow and done % 4 else options:
                if done and (stop() or time.perf_counter() > deadline):
                    return False
                if number not in option.ends:
                    option.ends[number] = self._end(option, whole, is_one_of_few=bool(ways))
            if not (done or ways):
                is_slow = time.perf_counter() - began > SLOW_ROUND * (deadline - began)
        return ways is not None and ways <= samples

    def _end(self, option: Weighed, whole: Position, is_one_of_few: bool) -> End:
        position = self._followed(whole, option.route)
        if self._must_look_through(option.after):
            while position.piles[Kind.WASTE] and (tap := self.referee.stock_move(position)):
                self.referee.apply(position, tap)
        self.expert.start_at(position)
        if not is_one_of_few:
            return End(*self.expert.quick_rollout())
        played = self.expert.play()
        assert played
        return End(played.won, played.cards)

    def _must_look_through(self, seen: Position) -> bool:
        """The expert knows an endless stock. To learn it may cost the packets of this pass."""
        stock, waste = self.rules.stock, seen.piles.get(Kind.WASTE, [])
        is_unknown = UNKNOWN in waste + seen.piles.get(Kind.STOCK, [])
        return stock.passes == "unlimited" and is_unknown and len(waste) % stock.draw != 0

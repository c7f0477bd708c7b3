"""The chance of a win after each move, for someone who goes on as advised.

A game by the expert costs as much as a thousand rollouts of its planner, which wins less often.
So every move is rolled out on the same arrangements of the unknown cards, and the planner's odds
are multiplied by the expert's measured edge. With more time the expert's own games correct that.
Where little is left to learn they are quick, and the expert plays every arrangement itself.
"""

import math
import random
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import count, islice
from typing import NamedTuple

from ulam import clock
from ulam.deals.arrangements import arrangements_of
from ulam.deals.outline import may_reshuffle
from ulam.deals.position import Position
from ulam.deals.unknown import unknown_places, unnamed_cards
from ulam.players.adviser import expert_at, has_gaps
from ulam.players.seen import Route, followed
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.stats.intervals import Interval, paired_difference, proportion

# By kind of game: the expert's odds of a win over its planner's. `benchmarks/advice.py edges`
# measures them. Klondike's with an endless stock are of effort 50, and the others of 100 or 200.
EDGES = {
    "klondike-endless-in-packets": 1.5,
    "klondike-endless-singly": 1.1,
    "klondike-limited-in-packets": 1.7,
    "klondike-limited-singly": 1.3,
    "spider": 2.2,
    "hole": 6.0,
    "whole-suits": 1.5,
    "any-groups": 1.4,
    "no-waste": 2.3,
    "endless-stock": 2.3,
    "limited-stock": 3.0,
    "family": 2.1,
    "groups": 2.1,
}
EDGE_GAMES = 100  # Games of one kind differ, so an edge is trusted as far as so many true games.
ENOUGH_ROLLOUTS = 400  # Beyond these, time is better spent on true games.
SAMPLES_PER_GAME = 500
FEW = 24  # Up to so many arrangements, each is tried once.
FEW_UNSEEN = 2  # Cards and reshuffles.
ENDGAME_EFFORT = 8  # With so little to guess at, more would change few choices.
SLOW_ROUND = 0.02  # If a sample of every move takes this share of the time, the best gets half.


class End(NamedTuple):
    won: bool
    cards: int


class Chance(NamedTuple):
    probability: float
    interval: Interval
    cards: float | None = None  # The mean of those home at the end of a sample.
    samples: int = 1


@dataclass
class Option:
    route: Route
    ends: dict[int, End] = field(default_factory=dict)  # By arrangement.

    @property
    def wins(self) -> int:
        return sum(end.won for end in self.ends.values())

    def surely_beats(self, other: "Option", error: float) -> bool:
        both = self.ends.keys() & other.ends.keys()
        leads = [self.ends[number].won - other.ends[number].won for number in both]
        return paired_difference(leads.count(1), leads.count(-1), 0, len(leads), error)[0] > 0


class Trials:
    """`seen` has UNKNOWN for each card that the player can't see. The first route is the best."""

    def __init__(
        self, rules: Rules, seen: Position, routes: list[Route], effort: int, seed: int
    ) -> None:
        self.referee, self.seen, self.effort, self.seed = referee_for(rules), seen, effort, seed
        self.options, self.games = [*map(Option, routes)], list[bool]()
        self.arrangements = arrangements_of(rules, seen, seed, FEW, may_reshuffle(rules, seen))
        self.expert = expert_at(rules, seen, self.arrangements(1), ENDGAME_EFFORT)
        self.is_endgame = bool(self.arrangements.count) or self.expert.status.unseen <= FEW_UNSEEN

    @property
    def is_exact(self) -> bool:
        """Not if the expert knows more than the player: of the stock, or of the discards."""
        return (
            all(len(option.ends) == self.arrangements.count for option in self.options)
            and len(unknown_places(self.seen)) == len(unnamed_cards(self.seen))
            and not has_gaps(self.referee.rules, self.seen)
        )

    def run(self, samples: int, seconds: float) -> None:
        """Until either limit. Each route gets at least one sample."""
        began, is_slow = clock.now(), False

        def time_used() -> float:
            return (clock.now() - began) / seconds

        most = samples if self.is_endgame or math.isinf(seconds) else ENOUGH_ROLLOUTS
        for done, number in enumerate(islice(self._numbers(), min(samples, most))):
            whole = self.arrangements(number)
            for option in (
                self.options[:1] if is_slow and done % len(self.options) else self.options
            ):
                if done and time_used() >= 1:
                    return
                option.ends[number] = self._end(option.route, whole)
            is_slow |= not (done or self.arrangements.count) and time_used() > SLOW_ROUND
        if not self.is_endgame:
            self._play_true_games(samples // SAMPLES_PER_GAME, lambda: time_used() >= 1)

    def chance(self, option: Option, error: float) -> Chance:
        wins, tried = option.wins, len(option.ends)
        cards = round(sum(end.cards for end in option.ends.values()) / tried, 3)
        if self.is_exact:
            return Chance(wins / tried, (wins / tried, wins / tried), cards, tried)
        if self.is_endgame:
            return Chance(wins / tried, proportion(wins, 0, tried, error), cards, tried)
        chance, worth = self._with_edge(option), 1 / (1 / tried + 1 / EDGE_GAMES)
        if self.games:  # They follow the best route, and correct the others in proportion.
            best = self._with_edge(self.options[0])
            corrected = (worth * best + sum(self.games)) / (worth + len(self.games))
            chance = min(1, corrected * (chance / best if best else 1))
            worth += len(self.games) * (option is self.options[0])
        low, high = proportion(round(chance * math.ceil(worth)), 0, math.ceil(worth), error)
        return Chance(chance, (min(low, chance), max(high, chance)), cards, tried)

    def _with_edge(self, option: Option) -> float:
        """Each loss is saved with a chance that the other samples give, so few bias it little."""
        wins, tried = option.wins, len(option.ends)
        gain = wins * (EDGES[self.expert.encoding.kind_of(self.referee.rules)] - 1)
        return (wins + (tried - wins) * gain / max(gain + tried - 1, 1)) / tried

    def _numbers(self) -> Iterator[int]:
        ways = self.arrangements.count
        return iter(random.Random(self.seed).sample(range(1, ways + 1), ways)) if ways else count(1)

    def _end(self, route: Route, whole: Position) -> End:
        self.expert.start_at(followed(self.referee, whole, route))
        if not self.is_endgame:
            return End(*self.expert.quick_rollout())
        played = self.expert.play()
        assert played
        return End(played.won, played.cards)

    def _play_true_games(self, games: int, stop: Callable[[], bool]) -> None:
        for number in range(1, games + 1):
            start = followed(self.referee, self.arrangements(number), self.options[0].route)
            expert = expert_at(self.referee.rules, self.seen, start, self.effort)
            if not (played := expert.play(stop)):
                return
            self.games.append(played.won)

"""Estimate a chance that is too small to simulate, by adaptive multilevel splitting.

A game's progress is the number of cards that it reads. Of many games, those that got least far
end, and give way to copies of the others, whose later cards are dealt afresh. Weights keep the
sum of the wins unbiased (Bréhier, Gazeau, Goudenège, Lelièvre and Rousset, 2016).
"""

from collections import Counter

import numpy as np

from ulam.cards import Card
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.functions.compiled import program_for, why_it_failed
from ulam.functions.compiler.program import Machine
from ulam.functions.compiler.things import Unsupported
from ulam.functions.kinds import kind_of
from ulam.functions.plain import Plain
from ulam.functions.runtime import splitting
from ulam.functions.runtime.splitting import CARDS, DICE, KEY, PROGRESS, ROUTE_SHIFT, SPLIT, WON
from ulam.functions.watch import STOP, Stopped
from ulam.jit import Array
from ulam.rules.catalogue import Game
from ulam.rules.function import Function, GameFunction

GAMES = 10_000  # Side by side in one repeat, or fewer if they would hold more cards than this:
MOST_CARDS = 2_000_000
_NEEDS = "the method rare needs a function that returns True or False"


class Rare:
    def __init__(self, game: Game, function: Function | None, dealer: Dealer, watch: Array) -> None:
        if not dealer.is_perfect:
            raise UlamError("the method rare needs a perfect shuffle")
        if function is None and not isinstance(game, GameFunction):
            raise UlamError(f"{_NEEDS}: a game function, or --of FILE.py:name")
        self._plain = Plain(game, function, dealer)
        if self._plain.has_odd_cards:
            raise UlamError("the method rare needs playing cards, not labels or jokers")
        if kind_of(self._plain.function, ()) != "chance":
            raise UlamError(_NEEDS)
        try:
            self._program = program_for(splitting.play_copies, [self._plain], splitting.HOOKS)
        except Unsupported as refusal:
            raise UlamError(f"the method rare needs a function that compiles. {refusal}") from None
        self._pack = self._plain.dealt_cards
        self.games_per_repeat = min(GAMES, MOST_CARDS // len(self._pack))

    def repeat(self, number: int, watch: Array) -> float:
        """One unbiased estimate. Those with different numbers are independent."""
        count, dice = (
            self.games_per_repeat,
            np.random.default_rng([self._plain.dealer.seed, number]),
        )
        games = np.tile(np.array([0] * CARDS + self._pack, np.int64), (count, 1))
        games[:, DICE] = dice.integers(2**62, size=count)
        self._program.machine[SPLIT][KEY] = dice.integers(2**62)
        self._play(games, np.arange(count), np.arange(count), 0, watch)
        chance, weights = 0.0, np.full(count, 1 / count)
        while True:
            level = games[:, PROGRESS].min()
            has_ended = games[:, PROGRESS] == level
            wins = np.flatnonzero(has_ended & (games[:, WON] != 0))
            chance += weights[wins].sum()
            for game in {*wins[:1], has_ended.argmax()}:
                self._confirm(games, game, watch)
            alive = np.flatnonzero(~has_ended)
            if not len(alive):
                return float(chance)
            shares = _shares(weights[alive], games[alive, CARDS + level] >> ROUTE_SHIFT)
            weights[alive] /= count * shares
            copies = np.zeros(count, np.int64)
            copies[alive] = _rounded(shares, count, dice.random())
            parents = np.repeat(np.arange(count), np.maximum(copies - 1, 0))
            children = np.flatnonzero(copies == 0)
            weights[children] = weights[parents]
            self._play(games, children, parents, level, watch)

    def _play(self, games: Array, children: Array, parents: Array, kept: int, watch: Array) -> None:
        memory, jobs = self._program.machine, np.column_stack([children, parents]).astype(np.int64)
        memory[SPLIT][:KEY] = games.ctypes.data, len(self._pack), jobs.ctypes.data, len(jobs), kept
        has_failed = memory.run(watch) < 0
        if watch[STOP]:
            raise Stopped
        if has_failed:
            raise self._failure(memory)

    def _confirm(self, games: Array, game: int, watch: Array) -> None:
        """Plain Python must agree, unless it throws other dice."""
        if self._plain.dice:
            return
        self._play(games, np.array([game]), np.array([game]), len(self._pack), watch)
        deck, won = self._last_deck(), bool(games[game, WON])
        if (result := self._plain.one(0, deck)) is not won:
            what = f"the method rare can't be used: compiled code gives {won}, and Python {result}"
            raise self._plain.failure(what, 0, deck)

    def _last_deck(self) -> list[Card]:
        known = self._program.machine[splitting.CARD_AT][: len(self._pack)].tolist()
        rest = (Counter(self._pack) - Counter(known)).elements()
        return [*self._plain.laid_out, *(card or next(rest) for card in known)]

    def _failure(self, memory: Machine) -> UlamError:
        """Plain Python plays the deck that failed, and may raise the error itself."""
        deck = self._last_deck()
        if not isinstance(result := self._plain.one(0, deck), bool):
            return self._plain.failure(f"{_NEEDS}, but it returned {result!r}", 0, deck)
        return UlamError(f"the method rare needs a function that compiles. {why_it_failed(memory)}")


def _shares(weights: Array, routes: Array) -> Array:
    """Of the next round's games. Half go by weight, and half evenly to the function's routes.

    So a way to win that is unlikely at first is not crowded out by one that fails later.
    """
    by_route = np.bincount(routes, weights)
    return weights * (0.5 / by_route.sum() + 0.5 / np.count_nonzero(by_route) / by_route[routes])


def _rounded(shares: Array, count: int, offset: float) -> Array:
    """Systematic resampling: whole numbers that add up to `count`, and are right on average."""
    ends = np.minimum(count * shares.cumsum() + offset, count).astype(np.int64)
    ends[-1] = count
    return np.diff(ends, prepend=0)

"""Estimate a chance that is too small to simulate. runtime/splitting.py has the method."""

import math
from collections import Counter

import numpy as np

from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.functions.compiled import program_for, why_it_failed
from ulam.functions.compiler.program import Machine
from ulam.functions.compiler.things import Unsupported
from ulam.functions.kinds import kind_of
from ulam.functions.plain import Plain
from ulam.functions.runtime import splitting
from ulam.functions.runtime.splitting import CARDS, SPLIT, SURVIVORS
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
        if kind_of(self._plain.function, ()) != "chance":
            raise UlamError(_NEEDS)
        try:
            self._program = program_for(splitting.split, [self._plain], splitting.HOOKS)
        except Unsupported as refusal:
            raise UlamError(f"the method rare needs a function that compiles. {refusal}") from None
        self._pack = self._plain.dealt_cards
        self.games_per_repeat = min(GAMES, MOST_CARDS // len(self._pack))

    def repeat(self, number: int, watch: Array) -> float:
        """One unbiased estimate. Those with different numbers are independent."""
        count, memory = self.games_per_repeat, self._program.machine
        games = np.tile(np.array([0] * CARDS + self._pack, np.int64), (count, 1))
        spare = np.zeros(count, np.int64)
        key = np.random.SeedSequence([self._plain.dealer.seed, number]).generate_state(1, np.uint64)
        job = games.ctypes.data, count, len(self._pack), spare.ctypes.data, int(key[0]) >> 2
        memory[SPLIT][: len(job)] = job
        rounds = memory.run(watch)
        if watch[STOP]:
            raise Stopped
        if rounds < 0:
            raise self._failure(memory)
        return math.prod((memory[SURVIVORS][:rounds] / count).tolist())

    def _failure(self, memory: Machine) -> UlamError:
        """Plain Python plays the deck that failed, and may raise the error itself."""
        known = memory[splitting.CARD_AT][: len(self._pack)].tolist()
        rest = (Counter(self._pack) - Counter(known)).elements()
        deck = [*self._plain.laid_out, *(card or next(rest) for card in known)]
        if not isinstance(result := self._plain.one(0, deck), bool):
            return self._plain.failure(f"{_NEEDS}, but it returned {result!r}", 0, deck)
        return UlamError(f"the method rare needs a function that compiles. {why_it_failed(memory)}")

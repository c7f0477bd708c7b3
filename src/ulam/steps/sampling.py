"""A player for games with too many cases to count. It is given only what is `Seen`.

At each choice it plays the game out many times, with the cards left shuffled afresh. All options
meet the same shuffles, and the worse half is dropped after each round (Karnin, Koren and Somekh,
2013). Later choices in a playout learn from earlier playouts, by upper confidence bounds, and see
no more than the player would. Once the rest of the game can be counted, it plays that exactly.
"""

import math
import random
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from typing import Any

from ulam.rules.choices import End
from ulam.steps.best_play import BestPlay
from ulam.steps.cases import RUN_WORK, Cases, Seen, faces_of
from ulam.steps.limits import Limit, Outgrown
from ulam.steps.step import MAX_IDLE, Options, Pause, Score, Steps

COUNTED_RUNS = 5  # For each playout, so many steps may go on counting the rest instead.
EXPLORATION = 0.4  # As a share of the range of the results so far.
LASTING = 1e-6  # While no playout wins, a loss counts for more the more cards it drew.


def counted(steps: Steps, seen: Seen, runs: float) -> BestPlay | None:
    with suppress(Outgrown):
        return BestPlay(Cases(steps, seen, Limit(runs * RUN_WORK), steps.score))
    return None


def play(
    steps: Steps, deck: Sequence[int], effort: int, dice: random.Random, look: Callable[[], None]
) -> Score:
    """`effort` is the playouts for a choice. With none, it chooses at random. `look` may raise."""
    order, game = faces_of(steps.game, deck), steps.game
    state, size, chosen = game.start, len(order), tuple[int, ...]()
    visits, fewest = Counter[Any](), size  # Since the last draw.
    while True:
        look()
        outcome, left = steps.run(state, size, iter(order[len(order) - size :]), chosen)
        if type(outcome) is End:
            return steps.score(outcome.result)
        if left < fewest:
            visits, fewest = Counter(), left
        visits[state, size, chosen] += 1
        if len(visits) > MAX_IDLE:
            raise steps.idle(state)
        if visits[state, size, chosen] > MAX_IDLE:
            raise steps.endless(state)
        if type(outcome) is not Pause:
            state, size, chosen = outcome, left, ()
            continue
        if not effort or visits[state, size, chosen] > 1:  # Dice lead out of any circle.
            chosen += (dice.randrange(len(outcome.options)),)
            continue
        top = len(order) - left
        drawn = tuple(order[len(order) - size : top])
        seen = Seen(state, drawn, chosen, faces_of(game, sorted(deck[top:])))
        if best := counted(steps, seen, COUNTED_RUNS * effort):
            return best.play(order[top:])
        chosen += (Playouts(steps, seen, dice, look).best_of(len(outcome.options), effort),)


class Playouts:
    def __init__(
        self, steps: Steps, seen: Seen, dice: random.Random, look: Callable[[], None]
    ) -> None:
        self._steps, self._seen, self._dice, self._look = steps, seen, dice, look
        self._tables: dict[Any, dict[int, list[float]]] = {}  # Each option's tries and total.
        self._least, self._most = math.inf, -math.inf

    def best_of(self, options: int, playouts: int) -> int:
        running, totals = [*range(options)], [0.0] * options
        rounds = (options - 1).bit_length()
        while len(running) > 1:
            for _ in range(max(1, playouts // rounds // len(running))):
                order = self._dice.sample(self._seen.left, len(self._seen.left))
                for option in running:
                    totals[option] += self._play_out(option, [*self._seen.drawn, *order])
            running = sorted(running, key=lambda option: -totals[option])[: -(-len(running) // 2)]
        return running[0]

    def _play_out(self, option: int, order: list[Any]) -> float:
        self._look()
        steps, taken = self._steps, dict[Any, int]()
        state, size, chosen = self._seen.state, len(order), (*self._seen.chosen, option)
        idle, made = 0, chosen

        def player(options: Options, left: int) -> int | None:
            nonlocal made
            if len(made) > MAX_IDLE + size:
                return None
            key = state, size, made, len(options), *order[len(order) - size : len(order) - left]
            index = self._pick(None if key in taken else self._tables.get(key), len(options))
            taken.setdefault(key, index)
            made += (index,)
            return index

        while True:
            outcome, left = steps.run(state, size, iter(order[len(order) - size :]), chosen, player)
            if type(outcome) is End:
                break
            idle = idle + 1 if left == size else 0
            if idle > 50 * MAX_IDLE or type(outcome) is Pause:  # Dice are slow to find a way out.
                raise steps.idle(state)
            state, size, chosen, made = outcome, left, (), ()
        score = steps.score(outcome.result)
        result = LASTING * (1 - left / (len(order) + 1)) if score is False else float(score)
        self._least, self._most = min(self._least, result), max(self._most, result)
        for key, index in taken.items():
            entry = self._tables.setdefault(key, {}).setdefault(index, [0, 0.0])
            entry[0] += 1
            entry[1] += result
        return result

    def _pick(self, table: dict[int, list[float]] | None, options: int) -> int:
        if table is None:
            return int(self._dice.random() * options)
        if len(table) < options:
            return self._dice.choice([index for index in range(options) if index not in table])
        tries = sum(entry[0] for entry in table.values())
        bonus = EXPLORATION * (self._most - self._least or 1) * math.sqrt(math.log(tries))
        return max(table, key=lambda i: (table[i][1] + bonus * table[i][0] ** 0.5) / table[i][0])

"""The ways in which a position's unknown cards may lie after real play, as numbered deals."""

import hashlib
import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, replace

from ulam.cards import Card
from ulam.deals.out_of_play import OutOfPlay
from ulam.deals.position import Position
from ulam.deals.reachable import Test, tests_for
from ulam.deals.reshuffle import MAX_SEED
from ulam.deals.unknown import completed, unnamed_cards
from ulam.errors import UlamError
from ulam.rules.schema import Rules

FEW = math.factorial(7)  # Up to so many arrangements, each is tried.
MOST_TRIES = 50_000  # To draw one that passes the tests.
_NONE_FOUND = "found no way for play to leave these unknown cards. Name more of them"


@dataclass(frozen=True)
class Arrangements:
    """With a `count`, deals 1 to `count` are all that there are, and equally likely."""

    position: Position
    seed: int
    unnamed: tuple[Card, ...]
    out_of_play: OutOfPlay
    tests: tuple[Test, ...]
    draws_reshuffles: bool
    indexes: Sequence[int] | None = None  # Of those that pass the tests, if they are few.

    @property
    def count(self) -> int | None:
        return None if self.indexes is None else len(self.indexes)

    @property
    def identity(self) -> str:
        """Saved runs hold it, so a field that Position has gained counts only where it is used."""
        text = repr(self.position).replace(" parked=0,", "")
        return f"position {hashlib.sha256(text.encode()).hexdigest()[:24]}"

    def __call__(self, number: int) -> Position:
        if self.indexes is not None:
            return self.at(self.indexes[number - 1])
        # Of `random`, only this seeding and `random()` are promised to stay the same.
        dice = random.Random(f"{self.seed} {number}")
        whole = next(filter(self.allows, (self._drawn(dice) for _ in range(MOST_TRIES))), None)
        if whole is None:
            raise UlamError(_NONE_FOUND)
        if self.draws_reshuffles:
            whole.reshuffle_seed = int(dice.random() * MAX_SEED)
        return whole

    def allows(self, whole: Position) -> bool:
        return all(test(whole) for test in self.tests)

    def at(self, index: int) -> Position:
        """One digit picks the cards out of play, and each later one a card that is left."""
        index, digit = divmod(index, self.out_of_play.count)
        (left, out), order = self._parted(digit), []
        while left:
            index, digit = divmod(index, len(left))
            order.append(left.pop(digit))
        return completed(self.position, order + out)

    def _drawn(self, dice: random.Random) -> Position:
        sets = self.out_of_play.count
        left, out = self._parted(_below(sets, dice) if sets > 1 else 0)
        return completed(self.position, sorted(left, key=lambda _: dice.random()) + out)

    def _parted(self, index: int) -> tuple[list[Card], list[Card]]:
        out = self.out_of_play.at(index)
        return [*(Counter(self.unnamed) - Counter(out)).elements()], out


def _below(bound: int, dice: random.Random) -> int:
    """The spare bits leave no bias to speak of."""
    words = (int(dice.random() * 2**48) << shift for shift in range(0, bound.bit_length() + 48, 48))
    return sum(words) % bound


def arrangements_of(
    rules: Rules, position: Position, seed: int, few: int = FEW, draws_reshuffles: bool = False
) -> Arrangements:
    """`draws_reshuffles` takes the order of any shuffled redeal for unknown too."""
    unnamed, out = tuple(unnamed_cards(position)), OutOfPlay(rules, position)
    tests = tuple(tests_for(rules, position))
    drawn = Arrangements(position, seed, unnamed, out, tests, draws_reshuffles)
    ways = out.count * math.factorial(len(unnamed) - out.size)
    if ways and (ways > few or draws_reshuffles):
        return drawn
    indexes = [i for i in range(ways) if drawn.allows(drawn.at(i))] if tests else range(ways)
    if not indexes:
        raise UlamError(_NONE_FOUND)
    return replace(drawn, indexes=indexes)

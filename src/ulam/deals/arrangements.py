"""The ways in which a position's unknown cards may lie, as numbered deals."""

import hashlib
import math
import random
from dataclasses import dataclass

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.deals.reshuffle import MAX_SEED
from ulam.deals.unknown import completed, unknown_places, unnamed_cards

FEW = math.factorial(7)  # Up to so many arrangements, each is tried.


@dataclass(frozen=True)
class Arrangements:
    """With a `count`, deals 1 to `count` are all that there are, and equally likely."""

    position: Position
    seed: int
    unnamed: tuple[Card, ...]
    count: int | None
    draws_reshuffles: bool

    @property
    def identity(self) -> str:
        return f"position {hashlib.sha256(repr(self.position).encode()).hexdigest()[:24]}"

    def __call__(self, number: int) -> Position:
        if self.count is not None:
            return completed(self.position, self._order_at(number - 1))
        # Of `random`, only this seeding and `random()` are promised to stay the same.
        dice = random.Random(f"{self.seed} {number}")
        whole = completed(self.position, sorted(self.unnamed, key=lambda _: dice.random()))
        if self.draws_reshuffles:
            whole.reshuffle_seed = int(dice.random() * MAX_SEED)
        return whole

    def _order_at(self, index: int) -> list[Card]:
        """Each digit of the index, in a falling base, picks one of the cards that are left."""
        left, order = list(self.unnamed), []
        while left:
            index, digit = divmod(index, len(left))
            order.append(left.pop(digit))
        return order


def arrangements_of(
    position: Position, seed: int, few: int = FEW, draws_reshuffles: bool = False
) -> Arrangements:
    """`draws_reshuffles` takes the order of any shuffled redeal for unknown too."""
    unnamed = tuple(unnamed_cards(position))
    ways = math.perm(len(unnamed), len(unknown_places(position)))
    count = ways if ways <= few and not draws_reshuffles else None
    return Arrangements(position, seed, unnamed, count, draws_reshuffles)

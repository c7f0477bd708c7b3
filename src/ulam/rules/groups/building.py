"""Which card goes on which."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import product
from typing import NamedTuple

from ulam import cards
from ulam.cards import JOKER, Card, rank
from ulam.errors import UlamError, clip

Order = tuple[tuple[int, ...], ...]  # Ranks from the lowest, in stretches that no step joins.
_NEXT_SUIT = {0: 2, 2: 3, 3: 1, 1: 0}  # Clubs, hearts, spades, diamonds.
_STEP = re.compile("(down|up|up-or-down)(?:-([1-9][0-9]?))?|equal|lower|higher|any")


def suits_fit(build: str, upper: Card, lower: Card) -> bool:
    """Leaving ranks aside, may `upper` be built on `lower`?"""
    match build:
        case "red-black":
            return cards.is_red(upper) != cards.is_red(lower)
        case "same-colour":
            return cards.is_red(upper) == cards.is_red(lower)
        case "same-suit":
            return cards.suit(upper) == cards.suit(lower)
        case "other-suit":
            return cards.suit(upper) != cards.suit(lower)
        case "next-suit":
            return cards.suit(upper) == _NEXT_SUIT[cards.suit(lower)]
    return build == "any-suit"


class Way(NamedTuple):
    """One way to build."""

    suits: str
    ranks: frozenset[tuple[int, int]] | None  # The upper and lower rank, or None for any.
    wild: bool

    def fits(self, upper: Card, lower: Card) -> bool:
        if JOKER in (upper, lower):
            return self.wild or (self.ranks is None and self.suits == "any-suit")
        ranks_fit = self.ranks is None or (rank(upper), rank(lower)) in self.ranks
        return ranks_fit and suits_fit(self.suits, upper, lower)


@dataclass(frozen=True)
class Build:
    steps: tuple[tuple[str, str], ...] = ()  # The suits and the step of each way.
    order: Order = ()
    wraps: bool = False
    from_base: bool = False
    wild: bool = False
    stops: tuple[int, ...] = ()  # Ranks on which nothing is built.


def checked_step(step: str) -> str:
    if not _STEP.fullmatch(step):
        raise UlamError(
            f"a step is down, up, up-or-down, up-2 and so on, equal, lower, higher or any, "
            f"not {clip(step)}"
        )
    return step


@lru_cache(maxsize=1024)
def ways_of(build: Build, base: int) -> tuple[Way, ...]:
    order = build.order
    if build.from_base and base in order[0]:
        at = order[0].index(base)
        order = (order[0][at:] + order[0][:at],)
    return tuple(
        Way(suits, None if step == "any" else _pairs(step, order, build), build.wild)
        for suits, step in build.steps
    )


def _pairs(step: str, order: Order, build: Build) -> frozenset[tuple[int, int]]:
    return frozenset(
        (ranks[(low + gap) % len(ranks)], ranks[low])
        for ranks in order
        for low, gap in product(range(len(ranks)), _gaps(step, len(ranks)))
        if (build.wraps or 0 <= low + gap < len(ranks)) and ranks[low] not in build.stops
    )


def _gaps(step: str, ranks: int) -> Sequence[int]:
    """How many ranks above a card the next may be."""
    direction, by = _STEP.fullmatch(step).groups()  # type: ignore[union-attr]
    size = int(by or 1)
    gaps: dict[str, Sequence[int]] = {
        "down": [-size],
        "up": [size],
        "up-or-down": [size, -size],
        "equal": [0],
        "lower": range(1 - ranks, 0),
        "higher": range(1, ranks),
    }
    return gaps[direction or step]

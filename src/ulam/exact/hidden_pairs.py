"""Best play without peeking, where equal ranks are paired from the tops of face-down piles.

Neither the order of the piles nor the names of the ranks matter. So a case says, for each rank, how
many of its cards are unseen and how many cards lie under each of those that show. It also has the
size of each pile whose top card is about to show. Its key has a field that counts each such part.
Its worth is its chance times the orders of the unseen cards, which is an integer.
"""

from collections.abc import Callable, Iterable, Sequence
from fractions import Fraction
from functools import cache
from itertools import combinations
from math import factorial
from typing import NamedTuple

Rank = tuple[int, ...]  # Its unseen cards, and then the cards under each one that shows, in order.
CASE_WORK = 200


class Change(NamedTuple):
    rank: tuple[Rank, ...]  # What it becomes, unless all its cards are gone.
    turning: tuple[int, ...]
    key: int  # To add.


def best_chance(
    counts: Iterable[int], depths: Sequence[int], spend: Callable[[int], None]
) -> Fraction:
    """From the cards of each rank and of each pile. `spend` is told of the work."""
    fields: dict[Rank | int, int] = {}
    worths: dict[int, int] = {}

    def key_of(*parts: Rank | int) -> int:
        bits = sum(depths).bit_length()
        return sum(fields.setdefault(part, 1 << bits * len(fields)) for part in parts)

    def change(before: Rank, unseen: int, showing: list[int], freed: Iterable[int]) -> Change:
        if not unseen and len(showing) % 2 == 0:  # They can only go with each other, so go at once.
            showing, freed = [], [*freed, *showing]
        rank = ((unseen, *sorted(showing)),) if unseen or showing else ()
        turning = tuple(filter(None, freed))
        return Change(rank, turning, key_of(*rank, *turning) - key_of(before))

    @cache
    def turned(rank: Rank, size: int) -> Change:
        found = change(rank, rank[0] - 1, [*rank[1:], size - 1], ())
        return found._replace(key=found.key - key_of(size))

    @cache
    def pairings(rank: Rank) -> set[Change]:
        unseen, *tops = rank
        return {
            change(rank, unseen, tops[:i] + tops[i + 1 : j] + tops[j + 1 :], (tops[i], tops[j]))
            for i, j in combinations(range(len(tops)), 2)
        }

    def after(key: int, ranks: list[Rank], turning: list[int], rank: Rank, made: Change) -> int:
        if (found := worths.get(key := key + made.key)) is None:
            ranks = [*ranks, *made.rank]
            ranks.remove(rank)
            found = worths[key] = worth(key, ranks, sorted([*turning, *made.turning]))
        return found

    def worth(key: int, ranks: list[Rank], turning: list[int]) -> int:
        spend(CASE_WORK)
        if not turning:
            moves = [(rank, made) for rank in {*ranks} for made in pairings(rank)]
            return max([after(key, ranks, [], *move) for move in moves], default=int(not ranks))
        size, total = turning.pop(), 0
        for rank in {*ranks}:
            if cards := rank[0] * ranks.count(rank):
                total += cards * after(key, ranks, turning, rank, turned(rank, size))
        return total

    ranks, turning = list[Rank]((count,) for count in counts), sorted(filter(None, depths))
    try:
        return Fraction(worth(key_of(*ranks, *turning), ranks, turning), factorial(sum(depths)))
    finally:
        worths.clear()

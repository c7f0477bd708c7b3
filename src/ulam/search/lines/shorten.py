"""Shorten a solution: cards that move twice go straight to their second place."""

import numpy as np

from ulam.jit import Array, inner, kernel
from ulam.referee.moves import Move

# A row of moves. CARDS is the same for moves of the same cards.
CARDS, SOURCE, TARGET, ORIGINAL = range(4)
DROPPED = -1
STOCK, WASTE, FIRST_FOUNDATION = range(3)  # Piles are numbered in this order, and then the rest.


def shorten(moves: list[Move]) -> list[Move]:
    used = {move.source for move in moves} | {move.target for move in moves}
    homes = sorted(name for name in used if name[0] == "F")
    names = ["S", "W", *homes, *sorted(used - {"S", "W", *homes})]
    number = {name: index for index, name in enumerate(names)}
    groups: dict[object, int] = {}
    fields = [
        field
        for index, (cards, source, target, _) in enumerate(moves)
        for field in (groups.setdefault(cards, index), number[source], number[target], index)
    ]
    rows = np.array(fields, np.int64).reshape(-1, 4)
    count = _merge(rows, np.empty(len(names), np.int64), FIRST_FOUNDATION + len(homes))
    return [
        moves[index] if index != DROPPED else Move(moves[cards].cards, names[source], names[target])
        for cards, source, target, index in rows[:count].tolist()
    ]


@kernel
def _merge(rows: Array, last_touch: Array, first_other: int) -> int:
    """Returns how many moves are left. A rewritten move's ORIGINAL is DROPPED."""
    count, before = len(rows), len(rows) + 1
    while count < before:
        for pile in range(len(last_touch)):
            last_touch[pile] = -1
        for now in range(count):
            _merge_with_earlier(rows, last_touch, now, first_other)
        before, count = count, 0
        for row in range(before):
            if rows[row, CARDS] != DROPPED:
                for field in range(4):
                    rows[count, field] = rows[row, field]
                count += 1
    return count


@inner
def _merge_with_earlier(rows: Array, last_touch: Array, now: int, first_other: int) -> None:
    """Two moves become one if the place between, and one of the ends, lay untouched meanwhile."""
    move = rows[now]
    middle, target = move[SOURCE], move[TARGET]
    when = last_touch[middle]
    first = rows[max(when, 0)]
    follows_on = when >= 0 and first[CARDS] == move[CARDS] and first[TARGET] == middle
    if follows_on and middle > WASTE and first[SOURCE] != STOCK:
        source = first[SOURCE]
        source_rests = last_touch[source] == when
        if source_rests and source == target:
            first[CARDS] = move[CARDS] = DROPPED
            return
        if not (WASTE < source < first_other and WASTE < target < first_other):
            if last_touch[target] < when:
                first[TARGET], first[ORIGINAL], move[CARDS] = target, DROPPED, DROPPED
                last_touch[target] = when
                return
            if source_rests:
                move[SOURCE], move[ORIGINAL], first[CARDS] = source, DROPPED, DROPPED
    last_touch[move[SOURCE]] = last_touch[target] = now

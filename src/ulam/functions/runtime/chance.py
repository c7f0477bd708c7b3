"""The module `random`, drawing just what Python draws once functions/dice.py has seeded it."""

from typing import Any

from ulam.functions.dice import DICE_WORD, STATE_WORDS
from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.containers import get_item, indexed, size, to_list
from ulam.functions.runtime.folds import bisect_right
from ulam.functions.runtime.iterators import accumulated
from ulam.functions.runtime.machine import (
    DRAWN,
    Words,
    always,
    apart,
    checked,
    fail,
    llvm,
    to_float,
    to_int,
)
from ulam.functions.runtime.numbers import bit_length, real
from ulam.functions.runtime.rows import length, list_row, swap

DICE = Words(2)
SEED, NUMBER = range(2)
_TWISTER = Words(STATE_WORDS)


@always
def seed_dice(seed: int, number: int) -> None:
    DICE[SEED], DICE[NUMBER], DRAWN[0] = seed, number, 0


@apart
def _draw() -> int:
    """The Mersenne Twister's next 32 bits."""
    drawn = DRAWN[0]
    place, DRAWN[0] = drawn % STATE_WORDS, drawn + 1
    if drawn < STATE_WORDS:
        y = mixed(mixed(mixed(mixed(DICE[SEED], 0), DICE[NUMBER]), DICE_WORD), place) & 0xFFFFFFFF
    else:
        y = (_TWISTER[place] & 0x80000000) | (_TWISTER[(place + 1) % STATE_WORDS] & 0x7FFFFFFF)
        y = _TWISTER[(place + 397) % STATE_WORDS] ^ (y >> 1) ^ ((y & 1) * 0x9908B0DF)
    _TWISTER[place] = y
    y ^= y >> 11
    y ^= (y << 7) & 0x9D2C5680
    y ^= (y << 15) & 0xEFC60000
    return y ^ (y >> 18)


def fraction() -> float:
    high = _draw() >> 5
    return to_float((high << 26) | (_draw() >> 6)) / 9007199254740992.0


def bits(count: int, /) -> int:
    if not 0 < count <= 32:
        fail()
    return _draw() >> (32 - count)


@apart
def _below(bound: int) -> int:
    if bound <= 0:
        fail()
    while (number := bits(bit_length(bound))) >= bound:
        pass
    return number


def below(stop: int, /) -> int:
    return _below(stop)


def within(start: int, stop: int, step: int = 1) -> int:
    if step <= 0:
        fail()
    return start + step * _below(checked("add", checked("sub", stop, start), step - 1) // step)


def between(a: int, b: int) -> int:
    return a + _below(checked("sub", b, a) + 1)


def uniform(a: Any, b: Any) -> Any:
    return a + (b - a) * fraction()


def choice(seq: Any) -> Any:
    return get_item(seq, _below(size(seq)))


def shuffle(x: Any) -> None:
    row = list_row(x)
    for place in range(length(row) - 1, 0, -1):
        swap(row, place, _below(place + 1))


def sample(population: Any, k: int) -> Any:
    pool, picked = to_list(indexed(population)), []
    count, spare = size(pool), 21
    if not 0 <= k <= count:
        fail()
    if k > 5:
        spare += 1 << (2 * to_int(llvm("ceil", llvm("log", to_float(3 * k)) / llvm("log", 4.0))))
    if count <= spare:
        for left in range(count, count - k, -1):
            place = _below(left)
            picked.append(pool[place])
            pool[place] = pool[left - 1]
        return picked
    while size(picked) < k:
        if (place := _below(count)) not in picked:
            picked.append(place)
    return [pool[each] for each in picked]


def choices(population: Any, weights: Any = None, *, k: int = 1) -> Any:
    pool = to_list(indexed(population))
    if weights is None:
        return [pool[to_int(fraction() * to_float(size(pool)))] for _ in range(k)]
    sums = to_list(accumulated(weights))
    if size(sums) != size(pool) or not 0.0 < real(sums[-1]) < 1e300:
        fail()
    return [pool[bisect_right(sums, fraction() * sums[-1], 0, size(pool) - 1)] for _ in range(k)]

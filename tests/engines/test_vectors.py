import operator

import numpy as np
import pytest

from ulam.deals.lanes import card_at, draw_swaps, find_keys, find_places, rows_of_lanes
from ulam.deals.shuffle import WORD_MASK, shuffled
from ulam.deals.shuffle_kernels import BIASED, OUTCOMES, deal_key, hashed, swap_plan
from ulam.jit import kernel
from ulam.jit.byte_rows import HALF, ROW, look_up, minus, plus, row_at, transpose, wide
from ulam.jit.vectors import LANES, as_bits, least, load, store, where


@kernel
def every_operation(out, rows):
    a, b = load(rows, 0), load(rows, 1)
    for i, value in enumerate((a + b, a - b, a * b, a & b, a | b, a ^ b, least(a, b))):
        store(out, i, value)
    store(out, 7, where(a < b, 3 - a << 2, b >> 3))
    return as_bits(a == b)


@pytest.mark.parametrize("kind", [np.uint8, np.uint64])
def test_vectors_equal_numpy(kind):
    rows = np.random.default_rng(1).integers(0, np.iinfo(kind).max, (2, LANES), kind)
    rows[1, 5] = rows[0, 5]
    (a, b), out = rows, np.zeros((8, LANES), kind)
    equal = every_operation(out, rows)
    plain = operator.add, operator.sub, operator.mul, operator.and_, operator.or_, operator.xor
    expected = [each(a, b) for each in (*plain, np.minimum)]
    assert (out == [*expected, np.where(a < b, 3 - a << 2, b >> 3)]).all()
    assert [equal >> lane & 1 for lane in range(LANES)] == (a == b).tolist()


@kernel
def every_byte_operation(out, wider, rows):
    a, b = row_at(rows, 0), row_at(rows, 1)
    for i, value in enumerate((plus(a, b), minus(a, b), look_up(rows[2], a & 15))):
        store(out, i, value)
    store(wider, 0, wide(a) * 3)
    transpose(rows, 5, ROW, out, 3)
    return as_bits(a < b)


def test_rows_of_bytes_equal_numpy():
    rows = np.random.default_rng(2).integers(0, 256, (ROW, ROW))
    (a, b), out, wider = rows[:2], np.zeros((3 + HALF, ROW), np.uint8), np.zeros(ROW, np.uint16)
    below = every_byte_operation(out, wider, rows.astype(np.uint8))
    assert (out[:3] == [np.minimum(a + b, 255), np.maximum(a - b, 0), rows[2, a & 15]]).all()
    assert (wider == 3 * a).all()
    assert (out[3:] == rows[:, 5 : 5 + HALF].T).all()
    assert below == sum(1 << int(lane) for lane in np.flatnonzero(a < b))


@kernel
def shuffle_in_lanes(decks, places, swaps, words, plan, numbers):
    find_keys(words, 7, load(numbers, 0))
    draw_swaps(swaps, words, plan, len(plan), len(decks))
    find_places(places, swaps, len(decks))
    for place in range(len(decks)):
        store(decks, place, card_at(swaps, place))


@kernel
def next_redrawn_deal(group, number):
    while (hashed(deal_key(7, number), 0) * group[OUTCOMES]) & WORD_MASK >= group[BIASED]:
        number += 1
    return number


@pytest.mark.parametrize("size", [1, 2, 52, 64, 65, 255])
def test_lanes_shuffle_as_defined_even_where_a_word_is_drawn_again(size):
    plan = swap_plan(size)
    numbers = np.arange(LANES) + (next_redrawn_deal(plan[0], 99) - 9 if size in (52, 255) else 1)
    decks, places, swaps = (rows_of_lanes(size, np.uint8) for _ in range(3))
    shuffle_in_lanes(decks, places, swaps, rows_of_lanes(2, np.int64), plan, numbers)
    assert decks.T.tolist() == [shuffled(range(size), 7, int(number)) for number in numbers]
    assert (places == decks.argsort(axis=0)).all()

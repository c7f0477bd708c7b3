"""The functions that take in a whole series: sums, extremes, counts and sorting."""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import containers, mappings
from ulam.functions.runtime.arithmetic import add, multiply
from ulam.functions.runtime.comparing import find, less
from ulam.functions.runtime.containers import to_list
from ulam.functions.runtime.machine import always, apart, fail, is_value, tag, word
from ulam.functions.runtime.numbers import divide, floor_divide, remainder, whole
from ulam.functions.runtime.rows import at, changing, flip, length, list_row, part, put
from ulam.functions.tags import COUNTER, DICT, SET, STR

Key = Callable[[Any], Any] | None
SHORT = 24  # So many items are sorted by insertion.


def total(items: Any, /, start: Any = 0) -> Any:
    if tag(start) == STR:
        fail()
    for item in items:
        start = add(start, item)
    return start


def mean(data: Any) -> Any:
    """Of whole numbers. It is whole if it can be."""
    items = [whole(item) for item in data]
    amount, count = total(items), len(items)
    return divide(amount, count) if remainder(amount, count) else floor_divide(amount, count)


def product(items: Any, /, *, start: Any = 1) -> Any:
    for item in items:
        start = multiply(start, item)
    return start


def any_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if item:
            return True
    return False


def all_of(items: Any, /) -> bool:
    for item in items:  # noqa: SIM110
        if not item:
            return False
    return True


def first(items: Any, /) -> Any:
    for item in items:
        return item
    fail()


def first_or(items: Any, default: Any, /) -> Any:
    for item in items:
        return item
    return default


def reduced(function: Any, items: Any, /) -> Any:
    result, is_first = None, True
    for item in items:
        result, is_first = item if is_first else function(result, item), False
    if is_first:
        fail()
    return result


def reduced_from(function: Any, items: Any, start: Any, /) -> Any:
    for item in items:
        start = function(start, item)
    return start


@always
def _extreme(items: Any, key: Key, is_most: bool, best: Any, may_be_empty: bool) -> Any:
    best_mark, is_first = None, True
    for item in items:
        mark: Any = item if key is None else key(item)
        if is_first or (less(best_mark, mark) if is_most else less(mark, best_mark)):
            best, best_mark, is_first = item, mark, False
    if is_first and not may_be_empty:
        fail()
    return best


def least(items: Any, /, *, key: Key = None) -> Any:
    return _extreme(items, key, False, None, False)


def least_or(items: Any, /, *, default: Any, key: Key = None) -> Any:
    return _extreme(items, key, False, default, True)


@always
def lesser(a: Any, b: Any, /) -> Any:
    return b if less(b, a) else a


def least_of(*items: Any, key: Key = None) -> Any:
    return least(items, key=key)


def most(items: Any, /, *, key: Key = None) -> Any:
    return _extreme(items, key, True, None, False)


def most_or(items: Any, /, *, default: Any, key: Key = None) -> Any:
    return _extreme(items, key, True, default, True)


@always
def greater(a: Any, b: Any, /) -> Any:
    return b if less(a, b) else a


def most_of(*items: Any, key: Key = None) -> Any:
    return most(items, key=key)


def sort(items: Any, /, *, key: Key = None, reverse: bool = False) -> None:
    row = list_row(items)
    marks = row if key is None else word([key(item) for item in items])
    _sort(marks, row, reverse)


def in_order(items: Any, /, *, key: Key = None, reverse: bool = False) -> Any:
    copy = to_list(items)
    sort(copy, key=key, reverse=reverse)
    return copy


@apart
def _sort(marks: int, row: int, reverse: bool) -> None:
    """Sort by `marks`, which may be the row itself. Equal items keep their order."""
    for turn in range(2):
        if reverse:
            flip(row)
        if reverse and marks != row:
            flip(marks)
        if turn == 0:
            _sort_part(marks, row, 0, length(row))


@apart
def _sort_part(marks: int, row: int, low: int, high: int) -> None:
    if high - low <= SHORT:
        for start in range(low + 1, high):
            mark, item, place = at(marks, start), at(row, start), start
            while place > low and less(mark, at(marks, place - 1)):
                _place(marks, row, place, at(marks, place - 1), at(row, place - 1))
                place -= 1
            _place(marks, row, place, mark, item)
        return
    right = (low + high) >> 1
    _sort_part(marks, row, low, right)
    _sort_part(marks, row, right, high)
    left, left_marks, left_items = 0, part(marks, low, right - low), part(row, low, right - low)
    while low < right:
        if right < high and less(at(marks, right), at(left_marks, left)):
            _place(marks, row, low, at(marks, right), at(row, right))
            right += 1
        else:
            _place(marks, row, low, at(left_marks, left), at(left_items, left))
            left += 1
        low += 1


@always
def _place(marks: int, row: int, place: int, mark: Any, item: Any) -> None:
    put(marks, place, mark)
    if marks != row:
        put(row, place, item)


def _bisect(items: Any, item: Any, low: int, high: Any, key: Key, is_right: bool) -> int:
    top = containers.size(items) if high is None else whole(high)
    while low < top:
        middle = (low + top) >> 1
        mark: Any = items[middle] if key is None else key(items[middle])
        if not less(item, mark) if is_right else less(mark, item):
            low = middle + 1
        else:
            top = middle
    return low


def bisect_left(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Key = None) -> int:
    return _bisect(a, x, lo, hi, key, False)


def bisect_right(a: Any, x: Any, lo: int = 0, hi: Any = None, *, key: Key = None) -> int:
    return _bisect(a, x, lo, hi, key, True)


def insort_left(a: Any, x: Any) -> None:
    containers.insert(a, bisect_left(a, x), x)


def insort_right(a: Any, x: Any) -> None:
    containers.insert(a, bisect_right(a, x), x)


def counter(items: Any = (), /) -> Any:
    counts = mappings.new(COUNTER)
    _count_in(counts, items, 1)
    return counts


def _count_in(counts: Any, items: Any, sign: int) -> None:
    if is_value(items) and mappings.is_dict(items):
        for key in items:
            _raise_count(counts, key, multiply(sign, mappings.look_up(items, key)))
    else:
        for item in items:
            _raise_count(counts, item, sign)


@apart
def _raise_count(counts: Any, key: Any, step: Any) -> None:
    place, values = find(changing(word(counts)), key), mappings.values_of(counts)
    if place < 0:
        mappings.store(counts, key, step)
    else:
        put(values, place, add(at(values, place), step))


def count_out(counts: Any, items: Any, /) -> None:
    mappings.keys_of(counts, COUNTER)
    _count_in(counts, items, -1)


def most_common(counts: Any, n: Any = None) -> Any:
    mappings.keys_of(counts, COUNTER)
    pairs = in_order(mappings.items(counts), key=lambda pair: pair[1], reverse=True)
    return pairs if n is None else pairs[: greater(n, 0)]


def elements(counts: Any) -> Any:
    mappings.keys_of(counts, COUNTER)
    return containers.iterator([key for key in counts for _ in range(counts[key])])


def count_total(counts: Any) -> Any:
    return total(mappings.values(counts))


def to_dict(source: Any = (), /) -> Any:
    mapping = mappings.new(DICT)
    update(mapping, source)
    return mapping


def update(target: Any, source: Any, /) -> None:
    items = source if is_value(source) else to_list(source)
    if tag(target) == COUNTER:
        _count_in(target, items, 1)
    elif tag(target) == SET:
        for item in items:
            mappings.add(target, item)
    else:
        mappings.values_of(target)
        for key, item in mappings.items(items) if mappings.is_dict(items) else items:
            mappings.store(target, key, item)

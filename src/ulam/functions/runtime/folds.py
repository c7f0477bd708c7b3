"""The functions that take in a whole series: sums, extremes, counts and sorting."""

from collections.abc import Callable, Iterator
from typing import Any

from ulam.functions.runtime import containers, hidden, mappings, sets
from ulam.functions.runtime.arithmetic import add, multiply
from ulam.functions.runtime.comparing import find, is_dict, is_set, less, require_total_order
from ulam.functions.runtime.containers import to_list
from ulam.functions.runtime.machine import (
    always,
    apart,
    fail,
    field,
    is_value,
    llvm,
    set_field,
    tag,
    word,
    word_of,
)
from ulam.functions.runtime.numbers import divide, floor_divide, remainder, whole
from ulam.functions.runtime.rows import at, changing, flip, length, list_row, part, put
from ulam.functions.tags import (
    BOOL,
    COUNTER,
    DICT,
    FLOAT,
    FROZEN,
    INT,
    ITERATOR,
    LENGTH,
    RED,
    ROOM,
    SET,
    STR,
)

Key = Callable[[Any], Any] | None
SHORT = 24  # So many items are sorted by insertion.
# Newer Pythons keep the rounding errors of a sum: from 3.12 for floats, and from 3.14 for ints too.
CORRECTS_FLOATS = sum([0.5, 2.0**53, -(2.0**53)]) == 0.5
CORRECTS_INTS = sum([0.5, 2**53, -(2**53)]) == 0.5


def total(items: Any, /, start: Any = 0) -> Any:
    if tag(start) in (STR, BOOL, RED) or (is_value(items) and is_set(items) and tag(start) != INT):
        fail()
    error = 0.0
    for item in sets.sortable(items) if is_value(items) else items:
        if CORRECTS_FLOATS and tag(start) == FLOAT and (CORRECTS_INTS or tag(item) == FLOAT):
            error += _rounding_error(start, item)
        start = add(start, item)
    return add(start, error) if error != 0.0 and error - error == 0.0 else start


@apart
def _rounding_error(a: float, b: float) -> float:
    """Of their sum (Neumaier, 1974)."""
    return (a - (a + b)) + b if llvm("fabs", a) >= llvm("fabs", b) else (b - (a + b)) + a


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
    if is_value(items):
        word_of(items, ITERATOR)
    for item in items:
        return item
    fail()


def first_or(items: Any, default: Any, /) -> Any:
    if is_value(items):
        word_of(items, ITERATOR)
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
    for item in sets.sortable(items) if is_value(items) and key is None else items:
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
    return least(items if len(items) != 1 else fail(), key=key)


def most(items: Any, /, *, key: Key = None) -> Any:
    return _extreme(items, key, True, None, False)


def most_or(items: Any, /, *, default: Any, key: Key = None) -> Any:
    return _extreme(items, key, True, default, True)


@always
def greater(a: Any, b: Any, /) -> Any:
    return b if less(a, b) else a


def most_of(*items: Any, key: Key = None) -> Any:
    return most(items if len(items) != 1 else fail(), key=key)


def sort(items: Any, /, *, key: Key = None, reverse: int = False) -> None:
    row = marks = list_row(items)
    if not 0 <= reverse <= 1:  # Pythons differ on what else they take.
        fail()
    if key is not None:  # Python's list looks empty to the key.
        copy, room = to_list(items), field(row, ROOM)
        set_field(row, LENGTH, 0)
        set_field(row, ROOM, FROZEN)
        marks = word([key(item) for item in copy])
        set_field(row, LENGTH, len(copy))
        set_field(row, ROOM, room)
    _sort(marks, row, reverse != 0)


def in_order(items: Any, /, *, key: Key = None, reverse: int = False) -> Any:
    copy = to_list(sets.sortable(items) if is_value(items) and key is None else items)
    sort(copy, key=key, reverse=reverse)
    return copy


@apart
def _sort(marks: int, row: int, reverse: bool) -> None:
    """Sort by `marks`, which may be the row itself. Equal items keep their order."""
    for index in range(length(marks)):
        require_total_order(at(marks, index))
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
    top = containers.size(containers.indexed(items)) if high is None else whole(high)
    if low < 0 or not 0 <= top < (1 << 62):
        fail()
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
    if is_value(items) and is_dict(items):
        for key, count in mappings.items(items):
            _raise_count(counts, key, multiply(sign, word_of(hidden.shown(count), INT)))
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
    _count_in(counts, items, -1)


def most_common(counts: Any, n: Any = None) -> Any:
    pairs = in_order(mappings.items(counts), key=lambda pair: pair[1], reverse=True)
    return pairs if n is None else pairs[: greater(whole(n), 0)]


def elements(counts: Any, /) -> Iterator[Any]:
    pairs = containers.iterator(mappings.items(counts))
    for key, count in pairs:
        for _ in range(count):
            yield key


def count_total(counts: Any) -> Any:
    return total(mappings.values(counts))


def to_dict(source: Any = (), /) -> Any:
    mapping = mappings.new(DICT)
    update(mapping, source)
    return mapping


def update(target: Any, source: Any, /) -> None:
    if is_value(source) and tag(target) == SET:
        sets.add_all(target, source)
    elif is_value(source) and tag(target) == COUNTER:
        _count_in(target, source, 1)
    else:
        for item in (
            (mappings.items(source) if is_dict(source) else source) if is_value(source) else source
        ):
            _take_in(target, item)


@apart
def _take_in(target: Any, item: Any) -> None:
    if tag(target) == COUNTER:
        _raise_count(target, item, 1)
    elif tag(target) == SET:
        sets.add(target, item)
    else:
        key, own = item
        mappings.store(target, key, own)

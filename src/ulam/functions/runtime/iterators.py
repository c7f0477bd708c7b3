"""The generators among Python's built-ins, and those of itertools."""

from collections.abc import Iterator
from typing import Any

from ulam.functions.runtime.arithmetic import add
from ulam.functions.runtime.comparing import equal
from ulam.functions.runtime.containers import iterator, row_of, to_list
from ulam.functions.runtime.machine import (
    always,
    apart,
    cell,
    fail,
    poll,
    set_cell,
    stream,
    value,
)
from ulam.functions.runtime.numbers import whole
from ulam.functions.runtime.rows import allocate, at, length, new_row, put
from ulam.functions.tags import TUPLE

Items = Iterator[Any]
DISTINCT, RISING, NOT_FALLING = range(3)  # What the places of one pick must be.


def numbered(iterable: Any, start: int = 0) -> Items:
    for item in iterable:
        yield start, item
        start += 1


def backwards(items: Any, /) -> Items:
    row = row_of(items)
    for index in range(length(row) - 1, -1, -1):
        if index >= length(row):
            return
        yield at(row, index)


def zip_2(a: Any, b: Any, /, *, strict: bool = False) -> Items:
    others = stream(b)
    firsts = stream(a)
    while True:
        is_left = False
        for x in firsts:  # noqa: B007
            is_left = True
            break
        if not (is_left or strict):
            return
        for y in others:  # noqa: B007
            break
        else:
            if strict and is_left:
                fail()
            return
        if not is_left:
            fail()
        yield x, y


def zip_3(a: Any, b: Any, c: Any, /, *, strict: bool = False) -> Items:
    for (x, y), z in zip_2(zip_2(a, b, strict=strict), c, strict=strict):
        yield x, y, z


def zip_many(*series: Any, strict: bool = False) -> Items:
    rows = [to_list(items) for items in series]
    if strict and len({len(row) for row in rows}) > 1:
        fail()
    for index in range(min([len(row) for row in rows], default=0)):
        yield tuple([row[index] for row in rows])


def mapped(function: Any, items: Any, /) -> Items:
    for item in items:
        yield function(item)


def mapped_2(function: Any, a: Any, b: Any, /) -> Items:
    for x, y in zip_2(a, b):
        yield function(x, y)


def filtered(function: Any, items: Any, /) -> Items:
    for item in items:
        if item if function is None else function(item):
            yield item


def take_while(function: Any, items: Any, /) -> Items:
    for item in items:
        if not function(item):
            return
        yield item


def drop_while(function: Any, items: Any, /) -> Items:
    has_begun = False
    for item in items:
        has_begun = has_begun or not function(item)
        if has_begun:
            yield item


def pairwise(items: Any, /) -> Items:
    before, has_one = None, False
    for item in items:
        if has_one:
            yield before, item
        before, has_one = item, True


def accumulated(iterable: Any, func: Any = None, *, initial: Any = None) -> Items:
    total, has_one = initial, initial is not None
    if has_one:
        yield total
    for item in iterable:
        total = item if not has_one else add(total, item) if func is None else func(total, item)
        has_one = True
        yield total


def chain_2(a: Any, b: Any, /) -> Items:
    yield from a
    yield from b


def chain_many(*series: Any) -> Items:
    yield from flattened(series)


def flattened(series: Any, /) -> Items:
    for items in series:
        yield from items


def first_few(items: Any, stop: Any, /) -> Items:
    yield from some(items, 0, stop)


def some(items: Any, start: int, stop: Any, step: int = 1, /) -> Items:
    index, end = 0, 1 << 62 if stop is None else whole(stop)
    if start < 0 or end < start or step < 1:
        fail()
    if end:
        for item in items:
            if index >= start and (index - start) % step == 0:
                yield item
            index += 1
            if index == end:
                return


def counting(start: Any = 0, step: Any = 1) -> Items:
    while True:
        yield start
        start = add(start, step)


def cycled(items: Any, /) -> Items:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeated(object: Any, times: Any = None) -> Items:
    for _ in range(1 << 62 if times is None else whole(times)):
        yield object


def grouped(iterable: Any, key: Any = None) -> Items:
    group: Any = []
    mark = None
    for item in iterable:
        own: Any = item if key is None else key(item)
        if group and not equal(mark, own):
            yield mark, iterator(group)
            group = []
        if not group:
            mark = own
        group.append(item)
    if group:
        yield mark, iterator(group)


def product_2(a: Any, b: Any, /) -> Items:
    firsts, seconds = to_list(a), to_list(b)
    for x in firsts:
        for y in seconds:
            yield x, y


def product_many(*series: Any, repeat: int = 1) -> Items:
    picks: Any = [()]
    for items in [to_list(each) for each in series] * repeat:
        picks = [(*pick, item) for pick in picks for item in items]
    yield from picks


def combinations(iterable: Any, r: int) -> Items:
    yield from _picks(to_list(iterable), r, RISING)


def combinations_with_replacement(iterable: Any, r: int) -> Items:
    yield from _picks(to_list(iterable), r, NOT_FALLING)


def permutations(iterable: Any, r: Any = None) -> Items:
    items = to_list(iterable)
    yield from _picks(items, len(items) if r is None else r, DISTINCT)


def _picks(items: Any, count: int, rule: int) -> Items:
    if count < 0:
        fail()
    row = row_of(items)
    places, changed = allocate(count + 1), 0
    set_cell(places, 0, -1)
    if count == 0:
        yield ()
    while count and _advance(places, changed, count, length(row), rule):
        changed = count - 1
        yield _picked(row, places, count)


@apart
def _advance(places: int, depth: int, count: int, size: int, rule: int) -> bool:
    """Step the place at `depth` on, and find the first pick from there."""
    while depth >= 0:
        poll()
        place = cell(places, depth) + 1
        set_cell(places, depth, place)
        if place > (size - count + depth if rule == RISING else size - 1):
            depth -= 1
        elif rule != DISTINCT or not _is_taken(places, depth, place):
            if depth == count - 1:
                return True
            depth += 1
            set_cell(places, depth, -1 if rule == DISTINCT else place - (rule == NOT_FALLING))
    return False


@always
def _is_taken(places: int, depth: int, place: int) -> bool:
    while depth and cell(places, depth - 1) != place:
        depth -= 1
    return depth > 0


def _picked(row: int, places: int, count: int) -> Any:
    pick = new_row(count, count)
    for index in range(count):
        put(pick, index, at(row, cell(places, index)))
    return value(TUPLE, pick)


def zip_longest(*series: Any, fillvalue: Any = None) -> Items:
    rows = [to_list(items) for items in series]
    for index in range(max([len(row) for row in rows], default=0)):
        yield tuple([row[index] if index < len(row) else fillvalue for row in rows])


def star_mapped(function: Any, items: Any, /) -> Items:
    for item in items:
        yield function(*item)

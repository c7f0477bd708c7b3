"""The generators among Python's built-ins, and those of itertools."""

from collections.abc import Iterator
from typing import Any

from ulam.functions.runtime import hidden
from ulam.functions.runtime.arithmetic import add
from ulam.functions.runtime.comparing import equal
from ulam.functions.runtime.containers import (
    LATEST,
    SPENT,
    advance,
    freeze,
    indexed,
    iterator,
    size,
    to_list,
)
from ulam.functions.runtime.machine import (
    DRAWN,
    Items,
    Pure,
    always,
    apart,
    cell,
    checked,
    fail,
    field,
    poll,
    set_cell,
    set_field,
    tag,
    value,
    word,
    word_of,
)
from ulam.functions.runtime.numbers import whole
from ulam.functions.runtime.rows import allocate, at, length, new_row, put
from ulam.functions.tags import CHANGES, DEQUE, EXTRA, INT, TUPLE

Generator = Iterator[Any]
DISTINCT, RISING, NOT_FALLING = range(3)  # What the places of one pick must be.


def numbered(iterable: Items, start: int = 0) -> Generator:
    for item in iterable:
        yield start, item
        start = checked("add", start, 1)


def backwards(items: Any, /) -> Generator:
    index = size(indexed(items))
    changes = field(word(items), CHANGES)
    while 0 < index <= size(items) or tag(items) == DEQUE:
        if tag(items) == DEQUE and field(word(items), CHANGES) != changes:
            fail()
        if not index:
            return
        index -= 1
        yield items[index]


def zip_2(firsts: Items, others: Items, /, *, strict: bool = False) -> Generator:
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


def zip_3(a: Items, b: Items, c: Items, /, *, strict: bool = False) -> Generator:
    for (x, y), z in zip_2(zip_2(a, b, strict=strict), c, strict=strict):
        yield x, y, z


def zip_many(*series: Any, strict: bool = False) -> Generator:
    sources = [iterator(items) for items in series]
    while sources:
        items = []
        for source in sources:
            if advance(word(source)):
                items.append(at(word(source), LATEST))
            elif strict and (items or any(advance(word(other)) for other in sources[1:])):
                fail()
            else:
                return
        yield tuple(items)


def mapped(function: Any, items: Items, /) -> Generator:
    for item in items:
        yield function(item)


def mapped_2(function: Any, a: Items, b: Items, /) -> Generator:
    for x, y in zip_2(a, b):
        yield function(x, y)


def filtered(function: Any, items: Items, /) -> Generator:
    for item in items:
        if item if function is None else function(item):
            yield item


def take_while(function: Any, items: Items, /) -> Generator:
    for item in items:
        if not function(item):
            return
        yield item


def drop_while(function: Any, items: Items, /) -> Generator:
    has_begun = False
    for item in items:
        has_begun = has_begun or not function(item)
        if has_begun:
            yield item


def pairwise(items: Items, /) -> Generator:
    before, has_one = None, False
    for item in items:
        if has_one:
            yield before, item
        before, has_one = item, True


def accumulated(iterable: Items, func: Any = None, *, initial: Any = None) -> Generator:
    total, has_one = initial, initial is not None
    if has_one:
        yield total
    for item in iterable:
        total = item if not has_one else add(total, item) if func is None else func(total, item)
        has_one = True
        yield total


def chain_2(a: Any, b: Any, /) -> Generator:
    yield from a
    yield from b


def chain_many(*series: Any) -> Generator:
    yield from flattened(series)


def flattened(series: Items, /) -> Generator:
    for items in series:
        yield from items


def first_few(items: Any, stop: Any, /) -> Generator:
    first = some(items, 0, stop)
    yield from first


def some(items: Items, start: int, stop: Any, step: int = 1, /) -> Generator:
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


def counting(start: Any = 0, step: Any = 1) -> Generator:
    number, stride = word_of(hidden.shown(start), INT), word_of(hidden.shown(step), INT)
    while True:
        yield number
        number = checked("add", number, stride)


def cycled(items: Items, /) -> Generator:
    seen = []
    for item in items:
        seen.append(item)
        yield item
    while seen:
        yield from seen


def repeated(object: Any, times: int = 1 << 62) -> Generator:
    for _ in range(times):
        yield object


def grouped(iterable: Pure, key: Pure = None) -> Generator:
    """Python reads an item only when it is asked for. Here nothing can tell that they are early."""
    drawn = DRAWN[0]
    items = to_list(iterable)
    freeze(items)
    marks = items if key is None else [key(item) for item in items]
    freeze(marks)
    if DRAWN[0] != drawn:
        fail()
    end = 0
    while end < len(items):
        start, end = end, end + 1
        while end < len(items) and equal(marks[start], marks[end]):
            end += 1
        group = iterator(items[start:end])
        yield marks[start], group
        set_field(word(group), EXTRA, SPENT)


def product_2(a: Any, b: Any, /) -> Generator:
    firsts, seconds = to_list(a), to_list(b)
    for x in firsts:
        for y in seconds:
            yield x, y


def product_many(*series: Any, repeat: int = 1) -> Generator:
    if repeat < 1:
        fail()
    picks: Any = [()]
    for items in [to_list(each) for each in series] * repeat:
        picks = [(*pick, item) for pick in picks for item in items]
    yield from picks


def combinations(iterable: Any, r: int) -> Generator:
    picks = _picks(to_list(iterable), r, RISING)
    yield from picks


def combinations_with_replacement(iterable: Any, r: int) -> Generator:
    picks = _picks(to_list(iterable), r, NOT_FALLING)
    yield from picks


def permutations(iterable: Any, r: Any = None) -> Generator:
    items = to_list(iterable)
    picks = _picks(items, len(items) if r is None else r, DISTINCT)
    yield from picks


def _picks(items: Any, count: int, rule: int) -> Generator:
    if not 0 <= count < (1 << 31):
        fail()
    row = word(items)
    places, changed = allocate(count + 1), 0
    set_cell(places, 0, -1)
    if count == 0:
        yield ()
    while count and _next_pick(places, changed, count, length(row), rule):
        changed = count - 1
        yield _picked(row, places, count)


@apart
def _next_pick(places: int, depth: int, count: int, size: int, rule: int) -> bool:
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
            least = 0 if rule == DISTINCT else place if rule == NOT_FALLING else place + 1
            set_cell(places, depth, least - 1)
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


def zip_longest(*series: Any, fillvalue: Any = None) -> Generator:
    sources = [iterator(items) for items in series]
    while True:
        items, is_any_left = [], False
        for source in sources:
            has_one = advance(word(source))
            items.append(at(word(source), LATEST) if has_one else fillvalue)
            is_any_left = is_any_left or has_one
        if not is_any_left:
            return
        yield tuple(items)


def star_mapped(function: Any, items: Items, /) -> Generator:
    for item in items:
        yield function(*item)

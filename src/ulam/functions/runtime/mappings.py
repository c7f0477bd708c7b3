"""Dictionaries, counters and sets: a row of keys, in the order in which they came."""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import hidden
from ulam.functions.runtime.comparing import enter, find, give_index, is_within
from ulam.functions.runtime.machine import (
    always,
    apart,
    cell,
    fail,
    field,
    fill_bytes,
    set_cell,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.numbers import is_whole
from ulam.functions.runtime.rows import (
    allocate,
    at,
    changing,
    length,
    new_row,
    part,
    push,
    put,
    splice,
)
from ulam.functions.tags import (
    COUNTER,
    DEFAULT,
    DEFAULTS,
    DICT,
    EXTRA,
    FROZEN,
    INDEX,
    LIST,
    MASK,
    ROOM,
    SET,
    STR,
    VIEW,
)


@always
def is_dict(item: Any) -> bool:
    return DICT <= tag(item) < SET


@always
def values_of(mapping: Any) -> int:
    if not is_dict(mapping):
        fail()
    return field(word(mapping), EXTRA)


@always
def keys_of(items: Any, kind: int) -> int:
    if tag(items) != kind:
        fail()
    return word(items)


@apart
def new(kind: int) -> Any:
    keys = new_row(0, 8)
    set_field(keys, EXTRA, 0 if kind == SET else new_row(0, 8))
    set_field(keys, INDEX, 0)
    set_field(keys, DEFAULT, 0)
    return value(kind, keys)


def index_all(addresses: int) -> None:
    for index in range(length(addresses)):
        give_index(word(at(addresses, index)))


@apart
def store(mapping: Any, key: Any, item: Any) -> None:
    keys = changing(word(mapping))
    values, place = field(keys, EXTRA), find(keys, key)
    if place >= 0:
        if values:
            put(values, place, item)
        return
    if LIST <= tag(key) < SET:
        fail()
    push(keys, key)
    if values:
        push(values, item)
    if field(keys, INDEX) and 2 * length(keys) > field(keys, MASK):
        give_index(keys)
    elif field(keys, INDEX):
        enter(keys, length(keys) - 1)


@apart
def look_up(mapping: Any, key: Any) -> Any:
    values, place = values_of(mapping), find(word(mapping), key)
    if place >= 0:
        return at(values, place)
    if tag(mapping) == COUNTER:
        return 0
    if not field(word(mapping), DEFAULT):
        fail()
    item = at(field(word(mapping), DEFAULT), 0)
    if tag(item) >= LIST:
        item = copied(item)
    store(mapping, key, item)
    return item


@apart
def remove_at(keys: int, place: int) -> None:
    splice(changing(keys), place, 1, 0)
    if field(keys, EXTRA):
        splice(field(keys, EXTRA), place, 1, 0)
    set_field(keys, INDEX, 0)


@apart
def copied(items: Any) -> Any:
    if not LIST <= tag(items) <= SET:
        fail()
    row = word(items)
    copy = part(row, 0, length(row))
    if tag(items) >= DICT:
        set_field(copy, EXTRA, 0 if tag(items) == SET else part(field(row, EXTRA), 0, length(row)))
        set_field(copy, INDEX, 0)
        set_field(copy, DEFAULT, field(row, DEFAULT))
    return value(tag(items), copy)


def from_pairs(pairs: Any) -> Any:
    mapping = new(DICT)
    for key, item in pairs:
        store(mapping, key, item)
    return mapping


def from_keys(keys: Any, item: Any = None, /) -> Any:
    return from_pairs((key, item) for key in keys)


def with_default(factory: Callable[[], Any], /) -> Any:
    """The factory is called once, and each missing key gets a copy."""
    mapping, sample = new(DEFAULTS), factory()
    if tag(sample) >= LIST:
        for index in range(length(word(sample))):
            if tag(sample) != LIST or tag(at(word(sample), index)) > STR:
                fail()
    set_field(word(mapping), DEFAULT, word([sample]))
    return mapping


def keys(mapping: Any) -> Any:
    values_of(mapping)
    return value(VIEW, word(mapping))


def values(mapping: Any) -> Any:
    return value(VIEW, values_of(mapping))


@apart
def items(mapping: Any) -> Any:
    row = values_of(mapping)
    return value(VIEW, word([(at(word(mapping), i), at(row, i)) for i in range(length(row))]))


def get(mapping: Any, key: Any, default: Any = None, /) -> Any:
    row, place = values_of(mapping), find(word(mapping), key)
    return at(row, place) if place >= 0 else default


def set_default(mapping: Any, key: Any, default: Any = None, /) -> Any:
    item = get(mapping, key, default)
    store(mapping, key, item)
    return item


def to_set(source: Any = (), /) -> Any:
    found = new(SET)
    for item in source:
        store(found, item, None)
    return found


def add(found: Any, item: Any, /) -> None:
    keys_of(found, SET)
    store(found, item, None)


def discard(found: Any, item: Any, /) -> None:
    place = find(keys_of(found, SET), item)
    if place >= 0:
        remove_at(word(found), place)


@apart
def sifted(a: Any, b: Any, is_in_b: bool) -> Any:
    """The items of one set that are in another, or that are not."""
    found, own, others = new(SET), keys_of(a, SET), keys_of(b, SET)
    for index in range(length(own)):
        if (find(others, at(own, index)) >= 0) == is_in_b:
            push(word(found), at(own, index))
    return found


@apart
def joined(a: Any, b: Any) -> Any:
    found, added = copied(a), word(sifted(b, a, False))
    for index in range(length(added)):
        push(word(found), at(added, index))
    return found


def union(a: Any, b: Any, /) -> Any:
    return joined(a, to_set(b))


def intersection(a: Any, b: Any, /) -> Any:
    return sifted(a, to_set(b), True)


def difference(a: Any, b: Any, /) -> Any:
    return sifted(a, to_set(b), False)


def is_disjoint(a: Any, b: Any, /) -> bool:
    return not intersection(a, b)


def is_subset(a: Any, b: Any, /) -> bool:
    keys_of(a, SET)
    return is_within(a, to_set(b))


def is_superset(a: Any, b: Any, /) -> bool:
    keys_of(a, SET)
    return is_within(to_set(b), a)


@apart
def in_set_order(row: int) -> int:
    """Python leaves a set's order open. This is CPython's, for whole numbers added one by one."""
    if field(row, ROOM) == FROZEN:
        return row
    table, size = _cleared(8), 8
    for index in range(length(row)):
        item = hidden.shown(at(row, index))
        if not is_whole(item) or word(item) < 0:
            return row
        put(row, index, item)
        _seat(table, size, row, index)
        if 5 * (index + 1) >= 3 * (size - 1):
            old, slots = table, size
            while size <= 4 * (index + 1):
                size *= 2
            table = _cleared(size)
            for slot in range(slots):
                if cell(old, slot):
                    _seat(table, size, row, cell(old, slot) - 1)
    return word([at(row, cell(table, slot) - 1) for slot in range(size) if cell(table, slot)])


def _cleared(size: int) -> int:
    table = allocate(size)
    fill_bytes(table, 0, 8 * size)
    return table


@apart
def _seat(table: int, size: int, row: int, index: int) -> None:
    rest = word(at(row, index))
    first = rest & size - 1
    while True:
        for slot in range(first, first + (10 if first + 9 < size else 1)):
            if not cell(table, slot):
                set_cell(table, slot, index + 1)
                return
        rest >>= 5
        first = (first * 5 + 1 + rest) & size - 1

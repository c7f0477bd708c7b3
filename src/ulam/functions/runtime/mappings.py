"""Dictionaries and counters, and what sets share with them: a row of keys, oldest first."""

from typing import Any

from ulam.functions.runtime.comparing import (
    enter,
    find,
    give_index,
    is_dict,
    is_set,
    require_hashable,
)
from ulam.functions.runtime.machine import (
    DRAWN,
    Pure,
    always,
    apart,
    fail,
    field,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.rows import (
    at,
    changing,
    length,
    new_row,
    note_change,
    part,
    push,
    put,
    splice,
)
from ulam.functions.tags import (
    COUNTER,
    DEFAULT,
    DEFAULTDICT,
    DICT,
    DICT_ITEMS,
    DICT_KEYS,
    DICT_VALUES,
    EXTRA,
    FROZEN,
    FROZENSET,
    HAS_ORDER,
    INDEX,
    LIST,
    MASK,
    ROOM,
    SET,
)


@always
def values_of(mapping: Any) -> int:
    if not is_dict(mapping):
        fail()
    return field(word(mapping), EXTRA)


@apart
def new(kind: int) -> Any:
    keys = new_row(0, 8)
    set_field(keys, EXTRA, 0 if kind >= SET else new_row(0, 8))
    set_field(keys, INDEX, 0)
    set_field(keys, DEFAULT, 0)  # For a set, this clears HAS_ORDER.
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
    note_change(keys)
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
    if tag(mapping) != DEFAULTDICT or not field(word(mapping), DEFAULT):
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
    else:
        set_field(keys, HAS_ORDER, 0)
    set_field(keys, INDEX, 0)
    note_change(keys)


@apart
def copied(items: Any) -> Any:
    if not LIST <= tag(items) <= FROZENSET:
        fail()
    row = word(items)
    copy = part(row, 0, length(row))
    if tag(items) >= DICT:
        set_field(copy, EXTRA, 0 if is_set(items) else part(field(row, EXTRA), 0, length(row)))
        set_field(copy, INDEX, 0)
        set_field(copy, DEFAULT, 0 if is_set(items) else field(row, DEFAULT))
    return value(tag(items), copy)


def from_pairs(pairs: Any) -> Any:
    mapping = new(DICT)
    for key, item in pairs:
        store(mapping, key, item)
    return mapping


def from_keys(keys: Any, item: Any = None, /) -> Any:
    return from_pairs((key, item) for key in keys)


def with_default(factory: Pure, /) -> Any:
    """The factory is called once, and each missing key gets a shallow copy."""
    drawn = DRAWN[0]
    mapping, sample = new(DEFAULTDICT), factory()
    if DRAWN[0] != drawn:
        fail()
    if tag(sample) >= LIST and field(word(sample), ROOM) == FROZEN:  # All keys would share it.
        fail()
    if tag(sample) == LIST:
        for index in range(length(word(sample))):
            require_hashable(at(word(sample), index))
    elif tag(sample) < LIST:
        require_hashable(sample)
    elif sample:
        fail()
    set_field(word(mapping), DEFAULT, word([sample]))
    return mapping


def keys(mapping: Any, /) -> Any:
    return value(DICT_KEYS, word(mapping))


def values(mapping: Any, /) -> Any:
    return value(DICT_VALUES, word(mapping))


def items(mapping: Any, /) -> Any:
    return value(DICT_ITEMS, word(mapping))


def get(mapping: Any, key: Any, default: Any = None, /) -> Any:
    row, place = values_of(mapping), find(word(mapping), key)
    return at(row, place) if place >= 0 else default


def set_default(mapping: Any, key: Any, default: Any = None, /) -> Any:
    item = get(mapping, key, default)
    store(mapping, key, item)
    return item

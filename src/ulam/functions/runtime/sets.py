"""Sets. Their rows are those of dictionaries without values."""

from typing import Any

from ulam.functions.runtime import hidden
from ulam.functions.runtime.comparing import find, is_set, is_within
from ulam.functions.runtime.machine import (
    always,
    apart,
    cell,
    fail,
    field,
    fill_bytes,
    is_value,
    set_cell,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.mappings import copied, new, remove_at, store
from ulam.functions.runtime.numbers import is_whole
from ulam.functions.runtime.rows import (
    allocate,
    at,
    changing,
    length,
    note_change,
    push,
    push_all,
    put,
)
from ulam.functions.tags import (
    DICT,
    FLOAT,
    FROZEN,
    FROZENSET,
    HAS_ORDER,
    ROOM,
    SET,
    SET_ORDER,
    TUPLE,
)

MOST_ORDERED = 50_000  # CPython's table grows by another rule from here.
_probe = iter((1, 2))
SUBSET_STOPS_EARLY = {1}.issubset(_probe) and 2 in _probe  # Python 3.11 reads all.


def to_set(source: Any = (), /) -> Any:
    found = new(SET)
    set_field(word(found), HAS_ORDER, 1)
    add_all(found, source)
    return found


def to_frozenset(source: Any = (), /) -> Any:
    return value(FROZENSET, word(to_set(source)))


def from_display(items: Any) -> Any:
    """`{a, b}`. Python may have built it beforehand, in another order."""
    found = to_set(items)
    set_field(word(found), HAS_ORDER, length(word(found)) < 2 and length(word(items)) < 3)
    return found


def add_all(found: Any, source: Any) -> None:
    if is_value(source) and DICT <= tag(source) <= FROZENSET:  # Python makes room for all at once.
        set_field(changing(word(found)), HAS_ORDER, 0)
        note_change(word(found))
    for item in members(source) if is_value(source) else source:
        store(found, item, None)


@always
def members(items: Any) -> Any:
    """For a loop whose order can't matter."""
    return value(TUPLE, word(items)) if is_set(items) else items


@apart
def sortable(items: Any) -> Any:
    """For a sum or a sort, which only floats and sets make depend on the order."""
    for index in range(length(word(items)) if is_set(items) else 0):
        if tag(at(word(items), index)) in (FLOAT, FROZENSET):
            return items
    return members(items)


def add(found: Any, item: Any, /) -> None:
    store(found, item, None)


def discard(found: Any, item: Any, /) -> None:
    place = find(word(found), item)
    if place >= 0:
        remove_at(word(found), place)


@apart
def sifted(a: Any, b: Any, is_in_b: bool) -> Any:
    """The items of one set that are in another, or that are not."""
    if not (is_set(a) and is_set(b)):
        fail()
    found = new(tag(a))
    for index in range(length(word(a))):
        if (find(word(b), at(word(a), index)) >= 0) == is_in_b:
            push(word(found), at(word(a), index))
    return found


def shared(a: Any, b: Any) -> Any:
    """Of equal items, such as 1 and True, Python keeps the smaller set's."""
    is_larger = is_set(b) and length(word(b)) > length(word(a))
    return value(tag(a), word(sifted(a, b, True) if is_larger else sifted(b, a, True)))


@apart
def joined(a: Any, b: Any) -> Any:
    found = copied(a)
    push_all(word(found), word(sifted(b, a, False)))
    return found


def union(a: Any, b: Any, /) -> Any:
    found = copied(a)
    add_all(found, b)
    return found


def difference(a: Any, b: Any, /) -> Any:
    found = copied(a)
    for item in members(b) if is_value(b) else b:
        discard(found, item)
    return found


def intersection(a: Any, b: Any, /) -> Any:
    if is_value(b) and is_set(b):
        return shared(a, b)
    found = new(tag(a))
    for item in b:
        if find(word(a), item) >= 0:
            store(found, item, None)
            if length(word(found)) >= length(word(a)):
                break
    return found


def is_subset(a: Any, b: Any, /) -> bool:
    if not SUBSET_STOPS_EARLY:
        return is_within(a, to_set(b))
    return length(word(intersection(a, b))) == length(word(a))


def is_superset(a: Any, b: Any, /) -> bool:
    return not _has_any(a, b, False)


def is_disjoint(a: Any, b: Any, /) -> bool:
    return not _has_any(a, b, True)


def _has_any(a: Any, b: Any, is_in_a: bool) -> bool:
    for item in members(b) if is_value(b) else b:  # noqa: SIM110
        if (find(word(a), item) >= 0) == is_in_a:
            return True
    return False


@apart
def in_order(row: int) -> int:
    """A set's items in CPython's order, which is known for whole numbers added one by one."""
    if field(row, ROOM) == FROZEN or length(row) < 2:
        return row
    if not field(row, HAS_ORDER) or length(row) > MOST_ORDERED:
        fail(SET_ORDER)
    table, size = _cleared(8), 8
    for index in range(length(row)):
        item = hidden.shown(at(row, index))
        if not (is_whole(item) and 0 <= word(item) < (1 << 60)):  # Others aren't their own hash.
            fail(SET_ORDER)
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
    first = rest & (size - 1)
    while True:
        for slot in range(first, first + (10 if first + 9 < size else 1)):
            if not cell(table, slot):
                set_cell(table, slot, index + 1)
                return
        rest >>= 5
        first = (first * 5 + 1 + rest) & (size - 1)

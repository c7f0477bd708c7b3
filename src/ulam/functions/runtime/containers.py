"""What every container does: give and take items, and be walked through."""

from collections.abc import Iterator
from typing import Any

from ulam.functions.runtime import hidden, mappings, text
from ulam.functions.runtime.comparing import equal, find
from ulam.functions.runtime.machine import (
    always,
    apart,
    fail,
    field,
    is_value,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.numbers import modulo, whole
from ulam.functions.runtime.rows import (
    at,
    changing,
    flip,
    index_in,
    length,
    lies_at,
    list_row,
    new_row,
    part,
    push,
    push_all,
    put,
    splice,
)
from ulam.functions.tags import (
    CARD,
    DEQUE,
    DICT,
    EXTRA,
    INDEX,
    INT,
    ITERATOR,
    LENGTH,
    LIST,
    SET,
    STR,
    TUPLE,
    VIEW,
)


@always
def is_sequence(items: Any) -> bool:
    return TUPLE <= tag(items) <= VIEW


def is_sequence_of(items: Any, count: int, or_more: bool) -> bool:
    if not is_sequence(items):
        return False
    return length(word(items)) >= count if or_more else length(word(items)) == count


@always
def size(items: Any, /) -> int:
    if not STR <= tag(items) <= SET:
        fail()
    return length(word(items))


@always
def get_item(items: Any, key: Any) -> Any:
    if is_sequence(items) and tag(key) == INT:
        return at(word(items), index_in(word(items), word(key)))
    return _get_item(items, key)


@apart
def _get_item(items: Any, key: Any) -> Any:
    if not STR <= tag(items) <= VIEW:
        return mappings.look_up(items, key)
    row = word(items)
    index = index_in(row, hidden.place_in(row, key) if tag(key) >= CARD else whole(key))
    return value(STR, part(row, index, 1)) if tag(items) == STR else at(row, index)


@always
def set_item(items: Any, key: Any, item: Any) -> None:
    if mappings.is_dict(items):
        mappings.store(items, key, item)
    else:
        put(list_row(items), index_in(word(items), whole(key)), item)


def delete_item(items: Any, key: Any) -> None:
    pop_at(items, key)


def each(items: Any) -> Iterator[Any]:
    row, index = word(items) if is_sequence(items) else _walked(items), 0
    while True:
        if tag(items) == ITERATOR:
            index = field(word(items), EXTRA)
            set_field(word(items), EXTRA, index + 1)
        if index >= length(row):
            return
        index += 1
        yield at(row, index - 1)


def each_counted(numbers: Any) -> Iterator[Any]:
    yield from numbers


@apart
def _walked(items: Any) -> int:
    row = word(items)
    if tag(items) == STR:
        return word([value(STR, part(row, index, 1)) for index in range(length(row))])
    if tag(items) == SET:
        return mappings.in_set_order(row)
    if tag(items) == ITERATOR:
        return word(at(row, 0))
    if not mappings.is_dict(items):
        fail()
    return row


def iterator(items: Any, /) -> Any:
    if tag(items) == ITERATOR:
        return items
    holder = word([value(LIST, word(items) if is_sequence(items) else _walked(items))])
    set_field(holder, EXTRA, 0)
    return value(ITERATOR, holder)


def to_list(items: Any = (), /) -> Any:
    if is_value(items) and is_sequence(items):
        return value(LIST, part(word(items), 0, length(word(items))))
    row = new_row(0, 16)
    for item in items:
        push(row, item)
    return value(LIST, row)


def to_tuple(items: Any = (), /) -> Any:
    return value(TUPLE, word(to_list(items)))


def to_deque(iterable: Any = ()) -> Any:
    return value(DEQUE, word(to_list(iterable)))


@always
def row_of(items: Any) -> int:
    """The items in a row, which is only to be read."""
    if is_value(items) and is_sequence(items):
        return word(items)
    return word(to_list(items))


@always
def unpacked(items: Any, count: int, star: int) -> int:
    """A row of so many items. The one at `star`, unless that is -1, is a list of the spare ones."""
    row = row_of(items)
    if star < 0:
        if length(row) != count:
            fail()
        return row
    spare = length(row) - count + 1
    if spare < 0:
        fail()
    parts = part(row, 0, length(row))
    splice(parts, star, spare, 1)
    put(parts, star, value(LIST, part(row, star, spare)))
    return parts


def contains(items: Any, item: Any) -> bool:
    if DICT <= tag(items) <= SET:
        return find(word(items), item) >= 0
    if tag(items) == STR:
        return place_of_text(items, item) >= 0
    return yields(items, item)


def yields(items: Any, item: Any) -> bool:
    for other in items:  # noqa: SIM110
        if equal(other, item):
            return True
    return False


@apart
def place_of_text(string: Any, piece: Any, /) -> int:
    row = mappings.keys_of(string, STR)
    for start in range(length(row) + 1):
        if lies_at(row, start, mappings.keys_of(piece, STR)):
            return start
    return -1


def count(items: Any, item: Any, /) -> int:
    if not is_sequence(items):
        return size(text.split(items, item)) - 1
    found = 0
    for other in items:
        found += equal(other, item)
    return found


def index(items: Any, item: Any, start: int = 0, /) -> int:
    if tag(items) == STR and start == 0 and place_of_text(items, item) >= 0:
        return place_of_text(items, item)
    if is_sequence(items) and start >= 0:
        for place in range(start, length(word(items))):
            if equal(at(word(items), place), item):
                return place
    fail()


@always
def append(items: Any, item: Any, /) -> None:
    push(list_row(items), item)


def extend(items: Any, more: Any, /) -> None:
    if is_value(more):
        push_all(list_row(items), row_of(more))
    else:
        for item in more:
            append(items, item)


def insert(items: Any, place: int, item: Any, /) -> None:
    row = list_row(items)
    if place < 0:
        place += length(row)
    place = 0 if place < 0 else length(row) if place > length(row) else place
    splice(row, place, 0, 1)
    put(row, place, item)


def append_left(items: Any, item: Any, /) -> None:
    insert(items, 0, item)


def extend_left(items: Any, more: Any, /) -> None:
    for item in to_list(more):
        insert(items, 0, item)


@always
def pop(items: Any, /) -> Any:
    if tag(items) == SET:
        item = get_item(to_list(items), 0)
        mappings.discard(items, item)
        return item
    row = list_row(items)
    last = index_in(row, -1)
    set_field(row, LENGTH, last)
    return at(row, last)


def pop_at(items: Any, key: Any, /) -> Any:
    if mappings.is_dict(items):
        if find(word(items), key) < 0:
            fail()
        return pop_or(items, key, None)
    place = index_in(list_row(items), whole(key))
    item = at(word(items), place)
    splice(word(items), place, 1, 0)
    return item


@apart
def pop_or(mapping: Any, key: Any, default: Any, /) -> Any:
    item, place = mappings.get(mapping, key, default), find(word(mapping), key)
    if place >= 0:
        mappings.remove_at(word(mapping), place)
    return item


def pop_left(items: Any, /) -> Any:
    return pop_at(items, 0)


def remove(items: Any, item: Any, /) -> None:
    if tag(items) != SET:
        splice(list_row(items), index(items, item), 1, 0)
    elif contains(items, item):
        mappings.discard(items, item)
    else:
        fail()


def clear(items: Any, /) -> None:
    if not LIST <= tag(items) <= SET:
        fail()
    set_field(changing(word(items)), LENGTH, 0)
    if tag(items) >= DICT:
        set_field(word(items), INDEX, 0)
    if mappings.is_dict(items):
        set_field(mappings.values_of(items), LENGTH, 0)


def reverse(items: Any, /) -> None:
    flip(list_row(items))


def rotate(items: Any, steps: int = 1, /) -> None:
    row = list_row(items)
    if length(row):
        front = modulo(0 - steps, length(row))
        push_all(row, part(row, 0, front))
        splice(row, 0, front, 0)

"""What every container does: give and take items, and be walked through."""

from collections.abc import Iterator
from typing import Any

from ulam.functions.runtime import hidden, mappings, rows, sets, text
from ulam.functions.runtime.comparing import equal, find, is_dict, is_set, require_hashable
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
    word_of,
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
    note_change,
    part,
    push,
    push_all,
    put,
    splice,
)
from ulam.functions.tags import (
    CARD,
    CHANGES,
    DEQUE,
    DICT,
    DICT_ITEMS,
    DICT_KEYS,
    DICT_VALUES,
    EXTRA,
    FROZEN,
    INDEX,
    INT,
    ITERATOR,
    LENGTH,
    LIST,
    RANGE,
    ROOM,
    SET,
    SET_ORDER,
    STR,
    TUPLE,
)

LATEST, SOURCE, WALKED, CHANGES_SEEN = range(4)  # An iterator's row.
SPENT = -1  # Its place, once it has ended.


@always
def is_sequence(items: Any) -> bool:
    return TUPLE <= tag(items) <= RANGE


def is_sequence_of(items: Any, count: int, or_more: bool) -> bool:
    if not is_sequence(items):
        return False
    return length(word(items)) >= count if or_more else length(word(items)) == count


@always
def size(items: Any, /) -> int:
    if not STR <= tag(items) < ITERATOR:
        fail()
    return length(word(items))


@always
def get_item(items: Any, key: Any) -> Any:
    if is_sequence(items) and tag(key) == INT:
        return at(word(items), index_in(word(items), word(key)))
    return _get_item(items, key)


@apart
def _get_item(items: Any, key: Any) -> Any:
    if not STR <= tag(items) <= RANGE:
        return mappings.look_up(items, key)
    row = word(items)
    index = index_in(row, hidden.place_in(row, key) if tag(key) >= CARD else whole(key))
    return value(STR, part(row, index, 1)) if tag(items) == STR else at(row, index)


@always
def set_item(items: Any, key: Any, item: Any) -> None:
    if is_dict(items):
        mappings.store(items, key, item)
    else:
        put(list_row(items), index_in(word(items), whole(key)), item)


def set_slice(items: Any, lower: Any, upper: Any, stride: Any, new: Any) -> None:
    count, listed = size(items), to_list(new)
    if size(items) != count:  # Pythons differ on which length the bounds then count from.
        fail()
    rows.set_slice(items, lower, upper, stride, listed)


def delete_item(items: Any, key: Any) -> Any:
    if is_dict(items):
        if find(word(items), key) < 0:
            fail()
        return pop_or(items, key, None)
    place = index_in(list_row(items), whole(key))
    item = at(word(items), place)
    splice(word(items), place, 1, 0)
    return item


def each(items: Any) -> Iterator[Any]:
    is_simple = TUPLE <= tag(items) <= LIST
    row, index = word(items if is_simple else iterator(items)), 0
    while index < length(row) if is_simple else advance(row):
        index += 1
        yield at(row, index - 1 if is_simple else LATEST)


def each_counted(numbers: Any) -> Iterator[Any]:
    yield from numbers


@apart
def iterator(items: Any, /) -> Any:
    if tag(items) == ITERATOR:
        return items
    size(items)
    walked = value(TUPLE, sets.in_order(word(items))) if is_set(items) else items
    row = word([None, items, walked, field(word(items), CHANGES)])
    set_field(row, EXTRA, 0)
    return value(ITERATOR, row)


@apart
def advance(row: int) -> bool:
    """Put an iterator's next item at LATEST, if it has one."""
    source, walked, index = at(row, SOURCE), at(row, WALKED), field(row, EXTRA)
    if index == SPENT:
        return False
    if tag(source) > LIST and field(word(source), CHANGES) != word(at(row, CHANGES_SEEN)):
        fail()
    if index >= length(word(walked)):
        set_field(row, EXTRA, SPENT)
        return False
    item = at(word(walked), index)
    if tag(walked) == STR:
        item = value(STR, part(word(walked), index, 1))
    elif tag(walked) >= DICT_VALUES:
        own = at(field(word(walked), EXTRA), index)
        item = own if tag(walked) == DICT_VALUES else (item, own)
    put(row, LATEST, item)
    set_field(row, EXTRA, index + 1)
    return True


def freeze(items: Any) -> None:
    """Fail unless this value stays as it is for the rest of the deal."""
    if LIST <= tag(items) <= SET and field(word(items), ROOM) == FROZEN:
        return
    if tag(items) == LIST or tag(items) == RANGE:
        set_field(word(items), ROOM, FROZEN)
        items = value(TUPLE, word(items))
    require_hashable(items)


@always
def indexed(items: Any) -> Any:
    """What Python takes as a sequence."""
    if not STR <= tag(items) <= RANGE:
        fail()
    return items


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
    if DICT <= tag(items) <= DICT_KEYS:
        return find(word(items), item) >= 0
    if tag(items) == DICT_ITEMS:
        require_hashable(item)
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
    row = word_of(string, STR)
    for start in range(length(row) + 1):
        if lies_at(row, start, word_of(piece, STR)):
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
    if TUPLE <= tag(items) <= DEQUE and start >= 0:
        for place in range(start, length(word(items))):
            if equal(at(word(items), place), item):
                return place
    fail()


@always
def append(items: Any, item: Any, /) -> None:
    push(list_row(items), item)


def extend(items: Any, more: Any, /) -> None:
    row = list_row(items)
    if is_value(more) and is_sequence(more):
        push_all(row, word(more))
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
    for item in more:
        insert(items, 0, item)


@always
def pop(items: Any, /) -> Any:
    if tag(items) == SET:
        return _pop_only(word(items))
    row = list_row(items)
    last = index_in(row, -1)
    set_field(row, LENGTH, last)
    return at(row, last)


@apart
def _pop_only(row: int) -> Any:
    if length(row) != 1:
        fail(SET_ORDER)
    item = at(row, 0)
    mappings.remove_at(row, 0)
    return item


def pop_at(items: Any, key: Any, /) -> Any:
    if tag(items) == DEQUE:
        fail()
    return delete_item(items, key)


@apart
def pop_or(mapping: Any, key: Any, default: Any, /) -> Any:
    item, place = mappings.get(mapping, key, default), find(word(mapping), key)
    if place >= 0:
        mappings.remove_at(word(mapping), place)
    return item


def pop_left(items: Any, /) -> Any:
    return delete_item(items, 0)


def remove(items: Any, item: Any, /) -> None:
    if tag(items) != SET:
        splice(list_row(items), index(items, item), 1, 0)
    elif contains(items, item):
        sets.discard(items, item)
    else:
        fail()


def clear(items: Any, /) -> None:
    set_field(changing(word(items)), LENGTH, 0)
    note_change(word(items))
    if tag(items) >= DICT:
        set_field(word(items), INDEX, 0)
    if is_dict(items):
        set_field(mappings.values_of(items), LENGTH, 0)


def reverse(items: Any, /) -> None:
    flip(list_row(items))


def rotate(items: Any, steps: int = 1, /) -> None:
    row = list_row(items)
    if length(row):
        front = modulo(0 - steps, length(row))
        push_all(row, part(row, 0, front))
        splice(row, 0, front, 0)

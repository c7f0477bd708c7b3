"""Rows of values, which every container is made of. tags.py has their layout."""

from typing import Any

from ulam.functions.runtime.machine import (
    ARENA,
    END,
    FREE,
    always,
    apart,
    byte,
    cell,
    fail,
    field,
    is_index,
    move_bytes,
    set_byte,
    set_cell,
    set_field,
    tag,
    value,
    word,
    word_of,
)
from ulam.functions.runtime.numbers import whole
from ulam.functions.tags import (
    CHANGES,
    CHANGES_FROZEN,
    DEQUE,
    EXTRA,
    FROZEN,
    HEADER,
    LENGTH,
    LIST,
    NO_ROOM,
    RANGE,
    RECORD,
    ROOM,
    STR,
    TAGS,
    TUPLE,
    WORDS,
)


@always
def allocate(count: int) -> int:
    """So many words, which last until the deal is over."""
    start = ARENA[FREE]
    if count > ((ARENA[END] - start) >> 3):
        fail(NO_ROOM)
    ARENA[FREE] = start + 8 * count
    return start


@always
def _give_room(row: int, room: int) -> None:
    words = allocate(room + (room >> 3) + 1)
    set_field(row, ROOM, room)
    set_field(row, WORDS, words)
    set_field(row, TAGS, words + 8 * room)


def new_row(count: int, room: int) -> int:
    row = allocate(HEADER)
    set_field(row, LENGTH, count)
    _give_room(row, room)
    return row


@always
def length(row: int) -> int:
    return field(row, LENGTH)


@always
def at(row: int, index: int) -> Any:
    kind = byte(field(row, TAGS), index)
    return value(kind, cell(field(row, WORDS), index))


@always
def put(row: int, index: int, item: Any) -> None:
    set_byte(field(row, TAGS), index, tag(item))
    set_cell(field(row, WORDS), index, word(item))


@always
def index_in(row: int, index: int) -> int:
    """Python's meaning of an index."""
    if not is_index(index, length(row)):
        index += length(row)
        if not is_index(index, length(row)):
            fail()
    return index


@always
def changing(row: int) -> int:
    if field(row, ROOM) == FROZEN:
        fail(CHANGES_FROZEN)
    return row


@always
def note_change(row: int) -> None:
    set_field(row, CHANGES, field(row, CHANGES) + 1)


@always
def list_row(items: Any) -> int:
    """The row of a list or a deque that is about to change."""
    if tag(items) != LIST:
        note_change(changing(word_of(items, DEQUE)))
    return changing(word(items))


@apart
def move(target: int, to: int, source: int, start: int, count: int) -> None:
    move_bytes(field(target, WORDS) + 8 * to, field(source, WORDS) + 8 * start, 8 * count)
    move_bytes(field(target, TAGS) + to, field(source, TAGS) + start, count)


@apart
def grow(row: int, least: int) -> None:
    words, kinds = field(row, WORDS), field(row, TAGS)
    _give_room(row, 2 * least + 14)
    move_bytes(field(row, WORDS), words, 8 * length(row))
    move_bytes(field(row, TAGS), kinds, length(row))


@always
def push(row: int, item: Any) -> None:
    count = length(row)
    if count >= field(row, ROOM):
        grow(row, count + 1)
    put(row, count, item)
    set_field(row, LENGTH, count + 1)


@apart
def splice(row: int, start: int, gone: int, added: int) -> None:
    """Take some items out, and leave a gap for others. The front of a queue goes at no cost."""
    count = length(row)
    if start == 0 and added == 0:
        set_field(row, WORDS, field(row, WORDS) + 8 * gone)
        set_field(row, TAGS, field(row, TAGS) + gone)
        set_field(row, ROOM, field(row, ROOM) - gone)
    else:
        if count + added - gone > field(row, ROOM):
            grow(row, count + added - gone)
        if count > start + gone:
            move(row, start + added, row, start + gone, count - start - gone)
    set_field(row, LENGTH, count + added - gone)


@apart
def part(row: int, start: int, count: int) -> int:
    copy = new_row(count, count)
    move(copy, 0, row, start, count)
    return copy


@apart
def push_all(row: int, source: int) -> None:
    start, count = length(row), length(source)
    splice(row, start, 0, count)
    move(row, start, source, 0, count)


def flip(row: int) -> None:
    for low in range(length(row) >> 1):
        swap(row, low, length(row) - 1 - low)


@always
def swap(row: int, one: int, other: int) -> None:
    kept = at(row, one)
    put(row, one, at(row, other))
    put(row, other, kept)


@always
def _bound(given: Any, usual: int, count: int, least: int) -> int:
    if given is None:
        return usual
    index = whole(given)
    if index < 0:
        index += count
    return least if index < least else count + least if index > count + least else index


@apart
def sliced(items: Any, lower: Any, upper: Any, stride: Any) -> Any:
    if not STR <= tag(items) <= RANGE or tag(items) == DEQUE:
        fail()
    row, step = word(items), 1 if stride is None else whole(stride)
    kind, count = TUPLE if tag(items) == RECORD else tag(items), length(row)
    if step == 0 or not -(1 << 31) < step < (1 << 31):
        fail()
    start = _bound(lower, 0 if step > 0 else count - 1, count, 0 if step > 0 else -1)
    stop = _bound(upper, count if step > 0 else -1, count, 0 if step > 0 else -1)
    if step == 1:
        return value(kind, part(row, start, stop - start if stop > start else 0))
    copy = new_row(0, count)
    for index in range(start, stop, step):
        push(copy, at(row, index))
    return value(kind, copy)


@apart
def set_slice(items: Any, lower: Any, upper: Any, stride: Any, new: Any) -> None:
    row = changing(word_of(items, LIST))
    if stride is not None:
        fail()
    start, stop = _bound(lower, 0, length(row), 0), _bound(upper, length(row), length(row), 0)
    splice(row, start, stop - start if stop > start else 0, length(word(new)))
    move(row, start, word(new), 0, length(word(new)))


def delete_slice(items: Any, lower: Any, upper: Any, stride: Any) -> None:
    set_slice(items, lower, upper, stride, [])


def record(names: Any, items: Any) -> Any:
    set_field(word(items), EXTRA, word(names))
    return value(RECORD, word(items))


@apart
def attribute(owner: Any, name: Any) -> Any:
    if tag(owner) == RECORD:
        names = field(word(owner), EXTRA)
        for index in range(length(names)):  # A heap holds each string once.
            if word(at(names, index)) == word(name):
                return at(word(owner), index)
        for index in range(length(names)):
            own = word(at(names, index))
            if length(own) == length(word(name)) and lies_at(own, 0, word(name)):
                return at(word(owner), index)
    fail()


def lies_at(text: int, start: int, piece: int) -> bool:
    if start < 0 or start + length(piece) > length(text):
        return False
    same = 0
    while same < length(piece) and word(at(text, start + same)) == word(at(piece, same)):
        same += 1
    return same == length(piece)

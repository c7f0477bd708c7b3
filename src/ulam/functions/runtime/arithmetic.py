"""The operators that containers share with numbers."""

from typing import Any

from ulam.functions.runtime import containers, hidden, sets
from ulam.functions.runtime.comparing import is_set
from ulam.functions.runtime.machine import (
    always,
    apart,
    checked,
    fail,
    field,
    fill_bytes,
    set_cell,
    set_field,
    tag,
    value,
    word,
)
from ulam.functions.runtime.numbers import is_number, is_whole, not_nan, real, whole
from ulam.functions.runtime.rows import at, changing, length, move, new_row, note_change, push_all
from ulam.functions.tags import (
    BOOL,
    CARD,
    DEQUE,
    EXTRA,
    FLOAT,
    HAS_ORDER,
    INDEX,
    INT,
    LIST,
    NO_ROOM,
    RECORD,
    SET,
    STR,
    TAGS,
    TUPLE,
    WORDS,
)


@always
def _is_real(a: Any, b: Any) -> bool:
    return tag(a) == FLOAT or tag(b) == FLOAT


@always
def _is_scalar(item: Any) -> bool:
    return is_number(item) or tag(item) >= CARD


@always
def _row_kind(items: Any) -> int:
    if not STR <= tag(items) <= DEQUE:
        fail()
    return TUPLE if tag(items) == RECORD else tag(items)


@always
def add(a: Any, b: Any) -> Any:
    if is_whole(a) and is_whole(b):
        return checked("add", word(a), word(b))
    return _add(a, b)


@apart
def _add(a: Any, b: Any) -> Any:
    if _is_scalar(a):
        return not_nan(real(a) + real(b)) if _is_real(a, b) else checked("add", whole(a), whole(b))
    if _row_kind(a) != _row_kind(b):
        fail()
    row = new_row(0, length(word(a)) + length(word(b)))
    push_all(row, word(a))
    push_all(row, word(b))
    return value(_row_kind(a), row)


@always
def subtract(a: Any, b: Any) -> Any:
    if is_whole(a) and is_whole(b):
        return checked("sub", word(a), word(b))
    return _subtract(a, b)


@apart
def _subtract(a: Any, b: Any) -> Any:
    if is_set(a):
        return sets.sifted(a, b, False)
    return not_nan(real(a) - real(b)) if _is_real(a, b) else checked("sub", whole(a), whole(b))


@always
def multiply(a: Any, b: Any) -> Any:
    if is_whole(a) and is_whole(b):
        return checked("mul", word(a), word(b))
    if not _is_scalar(a):
        return value(_row_kind(a), _repeated(word(a), b))
    if not _is_scalar(b):
        return value(_row_kind(b), _repeated(word(b), a))
    return not_nan(real(a) * real(b)) if _is_real(a, b) else checked("mul", whole(a), whole(b))


@apart
def _repeated(row: int, times: int) -> int:
    total = checked("mul", length(row), times if times > 0 else 0)
    if total >> 40:
        fail(NO_ROOM)
    copy = new_row(total, total)
    if length(row) == 1:
        item = at(row, 0)
        fill_bytes(field(copy, TAGS), tag(item), total)
        for place in range(total):
            set_cell(field(copy, WORDS), place, word(item))
    elif total:
        for place in range(0, total, length(row)):
            move(copy, place, row, 0, length(row))
    return copy


@always
def _bits(a: Any, b: Any, bits: int) -> Any:
    return value(BOOL if tag(hidden.shown(a)) == tag(hidden.shown(b)) == BOOL else INT, bits)


@always
def both(a: Any, b: Any) -> Any:
    return sets.shared(a, b) if is_set(a) else _bits(a, b, whole(a) & whole(b))


@always
def either(a: Any, b: Any) -> Any:
    return sets.joined(a, b) if is_set(a) else _bits(a, b, whole(a) | whole(b))


@always
def just_one(a: Any, b: Any) -> Any:
    if is_set(a):
        return sets.joined(sets.sifted(a, b, False), sets.sifted(b, a, False))
    return _bits(a, b, whole(a) ^ whole(b))


@always
def add_to(a: Any, b: Any) -> Any:
    if LIST <= tag(a) <= DEQUE:
        _extend(a, b)
        return a
    return add(a, b)


@apart
def _extend(a: Any, b: Any) -> None:
    containers.extend(a, b)


@always
def in_place(old: Any, new: Any) -> Any:
    """A list or a set takes the result as its own, so that its other names see it too."""
    if tag(old) != SET and not LIST <= tag(old) <= DEQUE:
        return new
    row = changing(word(old))
    for part in range(EXTRA):
        set_field(row, part, field(word(new), part))
    set_field(row, INDEX, 0)
    set_field(row, HAS_ORDER, 0)
    note_change(row)
    return old

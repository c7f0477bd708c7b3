"""Truth, equality, order and hashes, and the search for a key that rests on them."""

from typing import Any

from ulam.deals.shuffle import GOLDEN, MIX_1, MIX_2
from ulam.functions.runtime import hidden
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
    to_float,
    to_int,
    word,
)
from ulam.functions.runtime.numbers import exactly_real, is_number, is_whole, real
from ulam.functions.runtime.rows import allocate, at, length
from ulam.functions.tags import (
    CARD,
    COUNTER,
    DEFAULTDICT,
    DEQUE,
    DICT,
    DICT_ITEMS,
    DICT_KEYS,
    EXTRA,
    FLOAT,
    FROZENSET,
    INDEX,
    INT,
    ITERATOR,
    MASK,
    NONE,
    RANGE,
    RECORD,
    SET,
    STR,
    TUPLE,
)

FEW_KEYS = 16  # So many are searched one by one.
_GOLDEN, _MIX_1, _MIX_2 = (constant - 2**64 for constant in (GOLDEN, MIX_1, MIX_2))


@always
def truth(item: Any = False, /) -> bool:
    if is_whole(item):
        return word(item) != 0
    if STR <= tag(item) < ITERATOR:
        return length(word(item)) != 0
    if tag(item) == FLOAT:
        return real(item) != 0.0
    return word(hidden.revealed(item)) != 0 if tag(item) >= CARD else tag(item) != NONE


@always
def is_same(a: Any, b: Any) -> bool:
    """`is`. Whether equal values that can't change are one object is an accident, so that fails."""
    a, b = hidden.shown(a), hidden.shown(b)
    if tag(a) == tag(b) and (
        tag(a) == FLOAT
        or INT <= tag(a) <= TUPLE
        or tag(a) in (RANGE, FROZENSET)
        or DICT_KEYS <= tag(a) <= DICT_ITEMS
    ):
        fail()
    return tag(a) == tag(b) and word(a) == word(b)


@always
def is_dict(item: Any) -> bool:
    return DICT <= tag(item) <= DEFAULTDICT


@always
def is_set(item: Any) -> bool:
    return SET <= tag(item) <= FROZENSET


@always
def _family(item: Any) -> int:
    """Containers of different families are never equal."""
    kind = tag(item)
    if SET <= kind <= DICT_ITEMS:
        return SET
    return TUPLE if kind == RECORD else DICT if is_dict(item) else kind


@always
def equal(a: Any, b: Any) -> bool:
    if tag(a) == INT and tag(b) == INT:
        return word(a) == word(b)
    return _equal(a, b)


@apart
def _equal(a: Any, b: Any) -> bool:
    if tag(a) >= CARD or tag(b) >= CARD:
        return hidden.equal(a, b)
    if is_whole(a) and is_whole(b):
        return word(a) == word(b)
    if is_number(a) and is_number(b):
        return exactly_real(a) == exactly_real(b)
    if _family(a) != _family(b):
        return False
    one, other = word(a), word(b)
    if tag(a) > DICT_KEYS or tag(b) > DICT_KEYS:
        fail()
    if tag(a) == NONE or one == other:
        return True
    if tag(a) == COUNTER and tag(b) == COUNTER:
        return _equal_counts(a, b) and _equal_counts(b, a)
    if length(one) != length(other):
        return False
    if tag(a) >= DICT:
        return is_within(a, b)
    return _agreeing(one, other) == length(one)


def _agreeing(one: int, other: int) -> int:
    """How many items are equal, from the start."""
    count = 0
    while count < length(one) and count < length(other) and equal(at(one, count), at(other, count)):
        count += 1
    return count


def _equal_counts(a: Any, b: Any) -> bool:
    for index in range(length(word(a))):
        place = find(word(b), at(word(a), index))
        theirs = at(field(word(b), EXTRA), place) if place >= 0 else 0
        if not _equal(at(field(word(a), EXTRA), index), theirs):
            return False
    return True


@apart
def is_within(a: Any, b: Any) -> bool:
    """Has `b` each of `a`'s keys, with the same value if they are dictionaries?"""
    for index in range(length(word(a))):
        place = find(word(b), at(word(a), index))
        if place < 0:
            return False
        values, theirs = field(word(a), EXTRA), field(word(b), EXTRA)
        if is_dict(a) and not _equal(at(values, index), at(theirs, place)):
            return False
    return True


@always
def less(a: Any, b: Any) -> bool:
    if tag(a) == INT and tag(b) == INT:
        return word(a) < word(b)
    return _precedes(a, b, False)


@always
def at_most(a: Any, b: Any) -> bool:
    if tag(a) == INT and tag(b) == INT:
        return word(a) <= word(b)
    return _precedes(a, b, True)


@always
def greater(a: Any, b: Any) -> bool:
    return less(b, a)


@always
def at_least(a: Any, b: Any) -> bool:
    return at_most(b, a)


@apart
def _precedes(a: Any, b: Any, or_equal: bool) -> bool:
    if tag(a) >= CARD or tag(b) >= CARD:
        return not hidden.less(b, a) if or_equal else hidden.less(a, b)
    if is_number(a) and is_number(b):
        x, y = exactly_real(a), exactly_real(b)
        return x <= y if or_equal else x < y
    one, other = word(a), word(b)
    if SET <= tag(a) <= DICT_KEYS and SET <= tag(b) <= DICT_KEYS:
        return _is_shorter(one, other, or_equal) and is_within(a, b)
    if _family(a) != _family(b) or not STR <= tag(a) <= DEQUE:
        fail()
    count = _agreeing(one, other)
    if count < length(one) and count < length(other):
        require_total_order(at(one, count))
        return _precedes(at(one, count), at(other, count), or_equal)
    return _is_shorter(one, other, or_equal)


def _is_shorter(one: int, other: int, or_equal: bool) -> bool:
    return length(one) <= length(other) if or_equal else length(one) < length(other)


@always
def require_total_order(item: Any) -> None:
    """Of two sets neither may be less, and then a sort's result depends on its method."""
    if _family(item) == SET:
        fail()


@always
def require_hashable(item: Any) -> None:
    if TUPLE <= tag(item) <= ITERATOR and tag(item) != FROZENSET:
        _require_hashable_tuple(item)


@apart
def _require_hashable_tuple(items: Any) -> None:
    if tag(items) > RECORD:
        fail()
    for index in range(length(word(items))):
        require_hashable(at(word(items), index))


@always
def mixed(key: int, index: int) -> int:
    """The hash of deals/shuffle.py."""
    z = key + (index + 1) * _GOLDEN
    z = (z ^ _shifted(z, 30)) * _MIX_1
    z = (z ^ _shifted(z, 27)) * _MIX_2
    return z ^ _shifted(z, 31)


@always
def _shifted(bits: int, count: int) -> int:
    """To the right, without copying the sign."""
    return (bits >> count) & ((1 << (64 - count)) - 1)


@always
def hashed(item: Any) -> int:
    return mixed(0, word(item) if is_whole(item) else _digest(item))


@apart
def _digest(item: Any) -> int:
    """A number that equal values share. For a whole number, it is the number."""
    item = hidden.shown(item)
    if tag(item) == FLOAT:
        is_round = -1e18 < real(item) < 1e18 and to_float(to_int(real(item))) == real(item)
        return to_int(real(item)) if is_round else word(item)
    if tag(item) <= INT:
        return _GOLDEN if tag(item) == NONE else word(item)
    if tag(item) > RECORD and tag(item) != FROZENSET:
        fail()
    total = mixed(1, _family(item))
    for index in range(length(word(item))):
        each = at(word(item), index)
        own = word(each) if is_whole(each) else _digest(each)
        total += mixed(0 if tag(item) == FROZENSET else (index + 1) * _MIX_1, own)
    return total


@apart
def find(keys: int, key: Any) -> int:
    """A key's place in a set or a dictionary, or -1."""
    require_hashable(key)
    if not field(keys, INDEX) and length(keys) > FEW_KEYS:
        give_index(keys)
    if length(keys) <= FEW_KEYS and (tag(key) != STR or not field(keys, INDEX)):
        for place in range(length(keys)):
            if equal(at(keys, place), key):
                return place
        return -1
    table, slot = field(keys, INDEX), hashed(key)
    while place := cell(table, slot & field(keys, MASK)):
        if equal(at(keys, place - 1), key):
            return place - 1
        slot += 1
    return -1


@apart
def give_index(keys: int) -> None:
    """A hash table of the keys' places, counted from 1, that is at most a quarter full."""
    size = 16
    while size < 4 * length(keys):
        size *= 2
    set_field(keys, INDEX, allocate(size))
    set_field(keys, MASK, size - 1)
    fill_bytes(field(keys, INDEX), 0, 8 * size)
    for place in range(length(keys)):
        enter(keys, place)


@apart
def enter(keys: int, place: int) -> None:
    table, slot = field(keys, INDEX), hashed(at(keys, place))
    while cell(table, slot & field(keys, MASK)):
        slot += 1
    set_cell(table, slot & field(keys, MASK), place + 1)

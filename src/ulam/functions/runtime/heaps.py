"""The module heapq. Items move just as they do there, since a function can see the list."""

from typing import Any

from ulam.functions.runtime.comparing import less
from ulam.functions.runtime.containers import append, freeze, pop, to_list
from ulam.functions.runtime.folds import Key, in_order
from ulam.functions.runtime.machine import DRAWN, Pure, apart, fail, word_of
from ulam.functions.runtime.rows import at, changing, length, put, swap
from ulam.functions.tags import LIST


@apart
def _rise(row: int, place: int, top: int) -> None:
    while place > top and less(at(row, place), at(row, (place - 1) >> 1)):
        swap(row, place, (place - 1) >> 1)
        place = (place - 1) >> 1


@apart
def _sink(row: int, top: int) -> None:
    """All the way down, and then up to where it belongs."""
    place = top
    while 2 * place + 1 < length(row):
        child = 2 * place + 1
        if child + 1 < length(row) and not less(at(row, child), at(row, child + 1)):
            child += 1
        swap(row, place, child)
        place = child
    _rise(row, place, top)


def push(heap: Any, item: Any, /) -> None:
    append(heap, item)
    _rise(word_of(heap, LIST), len(heap) - 1, 0)


def pop_least(heap: Any, /) -> Any:
    row, last = word_of(heap, LIST), pop(heap)
    if not heap:
        return last
    least = heap[0]
    put(row, 0, last)
    _sink(row, 0)
    return least


def heapify(heap: Any, /) -> None:
    row = changing(word_of(heap, LIST))
    for place in range(length(row) // 2 - 1, -1, -1):
        _sink(row, place)


def largest(n: int, iterable: Any, key: Pure = None) -> Any:
    return _first_in_order(n, iterable, key, True)


def smallest(n: int, iterable: Any, key: Pure = None) -> Any:
    return _first_in_order(n, iterable, key, False)


def _first_in_order(n: int, iterable: Any, key: Key, reverse: bool) -> Any:
    """Python calls the key between the items, and reads none if it needs none."""
    drawn = DRAWN[0]
    items = to_list(iterable)
    if key is not None:
        freeze(items)
    found = in_order(items, key=key, reverse=reverse)
    if n < 1 or DRAWN[0] != drawn:
        fail()
    return found[:n]

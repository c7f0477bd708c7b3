"""The module heapq. Items move just as they do there, since a function can see the list."""

from typing import Any

from ulam.functions.runtime.comparing import less
from ulam.functions.runtime.containers import append, pop
from ulam.functions.runtime.folds import Key, greater, in_order
from ulam.functions.runtime.machine import apart
from ulam.functions.runtime.rows import at, length, list_row, put, swap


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
        child += child + 1 < length(row) and not less(at(row, child), at(row, child + 1))
        swap(row, place, child)
        place = child
    _rise(row, place, top)


def push(heap: Any, item: Any, /) -> None:
    append(heap, item)
    _rise(list_row(heap), len(heap) - 1, 0)


def pop_least(heap: Any, /) -> Any:
    last = pop(heap)
    if not heap:
        return last
    least = heap[0]
    put(list_row(heap), 0, last)
    _sink(list_row(heap), 0)
    return least


def heapify(heap: Any, /) -> None:
    row = list_row(heap)
    for place in range(length(row) // 2 - 1, -1, -1):
        _sink(row, place)


def largest(n: int, iterable: Any, key: Key = None) -> Any:
    return in_order(iterable, key=key, reverse=True)[: greater(n, 0)]


def smallest(n: int, iterable: Any, key: Key = None) -> Any:
    return in_order(iterable, key=key)[: greater(n, 0)]

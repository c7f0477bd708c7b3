"""A binary heap of numbers, with the least first."""

from ulam.jit import Array, inline


@inline
def push(heap: Array, size: int, entry: int) -> None:
    place = size
    while place and heap[(place - 1) >> 1] > entry:
        heap[place], place = heap[(place - 1) >> 1], (place - 1) >> 1
    heap[place] = entry


@inline
def pop(heap: Array, size: int) -> None:
    """Drop the best entry, which leaves `size` of them."""
    entry, place = heap[size], 0
    while 2 * place + 1 < size:
        below = 2 * place + 1
        below += below + 1 < size and heap[below + 1] < heap[below]
        if heap[below] >= entry:
            break
        heap[place], place = heap[below], below
    heap[place] = entry

"""A compiled player's random numbers."""

from ulam.deals.shuffle_kernels import hashed
from ulam.jit import Array, inline

PLAYERS_WORD = -2  # No shuffle uses this word of a deal's key, so dice say nothing of the deal.


@inline
def seed_dice(dice: Array, seed: int, number: int) -> None:
    """`dice` is a single word of state."""
    dice[0] = hashed(hashed(hashed(seed, 0), number), PLAYERS_WORD)


@inline
def roll(dice: Array, sides: int) -> int:
    dice[0] = hashed(dice[0], 0)
    return int(((dice[0] & 0xFFFF_FFFF) * sides) >> 32)


@inline
def shuffle(dice: Array, items: Array, count: int) -> None:
    for place in range(count - 1, 0, -1):
        other = roll(dice, place + 1)
        items[place], items[other] = items[other], items[place]


@inline
def sort(items: Array, count: int) -> None:
    """Sorting the unseen cards before a shuffle leaves nothing of their true order."""
    for end in range(1, count):
        item, place = items[end], end
        while place and items[place - 1] > item:
            items[place], place = items[place - 1], place - 1
        items[place] = item

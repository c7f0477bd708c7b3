"""The passes that a captive game needs, when playing a card uncovers the one beneath it."""

from collections import Counter
from fractions import Fraction
from itertools import accumulate
from math import factorial, perm, prod

Ready = tuple[tuple[int, int], ...]  # Each pile's next card: its place, and the pile's cards left.


def one_pile(length: int, most_passes: int) -> dict[int, Fraction]:
    """The chance of needing each number of passes, up to the most.

    As many orders need k passes as there are sequences with 1 <= a[i] <= i that fall k - 1 times
    (Mansour, Skogman and Smith, "Passing through a stack k times").
    """
    ending = [[1]] + [[0]] * (most_passes - 1)  # By their falls, and then by their last number.
    for _ in range(1, length):
        up_to = [[*accumulate([*row, 0])] for row in ending]
        above = [[0] * len(up_to[0])] + [[row[-1] - each for each in row] for row in up_to]
        ending = [[*map(int.__add__, *rows)] for rows in zip(up_to, above, strict=False)]
    whole = factorial(length)
    return {k: Fraction(sum(row), whole) for k, row in enumerate(ending, 1) if any(row)}


def work(lengths: list[int]) -> int:
    """Roughly the steps that `passes_distribution` takes."""
    cards, piles = sum(lengths), len(lengths)
    alike = prod(map(factorial, Counter(lengths).values()))
    return prod(lengths) * perm(cards, piles) // alike * cards


def passes_distribution(lengths: list[int]) -> dict[int, Fraction]:
    """Only each pile's next card has a place: the others are alike until their turn comes.

    Cards keep their order from pass to pass, so a place is an index among the cards left. A count
    of orders is a polynomial in the redeals, packed into one integer.
    """
    size, whole = sum(lengths), factorial(sum(lengths))
    redeal = whole.bit_length()
    placed = Counter[Ready]({(): 1})
    for length in filter(None, lengths):
        placed, before = Counter(), placed
        for ready, orders in before.items():
            for more in _with_one_placed(ready, length, size):
                placed[more] += orders
    cases = {(ready, 0): orders for ready, orders in placed.items()}  # With the card to play.
    while size > 1:
        size, after = size - 1, Counter[tuple[Ready, int]]()
        for (ready, played), orders in cases.items():
            waste, length = ready[played]
            rest = (*ready[:played], *((place - 1, n) for place, n in ready[played + 1 :]))
            for more in _with_one_placed(rest, length - 1, size) if length > 1 else [rest]:
                turn = next((i for i, (place, _) in enumerate(more) if place >= waste - 1), None)
                after[more, turn or 0] += orders << redeal if turn is None else orders
        cases = after
    packed = sum(cases.values())
    counts = (packed >> k * redeal & (1 << redeal) - 1 for k in range(max([1, *lengths])))
    return {k: Fraction(orders, whole) for k, orders in enumerate(counts, 1) if orders}


def _with_one_placed(ready: Ready, length: int, size: int) -> list[Ready]:
    taken = dict(ready)
    return [tuple(sorted((*ready, (at, length)))) for at in range(size) if at not in taken]

"""Other weights for each run of a search, so that it doesn't fail as the last one did.

Only `random()` and plain arithmetic are used, so the runs are the same on any machine and Python.
"""

from random import Random


def factors(run: int, count: int) -> list[float]:
    """Most lie between a half and two. The first run's are all 1."""
    dice = Random(run).random
    return [(1 + 3 * dice()) / (1 + 3 * dice()) if run else 1.0 for _ in range(count)]

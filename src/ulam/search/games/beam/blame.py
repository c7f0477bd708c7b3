"""Learn from a failed run: make it dearer to bury in the waste the cards that it came to need."""

import numpy as np

from ulam.jit import Array, Record
from ulam.search.games.beam.plan import NO_CARD, UNDER

BLAME, KEPT = 120, 0.9  # The most for one card in one run, and the share that lasts to the next.
LATEST = 100_000  # The nodes among which the one closest to a win is sought.
DEEP = 10  # So many cards on top of one earn it the full blame.
AHEAD = 3  # The ranks that a foundation is taken to need.


def blamed(earlier: Array, plan: Record, nodes: Array) -> Array:
    """By face, the further cost of lying in the waste. `nodes` are the run's, as bytes."""
    nodes, heights = nodes[-LATEST:], plan["heights"]
    cards_left = nodes[:, heights : heights + plan["stock"] + 1].sum(axis=1)
    closest, need, blame = nodes[cards_left.argmin()].tolist(), np.zeros(64), KEPT * earlier
    for home in range(plan["suits"] * plan["copies"]):
        rank, suit = closest[plan["homes"] + home], home // plan["copies"]
        need[4 * rank + suit :: 4][:AHEAD] += 0.75 / 2 ** np.arange(AHEAD)
    card, depth = closest[plan["tops"] + plan["waste"]], 0
    while card != NO_CARD:
        face, depth = plan["face"][card], min(depth + 1, DEEP)
        blame[face] += BLAME * need[face] * depth / DEEP
        card = closest[UNDER + card]
    return blame

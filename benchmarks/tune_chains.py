"""Fit the weights of the search for games like Josephine, and print them.

Each step tries a random change and its opposite on a few deals, and moves towards the one that won
at the smaller widths. The deals are hard but winnable ones of a seed that no benchmark uses.
"""

import argparse
import itertools
import time

import numpy as np

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.workspace import WON
from ulam.search.games.chains.loop import advance, room_for
from ulam.search.games.chains.plan import Weights, encode, weigh

SEED = 4_000_002
WIDTHS = [8 << step for step in range(10)]
EASY = 2  # Deals won within so many widths are passed over.
USES, SPREAD, RATE, LEAST_SCALE = 6, 0.4, 0.02, 15


def effort(plans, values, most):
    """How many of the widths fail before one wins."""
    weigh(plans, Weights(*values), 0)
    wins = (advance(plans, room_for(w, plans["cards"][0]), 1 << 40) == WON for w in WIDTHS[:most])
    return next((failed for failed, won in enumerate(wins) if won), most)


def tune(rules, seconds):
    rng, values = np.random.default_rng(), np.array(Weights(), float)
    deadline, trail = time.process_time() + seconds, []
    for number in itertools.count(int(rng.integers(10**9))):
        if time.process_time() > deadline:
            return Weights(*np.mean(trail[-len(trail) // 4 :], axis=0).round().astype(int).tolist())
        plans = encode(rules, deal(rules, Dealer(SEED), number))
        first = effort(plans, values, len(WIDTHS) - 2)
        for _ in range(USES if EASY <= first < len(WIDTHS) - 2 else 0):
            change = rng.choice([-SPREAD, SPREAD], len(values)) * np.maximum(
                abs(values), LEAST_SCALE
            )
            up, down = (effort(plans, values + sign * change, first + 2) for sign in (1, -1))
            values += RATE * np.clip(down - up, -3, 3) * change
            trail.append(values.copy())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("game", type=ulam.load)
    parser.add_argument("--seconds", type=float, default=200, help="of CPU time")
    given = parser.parse_args()
    print(tune(given.game, given.seconds))

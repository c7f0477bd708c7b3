"""Tune the FreeCell search's weights by an evolution strategy, and print them.

Each generation plays fresh deals of a seed that no benchmark uses: for the wary style, those that
the brisk one misses. The cost is the positions made, with a charge for each move and each miss.
"""

import argparse
import time

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rules.catalogue import load
from ulam.search.core.workspace import Limits
from ulam.search.games.freecell.engine import MOVE_FIELDS, TRIES, cards_of, quick_wins
from ulam.search.games.freecell.weights import BRISK, STYLES, WARY, Weights

POPULATION, PARENTS = 16, 6
SHARES = np.log((PARENTS + 0.5) / np.r_[1 : PARENTS + 1])
# By style: the widths tried, the charge for a move, and that for a miss.
AIMS = {"brisk": (BRISK, (32,), 200, 26_000), "wary": (WARY, (32, 64), 25, 15_000)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("style", choices=AIMS)
    parser.add_argument("--seconds", type=float, default=500)
    parser.add_argument("--deals", type=int, default=600, help="in each generation")
    options = parser.parse_args()
    rules, random = load("freecell"), np.random.default_rng()
    style, widths, per_move, per_miss = AIMS[options.style]
    mean, limits = np.array(STYLES[style], float), Limits(1, 0)
    like, tries = deal(rules, Dealer(), 1), tuple((0, width) for width in widths)

    def cost(values: np.ndarray) -> float:
        wins = quick_wins(rules, like, layouts, limits, tries, (Weights(*values),))
        return np.mean(
            [
                found.states
                + (per_move * len(found.line.packed) / MOVE_FIELDS if found.won else per_miss)
                for found in wins
            ]
        )

    while (left := 1 - time.process_time() / options.seconds) > 0:
        dealer = Dealer(seed=int(random.integers(1 << 20, 1 << 40)))
        layouts = np.vstack([cards_of(deal(rules, dealer, n)) for n in range(options.deals)])
        if style == WARY:
            firsts = quick_wins(rules, like, layouts, limits, TRIES[:2])
            layouts = layouts[[not found.won for found in firsts]]
        steps = random.normal(size=(POPULATION // 2, len(mean))) * (0.4 + abs(mean) / 5)
        tried = mean + np.vstack([steps, -steps])
        costs = [*map(cost, tried)]
        best = np.average(tried[np.argsort(costs)[:PARENTS]], axis=0, weights=SHARES)
        mean += (best - mean) * left
        print(f"{np.median(costs):,.0f}: {Weights(*mean.round(1).tolist())}", flush=True)


if __name__ == "__main__":
    main()

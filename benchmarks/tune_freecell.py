"""Tune the FreeCell search's weights by an evolution strategy, and print them.

Each generation plays fresh deals of a seed that no benchmark uses. The cost is the positions made,
with a charge for each move of a win and for each deal that the beams leave to the general search.
"""

import argparse
import time

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rules.catalogue import load
from ulam.search.freecell.engine import FOR_A_VERDICT, MOVE_FIELDS, WEIGHTS, cards_of, quick_wins
from ulam.search.freecell.plan import Weights
from ulam.search.workspace import Limits

POPULATION, PARENTS = 16, 6
SHARES = np.log((PARENTS + 0.5) / np.r_[1 : PARENTS + 1])
MOST_STATES, PER_MOVE, PER_FAILURE = 3000, 15, 6000


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--deals", type=int, default=300, help="in each generation")
    options = parser.parse_args()
    rules, random = load("freecell"), np.random.default_rng()
    mean, limits = np.array(WEIGHTS, float), Limits(1, 0, states=MOST_STATES)

    def cost(values: np.ndarray) -> float:
        wins = quick_wins(rules, starts[0], layouts, limits, FOR_A_VERDICT, Weights(*values))
        return np.mean(
            [
                found.states
                + (PER_MOVE * len(found.line.packed) / MOVE_FIELDS if found.won else PER_FAILURE)
                for found in wins
            ]
        )

    while (left := 1 - time.process_time() / options.seconds) > 0:
        dealer = Dealer(seed=int(random.integers(1 << 20, 1 << 40)))
        starts = [deal(rules, dealer, number) for number in range(options.deals)]
        layouts = np.vstack([*map(cards_of, starts)])
        steps = random.normal(size=(POPULATION // 2, len(mean))) * (1 + abs(mean) / 4)
        tried = mean + np.vstack([steps, -steps]) * (0.3 + 0.7 * left)
        costs = [*map(cost, tried)]
        mean = np.average(tried[np.argsort(costs)[:PARENTS]], axis=0, weights=SHARES)
        print(f"{np.median(costs):,.0f}: {Weights(*mean.round(1).tolist())}", flush=True)


if __name__ == "__main__":
    main()

"""Tune the weights of a family's score by an evolution strategy, and print them.

Each generation plays fresh deals of a seed that no benchmark uses. The cost is the logarithm of
the positions searched.
"""

import argparse
import itertools
import math
import time
from collections.abc import Iterator

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.rules.catalogue import load
from ulam.rules.schema import Rules
from ulam.search.core.workspace import Limits
from ulam.search.roster import search_for

POPULATION, PARENTS = 10, 4
SHARES = np.log((PARENTS + 0.5) / np.r_[1 : PARENTS + 1])


def cost(rules: Rules, start: Position, states: int) -> float | None:
    """None for a lost deal, to which the order of search matters little."""
    found = search_for(rules, start).search(rules, start, Limits(5, 1 << 28, states=states), False)
    if found.won is False:
        return None
    return math.log(found.states + 500 if found.won else 5 * states)


def open_deals(games: list[Rules], states: int) -> Iterator[tuple[Rules, Position]]:
    dealer = Dealer(seed=int(time.time()))
    for number, rules in enumerate(itertools.cycle(games), 1):
        start = deal(rules, dealer, number)
        if cost(rules, start, states) is not None:
            yield rules, start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="+", help="of one family")
    parser.add_argument("--seconds", type=float, default=120)
    parser.add_argument("--states", type=int, default=30_000, help="for each deal")
    parser.add_argument("--deals", type=int, default=20, help="in each generation")
    options = parser.parse_args()
    games = [*map(load, options.games)]
    weights = search_for(games[0], deal(games[0], Dealer(), 1)).model.weights
    deals, random = open_deals(games, options.states), np.random.default_rng()
    mean = np.array([*weights.values()], float)

    def use(values: np.ndarray) -> None:
        weights.update(zip(weights, map(round, values), strict=True))

    def mean_cost(values: np.ndarray) -> float:
        use(values)
        return np.mean([cost(*each, options.states) or 0 for each in sample])

    while (left := 1 - time.process_time() / options.seconds) > 0:
        sample = [*itertools.islice(deals, options.deals)]
        steps = random.normal(size=(POPULATION // 2, len(mean))) * (3 + abs(mean) / 4)
        tried = mean + np.vstack([steps, -steps]) * (0.5 + left)
        costs = [*map(mean_cost, tried)]
        mean = np.average(tried[np.argsort(costs)[:PARENTS]], axis=0, weights=SHARES)
        use(mean)
        print(f"about {math.exp(np.median(costs)):,.0f} positions: {weights}", flush=True)


if __name__ == "__main__":
    main()

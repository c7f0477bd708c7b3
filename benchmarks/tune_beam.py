"""Fit the beam's weights for one family, and write them to its weights.toml.

Each step tries a random change and its opposite on one deal, and moves towards the one that won
in fewer positions. The deals are winnable ones of a seed that no benchmark uses.
"""

import argparse
import itertools
import math
import time

import numpy as np

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.workspace import Limits
from ulam.search.games.beam.engine import search
from ulam.search.games.beam.relay import as_played
from ulam.search.games.beam.weights import (
    WEIGHTS_FILE,
    Weights,
    family_of,
    weight_tables,
    weights_for,
)

SEED = 4_000_001
USES = 12  # Of each deal.
SPREAD, RATE = 0.35, 0.05
FIXED = {"early_steps", "late_steps", "patience"}
LEAST_SCALE = {"half_load": 1, "built_load": 3} | {
    name: 6 for name in Weights._fields if name.endswith("each")
}


def effort(rules, start, weights, most):
    """The logarithm of the positions that a win took, or None if there was no win."""
    found = search(rules, start, Limits(math.inf, 1 << 30, states=most), False, weights)
    return math.log(found.states) if found.won else None


def tune(games, seconds, most, least):
    rng, weights = np.random.default_rng(SEED), weights_for(games[0])
    names = [name for name in Weights._fields if name not in FIXED]
    values = np.array([getattr(weights, name) for name in names], float)
    floors = np.array([LEAST_SCALE.get(name, 40) for name in names])
    deadline, trail = time.process_time() + seconds, [values.copy()]

    def with_values(values):
        return weights._replace(**dict(zip(names, values.round(1).tolist(), strict=True)))

    for number, rules in enumerate(itertools.cycle(games), rng.integers(time.time_ns() % 10**9)):
        start = deal(rules, Dealer(SEED), int(number))
        first = effort(rules, start, with_values(values), most)
        if time.process_time() > deadline:
            return with_values(np.mean(trail[len(trail) // 2 :], axis=0))
        for _ in range(USES if first and first > math.log(least) else 0):
            change = rng.choice([-SPREAD, SPREAD], len(names)) * np.maximum(abs(values), floors)
            cap = min(most, 4 * math.exp(first))
            up, down = (
                effort(rules, start, with_values(values + sign * change), cap) or math.log(2 * cap)
                for sign in (1, -1)
            )
            values += RATE * np.clip(down - up, -2, 2) * change
            trail.append(values.copy())


def write(tables):
    sections = [
        f"[{family}]\n"
        + "".join(
            f"{name} = {value:g}\n"
            for name, value in weights._asdict().items()
            if value != Weights._field_defaults[name]
        )
        for family, weights in tables.items()
    ]
    WEIGHTS_FILE.write_text("# Written by benchmarks/tune_beam.py.\n\n" + "\n".join(sections))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument(
        "games", nargs="+", type=lambda name: as_played(ulam.load(name)), help="games of one family"
    )
    parser.add_argument("--seconds", type=float, default=100, help="of CPU time")
    parser.add_argument("--most", type=float, default=100_000, help="positions for one try")
    parser.add_argument("--least", type=float, default=3000, help="pass over easier deals")
    given = parser.parse_args()
    tuned = tune(given.games, given.seconds, given.most, given.least)
    weight_tables.cache_clear()
    write(weight_tables() | {family_of(given.games[0]): tuned})
    print(tuned)

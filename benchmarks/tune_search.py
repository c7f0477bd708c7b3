"""Tune the general and castle searches' weights by an evolution strategy, and rewrite weights.toml.

Each generation plays fresh deals of a seed that no benchmark uses. The cost is the logarithm of
the positions searched, plus a little for the solution's length.
"""

import argparse
import itertools
import math
import time
from collections.abc import Callable, Iterator

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.rules.catalogue import load
from ulam.rules.schema import Rules
from ulam.search.core.frontier import DEPTH
from ulam.search.core.turns import FIRST_TURN, Budget
from ulam.search.core.workspace import Limits, workspace
from ulam.search.games.castle import engine as castle
from ulam.search.games.general.engine import EXTRA_MOVE, search_encoded
from ulam.search.games.general.plan import Pruning, encode
from ulam.search.games.general.weights import FEATURES, LEVEL_MOVES, WEIGHTS_FILE, weight_tables

GAMES = {
    "cells": "free-cell " * 6 + "free-cell-3-cell bakers-game",
    "open": "somerset beleaguered-castle king-albert stronghold american-canister flower-garden",
    "narrow-spaces": "fore-cell seahaven-towers eight-off fan northwest-territory",
    "endless-stock": "canfield canfield trigon double-klondike canfield-strict",
    "limited-stock": "forty-thieves lucas limited streets thirty-six gargantua american-toad",
    "whole-suits-with-stock": "spider spider-2-suits spiderette will-o-the-wisp",
    "whole-suits": "simple-simon simple-simon mrs-mop",
    "dealt-rows": "east-haven",
    "redeals": "cruel cruel perseverance la-belle-lucie trefoil",
    "up-or-down": "shamrocks shamrocks fortress",
    "hole": "black-hole worm-hole",
    "hole-with-stock": "golf",
    "castle": "good-measure good-measure bakers-dozen exiled-kings alina",
    "castle-with-spaces": "flower-garden flower-garden streets-and-alleys free-cell-6-pile",
}
POPULATION, PARENTS = 14, 5
MEMORY = 1 << 28


def cost(rules: Rules, position: Position, weights: np.ndarray, states: int) -> tuple[float, bool]:
    plans, root = encode(rules, position, Pruning())
    plans["weights"] = np.round(weights)
    found = search_encoded(rules, position, plans, root, Limits(5, MEMORY, states=states), False)
    if not found.won:
        return math.log(5 * states) + 1, found.won is False
    space = workspace(MEMORY, len(root) // 8)
    parked, moves = divmod(space.links[space.progress["last_node"][0], DEPTH], EXTRA_MOVE)
    return math.log(found.states + 1500) + (moves + 2 * parked) / 150, False


def castle_cost(
    rules: Rules, position: Position, weights: np.ndarray, states: int
) -> tuple[float, bool]:
    """It gets only the hard deals, so a quick win tells as little as a loss."""
    plans, root = castle.encode(rules, position)
    plans["weights"], budget = np.round(weights), Budget(Limits(5, MEMORY, states=states))
    found = castle.search_encoded(rules, position, plans, root, budget, False)
    is_telling = found.won is not False and found.states > FIRST_TURN
    return math.log(found.states + 1500 if found.won else 4 * states), not is_telling


def cost_for(family: str) -> Callable[..., tuple[float, bool]]:
    return castle_cost if family.startswith("castle") else cost


def open_deals(family: str, mean: np.ndarray, states: int) -> Iterator[tuple[Rules, Position]]:
    """Deals that are not quickly proved lost, as the order of search matters little to those."""
    dealer = Dealer(seed=int(time.time()))
    for number, name in enumerate(itertools.cycle(GAMES[family].split())):
        rules = load(name)
        position = deal(rules, dealer, number)
        if not cost_for(family)(rules, position, mean, states)[1]:
            yield rules, position


def idle_features(family: str) -> set[str]:
    """Those that none of the family's games has. They would drift, and mislead other rules."""

    def lacks(rules: Rules) -> set[str]:
        tableau, stock = rules.tableau, rules.stock
        has = {
            "hidden": tableau.hidden,
            "reserve": rules.reserve.size,
            "cells": rules.cells.count,
            "stock level_turned": stock.to != "none",
            "waste low_waste": stock.to == "waste",
            "passes": stock.passes not in (1, "unlimited"),
            "wanted_depth": rules.foundations.kind == "cards",
            "off_suit": tableau.build not in ("same-suit", "none"),
            "supermoves": tableau.groups == "none" and tableau.build != "none",
        }
        return {name for names, present in has.items() if not present for name in names.split()}

    return set.intersection(*(lacks(load(name)) for name in GAMES[family].split()))


def tune(family: str, seconds: float, states: int, sample_size: int) -> dict[str, int]:
    mean = np.array([weight_tables()[family].get(name, 0) for name in FEATURES], float)
    random, deadline = np.random.default_rng(), time.monotonic() + seconds
    deals, shares = (
        open_deals(family, mean, states),
        np.log((PARENTS + 0.5) / np.r_[1 : PARENTS + 1]),
    )
    cost = cost_for(family)
    idle = [FEATURES.index(name) for name in idle_features(family)]
    while (left := deadline - time.monotonic()) > 0:
        sample = list(itertools.islice(deals, sample_size))
        spread = (3 + 0.25 * abs(mean)) * (0.5 + left / seconds)
        spread[LEVEL_MOVES:] *= 0.6
        spread[idle] = 0
        steps = random.normal(size=(POPULATION // 2, len(mean))) * spread
        tried = mean + np.vstack([steps, -steps])
        tried[:, LEVEL_MOVES:] = tried[:, LEVEL_MOVES:].clip(0)
        costs = [np.mean([cost(*each, weights, states)[0] for each in sample]) for weights in tried]
        mean[:] = np.average(tried[np.argsort(costs)[:PARENTS]], axis=0, weights=shares)
        print(f"{family}: about {math.exp(np.median(costs)):,.0f}", flush=True)
    return {name: round(weight) for name, weight in zip(FEATURES, mean, strict=True)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("families", nargs="*", default=list(GAMES))
    parser.add_argument("--seconds", type=float, default=120, help="for each family")
    parser.add_argument("--states", type=int, default=50_000, help="for each deal")
    parser.add_argument("--deals", type=int, default=12, help="in each generation")
    options = parser.parse_args()
    for family in options.families:
        tuned = tune(family, options.seconds, options.states, options.deals)
        weight_tables.cache_clear()
        tables = weight_tables() | {family: tuned}
        text = "# Written by benchmarks/tune_search.py. weights.py says what each weight is for.\n"
        for name, table in tables.items():
            text += f"\n[{name}]\n" + "".join(f"{key} = {value}\n" for key, value in table.items())
        WEIGHTS_FILE.write_text(text)


if __name__ == "__main__":
    main()

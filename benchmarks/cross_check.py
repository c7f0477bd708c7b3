"""The Klondike search against the general one, on full-size deals and positions in mid-game."""

import argparse
import random
from collections import Counter

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import load
from ulam.search.core.limits import Limits
from ulam.search.games.general import engine as general
from ulam.search.solver import solve_position


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--deals", type=int, default=10_000)
    parser.add_argument("--positions", type=int, default=3000)
    parser.add_argument("--states", type=int, default=200_000, help="for the general search")
    options, rng, pairs = parser.parse_args(), random.Random(1), Counter[tuple]()
    for number in range(options.deals + options.positions):
        passes = rng.choice([1, 2, 3, *["unlimited"] * 5])
        changes = {"stock.draw": rng.choice([1, 3]), "stock.passes": passes}
        rules = load("klondike", changes | {"foundations.removable": rng.random() < 0.75})
        referee, start = referee_for(rules), deal(rules, Dealer(seed=99), number)
        for _ in range(rng.randint(5, 60) if number >= options.deals else 0):
            if moves := referee.legal_moves(start):
                referee.play(start, rng.choice(moves))
        ours = solve_position(rules, start, Limits(0.5, 1 << 29), True).won
        limits = Limits(5, 1 << 29, states=options.states if ours is False else 20_000)
        pair = ours, general.search(rules, start, limits, False).won
        assert set(pair) != {True, False}, (number, changes)
        pairs[pair] += 1
    print("No contradiction. By (Klondike search, general search), with None for undecided:")
    print(dict(pairs))


if __name__ == "__main__":
    main()

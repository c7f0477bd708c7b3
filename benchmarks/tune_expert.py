"""Fit tables of players/fair/weights.toml, each on the catalogue's games of its kind.

    python benchmarks/tune_expert.py groups-waste limited-stock --seconds 120 --write
    python benchmarks/tune_expert.py klondike-endless-in-packets --also klondike:stock.draw=2

Each step takes one deal. The planner plays it with a random change of the weights, and with its
opposite, and the weights move towards the better (SPSA). Games on which the two seldom differ are
seldom drawn. The steps are noisy, and may spoil a table that was well fitted, so compare the two.
"""

import argparse
import math
import random
import re
import time
from collections import defaultdict

from expert import games_with_hidden_cards, sample_of_games
from tune import game

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.expert import EVERY, Expert
from ulam.players.fair.roster import expert_encoding
from ulam.players.fair.weights import WEIGHTS

SEED = 4_000_000  # No figure uses it.
ROLLOUTS = 2
NEAR_MISS = 0.6  # What a loss is worth if it leaves no card out.
RATE = 0.15
FINE = "dig|gap|tall|hosts|locks|heads"  # These weights count many times, so they change by less.
FIXED = """breadth patience dives tidy horizon ahead win hindsight card ending routes variety trust
    slowness""".split()
SECONDS_IN_A_ROW = 0.1  # On one game, whose plan is slow to make.


def rounded(weights, like):
    return {n: round(w, 1 if isinstance(like[n], float) else None) for n, w in weights.items()}


def merit(kind, weights, rules, start):
    WEIGHTS.change(kind, rounded(weights, WEIGHTS.tables[kind]))
    sums = Expert(rules, start, 0, False, SEED, 1).planners_games(ROLLOUTS, EVERY)
    left = sums["left"] / rules.deck.size
    return float((1 - NEAR_MISS) * sums["wins"] - NEAR_MISS * left) / ROLLOUTS


def tune(kind, games, seconds):
    """Changes the table in place, and counts the steps."""
    weights = {name: w for name, w in WEIGHTS.tables[kind].items() if name not in FIXED}
    least = {name: 1 if re.search(FINE, name) else 4 for name in weights}
    interest = dict.fromkeys(games, 0.2)
    merit(kind, weights, games[0], deal(games[0], Dealer(SEED), 1))  # Load the kernels.
    deadline, steps = time.process_time() + seconds, 0
    while (left := (deadline - time.process_time()) / seconds) > 0:
        (rules,) = random.choices(games, [*interest.values()])
        began, gaps = time.process_time(), []
        while (took := time.process_time() - began) < SECONDS_IN_A_ROW:
            start = deal(rules, Dealer(SEED), random.randrange(10**9))
            sizes = {n: least[n] + abs(w) / 3 for n, w in weights.items()}
            change = {n: random.choice([-size, size]) for n, size in sizes.items()}
            up, down = ({n: w + sign * change[n] for n, w in weights.items()} for sign in (1, -1))
            gaps.append(merit(kind, up, rules, start) - merit(kind, down, rules, start))
            weights = {n: w + RATE * left * gaps[-1] * change[n] for n, w in weights.items()}
            if "step" in weights:  # At a higher effort, free moves would fill its routes.
                weights["step"] = max(weights["step"], 1)
        steps += len(gaps)
        gain = sum(map(abs, gaps)) / len(gaps) / math.sqrt(took / SECONDS_IN_A_ROW)
        interest[rules] = 0.01 + (interest[rules] + gain) / 2
    WEIGHTS.change(kind, rounded(weights, WEIGHTS.tables[kind]))
    return steps


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="+", choices=WEIGHTS.tables)
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time, for each table")
    parser.add_argument("--also", nargs="+", type=game, default=[], help="games with changes")
    parser.add_argument("--without", type=int, help="the games of `expert.py catalogue --seed N`")
    parser.add_argument("--write", action="store_true", help="put the results in their file")
    given, games = parser.parse_args(), defaultdict(list)
    left_out = [] if given.without is None else sample_of_games(given.without)
    for rules in [*games_with_hidden_cards(), *given.also]:
        if rules not in left_out:
            games[expert_encoding(rules, deal(rules, Dealer(), 1)).kind_of(rules)].append(rules)
    for kind in given.tables:
        if not games[kind]:
            parser.error(f"no game of the catalogue uses {kind}, so name one with --also")
        steps, path = tune(kind, games[kind], given.seconds), WEIGHTS.path
        text = f"[{kind}]\n" + "".join(f"{n} = {w}\n" for n, w in WEIGHTS.tables[kind].items())
        print(f"{steps} steps on {len(games[kind])} games:", " ".join(text.split()), flush=True)
        if given.write:
            path.write_text(re.sub(rf"\[{kind}\]\n(.+\n)*", text, path.read_text()))


if __name__ == "__main__":
    main()

"""How many games of the catalogue does the solver decide?

    python benchmarks/catalogue.py results.jsonl --since 8593bd2
    python benchmarks/catalogue.py results.jsonl braid carpet --deals 20 --seconds 0.2

A game passes if at most 2 of its deals stay undecided, so it stops at the third. Each finished game
is added to the file, and is not run again with the same settings. So a run may be stopped at any
time. The games come in an order drawn from the seed, which makes any unfinished run a fair sample.
"""

import argparse
import json
import random
import subprocess
import time
from collections import Counter
from pathlib import Path

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rules.labels import FOLDER
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.search.core.limits import Limits
from ulam.search.roster import search_for
from ulam.search.solver import solve_position

MOST_UNDECIDED = 2
MEMORY = 10**9


def games_at(commit):
    listing = ["git", "-C", FOLDER, "ls-tree", "--name-only", commit]
    return {Path(name).stem for name in subprocess.check_output(listing, text=True).split()}


def measure(rules, deals, seconds, seed):
    verdicts, spent = Counter(), 0.0
    for number in range(1, deals + 1):
        start = deal(rules, Dealer(seed), number)
        found = solve_position(rules, start, Limits(seconds, MEMORY), False)
        verdicts[found.won], spent = verdicts[found.won] + 1, spent + found.seconds
        if verdicts[None] > MOST_UNDECIDED:
            break
    return {
        "won": verdicts[True],
        "lost": verdicts[False],
        "undecided": verdicts[None],
        "spent": round(spent, 2),
        "search": "+".join(stage.name for stage in search_for(rules, start)),
    }


def report(rows, games):
    by_search = Counter((row["search"], row["undecided"] <= MOST_UNDECIDED) for row in rows)
    for search in sorted({search for search, _ in by_search}):
        passed = by_search[search, True]
        print(f"{passed:4} of {passed + by_search[search, False]:4}  {search}")
    passed = sum(count for (_, passes), count in by_search.items() if passes)
    share = f"{passed / max(len(rows), 1):.1%}"
    print(f"{passed} of {len(rows)} games pass ({share}), and {games - len(rows)} are yet to run.")


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("results", type=Path)
    parser.add_argument("games", nargs="*", help="by default, all with choices")
    parser.add_argument("--since", metavar="COMMIT", help="leave out the games that it had")
    parser.add_argument("--deals", type=int, default=50)
    parser.add_argument("--seconds", type=float, default=1.0, help="for a deal")
    parser.add_argument("--seed", type=int, default=26)
    parser.add_argument("--sample", type=int, default=10**9, help="stop at so many games")
    parser.add_argument("--stop-after", type=float, default=1e9, help="seconds, between games")
    given, began = parser.parse_args(), time.monotonic()
    settings = {"deals": given.deals, "seconds": given.seconds, "seed": given.seed}
    names = {*(given.games or ulam.games())} - (games_at(given.since) if given.since else set())
    lines = given.results.read_text().splitlines() if given.results.exists() else []
    rows = {row["game"]: row for row in map(json.loads, lines) if row.items() >= settings.items()}
    for name in sorted(
        names - {*rows}, key=lambda name: random.Random(f"{given.seed} {name}").random()
    ):
        if len(names & {*rows}) >= given.sample or time.monotonic() - began > given.stop_after:
            break
        rules = ulam.load(name)
        if not isinstance(rules, Rules) or is_captive(rules):
            names.remove(name)
            continue
        rows[name] = {"game": name, **measure(rules, **settings), **settings}
        with given.results.open("a") as file:
            print(json.dumps(rows[name]), file=file)
        print(f"{name:32}", *(f"{rows[name][k]:3} {k}" for k in ("won", "lost", "undecided")))
    report([row for name, row in rows.items() if name in names], len(names))


if __name__ == "__main__":
    main()

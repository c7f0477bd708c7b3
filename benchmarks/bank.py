"""How long a bank takes, its grades, and how many deals it passes over that `solve` wins."""

import argparse
import itertools
import json
import time
from collections import Counter

from common import ULAM, heading, measured, row

import ulam


def speed() -> None:
    command = [*ULAM, "bank", "klondike", "--workers", 1, "--count"]
    measured([*command, 20])
    output, seconds, _ = measured([*command, 1000])
    rows = [json.loads(line) for line in output.splitlines()]
    valid = sum(ulam.verify("klondike", each, each).valid for each in rows)
    print(f"{len(rows):,} deals in {seconds:.1f} s; {valid:,} solutions verify")
    print(dict(Counter(each["grade"] for each in rows)))


def misses(games: list[str], deals: int) -> None:
    heading("Game", "Deals", "In the bank", "Others that `solve` wins", "Seconds a deal")
    for game in games:
        ulam.solve(game, number=1, seconds=0.01)
        began = time.process_time()
        numbers = (each.number for each in ulam.bank(game, deals, workers=1))
        held = set(itertools.takewhile(lambda number: number <= deals, numbers))
        seconds = (time.process_time() - began) / deals
        others = [ulam.solve(game, number=n).verdict for n in range(1, deals + 1) if n not in held]
        row(game, deals, len(held), others.count("winnable"), f"{seconds:.2f}")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", help="count their misses, in place of timing Klondike")
    parser.add_argument("--deals", type=int, default=100)
    options = parser.parse_args()
    if options.games:
        misses(options.games, options.deals)
    else:
        speed()

"""Fit one table of a weights.toml by an evolution strategy.

    python benchmarks/tune.py general cells free-cell bakers-game --seconds 300 --write

Each generation tries random changes and their opposites on the same fresh deals, of seeds that no
figure uses, and moves towards the best. Only the weights that the table lists are changed.
"""

import argparse
import itertools
import math
import re
import time
from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.limits import Limits
from ulam.search.core.stages import run_stages
from ulam.search.core.weights import WeightsFile
from ulam.search.games import families
from ulam.search.games.beam import weights as beam
from ulam.search.games.freecell import weights as freecell
from ulam.search.games.general import weights as general
from ulam.search.games.general.engine import GENERAL
from ulam.search.roster import search_for

FIRST_SEED = 4_000_000
POPULATION, PARENTS = 14, 5
SHARES = np.log((PARENTS + 0.5) / np.r_[1 : PARENTS + 1])
OVERHEAD = 1000  # What setting a search up costs, in positions.
# The beam's ways of counting levels and moves.
FIXED = "early_steps late_steps patience per_move least_width".split()
NEVER_NEGATIVE = re.compile("step|level_.*|cluster")


def search_cost(names, per_move, rules, start, states):
    """The logarithm of the positions searched, and something for each move of the win.

    None for a lost deal, to which the order of search matters little.
    """
    stage = next(each for each in (*search_for(rules, start), GENERAL) if each.name in names)
    found = run_stages((stage,), rules, start, Limits(math.inf, 1 << 28, states=states), True)
    if found.won is False:
        return None
    if found.won is None:
        return math.log(10 * states) + per_move * 2 * rules.deck.size
    return math.log(found.states + OVERHEAD) + per_move * len(found.line.moves)


class Subject(NamedTuple):
    file: WeightsFile
    cost: Callable
    deals: int  # In each generation.
    least_step: float = 3
    decimals: int | None = None  # None for whole numbers.


SUBJECTS = {
    "general": Subject(general.WEIGHTS, partial(search_cost, ["general"], 1 / 300), 12),
    "castle": Subject(general.WEIGHTS, partial(search_cost, ["castle"], 0), 12),
    "beam": Subject(beam.WEIGHTS, partial(search_cost, ["beam", "partial-beam"], 0), 12, 1, 1),
    "freecell": Subject(freecell.WEIGHTS, partial(search_cost, ["freecell"], 1 / 25), 300, 0.4, 1),
    "families": Subject(families.WEIGHTS_FILE, partial(search_cost, ["family"], 0), 20),
}


def tune(subject, title, games, seconds, states):
    """Changes the table in place."""
    table = subject.file.tables[title]
    names, random = [name for name in table if name not in FIXED], np.random.default_rng()
    mean = np.array([table[name] for name in names], float)
    lowest = [0 if NEVER_NEGATIVE.fullmatch(name) else -math.inf for name in names]
    dealer = Dealer(FIRST_SEED + int(random.integers(10**9)))
    deals = ((rules, deal(rules, dealer, n)) for n, rules in enumerate(itertools.cycle(games), 1))
    open_deals = (each for each in deals if subject.cost(*each, states) is not None)

    def use(values):
        rounded = [round(value, subject.decimals) for value in values.tolist()]
        subject.file.change(title, dict(zip(names, rounded, strict=True)))

    def mean_cost(values, sample):
        use(values)
        return np.mean([subject.cost(*each, states) or 0 for each in sample])

    next(open_deals)  # The time begins once the kernels are loaded.
    deadline = time.process_time() + seconds
    while (left := (deadline - time.process_time()) / seconds) > 0:
        sample = [*itertools.islice(open_deals, subject.deals)]
        spread = (subject.least_step + abs(mean) / 4) * (0.5 + left)
        steps = random.normal(size=(POPULATION // 2, len(mean))) * spread
        tried = np.maximum(mean + np.vstack([steps, -steps]), lowest)
        costs = [mean_cost(values, sample) for values in tried]
        if len(set(costs)) == 1 and left > 0.9:
            raise SystemExit("No change made any difference. Do these games use this table?")
        best = np.average(tried[np.argsort(costs)[:PARENTS]], axis=0, weights=SHARES)
        mean += (best - mean) * left  # Late steps are short, so that noise averages out.
        use(mean)
        print(f"median cost {np.median(costs):.3f}", flush=True)


def game(text):
    name, *changes = text.split(":")
    return ulam.load(name, dict(change.split("=") for change in changes))


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("subject", choices=SUBJECTS)
    parser.add_argument("table")
    parser.add_argument("games", nargs="+", type=game, help="that use the table")
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time")
    parser.add_argument("--states", type=int, default=50_000, help="for a search of one deal")
    parser.add_argument("--write", action="store_true", help="put the result in its file")
    given = parser.parse_args()
    subject = SUBJECTS[given.subject]
    if given.table not in subject.file.tables:
        parser.error(f"the tables are {', '.join(subject.file.tables)}")
    table, path = subject.file.tables[given.table], subject.file.path
    tune(subject, given.table, given.games, given.seconds, given.states)
    print(*(f"{name} = {value}" for name, value in table.items()), sep="\n")
    if given.write:
        before, heading, rest = path.read_text("utf-8").partition(f"[{given.table}]\n")
        for name, value in table.items():  # In place, so that comments stay.
            rest = re.sub(rf"^{name} = \S+", f"{name} = {value}", rest, count=1, flags=re.MULTILINE)
        path.write_text(before + heading + rest, "utf-8")


if __name__ == "__main__":
    main()

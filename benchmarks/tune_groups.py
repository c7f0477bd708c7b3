"""Fit a table of weights of search/games/groups, on the catalogue's games of its kind.

    python benchmarks/tune_groups.py waste rows --seconds 120 --write
    python benchmarks/tune_groups.py one-pass --counts

One table serves games far more unlike than those of tune.py, so each step takes one deal. A narrow
beam runs on it with a random change of the weights, and with its opposite, and the weights move
towards the better (SPSA). Games on which the two seldom differ are seldom drawn.
"""

import argparse
import math
import random
import re
import time
from collections import defaultdict

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rulebook import book
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import HOME_KINDS
from ulam.search.core.limits import Limits
from ulam.search.games.groups.counts import weights as counts
from ulam.search.games.groups.counts.form import form_at
from ulam.search.games.groups.counts.runs import CountsBeam
from ulam.search.games.groups.runs import GroupsBeam
from ulam.search.games.groups.traits import gathered
from ulam.search.games.groups.weights import NAMES, ROLES, WEIGHTS, kind_of, role_of, space_of

SEED = 4_000_000  # No figure uses it.
WIDTHS = 0.5, 1, 2  # Times the beam's first.
MOST_WORK = 40_000
NEAR_MISS = 0.6  # What a loss is worth if it leaves no card out.
RATE = 0.12
# These weights count many times, so they change by less.
FINE = "dig|gap|tall|hosts|locks|^heads|ready|places|stuck|low|home"
DEALS_IN_A_ROW = 6  # Of one game, whose plan is slow to make.


def merit(beam, weights, width):
    found, _ = beam.run(weights, width, Limits(math.inf, 1 << 28, states=MOST_WORK), beam.outset)
    return found.won or NEAR_MISS * beam.runs["most_placed"][0] / beam.plans["cards"][0]


def names_in_use(table, rules):
    """Weights that make no difference to a game would only drift."""
    piles = table_of(rules)
    in_play = [name for name, pile in piles.piles.items() if pile.kind not in HOME_KINDS]
    roles = {ROLES[role_of(piles, name)] for name in in_play}
    roles |= {"again"} if gathered(piles) else set()
    spaces = {NAMES[space_of(piles, name)] for name in in_play}
    return [
        name
        for name in table
        if name != "stall"
        and (name in spaces or not name.endswith("_pile"))
        and name.split("_")[0] not in {*ROLES} - roles
    ]


def tune(beam_of, table, games, seconds):
    interest = dict.fromkeys(games, 1.0)
    merit(beam_of(games[0], deal(games[0], Dealer(SEED), 1)), table, 1)  # Load the kernels.
    deadline, steps = time.process_time() + seconds, 0
    while (left := (deadline - time.process_time()) / seconds) > 0:
        (rules,) = random.choices(games, [*interest.values()])
        names = names_in_use(table, rules) if beam_of is GroupsBeam else [*table]
        began, gaps = time.process_time(), 0.0
        for _ in range(DEALS_IN_A_ROW):
            beam = beam_of(rules, deal(rules, Dealer(SEED), random.randrange(10**9)))
            least = {name: 1 if re.search(FINE, name) else 3 for name in names}
            change = {n: random.choice([-1, 1]) * (least[n] + abs(table[n]) / 4) for n in names}
            tried = [table | {n: table[n] + sign * change[n] for n in names} for sign in (1, -1)]
            width = int(random.choice(WIDTHS) * beam.first_width)
            gap = merit(beam, tried[0], width) - merit(beam, tried[1], width)
            table |= {name: table[name] + RATE * left * gap * change[name] for name in names}
            gaps, steps = gaps + abs(gap), steps + 1
        gain = gaps / math.sqrt(time.process_time() - began) / 10
        interest[rules] = 0.02 + (interest[rules] + gain) / 3
    return steps


def main():
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tables", nargs="+")
    parser.add_argument("--counts", action="store_true", help="those of the game by counts")
    parser.add_argument("--seconds", type=float, default=120, help="of CPU time, for each table")
    parser.add_argument("--write", action="store_true", help="put the results in their file")
    given, games = parser.parse_args(), defaultdict(list)
    beam_of, file = (CountsBeam, counts.WEIGHTS) if given.counts else (GroupsBeam, WEIGHTS)
    for rules in map(ulam.load, ulam.games()):
        if isinstance(rules, Rules) and book.covers(rules):
            start = deal(rules, Dealer(SEED), 1)
            if given.counts == bool(form_at(rules, start)):
                kind = CountsBeam(rules, start).kind if given.counts else kind_of(table_of(rules))
                games[kind].append(rules)
    for kind in given.tables:
        table, path = file.tables[kind], file.path
        steps = tune(beam_of, table, games[kind], given.seconds)
        text = f"[{kind}]\n" + "".join(f"{name} = {round(w, 1)}\n" for name, w in table.items())
        print(f"{steps} steps on {len(games[kind])} games:", " ".join(text.split()), flush=True)
        if given.write:
            path.write_text(re.sub(rf"\[{kind}\]\n(.+\n)*", text, path.read_text()))


if __name__ == "__main__":
    main()

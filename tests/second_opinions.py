"""Check a special search against brute force or the general search."""

import math
import random
from collections import Counter
from dataclasses import replace

from helpers import LIMITS, wander, wins

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.stages import run_stages
from ulam.search.games.general.engine import GENERAL
from ulam.search.solver import solve_position

BRIEF = replace(LIMITS, seconds=math.inf, states=30_000)


def alone(stage, rules, start, limits=BRIEF, moves=True):
    return run_stages((stage,), rules, start, limits, moves)


def general(rules, start):
    return alone(GENERAL, rules, start, moves=False).won


def check_hard_deal(rules, number, won):
    """The solver decides a deal that is beyond a brief turn of the general search."""
    start = deal(rules, Dealer(7001), number)
    found = solve_position(rules, start, replace(LIMITS, seconds=math.inf), True)
    assert found.won is won
    assert not won or wins(rules, start, found.line.moves)


def verdicts(stage, seed, count, rules_from, judge):
    """Wins must replay, and the judge must find no win where the search claims a loss."""
    rng, counts = random.Random(seed), Counter()
    for number in range(count):
        rules = rules_from(rng)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4, 15]))
        assert stage.covers(rules, start), (rules, number)
        found = alone(stage, rules, start)
        if found.won:
            assert wins(rules, start, found.line.moves), (rules, number)
        elif found.won is False:
            found.won = judge(rules, start)
            assert not found.won, (rules, number)
        counts[found.won] += 1
    return counts

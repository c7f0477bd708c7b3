"""Check a special search against brute force or the general search."""

import math
import random
from collections import Counter
from dataclasses import replace

from helpers import LIMITS, wander, wins

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.workspace import Found
from ulam.search.games.general.engine import GeneralSearch
from ulam.search.solver import solve_position

BRIEF = replace(LIMITS, seconds=math.inf, states=30_000)


class GivesUp:
    def warm_up(self, *_):
        pass

    def search(self, *_, **__):
        return Found(None, 0)


def general(rules, start):
    return GeneralSearch().search(rules, start, BRIEF, False).won


def check_hard_deal(rules, number, won):
    """The solver decides it within limits that leave the general search undecided."""
    start, limits = deal(rules, Dealer(7001), number), replace(LIMITS, states=100_000)
    assert GeneralSearch().search(rules, start, limits, False).won is None
    found = solve_position(rules, start, limits, True)
    assert found.won is won
    assert not won or wins(rules, start, found.line.moves)


def verdicts(search, seed, count, rules_from, judge):
    """Wins must replay, and the judge must find no win where the search claims a loss."""
    rng, counts = random.Random(seed), Counter()
    for number in range(count):
        rules = rules_from(rng)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4, 15]))
        found = search.search(rules, start, BRIEF, True)
        if found.won:
            assert wins(rules, start, found.line.moves), (rules, number)
        elif found.won is False:
            found.won = judge(rules, start)
            assert not found.won, (rules, number)
        counts[found.won] += 1
    return counts

import random
from collections import Counter
from contextlib import suppress
from dataclasses import replace

import pytest
from helpers import LIMITS, brute_force, wander, wins
from second_opinions import alone, general

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.games.in_suit.engine import IN_SUIT
from ulam.search.roster import search_for
from ulam.search.solver import solve_position

pytestmark = pytest.mark.thorough


def in_suit(rng, suits=(1, 2, 2, 3), ranks=(4, 5, 6), piles=(1, 2, 3, 4)):
    pick = rng.choice
    while True:
        cells = pick([0, 0, 0, 1, 1, 2, 3])
        changes = {
            "deck.suits": pick(suits),
            "deck.ranks": pick(ranks),
            "tableau.piles": pick(piles),
            "tableau.direction": "down" if cells else "up-or-down",
            "tableau.spaces": pick(["any", "any", "kings", "none"]),
            "tableau.hidden": pick([False, False, True]),
            "tableau.deal": pick([*["plain"] * 5, "kings-sink", "home-if-able"]),
            "foundations.laid_out": pick(["", "", "A", "AC"]),
            "foundations.removable": pick([False, False, True]),
            "cells.count": cells,
            "cells.filled": rng.randint(0, cells),
        }
        with suppress(ulam.UlamError):
            return ulam.load("fortress", changes)


def agreed(count, judge, **sizes):
    """Its wins come with no moves, so the judge must confirm those too."""
    rng, counts = random.Random(count), Counter()
    for number in range(count):
        rules = in_suit(rng, **sizes)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4, 15]))
        assert IN_SUIT.covers(rules, start), rules
        verdict = judge(rules, start)
        if verdict is not None:
            assert alone(IN_SUIT, rules, start, LIMITS, False).won is verdict, (rules, number)
        counts[verdict] += 1
    return min(counts[True], counts[False])


def test_agrees_with_brute_force_on_small_decks():
    assert agreed(400, lambda rules, start: brute_force(rules, start, 1000)) > 80


@pytest.mark.parametrize("count", [2000, pytest.param(40_000, marks=pytest.mark.slow)])
def test_agrees_with_the_general_search_where_runs_grow_long(count):
    assert (
        agreed(count, general, suits=(1, 2, 3), ranks=(8, 10, 13), piles=(3, 4, 5, 6)) > count / 5
    )


@pytest.mark.parametrize("game", ["fortress", "eight-off", "free-fan"])
def test_a_later_stage_finds_the_moves_of_a_win(game):
    rules = ulam.load(game)
    starts = (deal(rules, Dealer(), number) for number in range(1, 99))
    start = next(each for each in starts if alone(IN_SUIT, rules, each, moves=False).won)
    assert IN_SUIT in search_for(rules, start)
    assert alone(IN_SUIT, rules, start, moves=True).won is None
    found = solve_position(rules, start, replace(LIMITS, states=10**6), True)
    assert wins(rules, start, found.line.moves)


@pytest.mark.parametrize(
    "change",
    [{"tableau.wraps": True}, {"cells.count": 1}, {"tableau.limit": 7}, {"tableau.groups": "runs"}],
)
def test_declines_rules_that_its_arguments_leave_out(change):
    rules = ulam.load("fortress", change)
    assert not IN_SUIT.covers(rules, deal(rules, Dealer(), 1))

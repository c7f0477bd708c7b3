import math
import random
from collections import Counter
from dataclasses import replace

import pytest
from helpers import LIMITS, brute_force, wander, wins

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.canfield.engine import CanfieldSearch
from ulam.search.general.engine import GeneralSearch
from ulam.search.roster import search_for

CANFIELD = CanfieldSearch()
BRIEF = replace(LIMITS, seconds=math.inf, states=30_000)


def verdicts(seed, count, ranks, judge):
    """Wins must replay, and the judge must find no win where the search claims a loss."""
    rng, counts = random.Random(seed), Counter()
    for number in range(count):
        changes = {
            "deck.ranks": (size := rng.choice(ranks)),
            "tableau.piles": rng.choice([1, 2, 2, 3, 4]),
            "reserve.size": rng.randint(1, size + 3),
            "stock.draw": rng.choice([1, 2, 3, 3, 4, 5]),
            "foundations.base": rng.choice(["ace", "dealt"]),
        }
        rules = ulam.load("canfield", changes)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4, 15]))
        assert CANFIELD.covers(rules, start)
        found = CANFIELD.search(rules, start, BRIEF, True)
        if found.won:
            assert wins(rules, start, found.line.moves), (changes, number)
        elif found.won is False:
            found.won = judge(rules, start)
            assert not found.won, (changes, number)
        counts[found.won] += 1
    return counts


def general(rules, start):
    return GeneralSearch().search(rules, start, BRIEF, False).won


def test_agrees_with_brute_force_on_small_decks():
    counts = verdicts(1, 150, [3, 4, 5], lambda *given: brute_force(*given, 500))
    assert min(counts[True], counts[False]) > 20


def test_agrees_with_the_general_search_on_larger_decks():
    counts = verdicts(2, 400, [6, 7, 9, 13], general)
    assert min(counts[True], counts[False]) > 100


@pytest.mark.parametrize(
    "change",
    [
        {"stock.passes": 3},
        {"foundations.removable": True},
        {"waste.uncovers": False},
        {"tableau.wraps": True},
        {"tableau.depth": 3},
    ],
)
def test_leaves_other_rules_and_unbuilt_piles_alone(change):
    rules = ulam.load("canfield", change)
    assert isinstance(search_for(rules, deal(rules, Dealer(), 1)), GeneralSearch)

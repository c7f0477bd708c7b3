from contextlib import suppress

import pytest
from helpers import LIMITS, brute_force
from second_opinions import GivesUp, check_hard_deal, general, verdicts

import ulam
from ulam.search.core.turns import Budget
from ulam.search.core.workspace import Found
from ulam.search.games.kings import counted, engine
from ulam.search.games.kings.plan import HOME, covers, encode

ALONE = engine.KingsSearch(GivesUp())


class OnlyCounts:
    def search(self, rules, start, limits, moves):
        assert covers(rules)
        won, _ = engine._run(counted.advance, HOME, *encode(rules, start), Budget(limits))
        return Found(False if won is False else None, 0)


def rules_with(ranks, cells):
    def rules_from(rng):
        pick = rng.choice
        while True:
            suits, copies = pick([2, 3, 4, 4]), pick([1, 2, 2])
            changes = {
                "deck.suits": suits,
                "deck.ranks": pick(ranks) + 2 * (suits * copies <= 4),
                "deck.copies": copies,
                "tableau.piles": pick([suits * copies, 3, 4, 6]),
                "tableau.deal": pick(["kings-start-piles", "kings-sink", "plain"]),
                "foundations.removable": pick([True, True, False]),
                "foundations.laid_out": pick(["", "", "", "A"]),
                "cells.count": pick(cells),
                "cells.filled": pick([0, 0, 0, 1]),
            }
            with suppress(ulam.UlamError):
                return ulam.load("kings", changes)

    return rules_from


@pytest.mark.parametrize("search", [ALONE, OnlyCounts()])
def test_agrees_with_brute_force_on_small_decks(search):
    def judge(rules, start):
        return brute_force(rules, start, 500)

    assert verdicts(search, 1, 200, rules_with([3, 4], [0, 1, 2]), judge)[False] > 30


@pytest.mark.parametrize("count", [600, pytest.param(10_000, marks=pytest.mark.slow)])
def test_agrees_with_the_general_search_and_leaves_it_little(count):
    counts = verdicts(ALONE, count, count, rules_with([5, 6, 8], [1, 2, 3, 4]), general)
    assert min(counts[True], counts[False]) > count / 5 > 4 * counts[None]


@pytest.mark.parametrize("count", [300, pytest.param(20_000, marks=pytest.mark.slow)])
def test_the_easier_game_loses_no_deal_that_is_won(count):
    def judge(rules, start):
        found = ALONE.search(rules, start, LIMITS, False)
        return found.won

    counts = verdicts(OnlyCounts(), count, count, rules_with([7, 9, 11], [2, 3, 4, 5]), judge)
    assert counts[False] > count / 5


@pytest.mark.parametrize(("number", "won"), [(110, False), (476, False), (6, True)])
def test_decides_deals_that_the_general_search_does_not(number, won):
    check_hard_deal(ulam.load("kings"), number, won)

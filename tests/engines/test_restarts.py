from dataclasses import replace

import pytest
from helpers import random_rules, wins
from second_opinions import BRIEF, GivesUp, general, verdicts

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core import turns
from ulam.search.core.turns import Budget, take_turns
from ulam.search.core.variety import factors
from ulam.search.core.workspace import Found
from ulam.search.games.general import restarts
from ulam.search.games.general.engine import GeneralSearch
from ulam.search.solver import solve_position


def test_the_first_run_keeps_its_weights_and_later_ones_are_fixed():
    assert factors(0, 3) == [1, 1, 1]
    assert factors(1, 2) == [0.39609639294781857, 1.864553966164999]


def test_only_the_complete_search_declares_a_loss():
    def gives_up(limits):
        return Found(None, 5)

    assert take_turns(gives_up, iter([Found(False, 7)]), Budget(BRIEF)) == Found(None, 12)


def test_the_complete_search_gets_all_that_is_left_once_the_runs_end():
    def needs_many(limits):
        return Found(False, 10**6) if limits.states >= 10**6 else Found(None, limits.states + 1)

    found = take_turns(needs_many, iter([]), Budget(replace(BRIEF, states=2 * 10**6)))
    assert found == Found(False, 10**6 + turns.FIRST_TURN + 1)


def test_a_restarts_win_replays(monkeypatch):
    monkeypatch.setattr(restarts, "search", GivesUp().search)
    counts = verdicts(restarts.Restarts(), 4, 150, random_rules, general)
    assert counts[True] > 20
    assert not counts[False]


@pytest.mark.parametrize(
    ("game", "number"), [("american-toad", 102), ("gargantua-redeal", 77), ("queenie", 83)]
)
def test_varied_runs_win_deals_that_one_long_run_does_not(game, number):
    rules, limits = ulam.load(game), replace(BRIEF, states=300_000)
    start = deal(rules, Dealer(), number)
    assert GeneralSearch().search(rules, start, limits, False).won is None
    assert wins(rules, start, solve_position(rules, start, limits, True).line.moves)

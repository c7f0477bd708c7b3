"""Deals that are decided in batches get the verdicts that they get one by one."""

import random
import threading
from dataclasses import replace

import numpy as np
import pytest
from catalogue import over_the_catalogue
from family_rules import peaks, random_family_rules
from helpers import LIMITS, random_later_rules, random_rules
from second_opinions import alone
from test_in_suit_search import in_suit
from test_klondike_search import small_klondike

import ulam
from ulam.deals.layout import deal
from ulam.deals.rows import pattern_of, row_blocks
from ulam.deals.shuffle import Dealer
from ulam.engines.outcomes import SKIPPED, UNDECIDED, verdict
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.engines.trials import trial_for
from ulam.search.batch_solver import batch_solver
from ulam.search.core.batches import STATUS
from ulam.search.games.families.peaks_layers import PEAKS_IN_LAYERS
from ulam.search.games.general.engine import GENERAL
from ulam.search.games.in_suit.engine import IN_SUIT
from ulam.search.games.klondike.engine import KLONDIKE
from ulam.search.solver import solve_position

DEALERS = Dealer(5), Dealer(6, riffles=2)
BRIEF = replace(LIMITS, states=3000)


@over_the_catalogue
def test_a_row_is_the_deal_of_its_number(games):
    checked = 0
    for rules in games():
        for dealer in DEALERS:
            if pattern := pattern_of(rules, dealer):
                [(_, rows)] = row_blocks(rules, dealer, 70, 4)
                for number, row in enumerate(rows, 70):
                    piles = {name: row[at].tolist() for name, at in pattern.columns.items()}
                    assert replace(pattern.like, piles=piles) == deal(rules, dealer, number)
                checked += 1
    assert checked > 20


@pytest.mark.parametrize(
    ("stage", "rules_from"),
    [
        (GENERAL, random_rules),
        (GENERAL, random_later_rules),
        (KLONDIKE, small_klondike),
        pytest.param(IN_SUIT, in_suit, marks=pytest.mark.thorough),
        (PEAKS_IN_LAYERS, lambda rng: random_family_rules(peaks, rng)),
    ],
)
def test_a_stage_decides_a_row_as_it_does_a_position(stage, rules_from):
    rng, verdicts = random.Random(27), []
    for _ in range(40):
        rules, dealer = rules_from(rng), rng.choice(DEALERS)
        pattern = pattern_of(rules, dealer)
        if not (pattern and stage.covers(rules, pattern.like) and stage.batch(rules, pattern)):
            continue
        batch, [(_, rows)] = stage.batch(rules, pattern), row_blocks(rules, dealer, 1, 12)
        found, rows = [], rows.take(batch.columns, axis=1)
        while len(found) < len(rows):
            found += batch.decide(rows[len(found) :], BRIEF).tolist()
        expected = [alone(stage, rules, deal(rules, dealer, n), BRIEF, False) for n in range(1, 13)]
        assert found == [STATUS[each.won] for each in expected], rules
        verdicts += [each.won for each in expected]
    assert min(verdicts.count(True), verdicts.count(False)) > 20


def test_klondike_declines_deals_whose_open_cards_are_runs_only_by_luck():
    rules = ulam.load("klondike", {"tableau.hidden": False})
    assert KLONDIKE.batch(rules, pattern_of(rules, Dealer())) is None


@pytest.mark.parametrize(
    "game",
    [
        "klondike-draw-1",
        "bastion",
        "tri-peaks",
        *(
            pytest.param(game, marks=pytest.mark.thorough)
            for game in ("fortress", "seahaven-towers", "free-cell-2-cell", "somerset")
        ),
    ],
)
def test_the_engine_gives_each_wanted_deal_its_own_verdict(game):
    rules, dealer = ulam.load(game), Dealer(3)
    assert batch_solver(rules, dealer, LIMITS.memory)
    trial = trial_for(Question(rules, dealer=dealer, memory=LIMITS.memory))
    wanted = np.arange(150) % 3 > 0
    expected = [
        verdict(solve_position(rules, deal(rules, dealer, number), LIMITS, False).won)
        if is_wanted
        else SKIPPED
        for number, is_wanted in enumerate(wanted, 11)
    ]
    assert len(set(expected)) == 3
    assert trial.outcomes(11, 150, Effort(60), wanted).result.tolist() == expected


def test_a_deal_that_runs_out_of_time_is_undecided_and_the_batch_goes_on():
    trial = trial_for(Question(ulam.load("klondike"), memory=LIMITS.memory))
    hasty = trial.outcomes(1, 100, Effort(1e-9), None).result
    is_open = hasty == UNDECIDED
    assert 0 < is_open.sum() < 40
    assert (hasty == trial.outcomes(1, 100, Effort(60), None).result)[~is_open].all()


def test_open_deals_are_not_counted_once_the_effort_is_over():
    class StopsSoon(threading.Event):
        asked = 0

        def is_set(self):
            self.asked += 1
            return self.asked > 1

    trial = trial_for(Question(ulam.load("free-cell-2-cell"), memory=LIMITS.memory))
    found = trial.outcomes(1, 200, Effort(60, stop=StopsSoon()), None)
    assert found.size < 30
    assert UNDECIDED not in found.result[:-1]

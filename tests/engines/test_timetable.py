import itertools
import random

import pytest
from group_rules import random_groups
from helpers import LIMITS, brute_force, wander, wins
from second_opinions import alone, check_hard_deal

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rules.files import from_data
from ulam.search.core.limits import Budget
from ulam.search.games.families.ladders_timetable import runs
from ulam.search.games.groups.engine import GROUPS
from ulam.search.games.groups.parking import PARKING
from ulam.search.solver import solve_position

pytestmark = pytest.mark.thorough

RUNS = ["A 2 3 4 5 / A 2 3 4 5", "A | 2 3 4 5 / 2 | 4 A 3 5", "AC 2 3 4 5 / 5 4 3 2 A"]


def test_wins_replay_and_few_winnable_positions_are_missed():
    rng, found, winnable = random.Random(1), 0, 0
    for number in range(120):
        changes = {"deck.suits": 2, "deck.ranks": 5, "ladders.runs": rng.choice(RUNS)}
        changes |= {"tableau.piles": rng.randint(1, 3), "tableau.depth": rng.choice([0, 0, 1, 2])}
        rules = ulam.load("sir-tommy", changes)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4]))
        tried = itertools.islice(runs(rules, start, Budget(LIMITS), True), 2)
        if line := next((run.line for run in tried if run.won), None):
            assert wins(rules, start, line.moves), (changes, number)
        found += line is not None
        winnable += line is not None or brute_force(rules, start, 2000) is True
    assert 40 < 0.95 * winnable < found < 120


def parking_rules(rng):
    hand = rng.choice(["stock", "waste"])
    heaps = {"count": rng.randint(1, 3), "build": "any-suit", "step": "any", "sources": hand}
    if rng.random() < 0.3:
        heaps |= {"depth": 1, "refill": "stock" if hand == "stock" else "waste stock"}
    homes = {
        "kind": "foundation",
        "count": 2,
        "build": rng.choice(["any-suit", "same-suit", "red-black"]),
    }
    homes |= rng.choice(
        [{}, {}, {"count": 1, "wraps": True, "limit": "none"}, {"step": "up / up-2", "wraps": True}]
    )
    homes |= {"takes_after": "stock"} if rng.random() < 0.15 else {}
    piles = {"tableau": heaps, "foundations": homes}
    piles |= {"reserve": {"kind": "reserve", "count": 1, "depth": 2}} if rng.random() < 0.3 else {}
    piles |= {"waste": {"kind": "waste", "count": 1, "limit": 1}} if hand == "waste" else {}
    stock = {"plays": True} if hand == "stock" else {"to": "waste"}
    return from_data({"deck": {"suits": 2, "ranks": 5}, "piles": piles, "stock": stock})


def test_wins_in_groups_replay_and_few_are_missed():
    rng, found, winnable = random.Random(2), 0, 0
    for number in range(400):
        is_plain = number % 2
        rules = (
            parking_rules(rng) if is_plain else random_groups(rng, build=["any-suit"], step=["any"])
        )
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4]))
        if PARKING.covers(rules, start):
            tried = itertools.islice(PARKING.run(rules, start, Budget(LIMITS), True), 1)
            line = next((run.line for run in tried if run.won), None)
            assert not line or wins(rules, start, line.moves), (rules, number)
            found += bool(line and is_plain)
            winnable += is_plain and alone(GROUPS, rules, start, LIMITS).won
    assert 60 < 0.9 * winnable < found


def test_there_is_no_timetable_if_a_card_has_no_place():
    changes = {"deck.suits": 1, "deck.ranks": 3, "ladders.runs": "A 2 2"}
    rules = ulam.load("sir-tommy", changes)
    start = deal(rules, Dealer(), 1)
    assert not [*runs(rules, start, Budget(LIMITS), True)]
    assert solve_position(rules, start, LIMITS, True).won is False


@pytest.mark.parametrize(
    ("game", "number"), [("calculation", 6), ("sir-tommy", 60), ("circle-nine", 1)]
)
def test_wins_hard_deals(game, number):
    check_hard_deal(ulam.load(game), number, True)

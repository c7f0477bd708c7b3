"""The searches of games in groups, against brute force and against themselves unpruned."""

# ruff: noqa: E501

import math
import random
from collections import Counter
from dataclasses import replace
from itertools import islice

import pytest
from group_rules import random_groups
from helpers import LIMITS, brute_force, wander, wins
from odd_games import IN_GROUPS
from second_opinions import alone

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.fair.roster import general_encoding
from ulam.rules.catalogue import load
from ulam.rules.files import from_data, parse_rules
from ulam.search.core.limits import Budget
from ulam.search.games.groups.engine import GROUPS, GROUPS_BEAM, complete_stage
from ulam.search.games.groups.plan import Pruning
from ulam.search.games.groups.turns import AFRESH
from ulam.search.roster import search_for
from ulam.search.solver import solve_position

UNPRUNED = complete_stage(Pruning(*[False] * len(Pruning._fields)))
BRIEF = replace(LIMITS, seconds=math.inf, states=20_000)


def positions(seed, games, deals, **tableau):
    rng = random.Random(seed)
    for _ in range(games):
        rules = random_groups(rng, **tableau)
        for number in range(deals):
            yield rules, wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 3, 9]))


def verdict(stage, rules, start):
    found = alone(stage, rules, start, BRIEF)
    assert not found.won or wins(rules, start, found.line.moves), (rules, start)
    return found.won


@pytest.mark.parametrize("games", [60, pytest.param(600, marks=pytest.mark.thorough)])
def test_verdicts_are_those_of_brute_force(games):
    counts = Counter()
    for rules, start in positions(games, games, 3):
        won = verdict(GROUPS, rules, start)  # A win is its own proof.
        if won is False:
            won = brute_force(rules, start, most=300)
            assert not won, (rules, start)
        counts[won] += 1
    assert min(counts[True], counts[False]) > games / 2


@pytest.mark.parametrize("games", [80, pytest.param(1500, marks=pytest.mark.thorough)])
def test_pruning_loses_no_win(games):
    losses = 0
    for rules, start in positions(games + 1, games, 10):
        if alone(GROUPS, rules, start, BRIEF, moves=False).won is False:
            assert not verdict(UNPRUNED, rules, start), (rules, start)
            losses += 1
    assert losses > games


@pytest.mark.parametrize("games", [15, pytest.param(1000, marks=pytest.mark.thorough)])
def test_twin_shifts_lose_no_win(games):
    runs = {"gives": ["runs"], "runs": ["built"], "step": ["down"], "depth": "234"}
    shortened, without = 0, complete_stage(Pruning(twin_shifts=False))
    for rules, start in positions(games + 2, games, 10, build=["any-suit", "red-black"], **runs):
        found = alone(GROUPS, rules, start, BRIEF, moves=False)
        if found.won is False:
            plain = alone(without, rules, start, BRIEF, moves=False)
            assert not plain.won, (rules, start)
            if plain.states > found.states:
                assert not brute_force(rules, start, most=100), (rules, start)
                shortened += 1
    assert shortened > games / 30


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("osmosis", {"piles.reserves.count": 2, "stock.draw": 1, "stock.passes": 2}),
        ("osmosis", {"piles.reserves.count": 1}),
        ("genesis", {"deck.ranks": 4, "piles.reserves.count": 4, "piles.tableau.count": 4}),
        ("osmosis", {"piles.reserves.count": 1, "stock.draw": 2, "stock.passes": 3}),
        (
            "klondike",
            {"tableau.piles": 2, "tableau.groups": "none", "foundations.removable": False},
        ),
    ],
)
def test_homes_in_any_order_and_stocks_in_packets_lose_no_win(game, changes):
    rules, fewer = load(game, {"deck.ranks": 5} | changes), 0
    for start in (deal(rules, Dealer(), number) for number in range(40)):
        found, plain = (alone(each, rules, start, BRIEF) for each in (GROUPS, UNPRUNED))
        assert found.won is not None and plain.won in (found.won, None)
        fewer += found.states < plain.states
    assert fewer > 20


def test_no_card_is_safe_at_home_if_it_might_start_a_spare_one():
    homes = {"count": 3, "depth": "1 0 0", "step": "any", "only": "any / clubs / any"}
    homes["starts_beside"] = "none / none / foundations:2"
    piles = {"foundations": homes, "reserve": {"count": 2, "depth": "3 4"}}
    rules = from_data({"deck": {"suits": 2, "ranks": 4}, "piles": piles})
    for start in (deal(rules, Dealer(), number) for number in range(60)):
        assert verdict(GROUPS, rules, start) == verdict(UNPRUNED, rules, start)


def test_a_win_pieced_together_from_several_runs_replays():
    rules, pieced = load("backbone-plus"), 0
    for number in range(1, 13):
        start, budget = deal(rules, Dealer(7), number), Budget(replace(BRIEF, states=math.inf))
        for run, found in enumerate(islice(GROUPS_BEAM.run(rules, start, budget, True), 9)):
            if found.won:
                assert wins(rules, start, found.line.moves)
                pieced += run % AFRESH > 0
                break
    assert pieced


def test_the_beam_finds_nearly_all_small_wins():
    winnable = [each for each in positions(2, 40, 3) if verdict(GROUPS, *each)]
    assert sum(bool(verdict(GROUPS_BEAM, *each)) for each in winnable) > 0.9 * len(winnable) > 20


def test_whole_games_are_won_and_lost():
    verdicts = Counter()
    for rules in IN_GROUPS:
        start = deal(rules, Dealer(), 1)
        found = solve_position(rules, start, replace(BRIEF, states=100_000), True)
        assert not found.won or wins(rules, start, found.line.moves), rules.name
        verdicts[found.won] += 1
    assert verdicts[True] >= 6 and verdicts[False] >= 1


WRITTEN_OUT = {
    "klondike": """
        piles.tableau = {count = 7, depth = "1 2 3 4 5 6 7", face_down = "all", gives = "runs", starts = "K"}
        piles.foundations = {count = 4, gives = "top"}
        piles.waste.count = 1
        stock = {to = "waste", draw = 3, passes = "unlimited"}
    """,
    "free-cell": """
        piles.cells.count = 4
        piles.foundations.count = 4
        piles.cascades = {kind = "tableau", count = 8, depth = "7 7 7 7 6 6 6 6"}
    """,
    "spider": """
        deck.copies = 2
        piles.tableau = {count = 10, depth = "6 6 6 6 5 5 5 5 5 5", face_down = "all", build = "any-suit", gives = "runs", runs = "same-suit"}
        piles.foundations = {count = 8, starts = "K", step = "down", at_once = "all"}
        stock = {to = "tableau", needs_full_piles = true}
    """,
}


@pytest.mark.parametrize(
    "name",
    [
        pytest.param(name, marks=pytest.mark.thorough) if "spider" in name else name
        for name in WRITTEN_OUT
    ],
)
def test_a_game_written_out_in_groups_gets_its_own_search_and_counts(name):
    results = []
    for rules in (load(name), parse_rules(WRITTEN_OUT[name])):
        starts = [deal(rules, Dealer(), number) for number in (1, 2)]
        found = [solve_position(rules, start, BRIEF, False) for start in starts]
        stages = [stage.name for stage in search_for(rules, starts[0])]
        results.append((stages, starts, [(each.won, each.states) for each in found]))
    assert results[0] == results[1]
    assert "groups" not in results[0][0]


def test_four_decks_in_the_shorthand_are_solved_and_played():
    rules = load("carnation")
    start = deal(rules, Dealer(), 1)
    assert wins(rules, start, solve_position(rules, start, LIMITS, True).line.moves)
    assert general_encoding(rules) is general_encoding(load("bristol"))

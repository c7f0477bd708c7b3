import random
import tracemalloc
from collections import Counter
from dataclasses import replace

import numba
import numpy as np
import pytest
from helpers import brute_force, random_later_rules, random_rules, wander, wins
from second_opinions import BRIEF, alone, general, verdicts

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.search.core.limits import Budget
from ulam.search.core.workspace import release_workspace
from ulam.search.games.beam import engine, plan
from ulam.search.games.beam.blame import blamed
from ulam.search.games.beam.engine import BEAM, PARTIAL_BEAM
from ulam.search.games.beam.form import can_play, honours
from ulam.search.games.beam.waste import cost_on_waste
from ulam.search.games.beam.weights import IN_WASTE, Weights, weights_for
from ulam.search.games.groups.engine import GROUPS
from ulam.search.solver import solve_position

pytestmark = pytest.mark.thorough

ANY_LENGTH = replace(BEAM, covers=lambda rules, start: honours(rules))


def small_rules(rng, decks, further=False):
    """Any mix of the rules that the beam honours, and perhaps ranks that wrap or skipped spaces."""
    pick = rng.choice
    while True:
        suits, ranks, copies = pick(decks)
        kind = pick(["cards", "cards", "whole-suits", "whole-suits", "whole-piles"])
        to, reserve = pick(["none", "waste", "tableau", "tableau"]), pick([0, 0, 0, 2])
        builds = ["any-suit"] * 4 + ["red-black", "same-suit", "same-colour", "other-suit"]
        data = {
            "deck": {"suits": suits, "ranks": ranks, "copies": copies},
            "tableau": {
                "piles": pick([2, 3, 3, 4]),
                "depth": "rest" if to == "none" else pick([1, 2, 3, "stair"]),
                "hidden": pick([True, False]),
                "build": pick(builds),
                "groups": pick(["none", "runs", "same-suit", "same-suit"]),
                "spaces": pick(["any", "any", "kings"]),
            },
            "foundations": {"kind": kind},
            "stock": {"to": to},
            "reserve": {"size": reserve, "stacked": bool(reserve) and pick([True, False])},
        }
        if kind == "cards":
            data["foundations"] |= pick([{}, {}, {"base": "dealt"}, {"laid_out": "A"}])
        if to == "waste":
            data["stock"]["passes"] = pick([1, 1, 2])
        if to == "tableau":
            data["stock"]["needs_full_piles"] = pick([True, False])
        if further:
            data["tableau"]["wraps"] = pick([True, True, False])
            data["stock"] |= {"skips_spaces": pick([True, False])} if to == "tableau" else {}
        try:
            if honours(rules := ulam.load(data)) or further:
                return rules
        except UlamError:
            continue


def test_under_further_rules_its_wins_replay_and_its_losses_are_not_passed_on():
    rng, counts = random.Random(5), Counter()
    for number in range(400):
        rules = (random_later_rules if number % 2 else random_rules)(rng)
        if not can_play(rules):
            continue
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 3, 8]))
        found = alone(PARTIAL_BEAM, rules, start)
        assert found.won is None or wins(rules, start, found.line.moves), (rules, number)
        counts[found.won, bool(rules.cells.count)] += 1
    assert len(counts) == 4


def test_with_wrapping_ranks_and_skipped_spaces_it_finds_nearly_every_win():
    rng, counts = random.Random(6), Counter()
    decks = [(4, 3, 1), (2, 5, 1), (2, 3, 2), (1, 4, 3), (4, 2, 1), (3, 1, 2)]
    for number in range(400):
        rules = small_rules(rng, decks, further=True)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 3, 8]))
        if can_play(rules) and not start.dealing:
            found = alone(PARTIAL_BEAM, rules, start)
            assert found.won is None or wins(rules, start, found.line.moves), (rules, number)
            counts[found.won, general(rules, start)] += 1
    assert counts[True, True] > 100 + 10 * counts[None, True]


ODD_KEYS = [
    *[{f"piles.tableau.{key}": value} for key, value in [
        ("limit", 4), ("keeps", 1), ("stops", "2"), ("starts_singly", True), ("only", "A 2"),
        ("sources", "tableau:1-2"), ("starts_after", "stock"), ("runs", "loose"), ("step", "up"),
        ("gives", "whole-pile"), ("refill", "stock"), ("ends", "any"), ("ranks", "2 A 3"),
    ]],
    *[{f"piles.homes.{key}": value} for key, value in [
        ("starts", "last own-suit"), ("takes_after", "stock"), ("sources", "tableau:1"),
        ("only", "clubs"), ("count", 1), ("or_build", "any-suit"), ("at_once", "one"),
    ]],
    *[{f"piles.cells.{key}": value} for key, value in [("starts", "A"), ("gives_after", "stock")]],
    {"stock.draw": 2}, {"stock.passes": 2}, {"deck.jokers": 1}, {"deck.without": "2"},
    {"deck.without": "3"}, {"stock.to": "none", "stock.onto": "tableau"},
]  # fmt: skip


def game_of_whole_runs(rng):
    """In groups of piles, and often with one rule more, which the beam may not know."""
    pick, builds = rng.choice, ["any-suit", "any-suit", "red-black", "same-suit", "same-colour"]
    while True:
        suits, ranks, copies = pick([(4, 3, 1), (2, 3, 2), (2, 4, 1), (2, 5, 1), (3, 3, 1)])
        runs, wraps = suits * copies, pick([False, False, True])
        tableau = {
            "count": runs + pick([0, 1, 1]),
            "depth": pick([1, 2, 3]),
            "face_down": pick(["0", "all", "odd", "even"]),
            "build": pick(builds),
            "wraps": wraps,
            "starts": pick(["any", "any", "last"]),
        }
        tableau |= pick([{}, {"gives": "runs"}, {"gives": "runs", "runs": pick(builds)}])
        tableau |= pick([{}, {}, {"or_build": "any-suit", "or_step": "equal"}])
        home = {"kind": "foundation", "count": runs, "build": pick(builds), "step": "down"}
        home |= {"at_once": pick(["all", "whole-pile"]), "wraps": wraps}
        home["starts"] = pick(["any", "last"])
        piles = pick(
            [{"tableau": tableau, "homes": home}, {"tableau": tableau | {"ends": "in-order"}}]
        )
        data = {
            "deck": {"suits": suits, "ranks": ranks, "copies": copies},
            "piles": piles | pick([{}, {"cells": {"count": 1}}]),
            "stock": {"to": "tableau"}
            | pick([{}, {"needs_full_piles": True}, {"skips_spaces": True}]),
        }
        try:
            return ulam.load(data, pick([{}, pick(ODD_KEYS)]))
        except UlamError:
            continue


def test_in_groups_its_wins_replay_and_it_finds_most():
    rng, counts = random.Random(7), Counter()
    for number in range(700):
        rules = game_of_whole_runs(rng)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 3, 8]))
        if rules.layout and PARTIAL_BEAM.covers(rules, start):
            found = alone(PARTIAL_BEAM, rules, start)
            assert found.won is None or wins(rules, start, found.line.moves), (rules, number)
            counts[found.won, alone(GROUPS, rules, start, moves=False).won] += 1
    assert counts[True, True] > 50 + 5 * counts[None, True]


@pytest.mark.parametrize(
    "change", [{"deck.without": "Q K"}, {"stock.to": "none", "stock.onto": "tableau"}]
)
def test_it_reads_the_ranks_and_the_rows_from_the_table(change):
    rules, start = ulam.deal(ulam.load("wake-robin", change), 1).dealt
    assert wins(rules, start, alone(PARTIAL_BEAM, rules, start).line.moves)


@pytest.mark.parametrize(
    "game",
    """gypsy black-widow milligan-cell york very-big-divorce quadruple-yukon spider-3x3
    trillium""".split(),
)
def test_the_partial_beam_wins_most_long_games(game):
    rules = ulam.load(game)
    limits = replace(BRIEF, states=400_000)
    found = [solve_position(rules, deal(rules, Dealer(), n), limits, True) for n in range(1, 7)]
    assert sum(each.won is True for each in found) >= 4


def test_agrees_with_brute_force_on_random_rules():
    decks = [(4, 3, 1), (3, 4, 1), (2, 6, 1), (2, 3, 2), (1, 5, 2)]
    counts = verdicts(
        ANY_LENGTH, 1, 250, lambda rng: small_rules(rng, decks), lambda *a: brute_force(*a, 600)
    )
    assert min(counts[True], counts[False]) > 50


def test_agrees_with_the_general_search_on_larger_decks():
    decks = [(4, 5, 1), (3, 7, 1), (2, 5, 2), (1, 6, 3), (2, 9, 1)]
    counts = verdicts(ANY_LENGTH, 2, 600, lambda rng: small_rules(rng, decks), general)
    assert min(counts[True], counts[False]) > 100


def test_digging_loses_no_win():
    def like_spider(rng):
        suits, ranks, copies = rng.choice([(4, 5, 1), (4, 6, 1), (2, 5, 2), (3, 8, 1), (2, 4, 3)])
        deck = {"deck.suits": suits, "deck.ranks": ranks, "deck.copies": copies}
        if rng.random() < 0.5:
            return ulam.load("mrs-mop", deck | {"tableau.piles": rng.choice([4, 5])})
        return ulam.load("spiderette", deck | {"tableau.piles": 4})

    counts = verdicts(ANY_LENGTH, 3, 500, like_spider, general)
    assert min(counts[True], counts[False]) > 60


@pytest.mark.parametrize("game", ["spider", "spiderette", "mrs-mop", "josephine", "spider-4-decks"])
def test_wins_long_games_the_same_way_each_time(game):
    rules = ulam.load(game)
    starts = [deal(rules, Dealer(), number) for number in range(1, 7)]
    first, again = ([alone(BEAM, rules, start) for start in starts] for _ in "12")
    assert [each.states for each in first] == [each.states for each in again]
    won = [(start, each) for start, each in zip(starts, first, strict=True) if each.won]
    assert len(won) >= 2
    assert all(wins(rules, start, each.line.moves) for start, each in won)


@pytest.mark.parametrize(
    "change", [{"stock.draw": 3}, {"cells.count": 1}, {"tableau.spaces": "none"}]
)
def test_leaves_other_rules_alone(change):
    rules = ulam.load("josephine", change)
    assert not BEAM.covers(rules, deal(rules, Dealer(), 1))


def test_each_run_has_costs_of_its_own():
    rules, start = ulam.deal("maria", 1).dealt
    plans = [plan.encode(rules, start, weights_for(rules), run)[0] for run in (0, 1, 2, 1)]
    assert len({each["costs"].tobytes() for each in plans}) == 3


def test_a_failed_run_blames_only_needed_cards_that_lie_in_the_waste():
    rules = ulam.load("forty-thieves")
    start = deal(rules, Dealer(), 1)
    waste = [next(c for c in start.piles["S"] if ulam.rank(c) == rank) for rank in (1, 13)]
    stock = [card for card in start.piles["S"] if card not in waste]
    start = replace(start, piles=start.piles | {"W": waste, "S": stock})
    plans, root = plan.encode(rules, start, weights_for(rules), 0)
    blame = blamed(np.zeros(64), plans[0], root[None].view(np.uint8))
    assert blame.nonzero()[0].tolist() == [ulam.suit(waste[0])]


def test_between_runs_and_after_the_last_the_memory_is_free_for_another_search():
    rules, start = ulam.deal("forty-thieves", 1).dealt
    alone(BEAM, rules, start)  # Loading its kernels takes memory too.
    release_workspace()
    tracemalloc.start()
    held = []
    for found in engine.runs(rules, start, Budget(replace(BRIEF, memory=8_000_000)), False):
        release_workspace()
        held.append(tracemalloc.get_traced_memory()[0])
        assert found.won is None
    tracemalloc.stop()
    assert len(held) > 2
    assert max(held) < 4_000_000


@numba.njit
def cost_on(plans, faces, face):
    return cost_on_waste(plans[0], (faces, 0), face, IN_WASTE)


@pytest.mark.parametrize(
    ("game", "waste", "heads"),
    [
        ("forty-thieves", "KC", 0),  # Every other card can go home.
        ("forty-thieves", "AC", 1),  # The clubs of one deck make one run.
        ("forty-thieves", "AC 5C", 2),
        ("forty-thieves", "AC AC", 2),
        ("streets", "AC", 12),  # No red card is left to hold a club.
        ("streets", "AC AH", 2),
    ],
)
def test_a_waste_costs_by_the_spaces_that_the_other_cards_would_need(game, waste, heads):
    rules, start = ulam.deal(game, 1).dealt
    *beneath, top = (4 * "A23456789TJQK".index(r) + "CDHS".index(s) for r, s in waste.split())
    plans, _ = plan.encode(rules, start, Weights(waste_heads=64), 0)
    assert cost_on(plans, sum(1 << face for face in beneath), top) == heads**2

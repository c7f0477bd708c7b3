"""The game by counts, against brute force and the search that makes real moves."""

import math
import random
import weakref
from collections import Counter
from dataclasses import replace

import pytest
from group_rules import random_groups
from helpers import LIMITS, brute_force, wander, wins
from second_opinions import alone

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.rules.files import from_data
from ulam.search.core.limits import Budget
from ulam.search.core.workspace import workspace
from ulam.search.games.groups.counts.engine import COUNTS, COUNTS_BEAM, covers
from ulam.search.games.groups.counts.plan import NODE_WORDS
from ulam.search.games.groups.engine import GROUPS

pytestmark = pytest.mark.thorough
BRIEF = replace(LIMITS, seconds=math.inf, states=30_000)


def random_data(rng):
    def one(**choices):
        return {key: rng.choice(of) for key, of in choices.items()}

    suits, copies, ranks = rng.choice(
        [(1, 1, 9), (1, 3, 5), (1, 4, 4), (2, 1, 8), (2, 2, 5), (3, 1, 6), (4, 1, 5), (4, 2, 3)]
    )
    homes = {"kind": "foundation", "count": suits * copies} | one(gives=["none", "none", "top"])
    tableau = {"gives": "runs"} | one(
        count=[2, 2, 3],
        depth="01233",
        build=["any-suit", "red-black", "same-colour", "same-suit"],
        starts=["any", "any", "last", "none"],
        face_down=["0", "all", "odd"],
    )
    piles, stock = {"tableau": tableau, "foundations": homes}, {}
    if rng.random() < 0.2:
        homes |= {"starts": "base", "base": "dealt", "from_base": True}
        homes["depth"] = " ".join(["1"] + ["0"] * (suits * copies - 1))
        tableau |= rng.choice([{"wraps": True}, {"from_base": True}]) | one(
            starts=["any", "base-1"]
        )
    elif rng.random() < 0.1:
        homes |= {"starts": "last", "step": "down"}
        tableau |= {"step": "up"} | one(starts=["any", "first"])
    if rng.random() < 0.3:
        piles["reserve"] = {"kind": "reserve"} | one(count=[1, 2], depth="123")
        tableau |= one(sources=["any", "any", "any but reserve"])
    if rng.random() < 0.1:
        stock = {"plays": True}
    else:
        piles["waste"] = {"kind": "waste"} | one(count=[1, 1, 1, 2])
        stock = {"to": "waste"} | one(draw=[1, 1, 2, 3], passes=[1, 1, 2, 3, "unlimited"])
        stock |= {"draws": rng.choice(["3 2 1", "1 3", "2 3"])} if rng.random() < 0.15 else {}
    deck = {"suits": suits, "ranks": ranks, "copies": copies}
    return {"deck": deck, "piles": piles, "stock": stock}


def plain_rules(rng):
    while True:
        try:
            return from_data(random_data(rng))
        except UlamError:
            continue


def odd_rules(rng):
    """Most have a rule that the counts must decline."""
    return random_groups(rng, gives=["runs"], runs=["built"], step=["down"])


def positions(make_rules, games):
    rng = random.Random(games)
    for _ in range(games):
        rules = make_rules(rng)
        for number in range(6):
            start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 4, 12]))
            if not covers(rules, start):
                break
            yield rules, start


def verdict(stage, rules, start):
    found = alone(stage, rules, start, BRIEF)
    assert not found.won or wins(rules, start, found.line.moves), (rules, start)
    return found.won


@pytest.mark.parametrize(("make_rules", "games"), [(plain_rules, 400), (odd_rules, 800)])
def test_wins_replay_and_losses_are_those_of_the_real_game(make_rules, games):
    counts = Counter()
    for rules, start in positions(make_rules, games):
        won = verdict(COUNTS, rules, start)
        if won is False:
            assert not alone(GROUPS, rules, start, BRIEF, moves=False).won, (rules, start)
            if counts[False] % 10 == 0:
                assert not brute_force(rules, start, most=300), (rules, start)
        counts[won] += 1
    assert min(counts[True], counts[False]) > 30 and not counts[None]


def test_the_beam_finds_nearly_all_small_wins():
    winnable = [each for each in positions(plain_rules, 100) if verdict(COUNTS, *each)]
    assert sum(bool(verdict(COUNTS_BEAM, *each)) for each in winnable) > 0.97 * len(winnable) > 100


@pytest.mark.parametrize(
    "game", ["josephine", "gargantua", "agnes-bernauer", "gold-rush", "quadruple-klondike"]
)
def test_wins_of_whole_games_replay_from_their_middles(game):
    rng, rules = random.Random(2), ulam.load(game)
    starts = [wander(rules, deal(rules, Dealer(), n), rng, n % 3 * 10) for n in range(9)]
    assert sum(bool(verdict(COUNTS_BEAM, rules, start)) for start in starts) >= 2


def test_a_win_replays_though_the_stock_is_used_up_before_its_last_pass():
    tableau = {"count": 10, "depth": 5, "gives": "runs"}
    piles = {"tableau": tableau, "foundations": {"count": 4}, "waste": {"count": 1}}
    rules = from_data({"piles": piles, "stock": {"to": "waste", "passes": 3}})
    assert sum(bool(verdict(COUNTS_BEAM, rules, deal(rules, Dealer(), n))) for n in range(20)) > 10


@pytest.mark.parametrize(
    "change",
    [
        {"tableau.groups": "none"},
        {"tableau.build": "other-suit"},
        {"cells.count": 1},
        {"stock.to": "tableau"},
        {"waste.uncovers": False},
    ],
)
def test_other_rules_are_left_to_other_searches(change):
    assert not covers(*ulam.deal(ulam.load("josephine", change), 1).dealt)


def two_copies(ranks, tableau, homes, **piles):
    piles |= {"tableau": tableau | {"gives": "runs"}, "foundations": homes | {"count": 4}}
    deck, stock = {"suits": 2, "ranks": ranks, "copies": 2}, {"to": "waste", "passes": "unlimited"}
    return from_data({"deck": deck, "piles": piles | {"waste": {}}, "stock": stock})


@pytest.mark.parametrize("number", [1575, 3107])
def test_a_card_that_could_go_home_as_soon_as_it_is_bare_is_still_a_host(number):
    rules = two_copies(6, {"count": 4, "depth": 5, "starts": "none"}, {})
    assert verdict(COUNTS, rules, deal(rules, Dealer(), number))


@pytest.mark.parametrize("number", [2, 6, 8])
def test_a_card_comes_back_from_home_to_make_room_for_its_copy(number):
    tableau = {"count": 3, "depth": 1, "starts": "last", "sources": "any but reserve"}
    rules = two_copies(5, tableau, {"gives": "top"}, reserve={"count": 2, "depth": 4})
    assert verdict(COUNTS, rules, deal(rules, Dealer(), number))


def test_a_base_that_is_yet_to_be_chosen_may_open_the_spaces():
    rules = two_copies(4, {"count": 2, "depth": 2, "starts": "base-1"}, {"base": "chosen"})
    assert not covers(rules, deal(rules, Dealer(), 1))


def test_the_real_game_takes_over_the_memory_where_ranks_wrap():
    rules = two_copies(4, {"count": 3, "depth": 2, "wraps": True}, {})
    words = weakref.ref(workspace(BRIEF.memory, NODE_WORDS).words)
    runs = COUNTS.run(rules, deal(rules, Dealer(), 1), Budget(BRIEF), False)
    assert next(found.won for found in runs if found.won is not None)
    assert words() is None


def test_the_runs_end_where_the_memory_does():
    rules, start = ulam.deal("malmaison", 1).dealt
    runs = [*COUNTS_BEAM.run(rules, start, Budget(replace(BRIEF, memory=2_300_000)), False)]
    assert runs[-1].ran_out == "memory"

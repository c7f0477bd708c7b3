import random

import pytest
from helpers import wander, wins

import ulam
from ulam.cards import UNKNOWN
from ulam.deals.arrangements import arrangements_of
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.deals.unknown import unknown_places
from ulam.players.adviser import gaps_of
from ulam.players.best import BestPlayer
from ulam.players.effort import Aims
from ulam.players.expert import Expert
from ulam.players.fair.weights import WEIGHTS
from ulam.players.memo import NO_MEMO
from ulam.players.planner import SETTINGS
from ulam.players.roster import play_game
from ulam.players.view import as_seen
from ulam.search.games.groups import weights as search

slow = pytest.mark.slow
EIGHT_CARDS = {"deck.suits": 2, "deck.ranks": 4, "tableau.piles": 3}
TEN_CARDS = {"deck.suits": 2, "deck.ranks": 5}
EASY = """double-klondike double-trigon gargantua-redeal indian griffon grounds-for-a-divorce
    quadruple-canfield"""


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("klondike", {"tableau.piles": 3, "deck.ranks": 6}),
        ("golf", {"tableau.piles": 3, "tableau.depth": 2}),
        pytest.param("klondike", EIGHT_CARDS | {"stock.passes": 1, "stock.draw": 1}, marks=slow),
        pytest.param("klondike", EIGHT_CARDS | {"stock.passes": 2}, marks=slow),
        pytest.param("spider", EIGHT_CARDS | {"deck.copies": 1, "stock.size": 3}, marks=slow),
    ],
)
@pytest.mark.thorough
def test_the_expert_is_within_two_points_of_exact_best_play(game, changes):
    rules = ulam.load(game, TEN_CARDS | changes)
    best, starts = BestPlayer(rules), [deal(rules, Dealer(), n) for n in range(1, 26)]
    games = (play_game(rules, start, "expert", 0, 1, Aims(effort=10)) for start in starts)
    regret = sum(map(best.regret, starts, [played.line().moves for played in games])) / len(starts)
    chance = sum(best.chance(best.view(start)) for start in starts) / len(starts)
    assert 0.05 < chance < 0.99
    assert -1e-9 < regret < 0.02


@pytest.mark.parametrize("changes", [{}, {"stock.draw": 2}])
def test_gaps_in_the_stock_are_as_unseen_as_the_face_down_cards(changes):
    rules, rng, compared = ulam.load("klondike", changes), random.Random(3), 0

    def ranked(seen, number):
        whole = arrangements_of(rules, seen, 0)(number)
        expert = Expert(rules, whole, 1, False, 0, 0)
        expert.start_at(whole, gaps_of(seen, whole))
        has_shown_a_card = expert.status.unseen < len(unknown_places(seen))  # By a safe move.
        return None if has_shown_a_card else expert.ranked(expert.routes()).tobytes()

    for number in range(1, 13):
        real = wander(rules, deal(rules, Dealer(), number), rng, 3 * number)
        seen, draw = as_seen(real), rules.stock.draw
        order = real.piles["W"] + real.piles["S"][::-1]
        turned = len(real.piles["W"])
        named = {turned, len(order), *range(0, len(order), draw), *range(turned, len(order), draw)}
        told = [card if place in named else UNKNOWN for place, card in enumerate(order, 1)]
        seen.piles |= {"W": told[:turned], "S": told[turned:][::-1]}
        routes = ranked(seen, 1)
        assert routes == ranked(seen, 2)
        compared += routes is not None
    assert compared > 3


@pytest.mark.parametrize(
    "changes", [{}, {"stock.draw": 2}, {"stock.draw": 1}, {"stock.passes": 2}, {"deck.ranks": 9}]
)
def test_recalled_routes_change_no_rollout(changes, monkeypatch):
    rules = ulam.load("klondike", changes)

    def rankings(number):
        expert, made = Expert(rules, start := deal(rules, Dealer(), number), 8, False, 0, 0), []
        if number % 2 and expert.encoding.can_mask_gaps(rules):
            expert.start_at(start, start.piles["S"])
        ranked = expert.ranked
        expert.ranked = lambda *given: made.append(ranked(*given)) or made[-1]
        expert.play()
        return [routes.tobytes() for routes in made]

    recalling = [*map(rankings, range(1, 5))]
    monkeypatch.setattr("ulam.players.expert.memo_for", lambda *_: NO_MEMO)
    assert any(recalling) and recalling == [*map(rankings, range(1, 5))]


def test_a_game_with_gaps_keeps_the_rules_and_is_sometimes_won():
    rules, won = ulam.load("klondike"), 0
    for number in range(1, 21):
        expert = Expert(rules, start := deal(rules, Dealer(), number), 0, False, 0, 0)
        expert.start_at(start, start.piles["S"])
        played = expert.play()
        assert wins(rules, start, played.line().moves) == played.won
        won += played.won
    assert won > 3


@pytest.mark.thorough
@pytest.mark.parametrize("game", EASY.split())
def test_the_quickest_expert_wins_most_deals_of_an_easy_game_with_several_decks(game):
    """One that goes home too soon, stalls, or asks the solver too late, wins half at most."""
    assert ulam.odds(game, player="expert", effort=0, deals=16, workers=1).hits >= 12


def test_each_kind_of_game_in_groups_has_weights_that_the_score_knows():
    for kind in search.WEIGHTS.tables:
        assert {*WEIGHTS.tables[f"groups-{kind}"]} <= {*search.NAMES, *SETTINGS.names}


def test_effort_is_part_of_the_question(command):
    asked = "odds", "klondike", "--deals", 2, "--save", "run.db"
    assert ulam.odds("klondike", player="expert", effort=0, deals=300).interval[0] > 0.3
    assert command(*asked, "--player", "expert", "--effort", 1).status == 0
    assert "another effort" in command(*asked, "--player", "expert", "--effort", 2).err
    assert "needs --player expert" in command(*asked, "--player", "greedy", "--effort", 2).err


def test_a_stopped_expert_has_no_result():
    rules = ulam.load("klondike")
    aims = Aims(effort=10**6, stop=lambda: True)
    assert play_game(rules, deal(rules, Dealer(), 1), "expert", 0, 1, aims) is None


def test_a_bank_filters_on_the_experts_share(command):
    every = list(ulam.bank("klondike", 12))
    middling = [each for each in every if 0.2 <= each.expert_share <= 0.7]
    assert 0 < len(middling) < len(every)
    assert list(ulam.bank("klondike", len(middling), share="20%-0.7")) == middling
    assert "from low to high" in command("bank", "klondike", "--share", "0.5-0.2").err
    assert command("bank", "klondike", "--count", 1, "--share", "0-0.9", "--save", "b").status == 0
    assert "--share 0.0,0.9" in command("bank", "klondike", "--count", 2, "--save", "b").err

import random

import pytest
from helpers import wander
from second_opinions import alone, general

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.roster import search_for


@pytest.mark.parametrize(
    "game", [pytest.param("canfield-strict", marks=pytest.mark.thorough), "klondike"]
)
def test_the_easier_game_loses_no_win(game):
    rng, losses = random.Random(1), 0
    for number in range(300):
        changes = {"deck.ranks": (ranks := rng.randint(5, 8)), "tableau.piles": rng.randint(2, 4)}
        changes["tableau.groups"] = rng.choice(["none", "whole-pile", "top-or-whole-pile"])
        if game == "canfield-strict":
            changes["reserve.size"] = rng.randint(2, ranks)
            changes["tableau.groups"] = rng.choice(["none", "top-or-whole-pile"])
        rules = ulam.load(game, changes)
        start = wander(rules, deal(rules, Dealer(), number), rng, rng.choice([0, 0, 6]))
        stage = search_for(rules, start)[0]
        assert stage.name.startswith("relaxed")
        if alone(stage, rules, start).won is False:
            won = general(rules, start)
            assert not won, (changes, number)
            losses += won is False
    assert losses > 20

"""The method rare, against exact values."""

import pytest
from puzzles import flawless_chance, flawless_war

import ulam


@pytest.mark.slow
def test_a_flawless_war_with_a_short_deck():
    answer = ulam.odds(ulam.game(ranks=7)(flawless_war), method="rare", deals=20, confidence=0.999)
    low, high = answer.interval
    assert low < flawless_chance(4, 7) < high < 1.3 * low


@pytest.mark.slow
def test_its_intervals_keep_their_coverage(monkeypatch):
    monkeypatch.setattr("ulam.functions.rare.GAMES", 300)
    game, exact = ulam.game(ranks=4)(flawless_war), flawless_chance(4, 4)
    ends = [ulam.odds(game, method="rare", deals=20, seed=seed).interval for seed in range(100)]
    assert sum(low < exact < high for low, high in ends) >= 90


def test_it_needs_a_function_that_wins_or_loses():
    with pytest.raises(ulam.UlamError, match="True or False"):
        ulam.odds(ulam.game(lambda deck: len(deck)), method="rare")

"""The method rare, against exact values."""

import pytest
from puzzles import LONG_SHOTS, counts_up, flawless_chance, flawless_war, needle, two_ways

import ulam
from ulam import is_red, rank
from ulam.functions.one_way import has_one_way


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


def test_a_second_way_to_win_is_found():
    answer = ulam.odds(ulam.game(two_ways), method="rare", deals=8, workers=1)
    assert answer.probability == pytest.approx(4.9119e-8, rel=0.25)
    assert 2e-8 < answer.interval[0] < LONG_SHOTS[two_ways] < answer.interval[1] == 1
    assert "at least" in str(answer)
    assert "it may have other ways to win" in " ".join(str(answer).split())


@pytest.mark.thorough
def test_a_way_that_is_missed_leaves_the_interval_true(tmp_path):
    path = tmp_path / "run.db"
    for game, is_open in ((needle, True), (counts_up, False)):
        answer = ulam.odds(ulam.game(game), method="rare", deals=8, workers=1, save=path)
        assert answer.interval[0] < LONG_SHOTS[game] < answer.interval[1]
        assert answer.has_no_upper_end == is_open
        assert ulam.merge(tmp_path / f"{is_open}.db", [path]).has_no_upper_end == is_open
        path.unlink()


@pytest.mark.thorough
def test_no_win_is_no_bound():
    def sorted_hand(deck):
        return deck[:9] == [256 * each for each in range(1, 10)] and rank(deck[9]) > 13

    answer = ulam.odds(ulam.game(sorted_hand), method="rare", deals=3, workers=1)
    assert answer.interval == (0, 1)
    assert "No win was found" in str(answer)


def tally(deck):
    total = 0
    for card in deck[:20]:
        total = total + rank(card)
        if total > 70:
            return False
    return True


def test_only_a_plain_chain_of_tests_has_one_way():
    assert [game for game in LONG_SHOTS if has_one_way(game)] == [flawless_war, counts_up]
    assert has_one_way(lambda deck: not any(is_red(c) or rank(c) == 1 for c in deck[:20]))
    assert not has_one_way(lambda deck: all(is_red(c) or rank(deck[0]) == 1 for c in deck[:20]))
    assert not has_one_way(lambda deck: any(is_red(c) for c in deck[:20]))
    assert not has_one_way(lambda deck: two_ways(deck))
    assert not has_one_way(lambda deck: two_ways(deck[:30]) and is_red(deck[0]))
    assert not has_one_way(lambda deck: (rank(deck[0]) == 1) + (rank(deck[1]) == 1) > 0)
    assert not has_one_way(tally)

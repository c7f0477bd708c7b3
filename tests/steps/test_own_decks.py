"""`cards=` for a plain function."""

from fractions import Fraction
from itertools import permutations
from math import comb

import pytest

import ulam

SKAT = [ulam.card(rank + suit) for rank in "789TJQKA" for suit in "CDHS"]
WITH_JOKERS = [*ulam.deal("clock").dealt[1], *[ulam.card("JK")] * 2]


@pytest.mark.thorough
def test_a_skat_pack():
    @ulam.game(cards=SKAT)
    def jacks(deck):
        return sum(ulam.rank(card) == 11 for card in deck[:10]) == 4

    assert ulam.odds(jacks).exact == Fraction(comb(28, 6), comb(32, 10))
    assert sorted(ulam.deal(jacks).deal["deck"]) == sorted(map(ulam.name, SKAT))


def test_jokers():
    @ulam.game(cards=WITH_JOKERS)
    def wild(deck):
        return any(card == ulam.card("JK") for card in deck[:5])

    assert ulam.odds(wild).exact == 1 - Fraction(comb(52, 5), comb(54, 5))


@pytest.mark.thorough
@pytest.mark.parametrize("cards", [["a", "b", "b", "c"], [3, -1, 3, 0.5], [(1, "x"), None, 2, 2]])
def test_labels_are_dealt_and_counted(cards):
    def rule(deck):
        return deck.pop() == cards[1] or deck[0] == deck[1]

    exact = Fraction(sum(rule([*order]) for order in permutations(cards)), 24)
    assert ulam.odds(ulam.game(cards=cards)(rule)).exact == exact


def test_a_large_deck_of_labels_is_exact_and_simulated_alike():
    @ulam.game(cards=["land"] * 24 + ["spell"] * 36)
    def lands(deck, hand=7):
        return deck[:hand].count("land")

    assert ulam.odds(lands).exact == Fraction(7 * 24, 60)
    dealt = [ulam.deal(lands, number).deal["deck"][:7].count("'land'") for number in range(1, 101)]
    assert ulam.odds(lands, deals=100, method="simulate", workers=1).mean == sum(dealt) / 100
    assert ulam.describe(lands)["Deck"] == "60 cards: 'land' (24 times), 'spell' (36 times)."
    assert str(ulam.deal(lands)).count("'land'") == 24
    with pytest.raises(ulam.UlamError, match="has its own cards"):
        ulam.odds(lands, set={"deck.ranks": 3})


@pytest.mark.parametrize("cards", [[], [[1]], 52, {"a": 2}, range(10**9)])
def test_what_is_no_deck_is_refused(cards):
    with pytest.raises(ulam.UlamError, match="cards"):
        ulam.game(cards=cards)

import hashlib
import json
from collections import Counter
from itertools import pairwise, permutations
from math import comb

import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy.stats import chisquare

import ulam
from ulam import cards
from ulam.deals.blocks import deck_blocks
from ulam.deals.shuffle import Dealer, count_orders

PACK = cards.pack(4, 13)


def compiled(dealer, pack, first, count):
    return [row for _, decks in deck_blocks(dealer, pack, first, count) for row in decks.tolist()]


@pytest.mark.parametrize(
    ("dealer", "number", "deck"),
    [
        (Dealer(0), 1, "7C KD 4D 2C QH 8H KC 3H QD TC JS 2D 9D JC TS 3C"),
        (Dealer(0), 2, "JD 3S KS 8C JS 9C 2C AC AH 9S 9H 8S JH 4C 3C 6H"),
        (Dealer(1), 1, "9S KD 9D 6D QH 8H QD JH KH QS KS 8S 4H 4D TH 6C"),
        (Dealer(2**63 - 1), 10**15, "JD AD 5D TC 3H 5C 7S 8D 5S 7H QC QD 8S 4S 9D 2C"),
        (Dealer(0, 7), 1, "6S 4D 5H TD QH QC 5D KC 8S 2D 8D 7C 9H 8H 5S 9S"),
    ],
)
def test_deal_numbers_are_fixed(dealer, number, deck):
    assert " ".join(map(cards.code, dealer.deck(PACK, number)[:16])) == deck


def test_layouts_are_fixed():
    pinned = {
        "klondike": "05c5e2d1dd",
        "free-cell": "7525ea903b",
        "spider": "cc44a30bc7",
        "canfield": "455bf4bcce",
        "golf": "9aea311029",
        "black-hole": "4e42f0fcb4",
        "eight-off": "8763dbf40c",
        "captive-queens-laid-out": "93bf179e5f",
    }
    for name, digest in pinned.items():
        text = json.dumps(ulam.deal(name, 7, seed=3).deal, sort_keys=True)
        assert hashlib.sha256(text.encode()).hexdigest().startswith(digest), name


@given(
    suits=st.integers(1, 12),
    ranks=st.integers(1, 40),
    seed=st.integers(0, 2**63 - 1),
    first=st.integers(0, 10**15),
    riffles=st.none() | st.integers(0, 8),
)
def test_kernels_deal_like_the_definition(suits, ranks, seed, first, riffles):
    dealer, pack = Dealer(seed, riffles), cards.pack(suits, ranks)
    assert compiled(dealer, pack, first, 3) == [dealer.deck(pack, first + i) for i in range(3)]


@pytest.mark.parametrize("size", [(1, 1), (15, 17), (16, 16)])
def test_the_largest_and_smallest_decks_for_lanes_deal_like_the_definition(size):
    pack = cards.pack(*size)
    assert compiled(Dealer(3), pack, 9, 600) == [Dealer(3).deck(pack, 9 + i) for i in range(600)]


def test_kernels_redraw_biased_words_like_the_definition():
    """About one deal in 20,000 redraws a word."""
    pack = cards.pack(4, 16)
    decks = compiled(Dealer(), pack, 1, 40_000)
    assert all(deck == Dealer().deck(pack, number) for number, deck in enumerate(decks, 1))


@pytest.mark.parametrize("size", [2, 3, 5, 7])
def test_every_order_of_a_small_deck_is_as_likely(size):
    pack = cards.pack(1, size)
    counts = Counter(map(tuple, compiled(Dealer(5), pack, 1, 200_000)))
    assert len(counts) == count_orders(pack)
    assert chisquare(list(counts.values())).pvalue > 0.001


def test_neighbouring_deals_and_seeds_are_independent():
    pack = cards.pack(1, 4)
    one, other = (list(map(tuple, compiled(Dealer(s), pack, 1, 100_000))) for s in (0, 1))
    for pairs in (pairwise(one), zip(one, other, strict=True)):
        assert chisquare(list(Counter(pairs).values())).pvalue > 0.001


@pytest.mark.parametrize("riffles", [1, 2])
def test_riffles_follow_the_law_of_bayer_and_diaconis(riffles):
    pack, deals = cards.pack(1, 5), 100_000
    counts = Counter(map(tuple, compiled(Dealer(1, riffles), pack, 1, deals)))

    def chance(deck):
        rising = 1 + sum(deck.index(a) > deck.index(b) for a, b in pairwise(pack))
        return comb(2**riffles + 5 - rising, 5) / 2 ** (5 * riffles)

    assert set(counts) == {deck for deck in permutations(pack) if chance(deck)}
    assert chisquare(list(counts.values()), [deals * chance(d) for d in counts]).pvalue > 0.001


@pytest.mark.parametrize("size", [(1, 1, 1), (1, 5, 1), (2, 3, 1), (1, 3, 2)])
def test_enumeration_gives_each_order_once(size):
    pack, dealer = cards.pack(*size), Dealer(every_order=True)
    expected = sorted(map(list, set(permutations(pack))))
    assert compiled(dealer, pack, 1, len(expected)) == expected
    assert dealer.deck(pack, len(expected)) == expected[-1]

"""Deals built from docs/deals.md alone are the command's. This file imports nothing from ulam."""

import hashlib
import json
import re
from pathlib import Path

import pytest

PAGE = (Path(__file__).parent.parent / "docs" / "deals.md").read_text()
PROGRAM = re.search(r"^```python\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL)[1]
exec(PROGRAM, DEFINED := {})
mix, shuffled, lay_out = DEFINED["mix"], DEFINED["shuffled"], DEFINED["lay_out"]
ACES = "AC", "AD", "AH", "AS"


def dealt(command, game, *options):
    text = command("deal", game, "--count", 100, "--format", "json", *options).out
    text = re.sub(r'"(10|\w)([cdhs])"', lambda card: card[0].upper(), text)
    deals = [*map(json.loads, re.sub(r'"10(?=\w")', '"T', text).splitlines())]
    assert len(deals) == 100
    return enumerate(deals, 1)


def test_the_vectors_hold():
    assert re.findall(r"^(?:from|import) (\w+)", PROGRAM, re.MULTILINE) == ["math"]
    vectors = re.findall(r"\| (\d+) \| (\d+) \| `(\w+)` \| `(\w+)` \| `(.*)` \|", PAGE)
    assert len(vectors) == 5
    for seed, number, key, word, start in vectors:
        assert mix(mix(int(seed), 0), int(number)) == int(key, 16)
        assert mix(int(key, 16), 0) % 2**48 == int(word, 16)
        assert " ".join(shuffled(int(seed), int(number))).startswith(start)


@pytest.mark.parametrize("seed", [0, 2**63 - 1])
@pytest.mark.parametrize(
    ("game", "deck", "layout"),
    [
        ("klondike", {}, {"depths": range(1, 8), "stock": 24}),
        ("freecell", {}, {"depths": [7] * 4 + [6] * 4}),
        ("spider-2-suits", {"suits": 2, "copies": 4}, {"depths": [6] * 4 + [5] * 6, "stock": 50}),
        ("canfield", {}, {"depths": [1] * 4, "stock": 34, "reserve": 13}),
        ("eight-off", {}, {"depths": [6] * 8, "cells": 4}),
        ("yukon", {}, {"depths": [1, 6, 7, 8, 9, 10, 11]}),
        ("beleaguered-castle", {}, {"depths": [6] * 8, "laid_out": ACES}),
    ],
)
def test_deals_1_to_100(command, game, deck, layout, seed):
    for number, theirs in dealt(command, game, "--seed", seed):
        ours = lay_out(shuffled(seed, number, **deck), **layout)
        assert theirs["tableau piles"] == ours["piles"]
        assert theirs.get("stock", [])[::-1] == ours["stock"]
        assert theirs.get("cells", []) == ours["cells"]
        assert theirs.get("reserve", []) == ours["reserve"]
        assert theirs.get("foundations", []) == [*ours["starter"], *layout.get("laid_out", ())]


def test_a_deal_that_draws_a_word_again(command):
    number = int(re.search(r"Deal (\d+) is the first", PAGE)[1])
    deal = json.loads(command("deal", "accordion", "--number", number, "--format", "json").out)
    assert [card.replace("10", "T") for card in deal["rows"][0]] == shuffled(0, number)


def test_layouts_with_places(command):
    for number, theirs in dealt(command, "tri-peaks"):
        places = [card for row in theirs["rows"] for card in row]
        assert [*places, theirs["hole"], *theirs["stock"][::-1]] == shuffled(0, number)
    for number, theirs in dealt(command, "montana"):
        deck = shuffled(0, number)
        places = [card for row in theirs["rows"] for card in row]
        assert places == [None if card in ACES else card for card in deck]
        digest = hashlib.sha256("/".join(card or "" for card in places).encode()).digest()
        assert theirs["reshuffle seed"] == int.from_bytes(digest[:6], "big")


def test_riffles(command):
    for number, theirs in dealt(command, "freecell", "--shuffle", "riffle:3"):
        key = mix(mix(0, 0), number)
        deck = [rank + suit for suit in "CDHS" for rank in "A23456789TJQK"]
        for riffle in range(3):
            bits = [mix(key, 2 * riffle + p // 48) >> p % 48 & 1 for p in range(52)]
            packets = deck[: bits.count(0)], deck[bits.count(0) :]
            deck = [packets[bit].pop(0) for bit in bits]
        assert theirs["tableau piles"] == [deck[pile::8] for pile in range(8)]

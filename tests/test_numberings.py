"""Other programs' deal numbers, and Solvitaire's rules files."""

import json
from itertools import chain

import pytest
from catalogue import over_the_catalogue
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

import ulam
from ulam.cards import code, rank
from ulam.deals.board_format import write_board
from ulam.deals.numberings import NUMBERINGS, numbered_deal
from ulam.questions.solve.solving import find_position
from ulam.rules.files import parse_rules
from ulam.rules.schema import KEYS, value_of
from ulam.rules.shape import shape_of

# The first piles' top cards, as PySolFC deals them.
PYSOL_TOPS = """
yukon 40000 JD 9H 5H 9S QC 4C 8D
double-yukon 617 JS KH AD 5H TC 8S 5S 4H
scorpion 617 2H 5D JC 6C JH QH JD
spiderette 1 AS AH 3C 4C 5C TS QH
canister 1 6D 8S 6S 9C 2H 6H 8C TC
spider 617 9C 2C 2D TH JC QD 5S 3S
spider-2-suits 617 9C 2C 2D TD JC QD 5C 3C
forty-thieves 40000 7D 7H JH 8D 9H 7C KS TS
gypsy 40000 4D 6C KS TH 3D AC 9S 9D
gargantua 40000 KS TS 3S 2D QS 5C 5D 9S
agnes-sorel 40000 3S AD 8C 8S 4S 9C 7S
king-albert 40000 6H 6C 2S 9D 6S AC AH QS
raglan 617 7D 6D 8D 8S 9C 2S 5D JC
canfield 617 QC TH KH AS
american-toad 40000 9H 9D AH 8S 6D 9D 9S AC
cruel 40000 2S 9D 6S QS 3H JD 9H 5H
citadel 40000 TD JD 9H 5H 9S QC 6S 8D
kings 40000 8C 6C 7C TD AH 5H TH 6H
penguin 40000 JD 9H 5H 9S QC 4C 8D
good-measure 617 AC QD 7S TD 2D 8C 5S 3S
la-belle-lucie 617 9C 9H 7C 6H 2C 2S 4S TS
pyramid 40000 7H KD TC 2C TS 5C QH 2H
tri-peaks 40000 7H KD TC 2C TS 5C QH 2H
nestor 617 JH 4S 9C 8S JD TH QD 5S
nestor 40000 9H 6S TD 4D 9C KH 7C TS
montana 40000 7H KD TC 2C TS 5C QH 2H
monte-carlo 40000 7H KD TC 2C TS 5C QH 2H
aces-up 40000 7H KD TC 2C
bisley 617 4S TS 2H 5D JC 6C JH QH
grandfathers-clock 617 2H JC 6C QH JD KS KC 4H
bristol 617 9H 9C QS 4C JS 4D 7H 8S
twenty 617 8C 5C 4D 4C 9D 9S 2C 9S
catherine-the-great 617 KS 8C 5C 4D 4C 9D KD 9S
st-helena 617 7H 3H 9H JH JS KH 5H TC
""".strip().splitlines()


def tops(position):
    piles = position.of_kind("T") + position.of_kind("P")
    return [code(pile[-1]) if pile else "--" for pile in piles]


@pytest.mark.parametrize("line", PYSOL_TOPS)
def test_pysols_deals_have_its_top_cards_and_read_back(line):
    name, number, *expected = line.split()
    rules = ulam.load(name)
    dealt = numbered_deal(rules, "pysol", int(number))
    assert tops(dealt)[:8] == expected
    read = find_position(rules, write_board(rules, dealt))
    assert (tops(read), read.hidden) == (tops(dealt), dealt.hidden)


@pytest.mark.parametrize("name", ["yukon", "gypsy", "bakers-dozen", "all-in-a-row", "citadel"])
def test_pysols_own_library_deals_the_same_piles(name):
    for number in (1, 32001):
        game = Game(name.replace("-", "_"), number, RandomBase.DEALS_PYSOLFC)
        lines = game.calc_layout_string(CardRenderer(True)).translate({60: "", 62: ""}).split("\n")
        dealt = numbered_deal(ulam.load(name), "pysol", number)
        assert all(" ".join(map(code, pile)) in lines for pile in dealt.of_kind("T"))


def test_pysol_starts_calculation_with_the_first_card_of_each_rank():
    starts = [numbered_deal(ulam.load("calculation"), "pysol", n).of_kind("F") for n in range(1, 9)]
    assert all([rank(card) for (card,) in piles] == [1, 2, 3, 4] for piles in starts)
    assert len({piles[0][0] for piles in starts}) > 1


@pytest.mark.parametrize("numbering", NUMBERINGS)
@over_the_catalogue
def test_a_numbering_deals_the_whole_pack_or_says_why_not(games, numbering):
    dealt = set()
    for rules in games():
        try:
            position = numbered_deal(rules, numbering, 40_000)
        except ulam.UlamError:
            continue
        assert sorted(chain(*position.piles.values())) == sorted(shape_of(rules).pack), rules.name
        dealt.add(rules.name)
    assert "klondike" in dealt
    assert len(dealt) > 10 * (numbering in ("ms", "pysol", "solvitaire"))


@pytest.mark.parametrize(
    ("name", "expected"),
    [("late-binding", "6H KS TC QH AC 2S"), ("gaps-basic", "6H -- QS 2D 4S TH")],
)
def test_solvitaires_first_deal_of_rows(name, expected):
    assert tops(numbered_deal(ulam.load(name), "solvitaire", 1))[:6] == expected.split()


STAIR = {"count": 7, "diagonal deal": True, "face up cards": "top", "move built group": "yes"}
NO_PILES = {"tableau piles": {"count": 0}, "foundations": {"present": False}}
ROW = {"size": 18, "moves": ["L3", "L1"], "build policies": ["same-rank", "same-suit"]}


@pytest.mark.parametrize(
    ("name", "changes", "theirs"),
    [
        ("free-cell", {}, {"tableau piles": {"build policy": "red-black"}, "cells": {"count": 4}}),
        ("beleaguered-castle", {}, {"foundations": {"initial cards": "all"}}),
        (
            "klondike",
            {},
            {
                "tableau piles": STAIR | {"build policy": "red-black", "spaces policy": "kings"},
                "foundations": {"removable": True},
                "stock": {"size": 24, "deal count": 3, "redeal": True},
            },
        ),
        (
            "spiderette",
            {"foundations.kind": "whole-piles", "stock.needs_full_piles": False},
            {
                "tableau piles": STAIR | {"move built group policy": "same-suit"},
                "foundations": {"only complete pile moves": True},
                "stock": {"size": 24, "deal type": "tableau piles"},
            },
        ),
        (
            "canfield",
            {},
            {
                "tableau piles": {
                    "count": 4,
                    "build policy": "red-black",
                    "move built group": "partial-if-card-above-buildable",
                    "spaces policy": "auto-reserve-then-any",
                },
                "foundations": {"initial cards": "one", "base card": "random"},
                "stock": {"size": 34, "deal count": 3, "redeal": True},
                "reserve": {"size": 13, "stacked": True},
            },
        ),
        (
            "golf",
            {},
            {
                "tableau piles": {"count": 7, "build policy": "no-build"},
                "foundations": {"present": False},
                "hole": {"present": True, "base card": "random", "build loops": False},
                "stock": {"size": 16, "deal type": "hole"},
            },
        ),
        ("late-binding", {}, NO_PILES | {"accordion": ROW}),
        ("gaps-basic", {}, NO_PILES | {"sequences": {"count": 4, "fixed suit": True}}),
    ],
)
def test_solvitaires_rules_files_are_our_games(tmp_path, name, changes, theirs):
    (tmp_path / "theirs.json").write_text("\ufeff" + json.dumps(theirs, indent="\t"))
    read, ours = ulam.load(tmp_path / "theirs.json"), ulam.load(name, changes)
    assert shape_of(read) == shape_of(ours)
    for key in KEYS.keys() - {"stock.size", "tableau.depth"}:
        assert value_of(read, key) == value_of(ours, key), key


@pytest.mark.parametrize(
    ("theirs", "message"),
    [
        ({"tableau piles": {"move built group": "maximal-group"}}, "'tableau piles.move built"),
        ({"foundations": {"base card": "7"}}, "honour Solvitaire's 'foundations.base card'"),
        ({"stock": {"size": 8, "deal type": "tableau piles", "redeal": True}}, "'stock.redeal'"),
        (NO_PILES | {"sequences": {"count": 4, "direction": "LR"}}, "'sequences.direction'"),
        (NO_PILES | {"accordion": ROW | {"moves": ["R1"]}}, "'accordion.moves'"),
        ({"cells": {"cuont": 4}}, "Did you mean 'cells.count'"),
        ({"cells": {"count": "4"}}, "'cells.count' must be a whole number"),
        ({"hole": {"present": True}}, "exactly one of"),
    ],
)
def test_a_key_of_solvitaire_that_is_not_honoured_is_refused_by_name(theirs, message):
    with pytest.raises(ulam.UlamError, match=message):
        parse_rules(json.dumps(theirs))


@pytest.mark.parametrize("name", ["yukon", "pyramid", "captive-queens"])
def test_our_own_json_is_a_rules_file_too(command, name):
    read = parse_rules(command("games", name, "--json").out)
    assert read.to_dict() == ulam.load(name).to_dict()


def test_pysols_numbers_are_refused_for_groups_that_give_no_order():
    with pytest.raises(ulam.UlamError, match="pysol_deal"):
        ulam.deal("klondike-draw-1", 1, numbering="pysol", set={"tableau.step": "up"})

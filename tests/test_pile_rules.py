"""Rules files in groups of piles: how they are typed, changed, refused, printed and told."""

import json
import re
from itertools import combinations
from pathlib import Path

import pytest
from catalogue import over_the_catalogue
from hypothesis import given
from hypothesis import strategies as st
from odd_games import IN_GROUPS, ODD

import ulam
from ulam.rules.files import parse_rules, to_toml
from ulam.rules.groups.family import Groups
from ulam.rules.groups.keys import GROUP_KEYS
from ulam.rules.groups.raising import in_groups
from ulam.rules.schema import describe_key
from ulam.rules.shape import has_piles, shape_of, table_of

FANS = """
[piles.foundations]
count = 4
starts = "K"
step = "down"

[piles.fans]
kind = "tableau"
count = 8
depth = "3 4"
build = "any-suit"
sources = "any but fans:1-2"

[piles.waste]
count = 1

[stock]
to = "waste"
"""


@pytest.mark.parametrize(
    ("clean", "typed"),
    [
        ("piles.fans", "piles.Fans"),
        ('"3 4"', "[3, 4]"),
        ('"3 4"', '"3, 4"'),
        ('"3 4"', '"3/4"'),
        ('"K"', '"k"'),
        ('"K"', "13"),
        ('"K"', '"KC KD KH KS"'),
        ('"any-suit"', '"Any Suit"'),
        ('"down"', '"Down"'),
        ("count = 8", 'count = "8"'),
        ("but fans:1-2", "but fans:1, fans:2"),
        ("\n", "\r\n"),
        ("[piles.waste]\ncount = 1", "[piles.waste]"),
    ],
)
def test_a_file_as_people_type_it(clean, typed):
    assert table_of(parse_rules(FANS.replace(clean, typed))) == table_of(parse_rules(FANS))


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"fans.cuont": 3}, "Did you mean 'piles.fans.count'"),
        ({"piles.spare.count": 3}, "piles.spare needs a kind.*groups are foundations, fans"),
        ({"piles.stock.count": 1}, "can't be named stock"),
        ({"tableau.hidden": True}, "written in groups of piles"),
        ({"fans.count": 121}, "whole number from 0 to 120"),
        ({"fans.count": 120, "fans.depth": 0}, "limit of 120 piles"),
        ({"deck.copies": 5}, "limit of 216 cards"),
        ({"fans.depth": 7}, "needs 56 cards, but the deck has 52"),
        ({"fans.depth": "1 2 3"}, "piles.fans.depth: it has 3 values for 8 piles"),
        ({"fans.depth": "deep"}, "piles.fans.depth: expected a whole number"),
        ({"fans.step": "sideways"}, "piles.fans.step: a step is down"),
        ({"fans.starts": "purple"}, "'purple' is no card"),
        ({"fans.starts": "base"}, "no group sets the base"),
        ({"fans.sources": "fan"}, "unknown group of piles 'fan'. Did you mean 'fans'"),
        ({"fans.sources": "fans:9"}, "past the 8 piles of fans"),
        ({"fans.refill": "fans"}, "refill each other"),
        ({"fans.face_down": "covered"}, "needs covered_by"),
        ({"foundations.starts": "A"}, "starts = 'A' needs a rank from which to build down"),
        ({"foundations.starts": "Q", "foundations.at_once": "all"}, "a rank from which to build"),
        ({"fans.ends": "full"}, "needs a limit"),
        ({"fans.direction": "by-pile"}, "needs step = up-or-down"),
        ({"fans.ranks": "A 2 2"}, "names a rank twice"),
        ({"fans.at": "1"}, "piles.fans.at must be two numbers"),
        ({"fans.at": "0 0 / 1 0"}, "2 places for 8 piles"),
        ({"fans.laid_out": "AS"}, "too few cards"),
        ({"fans.base": "dealt", "foundations.base": "dealt"}, "both .* set the base"),
        ({"foundations.base": "dealt"}, "base = dealt needs a card that is dealt"),
        ({"fans.covered_by": "fans"}, "cover each other"),
        ({"stock.to": "none"}, "no place for 24 of 52 cards"),
        ({"stock.draws": "3 2 1"}, "more passes than stock.passes allows"),
        ({"stock.batch": 2}, "needs stock.plays"),
        ({"stock.redeal": "shuffled", "stock.passes": "unlimited"}, "a number up to 20"),
        ({"deck.without": "any"}, "leaves no cards"),
    ],
)
def test_a_refusal_names_its_cause(changes, message):
    with pytest.raises(ulam.UlamError, match=message):
        ulam.deal(parse_rules(FANS), set=changes)


def test_set_reaches_a_group_in_either_spelling_and_in_the_shorthand():
    fans = parse_rules(FANS)
    assert ulam.load(fans, {"fans.count": 6}) == ulam.load(fans, {"piles.fans.count": "6"})
    assert len(shape_of(ulam.load(fans, {"fans.count": 6})).depths) == 6
    upwards = ulam.load("klondike", {"tableau.step": "up", "tableau.starts": "A"})
    assert "Build up in alternating colours" in ulam.describe(upwards)["Tableau"]
    assert ulam.deal(upwards).deal["tableau piles"] == ulam.deal("klondike").deal["tableau piles"]
    with_a_cell = ulam.load("klondike", {"piles.cells.count": 1})
    assert table_of(with_a_cell) == table_of(ulam.load("klondike", {"cells.count": 1}))


WORDS = (
    "none any 0 1 2 20 K base first own-suit stock waste tableau:1 up-2 odd covered round A|2 2/3"
)


def changes_of(rules):
    def values(key):
        words = describe_key(key)["choices"] or [*WORDS.split(), True, rules.piles[0].name]
        return st.tuples(st.just(key), st.sampled_from(words))

    keys = [f"piles.{group.name}.{key}" for group in rules.piles for key in GROUP_KEYS]
    return st.tuples(st.just(rules), st.lists(st.sampled_from(keys).flatmap(values), max_size=2))


@given(st.sampled_from([*ODD.values()]).flatmap(changes_of))
def test_any_change_is_refused_or_can_be_dealt_told_and_played(case):
    try:
        rules = ulam.load(case[0], dict(case[1]))
        dealt = ulam.deal(rules)
    except ulam.UlamError as error:
        assert "\n" not in str(error)
    else:
        assert ulam.describe(rules)["Goal"]
        assert ulam.play(rules, str(dealt)).piles.keys() == ulam.play(rules, dealt).piles.keys()


@over_the_catalogue
def test_a_game_printed_in_groups_is_the_same_game(games):
    for rules in filter(has_piles, games()):
        is_usual = rules.deck.suits <= 4 and rules.deck.ranks <= 13
        if rules.tableau.deal != "kings-start-piles" and is_usual:
            again = parse_rules(to_toml(in_groups(rules)))
            assert again.piles and table_of(again) == table_of(rules), rules.name


def test_the_command_prints_groups_that_keep_their_deals(command):
    Path("own.toml").write_text(command("games", "klondike", "--groups").out)
    assert "[piles.tableau]" in Path("own.toml").read_text()
    assert ulam.deal("own.toml", 7).deal == ulam.deal("klondike", 7).deal
    assert "piles" in json.loads(command("games", "klondike", "--groups", "--json").out)
    assert "layout of its own" in command("games", "pyramid", "--groups").err


@pytest.mark.parametrize(
    "changes",
    [
        {"fans.count": 6},
        {"fans.shows": "top-card", "fans.build": "none", "fans.starts": "none"},
        {"fans.laid_out": "red"},
        {"fans.face_down": "odd"},
        {"fans.face_down": 1},
        {"fans.deal": "home-if-able"},
        {"fans.base": "dealt"},
        {"fans.starts": "Q hearts"},
        {"fans.starts_from": "waste"},
        {"fans.starts_after": "stock"},
        {"fans.starts_beside": "foundations:1"},
        {"fans.starts_singly": True},
        {"fans.step": "up-or-down-2"},
        {"fans.or_build": "any-suit"},
        {"fans.ranks": "2 3 4 5 6 7 8 9 10 J Q K A"},
        {"fans.wraps": True},
        {"fans.sequence": "2 4 6"},
        {"fans.follows": "foundations:1"},
        {"fans.only": "black"},
        {"fans.limit": 5},
        {"fans.sources": "waste"},
        {"fans.first_pass_sources": "waste"},
        {"fans.takes_after": "waste"},
        {"fans.gives": "whole-pile"},
        {"fans.keeps": 1},
        {"fans.gives_after": "stock"},
        {"fans.covered_by": "waste"},
        {"fans.refill": "stock"},
        {"fans.ends": "in-order"},
        {"foundations.at_once": "all"},
        {"stock.plays": True},
        {"stock.may_remain": True},
        {"stock.passes": 2, "stock.gathers": "fans", "stock.lays": "fans"},
        {"deck.without": "2"},
    ],
    ids=str,
)
def test_each_key_shows_in_the_words(changes):
    fans = parse_rules(FANS)
    told = ulam.describe(fans, changes)
    assert told != ulam.describe(fans)
    assert not re.search(r"\b[TCRFWH][0-9]|_|  |\.\.|None", " ".join(told.values()))


def test_a_game_is_told_so_that_it_can_be_played():
    assert ulam.describe(ODD["sails"]) == {
        "Deck": "104 cards: 2 decks, each 4 suits of 13 ranks.",
        "Sails": "8 cells, each dealt a card. Each holds one card. A space is filled at once from "
        "the waste, or else the stock.",
        "Hub": "1 pile (foundation 1). Laid out before the deal: an ace. Build up in any suit. "
        "Ranks wrap round between king and ace. A pile holds at most 52 cards.",
        "Corners": "4 piles (foundations 2 to 5). A king starts a pile. Build down in any suit. "
        "The top card may move to the hub.",
        "Stock": "95 cards, turned 1 at a time onto the waste, with 1 pass. Playing the waste's "
        "top card frees the one beneath.",
        "Goal": "Move every card to the foundations.",
    }


@over_the_catalogue
def test_piles_overlap_only_where_one_covers_another(games):
    for rules in (rules for rules in games() if isinstance(rules.layout, Groups)):
        for one, other in combinations(shape_of(rules).piles.values(), 2):
            if abs(one.x - other.x) < 0.99 and abs(one.y - other.y) < 0.99:
                assert one.covered_by or other.covered_by, (rules.name, one.name, other.name)


def test_a_house_rule_leaves_the_table_as_it_lay():
    def spots(rules):
        return {name: (pile.x, pile.y) for name, pile in shape_of(rules).piles.items()}

    assert spots(IN_GROUPS[len(ODD)]) == spots(ulam.load("klondike"))

"""Each key of a rules file, one at a time, on a game that a special search or rule covers.

The search must then decline the game, or agree with one that makes every move of the rulebook.
"""

from collections import Counter
from contextlib import suppress
from itertools import islice

import pytest
from helpers import LIMITS, wins
from second_opinions import BRIEF, alone

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.errors import UlamError
from ulam.rules.files import from_data
from ulam.rules.groups.keys import GROUP_KEYS
from ulam.rules.sections import Stock
from ulam.search.core.limits import Budget
from ulam.search.games.groups.counts.engine import COUNTS
from ulam.search.games.groups.engine import GROUPS, complete_stage
from ulam.search.games.groups.parking import PARKING
from ulam.search.games.groups.plan import Pruning

pytestmark = pytest.mark.thorough
UNPRUNED = complete_stage(Pruning(*[False] * len(Pruning._fields)))

PILES = ["stock", "waste", "reserve", "tableau:1", "foundations:1"]
SOURCES = [*(f"any but {each}" for each in PILES), "stock waste reserve tableau foundations"]
OF_A_GROUP = {
    "kind": ["tableau", "cell", "hole"],
    "count": [1, 3],
    "shows": ["top-card", "backs"],
    "laid_out": ["first own-suit", "2 own-suit"],
    "depth": ["0", "1", "3"],
    "face_down": ["all", "odd", "even"],
    "deal": ["kings-sink", "home-if-able", "home-if-it-starts"],
    "base": ["dealt", "chosen", "chosen-first"],
    "starts": ["any", "none", "last", "red", "first own-suit", "any / last"],
    "starts_singly": [True],
    "build": ["none", "same-suit", "any-suit", "same-colour", "other-suit"],
    "step": ["up", "down", "up-or-down", "lower", "any"],
    "or_build": ["any-suit"],
    "ranks": ["2 A 3 4 5", "A 2 | 3 4 5"],
    "wraps": [True],
    "stops": ["2", "5"],
    "sequence": ["A 2 3 4 5", "A 3 2 4 5"],
    "only": ["red", "own-suit", "A 2 3"],
    "limit": ["1", "3", "none"],
    "at_once": ["any", "one", "all", "whole-pile"],
    "gives": ["top", "runs", "whole-pile", "top-or-whole-pile", "none"],
    "runs": ["same-suit", "red-black", "loose"],
    "keeps": [1],
    "ends": ["empty", "full", "in-order", "any"],
    **dict.fromkeys(["sources", "starts_from", "first_pass_sources"], SOURCES),
    **dict.fromkeys(["starts_after", "starts_beside", "follows", "takes_after"], PILES),
    **dict.fromkeys(["gives_after", "covered_by", "refill"], (*PILES, "waste stock")),
}
# Keys that need another.
PAIRS = [
    {"step": "up-or-down", "direction": "by-pile"},
    {"or_build": "any-suit", "or_step": "up"},
    {"base": "chosen", "starts": "base", "from_base": True},
    {"refill": "stock", "refill_cards": 2},
    {"ends": "in-order", "runs": "red-black"},
    {"wraps": True, "limit": "none", "gives": "top"},
]
OF_THE_STOCK = {
    "to": ["none", "tableau"],
    "draw": [1, 2],
    "passes": [1, 2, "unlimited"],
    "needs_full_piles": [True],
    "skips_spaces": [True],
    "redeal": ["shuffled", "in-order", "rotated"],
    "draws": ["1 2", "3 1"],
    "onto": ["2*waste", "reserve", "waste / reserve"],
    "gathers": ["tableau waste", "reserve"],
    "lays": ["reserve"],
    "plays": [True],
    "batch": [2],
    "may_remain": [True],
}
OF_THE_DECK = {"without": ["2", "AC"], "jokers": [1], "copies": [2]}


def game(stock, **piles):
    usual = {"foundations": {"count": 2}, "reserve": {"count": 1, "depth": 2}, "waste": {}}
    piles = {name: usual.get(name, {}) | piles.get(name, {}) for name in usual | piles}
    return {"deck": {"suits": 2, "ranks": 5}, "piles": piles, "stock": {"to": "waste"} | stock}


def each_alone(choices):
    return [{key: value} for key, values in choices.items() for value in values]


def variants(data):
    piles, of_a_group = data["piles"], each_alone(OF_A_GROUP) + PAIRS
    changes = [{"piles": piles | {n: piles[n] | keys}} for n in piles for keys in of_a_group]
    changes += [{"stock": data["stock"] | keys} for keys in each_alone(OF_THE_STOCK)]
    changes += [{"deck": data["deck"] | keys} for keys in each_alone(OF_THE_DECK)]
    for change in [*changes, {"waste": {"uncovers": False}}]:
        starts = []
        with suppress(UlamError):  # Its keys contradict each other.
            rules = from_data(data | change)
            starts = [deal(rules, Dealer(), number) for number in range(4)]
        yield from ((change, rules, start) for start in starts)


def verdicts(stage, data):
    counts = Counter()
    for change, rules, start in variants(data):
        if stage.covers(rules, start):
            found = alone(stage, rules, start, BRIEF)
            if found.won:
                assert wins(rules, start, found.line.moves), change
            elif found.won is False:
                assert not alone(UNPRUNED, rules, start, BRIEF, moves=False).won, change
            counts[found.won] += 1
    return min(counts[True], counts[False])


def test_no_key_is_left_out():
    assert {*OF_A_GROUP}.union(*PAIRS) == GROUP_KEYS.keys() - {"at", "across", "wild"}
    assert {*OF_THE_STOCK} == {*Stock.__struct_fields__} - {"at", "size"}


@pytest.mark.parametrize("starts", ["last", "any"])
def test_the_game_by_counts(starts):
    tableau = {"count": 2, "depth": 2, "gives": "runs", "starts": starts}
    assert verdicts(COUNTS, game({"draw": 2, "passes": 2}, tableau=tableau)) > 50


def test_homes_in_any_order_with_a_stock_in_packets():
    homes = {"step": "any", "follows": "none / foundations:1"}
    assert verdicts(GROUPS, game({"draw": 3, "passes": "unlimited"}, foundations=homes)) > 50


@pytest.mark.parametrize("hand", ["stock", "waste"])
def test_a_timetable(hand):
    heaps, won = {"count": 2, "build": "any-suit", "step": "any", "sources": hand}, 0
    stock = {"to": "none", "plays": True} if hand == "stock" else {}
    for change, rules, start in variants(game(stock, tableau=heaps, waste={"limit": 1})):
        if PARKING.covers(rules, start):
            for run in islice(PARKING.run(rules, start, Budget(LIMITS), True), 1):
                assert not run.won or wins(rules, start, run.line.moves), change
                won += bool(run.won)
    assert won > 50

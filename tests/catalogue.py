"""The games over which a test runs. All of them take minutes, so `make test` takes a sample."""

import random
from functools import cache

import pytest
from odd_games import IN_GROUPS

import ulam
from ulam.rules.families.family import Family
from ulam.rules.labels import FOLDER, by_family
from ulam.rules.schema import SECTIONS, Rules

# One of each layout that has its own section, and the rules of piles that are read specially.
_ALWAYS = """klondike free-cell spider-2-suits canfield black-hole golf miss-milligan penguin
    la-belle-lucie pyramid tri-peaks accordion montana monte-carlo aces-up calculation mod3
""".split()


def rules_of(names):
    return [game for game in map(ulam.load, names) if isinstance(game, Rules)]


@cache
def sample():
    """With one game of each family, drawn by the family's name."""
    drawn = [random.Random(name).choice(games)["name"] for name, games in by_family().items()]
    return rules_of(dict.fromkeys(_ALWAYS + drawn))


def with_odd_games():
    pyramid = ulam.load("pyramid", {"stock.draw": 3, "reserve.size": 6, "cells.count": 1})
    return [*sample(), *IN_GROUPS, pyramid]


def every_game():
    return rules_of(ulam.games())


@cache
def with_own_layouts():
    """The games that have a family's section. The others are not even parsed."""
    sections = [f"\n[{each.name}]" for each in SECTIONS if isinstance(each.default, Family)]
    texts = {path.stem: path.read_text(encoding="utf-8") for path in sorted(FOLDER.glob("*.toml"))}
    return rules_of(name for name, text in texts.items() if any(each in text for each in sections))


# A test so marked takes `games`, a function that gives the rules.
over_the_catalogue = pytest.mark.parametrize(
    "games", [with_odd_games, pytest.param(every_game, marks=pytest.mark.slow)]
)

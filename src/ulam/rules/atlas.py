"""The odds of the built-in games, as `benchmarks/atlas.py` measured them.

They are for showing beside a game's name. No answer to a question ever comes from here.
"""

import json
from functools import cache
from pathlib import Path
from typing import Any, Literal, NotRequired, TypedDict

from ulam.rules.labels import listing

ATLAS_FILE = Path(__file__).with_name("atlas.json")
Key = Literal["all_known", "fair", "casual", "no_move"]
# What each figure asks of `odds`.
QUESTIONS: dict[Key, dict[str, Any]] = {
    "all_known": {},
    "fair": {"player": "expert", "effort": 0},
    "casual": {"player": "greedy"},
    "no_move": {"of": "no-move"},
}
# A game in steps is solved only beside a player, and has no greedy one.
QUESTIONS_IN_STEPS: dict[Key, dict[str, Any]] = {
    "all_known": {"player": "random", "all_known": True},
    "fair": QUESTIONS["fair"],
}


class Figure(TypedDict):
    probability: float  # An undecided deal counts as lost.
    interval: list[float]  # At 95%, and widened by the undecided deals.
    deals: int  # From 1, of seed 0. An exact figure has none.
    undecided: int
    release: str
    seconds: NotRequired[float]  # Of CPU time, for all the deals.
    deal_seconds: NotRequired[float]


class Row(TypedDict):
    decks: int
    has_choices: bool
    has_hidden_cards: bool
    in_steps: NotRequired[bool]
    odds: dict[Key, Figure]


@cache
def atlas() -> dict[str, Row]:
    """By a game's name, or by its name and the settings of a published rate."""
    return json.loads(ATLAS_FILE.read_text(encoding="utf-8"))["rows"]


def odds_of(name: str) -> dict[Key, Figure]:
    return atlas()[name]["odds"] if name in atlas() else {}


def listing_with_odds(find: str) -> list[dict[str, Any]]:
    return [{**each, "odds": odds_of(each["name"])} for each in listing(find)]


def skill_of(name: str) -> float | None:
    """How much more often the solver wins than the casual player."""
    odds = odds_of(name)
    if "all_known" not in odds or "casual" not in odds:
        return None
    return max(0, odds["all_known"]["probability"] - odds["casual"]["probability"])

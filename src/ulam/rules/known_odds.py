"""The odds of the built-in games, as `benchmarks/odds_table.py` last measured them.

They are for showing beside a game's name. No answer to a question ever comes from here.
"""

import json
from pathlib import Path
from typing import TypedDict

ODDS_FILE = Path(__file__).with_name("odds.json")


class KnownOdds(TypedDict):
    """The chance of a win with every card known."""

    deals: int  # 0 for an exact answer.
    undecided: int
    probability: float
    interval: list[float]  # At 95%, and widened by the undecided deals.


def known_odds() -> dict[str, KnownOdds]:
    return json.loads(ODDS_FILE.read_text(encoding="utf-8"))

"""A game's measured odds, in words that claim no more than was found."""

from fractions import Fraction
from typing import NamedTuple

from ulam.report import digits
from ulam.rules.atlas import QUESTIONS, QUESTIONS_IN_STEPS, Figure, Key, Row, atlas

_WIDE = 0.1  # An interval wider than this is shown whole.
TITLES: dict[Key, str] = {
    "all_known": "Solver",
    "fair": "Expert",
    "casual": "Casual",
    "no_move": "No move",
}


class Told(NamedTuple):
    title: str
    claim: str
    method: str
    command: str


def rate(figure: Figure) -> str:
    """With undecided deals it is a range."""
    (low, high), chance = figure["interval"], figure["probability"]
    if not figure["deals"]:
        return digits.exact_chance(Fraction(f"{chance:.5g}" if chance < 0.99 else chance))
    ends = digits.chance_ends((low, high), finer=0)
    if (low == 0) != (high == 1):
        return f"under {ends[1]}" if low == 0 else f"over {ends[0]}"
    if figure["undecided"] or high - low > _WIDE:
        return " to ".join(ends)
    return digits.estimate(chance, (low, high))


def _claim(row: Row, key: Key) -> str:
    unseen = " without peeking" * row["has_hidden_cards"]
    known = "with every card known" if row["has_hidden_cards"] else "with perfect play"
    words = {
        "all_known": f"can be won {known}" if row["has_choices"] else "are won, with no choices",
        "fair": f"are won by the expert player{unseen}",
        "casual": f"are won by a casual player{unseen}",
        "no_move": "have no move at all",
    }
    text = f"{rate(row['odds'][key])} {words[key]}"
    return text[0].upper() + text[1:]


def headlines(name: str) -> list[str]:
    """For a tile: what is possible, and what a good player gets."""
    row = atlas().get(name)
    return [_claim(row, key) for key in ("all_known", "fair") if key in row["odds"]] if row else []


def _method(figure: Figure) -> str:
    if not figure["deals"]:
        return "exact"
    low, high = figure["interval"]
    undecided = f", {figure['undecided']:,} undecided" * bool(figure["undecided"])
    interval = digits.chance_range((low, high))
    return f"{figure['deals']:,} deals{undecided}; {interval} at 95% confidence"


def _command(name: str, row: Row, key: Key) -> str:
    figure = row["odds"][key]
    question = (QUESTIONS_IN_STEPS if row.get("in_steps") else QUESTIONS)[key]
    budget = {"deals": figure["deals"] or None, "deal_seconds": figure.get("deal_seconds")}
    given = (
        f" --{option.replace('_', '-')}" + ("" if value is True else f" {value}")
        for option, value in (question | budget).items()
        if value is not None
    )
    return f"ulam odds {name}{''.join(given)}"


def told(name: str) -> list[Told]:
    if not (row := atlas().get(name)):
        return []
    return [
        Told(
            TITLES[key] if row["has_choices"] else "Odds",
            _claim(row, key),
            _method(figure),
            _command(name, row, key),
        )
        for key in QUESTIONS
        if (figure := row["odds"].get(key))
    ]

"""What the page shows, in the words that the command uses."""

from typing import Any

from ulam import api
from ulam.players.roster import PLAYERS
from ulam.questions.play_results import Hint
from ulam.questions.table import table_of
from ulam.report.odds_text import answer_rows, distribution_rows, figure, subject_of
from ulam.report.play_text import data_words, steps_of
from ulam.report.plots import curve
from ulam.rules.catalogue import Game
from ulam.rules.schema import KEYS, Rules, describe_key, value_of
from ulam.rules.shape import is_captive


def rules_page(game: Game) -> dict[str, Any]:
    """The rules in words, a form field for each key, and what may be asked."""
    if isinstance(game, Rules):
        fields = [describe_key(key) | {"value": value_of(game, key)} for key in KEYS]
        questions = ["win", "passes" if is_captive(game) else "no-move"]
    else:
        deck = [key for key in KEYS if key.startswith("deck.")]
        fields = [describe_key(key) | {"value": getattr(game.deck, key[5:])} for key in deck]
        fields += [
            {"key": key, "about": key.replace("_", " "), "value": value, "choices": []}
            for key, value in game.parameters.items()
        ]
        questions = ["win"]
    return {
        "name": game.name,
        "about": game.about if isinstance(game, Rules) else "",
        "words": api.describe(game),
        "fields": fields,
        "questions": questions,
        "players": PLAYERS if "no-move" in questions else [],
        "has_table": isinstance(game, Rules),
    }


def answer_page(answer: api.Answer, is_last: bool) -> dict[str, Any]:
    return {
        "answer": answer.to_dict(),
        "is_last": is_last,
        "subject": subject_of(answer),
        "figure": figure(answer),
        "rows": answer_rows(answer),
        "curve": [] if answer.probability is None else curve(answer),
        "distribution": distribution_rows(answer),
    }


def hint_page(hint: Hint) -> dict[str, Any]:
    return hint.to_dict() | {"words": hint.best and data_words(hint.best)}


def steps_page(solution: api.Solution) -> dict[str, Any]:
    """A captive game has steps even when it is lost."""
    rules, start, moves = solution.played
    steps = [
        {"words": step.words, "table": table_of(rules, position).to_dict()}
        for step, position in steps_of(rules, start, moves)
    ]
    return {"verdict": solution.verdict, "steps": steps}

"""The public functions, with results that know how to print themselves.

Each question and each wording loads on first use, so that a quick answer waits for no other.
"""

from functools import partial
from importlib import import_module
from typing import TYPE_CHECKING, Any

from ulam.cards import is_red, rank, suit
from ulam.cards import name_of as name
from ulam.cards import named as card
from ulam.errors import IllegalMove, UlamError
from ulam.questions.results import FORMS, Answer, Interrupted, Result
from ulam.rules.catalogue import games, load
from ulam.rules.choices import choose, end
from ulam.rules.function import game

if TYPE_CHECKING:
    from ulam.questions.advise.advising import advise
    from ulam.questions.bank.bank import bank
    from ulam.questions.compare.compare import compare
    from ulam.questions.compare.sweep import sweep
    from ulam.questions.dealing import deal
    from ulam.questions.odds.odds import odds
    from ulam.questions.odds.saved_runs import merge, undecided
    from ulam.questions.play_results import Solution
    from ulam.questions.solve.solving import hint, solve, verify
    from ulam.questions.solve.table import play
    from ulam.report.plots import plot
    from ulam.report.rules_text import describe

__all__ = [
    "Answer",
    "IllegalMove",
    "Interrupted",
    "Solution",
    "UlamError",
    "advise",
    "bank",
    "card",
    "choose",
    "compare",
    "deal",
    "describe",
    "end",
    "game",
    "games",
    "hint",
    "is_red",
    "load",
    "merge",
    "name",
    "odds",
    "play",
    "plot",
    "rank",
    "solve",
    "suit",
    "sweep",
    "undecided",
    "verify",
]

_HOMES = {
    "advise": "questions.advise.advising",
    "bank": "questions.bank.bank",
    "compare": "questions.compare.compare",
    "sweep": "questions.compare.sweep",
    "deal": "questions.dealing",
    "odds": "questions.odds.odds",
    **dict.fromkeys(("merge", "undecided"), "questions.odds.saved_runs"),
    "Solution": "questions.play_results",
    **dict.fromkeys(("hint", "solve", "verify"), "questions.solve.solving"),
    "play": "questions.solve.table",
    "plot": "report.plots",
    "describe": "report.rules_text",
}
# By kind of result, the module of `report` that has its `answer_text` or the like.
_TEXTS = {"advice": "advice_text", "answer": "answer_text", "comparison": "comparison_text"}
_TEXTS |= {"sweep": "tables"} | dict.fromkeys(
    ("deal", "hint", "solution", "verification"), "play_text"
)
_FIGURES = "answer", "comparison", "sweep"

if not TYPE_CHECKING:

    def __getattr__(wanted: str) -> Any:
        if wanted not in _HOMES:
            raise AttributeError(f"module 'ulam.api' has no attribute {wanted!r}")
        return getattr(import_module(f"ulam.{_HOMES[wanted]}"), wanted)


def _told(form: str, modules: dict[str, str], result: Result) -> Any:
    for kind in (each.__name__.lower() for each in type(result).__mro__):
        if kind in modules:
            return getattr(import_module(f"ulam.report.{modules[kind]}"), f"{kind}_{form}")(result)
    return repr(result)


FORMS["text"] = partial(_told, "text", _TEXTS)
FORMS["latex"] = partial(_told, "latex", dict.fromkeys(_FIGURES, "latex"))
FORMS["frame"] = partial(_told, "frame", dict.fromkeys(_FIGURES, "frames"))

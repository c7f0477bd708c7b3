"""The public functions, with results that know how to print themselves."""

from ulam.cards import is_red, rank, suit
from ulam.cards import name_of as name
from ulam.cards import named as card
from ulam.errors import IllegalMove, UlamError
from ulam.questions.advise.advising import advise
from ulam.questions.bank.bank import bank
from ulam.questions.compare.compare import compare
from ulam.questions.compare.sweep import sweep
from ulam.questions.dealing import deal
from ulam.questions.odds.odds import odds
from ulam.questions.odds.saved_runs import merge, undecided
from ulam.questions.play_results import Solution
from ulam.questions.results import Answer, Interrupted, as_frame, in_latex, in_words
from ulam.questions.solve.solving import hint, solve, verify
from ulam.questions.solve.table import play
from ulam.report import advice_text, comparison_text, frames, latex, odds_text, play_text, tables
from ulam.report.plots import plot
from ulam.report.rules_text import describe
from ulam.rules.catalogue import games, load
from ulam.rules.function import game

__all__ = [
    "Answer",
    "IllegalMove",
    "Interrupted",
    "Solution",
    "UlamError",
    "advise",
    "bank",
    "card",
    "compare",
    "deal",
    "describe",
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

for _wording in (
    advice_text.advice_text,
    odds_text.answer_text,
    comparison_text.comparison_text,
    tables.sweep_text,
    play_text.deal_text,
    play_text.hint_text,
    play_text.solution_text,
    play_text.verification_text,
):
    in_words.register(_wording)
for _table in (latex.answer_latex, latex.comparison_latex, latex.sweep_latex):
    in_latex.register(_table)
for _frame in (frames.answer_frame, frames.comparison_frame, frames.sweep_frame):
    as_frame.register(_frame)

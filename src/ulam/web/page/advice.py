"""Fair advice as the page shows it."""

from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from ulam.deals.suits import move_data
from ulam.errors import IllegalMove
from ulam.players.view import as_seen
from ulam.questions.advise.advising import SAMPLES, Advice, Counsel
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.report.digits import counted
from ulam.web.page import steps
from ulam.web.page.words import step_words

_SECONDS = 2


def advice_page(line: Line, route: list[str]) -> dict[str, Any]:
    """`route` is what is left of the last advice's. Keeping to it stops advice from circling."""
    seen = Line(line.referee.rules, as_seen(line.position))
    kept = tuple(_moves_of(seen, route))
    advice = Counsel(line.referee.rules, _SECONDS, SAMPLES).advise(line.position, kept)
    legal = seen.referee.legal_moves(seen.position)
    step_for = {repr(move_data(seen.position, move)): steps.step_of(seen, move) for move in legal}
    options = [
        {"step": step, "words": step_words(seen, step), **_figures(advice, option)}
        for option in advice.options
        for step in [step_for[repr(option["move"])]]
    ]
    return {"options": options, "route": [*_steps_of(seen, advice.moves)], "note": _note(advice)}


def _moves_of(seen: Line, route: list[str]) -> Iterator[Move]:
    line = Line(seen.referee.rules, seen.position)
    with suppress(IllegalMove):
        for step in route:
            line.play_through(move := steps.move_of(line, step))
            yield move


def _steps_of(seen: Line, route: tuple[Move, ...]) -> Iterator[str]:
    line = Line(seen.referee.rules, seen.position)
    for move in route:
        yield steps.step_of(line, move)
        line.play_through(move)


def _figures(advice: Advice, option: dict[str, Any]) -> dict[str, Any]:
    chance, (low, high) = option["probability"], option["interval"]
    if advice.method == "solve":
        verdict = "wins" if low else "not known" if high else "loses"
        return {"probability": low, "chance": verdict, "range": ""}
    reach = "" if low == high else f"{low:.0%} to {high:.0%}"
    return {"probability": chance, "chance": f"{chance:.0%}", "range": reach}


def _note(advice: Advice) -> str:
    if advice.best is None:
        return "The game is lost: no line of play shows a card or brings one home."
    if advice.method == "solve":
        return "No card is hidden, so each move was searched."
    tried = f"{counted(advice.samples, 'arrangement')} of {counted(advice.unknown, 'unseen card')}"
    tried = tried if advice.unknown else counted(advice.samples, "reshuffle")
    close = " The best moves are too close to tell apart." * advice.too_close
    return f"Chances of a win, on {'all ' * (advice.method == 'exact')}{tried}.{close}"

"""Advice in words."""

from typing import Any

from ulam.questions.advise.advising import Advice
from ulam.report.digits import counted, duration
from ulam.report.play_text import data_words

MOST_SHOWN = 9  # So that one digit picks an option.
_ROUTE_SHOWN = 4


def advice_text(advice: Advice) -> str:
    lines = [ending] if (ending := ending_text(advice)) else []
    if advice.best is None:
        return ending
    lines.append(f"Best move: {move_text(advice.best)}")
    if then := [move_text(move) for move in advice.route[1:]]:
        more = f"; and {len(then) - _ROUTE_SHOWN} more" * (len(then) > _ROUTE_SHOWN)
        lines.append(f"Then: {'; '.join(then[:_ROUTE_SHOWN])}{more}")
    shown = advice.options[:MOST_SHOWN]
    moves = [move_text(option["move"]) for option in shown]
    for number, (move, option) in enumerate(zip(moves, shown, strict=True), 1):
        lines.append(f"  {number}. {move:<{max(map(len, moves))}}  {_chance(advice, option)}")
    if left_out := len(advice.options) - len(shown):
        lines.append(f"     and {counted(left_out, 'more move')}")
    return "\n".join([*lines, *_notes(advice)])


def ending_text(advice: Advice) -> str:
    """Empty while the game may yet be won by following the advice."""
    if advice.won:
        return "The game is won."
    if not advice.options:
        return "No move is left. The game is lost."
    if advice.best:
        return "The game is lost, though more cards can go home." * advice.lost
    state = "lost" if advice.lost else "stuck, unless a longer search finds a win"
    return f"The game is {state}: no line was found that shows a card or brings one home."


def move_text(move: dict[str, Any]) -> str:
    is_row = move["from"] == "S" and move["cards"] == ["??"] and move["to"] != "W"
    return "deal from the stock" if is_row else data_words(move)


def _chance(advice: Advice, option: dict[str, Any]) -> str:
    low, high = option["interval"]
    if advice.method == "solve":
        return "wins" if low else "undecided" if high else "loses"
    chance = f"{option['probability']:>4.0%}"
    return chance if low == high else f"{chance}  ({low:.0%} to {high:.0%})"


def _notes(advice: Advice) -> list[str]:
    if advice.method == "solve":
        gave_up = " The search ran out of time, which --seconds raises." * advice.too_close
        return [f"No card is hidden, so each move was searched.{gave_up}"]
    tried = f"{counted(advice.samples, 'arrangement')} of {counted(advice.unknown, 'unknown card')}"
    tried = tried if advice.unknown else counted(advice.samples, "reshuffle")
    which = "all " * (advice.method == "exact")
    notes = [f"Chances of a win without peeking, on {which}{tried}, in {duration(advice.seconds)}."]
    if advice.too_close:
        notes.append("The leaders are too close to tell apart. --seconds gives it more time.")
    return notes

"""Odds from a position, over the ways in which its unknown cards may lie."""

from dataclasses import replace
from typing import Any

from ulam.deals.arrangements import Arrangements, arrangements_of
from ulam.deals.json_format import write_json
from ulam.deals.outline import may_reshuffle
from ulam.engines.question import Question
from ulam.engines.trials import trial_for
from ulam.errors import UlamError
from ulam.questions.odds.enumeration import Method, count_all
from ulam.questions.play_results import DealLike
from ulam.questions.solve.solving import find_position
from ulam.rules.function import GameFunction

# The most arrangements that `auto` tries one by one, and that `exact` does.
ARRANGEMENTS = 5040, 4 * 10**6


def from_position(question: Question, start: DealLike) -> tuple[Question, dict[str, Any]]:
    """Its deals are drawn at random, so that any number of them is a fair sample."""
    if isinstance(question.game, GameFunction):
        raise UlamError("a position needs a rules file, not a game function")
    if question.source or not question.dealer.is_perfect:
        raise UlamError("a position has its own cards, so it takes no shuffle or other deals")
    position = find_position(question.rules, start)
    is_unknown = position.is_seed_assumed or question.player is not None
    plays_on = question.of not in ("no-move", "function")
    is_reshuffled = is_unknown and plays_on and may_reshuffle(question.rules, position)
    source = arrangements_of(question.rules, position, question.dealer.seed, 0, is_reshuffled)
    return replace(question, source=source), {"start": write_json(question.rules, position)}


def every_arrangement(question: Question, workers: int, quick: bool) -> Method | None:
    """None if `auto` should estimate."""
    drawn = question.source
    assert isinstance(drawn, Arrangements)
    few = ARRANGEMENTS[not quick]
    every = arrangements_of(question.rules, drawn.position, drawn.seed, few, drawn.draws_reshuffles)
    counted, ways = replace(question, source=every), every.count
    if question.player is None and ways and not trial_for(counted).is_random:
        how = f"by trying all {ways:,} arrangements" if ways > 1 else _only_one(every)
        return lambda: count_all(counted, ways, workers, how)
    if quick:
        return None
    why = "no exact method covers a player or a function with dice"
    why = why if ways else f"the unknown cards have more than {ARRANGEMENTS[1]:,} arrangements"
    why = "the reshuffles to come are unknown" if drawn.draws_reshuffles else why
    raise UlamError(f"{why}. Use --method simulate for an estimate with its interval.")


def _only_one(every: Arrangements) -> str:
    return "as play leaves one arrangement" if every.unnamed else "as no card is unknown"

"""The line that brings most cards home."""

from dataclasses import dataclass

from ulam import clock, inputs
from ulam.deals.position import Position
from ulam.deals.suits import move_data
from ulam.errors import UlamError
from ulam.questions.play_results import Solution
from ulam.questions.solve.solver import VERDICTS, Solver, assumption, require_known
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive

GOALS = ("win", "cards", "score")


@dataclass(frozen=True, kw_only=True)
class Richest(Solution):
    """It has `moves` whatever its verdict, which is still about the win."""

    cards: int
    proved: bool  # No line brings more home.
    bound: int  # No line brings more than these.
    score: int | None  # If the game has a scoring.


def is_for_cards(rules: Rules, goal: str) -> bool:
    """The best score is that of the most cards."""
    goal = inputs.choice("goal", goal, GOALS)
    if goal == "score" and not rules.scoring.per_card:
        raise UlamError(
            f"{rules.name} has no scoring. Ask --for cards, or add --set scoring.per_card=N."
        )
    return goal != "win"


def richest(solver: Solver, start: Position) -> Richest:
    from ulam.players.most_cards import most_cards

    require_known(start)
    rules, limits, scoring = solver.rules, solver.limits, solver.rules.scoring
    if is_captive(rules):
        only = solver.solve(start)
        moves, states, seconds, ran_out = only.played[2], only.states, only.seconds, None
        cards = bound = solver.referee.cards_home(solver.referee.replay(start, moves))
        verdict = only.verdict
    else:
        began = clock.now()
        cards, bound, states, line, ran_out, won = most_cards(rules, start, limits, True)
        assert line
        moves, verdict, seconds = line.moves, VERDICTS[won], clock.now() - began
    return Richest(
        verdict=verdict,
        moves=tuple(move_data(start, move) for move in moves),
        states=states,
        seconds=round(seconds, 6),
        ran_out=ran_out,
        limits={"seconds": limits.seconds, "memory": limits.memory} if ran_out else None,
        assumed=assumption(rules, start),
        played=(rules, start, moves),
        cards=cards,
        proved=cards == bound,
        bound=bound,
        score=scoring.per_card * cards - scoring.stake if scoring.per_card else None,
    )

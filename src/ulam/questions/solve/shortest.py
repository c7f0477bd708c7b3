"""The win in fewest moves."""

from dataclasses import dataclass, fields

from ulam import clock
from ulam.deals.position import Position
from ulam.deals.suits import move_data
from ulam.questions.play_results import Solution
from ulam.questions.solve.solver import Solver
from ulam.rules.shape import is_captive


@dataclass(frozen=True, kw_only=True)
class Shortest(Solution):
    proved: bool  # No win has fewer moves.


def shortest_win(solver: Solver, start: Position) -> Shortest:
    """It spends what the first win leaves of the solver's seconds."""
    from ulam.search.solver import shorter_win

    first = solver.solve(start)
    found = {field.name: getattr(first, field.name) for field in fields(first)}
    rules, _, moves = first.played
    if first.verdict != "winnable" or is_captive(rules):
        return Shortest(**found, proved=first.verdict == "winnable")
    began = clock.now()
    moves, states, proved = shorter_win(rules, start, moves, solver.limits.after(first.seconds))
    found |= {
        "moves": tuple(move_data(start, move) for move in moves),
        "states": first.states + states,
        "seconds": round(first.seconds + clock.now() - began, 6),
        "played": (rules, start, moves),
    }
    return Shortest(**found, proved=proved)

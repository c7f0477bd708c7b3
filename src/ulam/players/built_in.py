"""Seat a built-in player at a game."""

from collections.abc import Callable

import numpy as np

from ulam.deals.position import Position
from ulam.players import klondike, rollouts
from ulam.players.playout import MAX_GAME, Seat, count_wins, seat_at, trace
from ulam.players.view import unseen
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.general.unfold import room_for_steps, take_steps
from ulam.search.klondike.plan import covers, covers_position
from ulam.search.roster import FIRST_SEARCHES
from ulam.search.solver import solve_position
from ulam.search.workspace import Limits

_SLIPS = {"greedy": np.array([0]), "random": np.array([100])}
# A hundred games, from nearly greedy to wholly random.
_GRADING_SLIPS = np.repeat([10, 25, 50, 100], 25)
_OPEN_GAME = Limits(seconds=float("inf"), memory=1 << 27)  # Memory alone, so that it repeats.


def play(
    rules: Rules, start: Position, name: str, seed: int, number: int
) -> tuple[bool, Callable[[], Line]]:
    if name == "lookahead" and not unseen(rules, start):
        found = solve_position(rules, start, _OPEN_GAME, True, FIRST_SEARCHES)
        return bool(found.won), lambda: found.line or Line(rules, start)
    endless = rules.stock.passes == "unlimited"
    if name == "lookahead" and endless and covers(rules) and covers_position(rules, start):
        line = klondike.play(rules, start, seed, number)
        return line.referee.is_won(line.position), lambda: line
    seat = seat_at(rules, start)
    if name == "lookahead":
        scratch = np.zeros((3, 256), np.int64)
        won = rollouts.play_game(seat, seat_at(rules, start), scratch, seed, number)
    else:
        won = count_wins(seat, _SLIPS[name], seed, number) > 0
    return won, lambda: _line_of(rules, start, seat)


def simple_players_wins(rules: Rules, start: Position, seed: int, number: int) -> float:
    """The share of their games that simple players win."""
    return count_wins(seat_at(rules, start), _GRADING_SLIPS, seed, number) / len(_GRADING_SLIPS)


def _line_of(rules: Rules, start: Position, seat: Seat) -> Line:
    steps = room_for_steps(rules, MAX_GAME)
    return take_steps(Line(rules, start), seat.plans, steps[: trace(seat, steps)])

"""Seat a built-in player at a game."""

import numpy as np

from ulam.deals.position import Position
from ulam.players import fair
from ulam.players.effort import DEFAULT_EFFORT, Aims
from ulam.players.expert import Expert
from ulam.players.playout import Notes, playout_for
from ulam.players.rollouts import look_ahead
from ulam.players.seat import Ending, played_at, seat_at
from ulam.players.view import Played, disguised, knows_all
from ulam.referee.line import Line
from ulam.rules.schema import Rules

_SLIPS = {"greedy": np.array([0]), "random": np.array([100])}
# A hundred games, from nearly greedy to wholly random.
_GRADING_SLIPS = np.repeat([10, 25, 50, 100], 25)
_OPEN_GAME_MEMORY, _ENDGAME_MEMORY = 1 << 27, 1 << 26


def play(
    rules: Rules, start: Position, name: str, seed: int, number: int, aims: Aims
) -> Played | None:
    if name == "expert":
        effort = DEFAULT_EFFORT if aims.effort is None else aims.effort
        return Expert(rules, start, effort, aims.for_cards, seed, number).play(aims.stop)
    if name == "lookahead":
        return _lookahead(rules, start, seed, number)
    sight = fair.sight_for(rules)
    seat = seat_at(sight, rules, start)
    _, ending = playout_for(sight).count_wins(
        seat, Notes.for_seat(seat), _SLIPS[name], seed, number
    )
    return played_at(sight, rules, start, seat, Ending(*ending))


def simple_players_wins(rules: Rules, start: Position, seed: int, number: int) -> float:
    """The share of their games that simple players win."""
    sight = fair.sight_for(rules)
    seat = seat_at(sight, rules, start)
    wins, _ = playout_for(sight).count_wins(
        seat, Notes.for_seat(seat), _GRADING_SLIPS, seed, number
    )
    return wins / len(_GRADING_SLIPS)


def _lookahead(rules: Rules, start: Position, seed: int, number: int) -> Played:
    if knows_all(rules, start):
        return Played.of(_solved(Line(rules, start), _OPEN_GAME_MEMORY, tidy=True))
    if fair.has_routes(rules, start):
        return Played.of(_by_routes(rules, start, seed, number))
    sight = fair.sight_for(rules)
    seat = seat_at(sight, rules, start)
    return played_at(sight, rules, start, seat, look_ahead(sight, seat, seed, number))


def _by_routes(rules: Rules, start: Position, seed: int, number: int) -> Line:
    line = Line(rules, start)
    while line.position.hidden:
        if not fair.take_best_route(line, disguised(rules, line.position), seed, number):
            return line
    return _solved(line, _ENDGAME_MEMORY, tidy=False)


def _solved(line: Line, memory: int, tidy: bool) -> Line:
    for move in fair.solve_as_first_released(line.referee.rules, line.position, memory, tidy):
        line.play(move)
    return line

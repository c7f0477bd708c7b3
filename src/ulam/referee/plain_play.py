"""Questions that need no choices, answered move by move."""

from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move


def has_no_move(referee: Referee, start: Position) -> bool:
    """Can no card be played, however often the stock is turned onto the waste?"""
    position = start.copy()
    while True:
        moves = referee.legal_moves(position)
        if any("S" not in (move.source, move.target) for move in moves):
            return False
        if not moves or moves[0].target != "W":
            return True
        referee.play(position, moves[0])


def play_at_once(referee: Referee, start: Position) -> tuple[list[Move], Position]:
    """Play a captive game, sending each card home as soon as it fits."""
    position, made = start.copy(), list[Move]()
    while True:
        waste = position.piles["W"]
        move = waste and Move((waste[-1],), "W", referee.foundation_for(position, waste[-1]))
        if not move or referee.why_not(position, move):
            turn = referee.stock_move(position)
            if turn is None or referee.why_not(position, turn):
                return made, position
            move = turn
        referee.play(position, move)
        made.append(move)

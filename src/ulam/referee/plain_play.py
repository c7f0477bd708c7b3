"""Questions that need no choices, answered move by move."""

from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.table import Kind


def has_no_move(referee: Referee, start: Position) -> bool:
    """Can no card be played, however often the stock is turned onto the waste?"""
    position = start.copy()
    while True:
        moves, turn = referee.legal_moves(position), referee.stock_move(position)
        if any(move != turn for move in moves):
            return False
        if not moves or moves[0].target != Kind.WASTE:
            return True
        referee.play(position, moves[0])


def no_move_words(rules: Rules) -> str:
    """What `has_no_move` finds in this game."""
    if rules.stock.to in ("hole", "tableau"):
        return f"no move before the stock is {'turned' if rules.stock.to == 'hole' else 'dealt'}"
    is_redealt = rules.stock.to == "none" and rules.stock.passes != 1
    return "no move before a redeal" if is_redealt else "no move"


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

"""Questions that need no choices, answered move by move."""

from typing import NamedTuple

from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.shape import counted_pass, has_piles, table_of
from ulam.rules.table import Kind


def has_no_move(referee: Referee, start: Position) -> bool:
    """Can no card be played, however often the stock is turned onto the waste?"""
    position, taps, seen = start.copy(), _taps(referee.rules), set[object]()
    while True:
        moves = referee.legal_moves(position)
        turn = referee.forced_move(position) or referee.stock_move(position)
        if any(move != turn for move in moves):
            return False
        if not moves:
            return True
        if moves[0].target == Kind.STOCK:
            state = (
                *map(tuple, position.piles.values()),
                counted_pass(referee.rules, position.passes),
            )
            if not taps.gathers_wastes or state in seen:
                return True
            seen.add(state)
        elif moves[0].target[0] != Kind.WASTE and not referee.forced_move(position):
            return True
        referee.play(position, moves[0])


class _Taps(NamedTuple):
    onto: str  # The kinds of pile that the stock first deals to.
    is_redealt: bool
    gathers_wastes: bool = False


def _taps(rules: Rules) -> _Taps:
    stock = table_of(rules).stock if has_piles(rules) else None
    if not stock:
        kinds = {"waste": Kind.WASTE, "hole": Kind.HOLE, "tableau": Kind.TABLEAU}
        return _Taps(kinds.get(rules.stock.to, ""), rules.stock.passes != 1)
    onto = "".join(dict.fromkeys(name[0] for name in stock.onto[0]))
    if not stock.redeal:
        return _Taps(onto, False)
    of_wastes = all(name[0] == Kind.WASTE for name in stock.redeal.gathers)
    return _Taps(onto, True, of_wastes)


def no_move_words(rules: Rules) -> str:
    """What `has_no_move` finds in this game."""
    taps = _taps(rules)
    if taps.onto not in ("", Kind.WASTE):
        return f"no move before the stock is {'turned' if taps.onto == Kind.HOLE else 'dealt'}"
    is_redealt = taps.is_redealt and not taps.gathers_wastes and (has_piles(rules) or not taps.onto)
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

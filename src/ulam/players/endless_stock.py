"""A stock that may be turned for ever: to look through it costs nothing."""

from ulam.cards import UNKNOWN
from ulam.deals.position import Position
from ulam.deals.unknown import turned_up
from ulam.players.seen import Route, make
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.shape import is_freely_turned
from ulam.rules.table import Kind


def turns_freely(rules: Rules, position: Position) -> bool:
    """Does turning the stock for long enough bring this position back?"""
    stock, piles = rules.stock, position.piles
    if stock.to != "waste" or not is_freely_turned(rules) or position.covered:
        return False
    return not piles[Kind.STOCK] or len(piles[Kind.WASTE]) % stock.draw == 0


def look_through(referee: Referee, seen: Position) -> Route:
    """The turns up to an unknown card, if one comes up."""
    position, turns = seen.copy(), list[Move]()
    while UNKNOWN in position.piles[Kind.STOCK] + position.piles[Kind.WASTE]:
        turns.append(_turn(referee, position))
        if turned_up(position):
            return _free_ace(referee, seen) or tuple(turns)
        if position.piles == seen.piles:
            break
    return ()


def unturned(seen: Position) -> Position:
    """With the waste back in the stock."""
    position = seen.copy()
    if waste := seen.piles.get(Kind.WASTE):
        position.piles |= {Kind.STOCK: seen.piles[Kind.STOCK] + waste[::-1], Kind.WASTE: []}
    return position


def joined(referee: Referee, seen: Position, route: Route) -> Route:
    """A route from the start of the pass, with the turns that it takes from further on."""
    here, there, moves = seen.copy(), unturned(seen), list[Move]()
    for index, move in enumerate(route):
        if move == referee.stock_move(there):
            _turn(referee, there)
            continue
        stock, waste = there.piles[Kind.STOCK].copy(), there.piles[Kind.WASTE].copy()
        make(referee, there, move)
        if (there.piles[Kind.STOCK], there.piles[Kind.WASTE]) != (stock, waste):
            while here.piles[Kind.WASTE] != waste:
                moves.append(_turn(referee, here))
            return (*moves, *route[index:])
        make(referee, here, move)
        moves.append(move)
    return tuple(moves)


def _turn(referee: Referee, position: Position) -> Move:
    tap = referee.stock_move(position)
    assert tap
    referee.apply(position, tap)
    return tap


def _free_ace(referee: Referee, seen: Position) -> Route:
    """A card that starts a foundation need not wait for a look through the stock.

    One from the waste changes the packets, which is worth it only if that shows a card.
    """
    shows_a_card = seen.piles[Kind.WASTE][-2:-1] == [UNKNOWN]
    for move in referee.legal_moves(seen):
        is_first = move.target in referee.names[Kind.FOUNDATION] and not seen.piles[move.target]
        if is_first and (move.source != Kind.WASTE or shows_a_card):
            return (move,)
    return ()

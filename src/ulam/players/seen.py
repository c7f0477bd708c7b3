"""Moves on a position as a person sees it, with UNKNOWN for each card not seen.

A route is the moves up to the next thing learned, without those that they force.
"""

from collections import deque
from collections.abc import Hashable, Iterable
from dataclasses import dataclass, field

from ulam.deals.position import Position
from ulam.deals.unknown import turned_up, unknown_places
from ulam.referee.base import Referee
from ulam.referee.moves import REDEAL, Move
from ulam.rules.schema import Rules
from ulam.rules.shape import counted_pass

Route = tuple[Move, ...]
LAST_LOOK = 300  # Positions in which to look for a card to turn up, before giving up.


@dataclass(frozen=True)
class Node:
    """A position as a key. Where passes are not counted, no plan may depend on them."""

    key: Hashable
    rules: Rules = field(hash=False)
    position: Position = field(compare=False)

    @classmethod
    def at(cls, rules: Rules, position: Position) -> "Node":
        position = position.copy()
        position.passes = counted_pass(rules, position.passes)
        piles = tuple(map(tuple, position.piles.values()))
        marks = position.base, position.passes, position.covered, position.dealing, position.parked
        return cls((piles, frozenset(position.hidden.items()), marks), rules, position)


def make(referee: Referee, position: Position, move: Move) -> None:
    """A move and those that it forces."""
    referee.apply(position, _as_in(referee, position, move))
    while forced := referee.forced_move(position):
        referee.apply(position, forced)


def followed(referee: Referee, start: Position, route: Route) -> Position:
    position = start.copy()
    for move in route:
        make(referee, position, move)
    return position


def has_news(move: Move, after: Position) -> bool:
    return (move == REDEAL and after.shape.reshuffles) or bool(turned_up(after))


def seen_part(referee: Referee, seen: Position, moves: Iterable[Move]) -> Route:
    """Of a line on an arrangement, as far as the first thing that a person learns from it."""
    position, route = seen.copy(), list[Move]()
    for move in moves:
        move = _as_in(referee, position, move)
        if not (route and referee.forced_move(position)):
            route.append(move)
        referee.apply(position, move)
        if has_news(move, position):
            break
    return tuple(route)


def way_to_news(referee: Referee, seen: Position) -> Route:
    """The shortest, if there is one close by."""
    waiting, met = deque([(seen, Route())]), {Node.at(referee.rules, seen)}
    while unknown_places(seen) and waiting and len(met) < LAST_LOOK:
        position, route = waiting.popleft()
        for move in referee.legal_moves(position):
            if has_news(move, after := followed(referee, position, (move,))):
                return (*route, move)
            if (node := Node.at(referee.rules, after)) not in met:
                met.add(node)
                waiting.append((after, (*route, move)))
    return ()


def _as_in(referee: Referee, position: Position, move: Move) -> Move:
    """A tap of the stock names the cards that this position has there."""
    tap = referee.forced_move(position) or referee.stock_move(position)
    return tap if tap and tap[1:] == move[1:] else move

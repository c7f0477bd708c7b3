"""Advice that leads to the end of the game, though each move is asked for afresh.

The first move of a plan won't do, as the next position's plan may undo it. So the move is steered
as a hint is, and `steering.py` has the proof. It needs only that a position always gets the same
plan, and that there are only so many stages. Here a stage also ends when a card must be named,
which leaves fewer unknown, and where the advice gives up.

Where nothing is hidden the plans are the solver's wins, if it finds one for every position that
steering asks about. It then does so after the move too, as steering asks about no new position.
So the advice may change from the expert's plans to the solver's, but within a stage never back.
"""

from collections.abc import Callable
from functools import lru_cache

from ulam.deals.position import Position
from ulam.players.adviser import REMEMBERED, planned_route, winning_route
from ulam.players.seen import Node, Route, followed, has_news
from ulam.questions.solve.steering import OUT, Path, stage_of, way_out
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules

Planner = Callable[[Node, int], Route]  # The number limits its work.
_GIVING_UP = Move((), "", "")


def advised_route(rules: Rules, seen: Position, effort: int) -> Route:
    """Empty if the game is stuck."""
    root = Node.at(rules, seen)
    best = way_out(root, lambda node: _path(node, planned_route, effort) or [(_GIVING_UP, OUT)])
    if best is None or best == _GIVING_UP:
        return ()
    route = planned_route(root, effort)
    return route if route[0] == best else (best,)


def move_to_win(rules: Rules, seen: Position, states: int) -> Move | None:
    """None unless searches of so many states are sure to lead there."""
    return way_out(Node.at(rules, seen), lambda node: _path(node, winning_route, states) or None)


def ends_stage(rules: Rules, seen: Position, move: Move) -> bool:
    """No circle can have such a move, so the advice is free to make it."""
    return _after(Node.at(rules, seen), move) is OUT


@lru_cache(REMEMBERED)
def _after(node: Node, move: Move) -> Node | None:
    referee = referee_for(node.rules)
    if has_news(move, after := followed(referee, node.position, (move,))) or referee.is_won(after):
        return OUT
    is_same = stage_of(referee, after) == stage_of(referee, node.position)
    return Node.at(node.rules, after) if is_same else OUT


def _path(node: Node, planner: Planner, work: int) -> Path:
    """Plan after plan, to the end of the stage or of the plans. Empty if they go round."""
    path, planned = Path(), set[Node]()
    while route := planner(node, work):
        if node in planned:
            return []
        planned.add(node)
        for move in route:
            path.append((move, after := _after(node, move)))
            if after is None:
                return path
            node = after
    return [*path, (_GIVING_UP, OUT)] if path else []

"""Pick a search by the rules, and hand over only solutions that the referee has replayed."""

import time

from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.workspace import Draft, Found, Limits, release_if_large
from ulam.search.lines import replay
from ulam.search.lines.packed import pack
from ulam.search.lines.shorten import shorten
from ulam.search.roster import search_for


def solve_position(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    began = time.monotonic()
    found = search_for(rules, start).search(rules, start, limits, moves)
    if found.won is None and found.ran_out is None:
        found.ran_out = limits.reached(time.monotonic() - began, found.states) or "memory"
    release_if_large()
    if isinstance(found.line, Line | Draft):  # A packed line has been replayed already.
        found.line.moves = approved(rules, start, found.line.moves)
    return found


def approved(rules: Rules, start: Position, draft: list[Move]) -> list[Move]:
    """Forced moves and the rules for spaces can forbid a shortcut, and then the draft stands."""
    while draft and draft[-1][1:3] == (Kind.STOCK, Kind.HOLE):  # Golf was won before this turn.
        draft = draft[:-1]
    for moves in (draft,) if rules.layout else (shorten(draft), draft):
        if _wins(rules, start, moves):
            return moves
    raise AssertionError("the referee rejected a solution")


def _wins(rules: Rules, start: Position, moves: list[Move]) -> bool:
    if replay.can_replay(rules):
        return replay.wins(rules, start, pack(start.shape, moves))
    referee = referee_for(rules)
    try:
        return referee.is_won(referee.replay(start, moves))
    except IllegalMove:
        return False


def warm_up(rules: Rules, start: Position) -> None:
    """Load or compile the kernels, so that this is no part of a deal's time."""
    search_for(rules, start).warm_up(rules, start)
    shorten([])
    if replay.can_replay(rules):
        replay.warm_up()

"""Pick a search by the rules, and hand over only solutions that the referee has replayed."""

from ulam.deals.position import Position
from ulam.referee.moves import referee_for
from ulam.rules.schema import Rules
from ulam.search.general import engine as general
from ulam.search.klondike import engine as klondike
from ulam.search.klondike.plan import covers, covers_position
from ulam.search.shorten import shorten
from ulam.search.workspace import Found, Limits


def solve_position(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    engine = klondike if covers(rules) and covers_position(rules, start) else general
    found = engine.search(rules, start, limits, moves)
    if found.line is None:
        return found
    if not referee_for(rules).is_won(found.line.position):
        raise AssertionError("a solution stopped short of the win")
    found.line.moves = shorten(rules, start, found.line.moves)
    return found

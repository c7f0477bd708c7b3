"""Pick a search by the rules, and hand over only solutions that the referee has replayed."""

from contextlib import suppress
from functools import cache
from types import ModuleType

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.errors import IllegalMove
from ulam.referee.moves import Move, referee_for
from ulam.rules.catalogue import load
from ulam.rules.schema import Rules
from ulam.search.general import engine as general
from ulam.search.klondike import engine as klondike
from ulam.search.klondike.plan import covers, covers_position
from ulam.search.shorten import shorten
from ulam.search.workspace import Found, Limits, release_if_large


def engine_for(rules: Rules, start: Position) -> ModuleType:
    return klondike if covers(rules) and covers_position(rules, start) else general


def solve_position(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    found = engine_for(rules, start).search(rules, start, limits, moves)
    release_if_large()
    if found.line is not None:
        found.line.moves = _approved(rules, start, found.line.moves)
    return found


def _approved(rules: Rules, start: Position, draft: list[Move]) -> list[Move]:
    """Forced moves and the rules for spaces can forbid a shortcut, and then the draft stands."""
    referee = referee_for(rules)
    for moves in (shorten(draft), draft):
        with suppress(IllegalMove):
            if referee.is_won(referee.replay(start, moves)):
                return moves
    raise AssertionError("the referee rejected a solution")


def warm_up(rules: Rules, start: Position) -> None:
    """Load or compile the kernels, so that this is no part of a deal's time."""
    _win_a_trivial_game(engine_for(rules, start))


@cache
def _win_a_trivial_game(engine: ModuleType) -> None:
    tableau = {"piles": 1, "depth": 1, "groups": "runs", "spaces": "kings"}
    rules = load({"deck": {"ranks": 1}, "tableau": tableau, "stock": {"to": "waste"}})
    assert isinstance(rules, Rules)
    engine.search(rules, deal(rules, Dealer(), 1), Limits(1, 1 << 25), True)
    shorten([])

"""The searches' face towards players: each game as a person at the table knows it."""

import math
from functools import cache

from ulam.deals.position import Position
from ulam.players.fair import klondike, spider
from ulam.players.fair.families import sight_of
from ulam.players.fair.klondike_routes import has_routes, take_best_route
from ulam.players.fair.piles import PILES
from ulam.players.fair.scratch import forget_all, is_new, roll, seed_dice, slot_for
from ulam.players.fair.sight import INDEX, MOVE, Sight, copied, numbers
from ulam.players.fair.tastes import tastes_for
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.search.core.best_first import copy_node, hash_of
from ulam.search.core.workspace import Found, Limits, mixed
from ulam.search.roster import FIRST_SEARCHES, MODELS, search_for
from ulam.search.solver import solve_position

__all__ = [
    "INDEX",
    "MOVE",
    "Sight",
    "copied",
    "copy_node",
    "experts_sight",
    "forget_all",
    "has_routes",
    "hash_of",
    "is_new",
    "mixed",
    "numbers",
    "quickest_sight",
    "roll",
    "seed_dice",
    "sight_for",
    "slot_for",
    "solve_as_first_released",
    "solve_in_states",
    "take_best_route",
    "tastes_for",
]


@cache
def _family_sight(section: type) -> Sight:
    return sight_of(next(model for model in MODELS if issubclass(section, model.sections)))


def sight_for(rules: Rules) -> Sight:
    """One with which every player can play."""
    section: type = type(rules.layout)
    return _family_sight(section) if rules.layout else PILES


def experts_sight(rules: Rules, start: Position) -> Sight:
    """It may leave out moves that seldom help."""
    return spider.SPIDER if spider.covers(rules, start) else quickest_sight(rules, start)


def quickest_sight(rules: Rules, start: Position) -> Sight:
    return klondike.KLONDIKE if klondike.covers(rules, start) else sight_for(rules)


def solve_in_states(rules: Rules, start: Position, states: int) -> Found:
    """With every card known, and with limits that are the same on any machine."""
    return solve_position(rules, start, Limits(math.inf, 1 << 28, states=states), True)


def solve_as_first_released(rules: Rules, start: Position, memory: int, tidy: bool) -> list[Move]:
    """A win if any, by a search that never changes. `tidy` drops needless moves."""
    limits = Limits(math.inf, memory)
    if tidy:
        found = solve_position(rules, start, limits, True, FIRST_SEARCHES)
    else:
        found = search_for(rules, start, FIRST_SEARCHES).search(rules, start, limits, True)
    return found.line.moves if found.line else []

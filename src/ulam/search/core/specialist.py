"""A search for the hard deals of some games, which the general search has tried briefly."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.core.protocol import Search
from ulam.search.core.turns import FIRST_TURN, Budget
from ulam.search.core.workspace import Found, Limits
from ulam.search.games.general.engine import GeneralSearch


@dataclass(frozen=True)
class Specialist:
    """The first search decides most deals sooner, and in fewer moves."""

    honours: Callable[[Rules, Position], bool]
    go_on: Callable[[Rules, Position, Budget, bool], Found]
    load_kernels: Callable[[], None]
    least_memory: int = 0
    first: Search = field(default_factory=GeneralSearch)

    def covers(self, rules: Rules, start: Position) -> bool:
        return self.first.covers(rules, start) and self.honours(rules, start)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        if limits.memory < self.least_memory:
            return self.first.search(rules, start, limits, moves)
        budget = Budget(limits)
        share = replace(limits, states=min(limits.states, FIRST_TURN))
        found = self.first.search(rules, start, share, moves)
        budget.states = found.states
        return found if found.won is not None else self.go_on(rules, start, budget, moves)

    def warm_up(self, rules: Rules, start: Position) -> None:
        self.first.warm_up(rules, start)
        self.load_kernels()

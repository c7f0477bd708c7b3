"""Show a loss by an easier game that has a quicker search, before the complete search starts.

Each change only allows more, so a line of the real game is a line of the easier one:
- Any run moves, where only single cards or whole piles did. The quicker searches take only
  positions whose open cards are runs, so a whole pile is one.
- A loose reserve becomes a stock that is turned one card at a time, without end.
"""

import time
from dataclasses import replace

from msgspec import structs

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.sections import Reserve, Stock
from ulam.rules.table import Kind
from ulam.search.core.protocol import Search
from ulam.search.core.workspace import Found, Limits

MOST_STATES = 200_000  # Of the easier game.
EASIER_GROUPS = dict.fromkeys(("none", "whole-pile", "top-or-whole-pile"), "runs")


def eased(rules: Rules, start: Position) -> tuple[Rules, Position]:
    groups = rules.tableau.groups
    tableau = structs.replace(rules.tableau, groups=EASIER_GROUPS.get(groups, groups))
    rules = structs.replace(rules, tableau=tableau)
    if rules.reserve.size and not rules.reserve.stacked and rules.stock.to == "none":
        stock = [card for pile in start.of_kind(Kind.RESERVE) for card in pile]
        start = replace(start, piles=start.piles | {"S": stock, "W": []})
        endless = Stock(to="waste", size=rules.reserve.size, passes="unlimited")
        rules = structs.replace(rules, reserve=Reserve(), stock=endless)
    return rules, start


class Eased:
    def __init__(self, quicker: Search, complete: Search) -> None:
        self.quicker, self.complete = quicker, complete

    def covers(self, rules: Rules, start: Position) -> bool:
        return self.complete.covers(rules, start) and self.quicker.covers(*eased(rules, start))

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        began = time.monotonic()
        share = replace(limits, seconds=limits.seconds / 4, states=min(limits.states, MOST_STATES))
        bound = self.quicker.search(*eased(rules, start), share, False)
        if bound.won is False:
            return bound
        found = self.complete.search(rules, start, limits.after(time.monotonic() - began), moves)
        return replace(found, states=found.states + bound.states)

    def warm_up(self, rules: Rules, start: Position) -> None:
        self.quicker.warm_up(*eased(rules, start))
        self.complete.warm_up(rules, start)

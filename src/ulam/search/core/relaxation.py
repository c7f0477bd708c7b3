"""Show a loss by a relaxation: an easier game that has a quicker search.

Each change only allows more, so a line of the real game is a line of the easier one:
- Any run moves, where only single cards or whole piles did. The quicker searches take only
  positions whose open cards are runs, so a whole pile is one.
- A loose reserve becomes a stock that is turned one card at a time, without end.
"""

from dataclasses import replace
from functools import lru_cache

from msgspec import structs

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.sections import Reserve, Stock
from ulam.rules.table import Kind
from ulam.search.core.stages import LOSS, Share, Stage

SHARE = Share(200_000, time=1 / 4)
EASIER_GROUPS = dict.fromkeys(("none", "whole-pile", "top-or-whole-pile"), "runs")


def relaxed(stage: Stage) -> Stage:
    """The stage, on the easier game."""
    return Stage(
        f"relaxed-{stage.name}",
        lambda rules, start: stage.covers(*relax(rules, start)),
        lambda rules, start, budget, moves: stage.run(*relax(rules, start), budget, False),
        LOSS,
        SHARE,
        stage.least_memory,
    )


def relax(rules: Rules, start: Position) -> tuple[Rules, Position]:
    easier = _easier_rules(rules)
    if easier.reserve.size < rules.reserve.size:
        stock = [card for pile in start.of_kind(Kind.RESERVE) for card in pile]
        start = replace(start, piles=start.piles | {"S": stock, "W": []})
    return easier, start


@lru_cache(maxsize=64)
def _easier_rules(rules: Rules) -> Rules:
    groups = rules.tableau.groups
    tableau = structs.replace(rules.tableau, groups=EASIER_GROUPS.get(groups, groups))
    if rules.reserve.size and not rules.reserve.stacked and rules.stock.to == "none":
        endless = Stock(to="waste", size=rules.reserve.size, passes="unlimited")
        return structs.replace(rules, tableau=tableau, reserve=Reserve(), stock=endless)
    return structs.replace(rules, tableau=tableau)

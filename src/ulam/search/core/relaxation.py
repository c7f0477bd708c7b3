"""Show a loss by a relaxation: an easier game that has a quicker search.

There any run moves, where only single cards or whole piles did. The quicker searches take only
positions whose open cards are runs, so a whole pile is one, and a real line is a line of that game.
"""

from functools import lru_cache

from msgspec import structs

from ulam.rules.schema import Rules
from ulam.search.core.stages import LOSS, Share, Stage

SHARE = Share(200_000, time=1 / 4)
EASIER_GROUPS = dict.fromkeys(("none", "whole-pile", "top-or-whole-pile"), "runs")


def relaxed(stage: Stage) -> Stage:
    """The stage, on the easier game."""
    return Stage(
        f"relaxed-{stage.name}",
        lambda rules, start: stage.covers(_easier(rules), start),
        lambda rules, start, budget, moves: stage.run(_easier(rules), start, budget, False),
        LOSS,
        SHARE,
        stage.least_memory,
    )


@lru_cache(maxsize=64)
def _easier(rules: Rules) -> Rules:
    groups = EASIER_GROUPS.get(rules.tableau.groups, rules.tableau.groups)
    return structs.replace(rules, tableau=structs.replace(rules.tableau, groups=groups))

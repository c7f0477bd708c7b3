"""The two stages of the search of any game with piles. They share one workspace."""

from collections.abc import Iterator
from functools import partial

from ulam.deals.position import Position
from ulam.rulebook import book
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Found
from ulam.search.core.stages import WIN, Share, Stage
from ulam.search.core.workspace import winning_moves
from ulam.search.games.groups import complete
from ulam.search.games.groups.lines import unfold
from ulam.search.games.groups.plan import ALL_PRUNING, Pruning, encode
from ulam.search.games.groups.runs import GroupsBeam
from ulam.search.games.groups.turns import in_slices, look_for_wins


def covers(rules: Rules, start: Position) -> bool:
    return book.covers(rules)


def _prove(
    pruning: Pruning, rules: Rules, start: Position, budget: Budget, moves: bool
) -> Iterator[Found]:
    plans, root = encode(rules, start, pruning)
    plans["forgets_turns"] = plans["at_hand"]
    found, space = yield from in_slices(complete.advance, plans, root, budget)
    if found.won and moves:
        found.line = unfold(rules, start, plans, root, winning_moves(space).tolist())
    yield found


def complete_stage(pruning: Pruning = ALL_PRUNING) -> Stage:
    return Stage("groups", covers, partial(_prove, pruning), share=Share(5_000, growth=2))


GROUPS = complete_stage()
GROUPS_BEAM = Stage(
    "groups-beam", covers, partial(look_for_wins, GroupsBeam), WIN, Share(20_000, growth=2)
)

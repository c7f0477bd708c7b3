"""A timetable for a family's game, whose foundations have runs of their own."""

from collections.abc import Iterator

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.limits import Budget, Found
from ulam.search.core.stages import WIN, WINNING_TURNS, Stage
from ulam.search.core.timetable import Parking, timetables


def runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    names, pack = start.shape.names, start.shape.pack
    wants = {
        name: [
            {card for card in pack if run.takes(height, card)}
            for height in range(len(start.piles[name]), len(run.ranks))
        ]
        for name, run in zip(names[Kind.FOUNDATION], rules.ladders.each_run(), strict=True)
    }
    return timetables(rules, start, Parking(wants, [*names[Kind.TABLEAU]], []), moves)


TIMETABLE = Stage("timetable", lambda rules, _: rules.ladders.parks, runs, WIN, WINNING_TURNS)

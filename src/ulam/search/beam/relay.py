"""The beam looks for a win among some of the legal moves, in turns with a complete search."""

from functools import partial

from msgspec import structs

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.beam import engine as beam
from ulam.search.protocol import Search
from ulam.search.turns import Budget, take_turns
from ulam.search.workspace import Found, Limits


def as_played(rules: Rules) -> Rules:
    """Where whole suits must be gathered, moving only runs of one suit shows the beam the way."""
    if rules.foundations.kind == "cards" or rules.tableau.groups != "runs":
        return rules
    return structs.replace(rules, tableau=structs.replace(rules.tableau, groups="same-suit"))


class Relay:
    def __init__(self, complete: Search) -> None:
        self.complete = complete

    def covers(self, rules: Rules, start: Position) -> bool:
        is_beams_own = beam.honours(rules) and as_played(rules) == rules
        return beam.is_long(rules) and beam.can_play(rules) and not (is_beams_own or start.dealing)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        budget, prove = Budget(limits), partial(self.complete.search, rules, start, moves=moves)
        return take_turns(prove, beam.runs(as_played(rules), start, budget, moves), budget)

    def warm_up(self, rules: Rules, start: Position) -> None:
        self.complete.warm_up(rules, start)
        beam.warm_up(as_played(rules), start)

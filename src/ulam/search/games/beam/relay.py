"""The beam looks for a win among some of the legal moves, in turns with a complete search."""

from collections.abc import Iterator

from msgspec import structs

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.core.turns import Budget, InTurns
from ulam.search.core.workspace import Found
from ulam.search.games.beam import engine as beam
from ulam.search.games.general.engine import GeneralSearch


def as_played(rules: Rules) -> Rules:
    """Where whole suits must be gathered, moving only runs of one suit shows the beam the way."""
    if rules.foundations.kind == "cards" or rules.tableau.groups != "runs":
        return rules
    return structs.replace(rules, tableau=structs.replace(rules.tableau, groups="same-suit"))


def _honours(rules: Rules, start: Position) -> bool:
    is_beams_own = beam.honours(rules) and as_played(rules) == rules
    return beam.is_long(rules) and beam.can_play(rules) and not (is_beams_own or start.dealing)


def _runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    return beam.runs(as_played(rules), start, budget, moves)


def _load_kernels(rules: Rules, start: Position) -> None:
    beam.warm_up(as_played(rules), start)


RELAY = InTurns(_honours, _runs, _load_kernels, GeneralSearch())

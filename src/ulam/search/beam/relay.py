"""The beam looks for a win among some of the legal moves, in turns with a complete search."""

import time
from dataclasses import replace

from msgspec import structs

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.search.beam import engine as beam
from ulam.search.beam.weights import weights_for
from ulam.search.protocol import Search
from ulam.search.workspace import Found, Limits

FIRST_TURN = 10_000  # Positions.
GROWTH = 8  # The complete search starts afresh at each turn, so its turns are few.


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
        played, began, states = as_played(rules), time.monotonic(), 0
        turn, width, can_prove = FIRST_TURN, beam.FIRST_WIDTH, True

        def left() -> Limits:
            return limits.after(time.monotonic() - began, states)

        while (width or can_prove) and not left().reached(0, 0):
            if can_prove:
                share = replace(left(), states=min(turn, left().states)) if width else left()
                found = self.complete.search(rules, start, share, moves)
                states, can_prove = states + found.states, found.states > share.states
                if found.won is not None:
                    return replace(found, states=states)
            turn_ends, turn = states + 2 * turn, GROWTH * turn
            while width and states < turn_ends and not left().reached(0, 0):
                found, width = beam.one_run(
                    played, start, left(), moves, weights_for(played), width
                )
                states += found.states
                if found.won:
                    return replace(found, states=states)
        return Found(None, states)

    def warm_up(self, rules: Rules, start: Position) -> None:
        self.complete.warm_up(rules, start)
        beam.warm_up(as_played(rules), start)

"""The built-in players. This module loads Numba."""

from ulam.deals.position import Position
from ulam.players import simple
from ulam.players.effort import EFFORTS, Aims
from ulam.players.expert import Expert
from ulam.players.view import Played
from ulam.rules.schema import Rules

RANDOM_PERCENTS = {"greedy": 0, "random": 100}


def play(
    rules: Rules, start: Position, name: str, seed: int, number: int, aims: Aims
) -> Played | None:
    if name in RANDOM_PERCENTS:
        return simple.play(rules, start, [RANDOM_PERCENTS[name]], seed, number)[1]
    effort = EFFORTS[name] if aims.effort is None else aims.effort
    return Expert(rules, start, effort, aims.for_cards, seed, number).play(aims.stop)

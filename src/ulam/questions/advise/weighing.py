"""Set the advised move beside the other legal ones, each with its chance.

Samples and verdicts depend on the time allowed. So they overrule the advised move only for one
that ends the stage, which no circle of moves can have.
"""

import math
from typing import NamedTuple

from ulam import clock
from ulam.deals.arrangements import arrangements_of
from ulam.deals.outline import may_reshuffle
from ulam.deals.position import Position
from ulam.deals.unknown import unknown_places
from ulam.players.adviser import solved
from ulam.players.chances import Chance, Option, Trials
from ulam.players.effort import EFFORTS
from ulam.players.expert import OPEN_MEMORY
from ulam.players.seen import Node, Route
from ulam.questions.advise.course import advised_route, ends_stage, move_to_win
from ulam.questions.solve.solver import UNTIMED, Solver
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.search.core.limits import Limits

EFFORT = EFFORTS["lookahead"]  # Whatever the limits.
OPEN_SECONDS = 5  # For the searches, where nothing is hidden and no time is given.
OPEN_STATES = 2_000_000  # For each second. The search that picks the move never reads a clock.
OVERRULING_ERROR = 0.01
_BY_VERDICT = {
    "winnable": Chance(1.0, (1.0, 1.0)),
    "undecided": Chance(0.5, (0.0, 1.0)),
    "unwinnable": Chance(0.0, (0.0, 0.0)),
}


class Weighing(NamedTuple):
    route: Route  # Empty if the game is stuck.
    chances: dict[Move, Chance]  # The best, and then the others by their chance.
    method: str
    seconds: float = 0.0
    too_close: bool = False
    lost: bool = False


def best_route(
    rules: Rules, seen: Position, seconds: float, effort: int = EFFORT
) -> tuple[Route, bool]:
    """Before any sample is taken. Also says whether it is sure to win."""
    if _is_open(rules, seen) and (move := move_to_win(rules, seen, _open_states(seconds))):
        return (move,), True
    return advised_route(rules, seen, effort), False


def weigh(
    rules: Rules, seen: Position, samples: int, seconds: float, seed: int, error: float
) -> Weighing:
    legal = referee_for(rules).legal_moves(seen)
    route, wins = best_route(rules, seen, seconds)
    losing = dict.fromkeys([*route[:1], *legal], _BY_VERDICT["unwinnable"])
    if _is_open(rules, seen):
        if solved(Node.at(rules, seen), _open_states(seconds))[0] is False:
            return Weighing(route[:1], losing, "solve", lost=True)
        return _searched(rules, seen, route, wins, seconds)
    if not route:
        return Weighing((), losing, "simulate", lost=True)
    others = [(move,) for move in legal if move != route[0]]
    trials = Trials(rules, seen, [route, *others], EFFORT, seed)
    return _sampled(trials, samples, seconds, error)


def _is_open(rules: Rules, seen: Position) -> bool:
    return not (unknown_places(seen) or may_reshuffle(rules, seen))


def _open_states(seconds: float) -> int:
    return int(OPEN_STATES * (OPEN_SECONDS if math.isinf(seconds) else max(seconds, 0.5)))


def _sampled(trials: Trials, samples: int, seconds: float, error: float) -> Weighing:
    def beats(one: Option, other: Option, error: float) -> bool:
        return one.wins > other.wins if trials.is_exact else one.surely_beats(other, error)

    began, rules, seen = clock.now(), trials.referee.rules, trials.seen
    trials.run(samples, seconds)
    seconds = clock.now() - began
    chances = {option.route[0]: trials.chance(option, error) for option in trials.options}
    ranked = sorted(trials.options, key=lambda option: -chances[option.route[0]].probability)
    best = trials.options[0]
    leader = next((option for option in ranked if ends_stage(rules, seen, option.route[0])), best)
    best = leader if beats(leader, best, OVERRULING_ERROR) else best
    rival = next((option for option in ranked if option is not best), None)
    is_clear = not rival or trials.is_exact or beats(best, rival, error)
    method = "exact" if trials.is_exact else "simulate"
    return Weighing(best.route, _in_order(best.route[0], chances), method, seconds, not is_clear)


def _searched(rules: Rules, seen: Position, route: Route, wins: bool, seconds: float) -> Weighing:
    """Where no win is found, the best move may still bring cards home."""
    whole = arrangements_of(rules, seen, 0)(1)  # Discards may be unknown.
    if math.isinf(seconds):  # Then no clock is read, so that the advice repeats.
        limits = Limits(seconds, OPEN_MEMORY, states=_open_states(seconds))
        hint = Solver(rules, UNTIMED, None).hint(whole, limits)
    else:
        hint = Solver(rules, seconds, None).hint(whole)
    verdicts = [_BY_VERDICT[option["verdict"]] for option in hint.options]
    chances = dict(zip(referee_for(rules).legal_moves(seen), verdicts, strict=True))
    if wins:
        chances[route[0]] = _BY_VERDICT["winnable"]
    winning = [move for move in chances if chances[move] == _BY_VERDICT["winnable"]]
    allowed = [*route[:1], *(move for move in winning if ends_stage(rules, seen, move))]
    best = max(allowed, key=lambda move: chances[move].probability, default=None)
    is_lost = hint.verdict == "unwinnable"
    gave_up = not is_lost and best not in winning
    if best is None:
        return Weighing((), chances, "solve", hint.seconds, gave_up, is_lost)
    return Weighing((best,), _in_order(best, chances), "solve", hint.seconds, gave_up, is_lost)


def _in_order(best: Move, chances: dict[Move, Chance]) -> dict[Move, Chance]:
    """A move that did better than the best by luck shows the best's chance."""
    most, listed = chances[best].probability, {best: chances[best]}
    for move in sorted(chances, key=lambda m: (-chances[m].probability, -(chances[m].cards or 0))):
        chance, (low, high) = chances[move], chances[move].interval
        if chance.probability > most and low < high:
            chance = chance._replace(probability=most, interval=(min(low, most), high))
        listed[move] = chance
    return listed

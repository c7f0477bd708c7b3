"""How well a deal goes for the expert's planner. Banks hold this, so it never changes."""

import numpy as np

from ulam.deals.position import Position
from ulam.players.expert import Expert
from ulam.players.routes import ROUTE
from ulam.players.view import unseen
from ulam.rules.schema import Rules

# From careless to careful, so that both easy and hard games have deals of every share. Each rung
# has a multiple of the usual breadth, and the most by which a position's cost may be misjudged.
LADDER = (1, 400), (1, 160), (2, 80), (4, 40)
GAMES = 16  # For each rung, unless they take more work than this:
WORK = 40_000
NEAR_MISS = 0.25  # The most that a lost game counts.


def expert_share(rules: Rules, start: Position, seed: int, number: int) -> float:
    """A win counts 1. A loss counts a little, by the cards that it brought home or to light."""
    expert = Expert(rules, start, 0, False, seed, number)
    style, total = expert.style, 0.0
    at_first = max(1, expert.state.cards_out + sum(unseen(rules, start).values()))
    usual, style["horizon"], style["hindsight"] = int(style["breadth"]), 0, 0
    for multiple, jitter in LADDER:
        style["breadth"], expert.mind["jitter"] = multiple * usual, jitter
        routes = np.zeros(1, ROUTE)
        expert.try_out(routes, GAMES, WORK, guesses=False)
        games, wins, left = (int(routes[field][0]) for field in ("games", "wins", "left"))
        total += (wins + NEAR_MISS * max(0, games - wins - left / at_first)) / games
    return round(total / len(LADDER), 3)

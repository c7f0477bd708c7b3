"""How well a deal goes for the expert's planner. Banks hold this, so it never changes."""

import numpy as np

from ulam.deals.position import Position
from ulam.players.expert import Expert
from ulam.players.routes import ROUTE
from ulam.players.view import unseen
from ulam.rules.schema import Rules

# From careless to careful, so that both easy and hard games have deals of every share. Each rung
# has the planner's breadth, in halves of the usual, and the most by which it misjudges a cost.
LADDER = (1, 200), (2, 100), (3, 50), (4, 25)
GAMES = 8  # For each rung, unless they take more work than this:
WORK = 40_000
NEAR_MISS = 0.25  # The most that a lost game counts.


def expert_share(rules: Rules, start: Position, seed: int, number: int) -> float:
    """A win counts 1. A loss counts a little, by the cards that it brought home or to light."""
    expert = Expert(rules, start, 0, False, seed, number)
    style, total = expert.style, 0.0
    at_first = max(1, expert.state.cards_out + sum(unseen(rules, start).values()))
    breadth, patience = int(style["breadth"]), int(style["patience"])
    style["horizon"] = style["hindsight"] = 0
    for halves, jitter in LADDER:
        style["breadth"], style["patience"] = halves * breadth // 2, halves * patience // 8
        expert.mind["jitter"] = jitter
        routes = np.zeros(1, ROUTE)
        expert.try_out(routes, GAMES, WORK, guesses=False)
        games, wins, left = (int(routes[field][0]) for field in ("games", "wins", "left"))
        total += (wins + NEAR_MISS * max(0, games - wins - left / at_first)) / games
    return round(total / len(LADDER), 3)

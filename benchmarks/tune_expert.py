"""Tune a table of src/ulam/players/fair/weights.toml, by how well the planner alone plays.

Each trial nudges every cost up or down at random, and plays the same guesses with the nudge and
with its opposite. The costs then move towards the side that did better. It tunes on seed 77, which
no figure in the docs uses.

    python benchmarks/tune_expert.py SECONDS GAME[:KEY=VALUE]... [--write]
"""

import itertools
import re
import sys
import time

import numpy as np

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.expert import EVERY, Expert
from ulam.players.fair.weights import WEIGHTS_FILE, weight_tables
from ulam.players.routes import ROUTE

SEED, STEPS = 77, 40
TRIAL_WORK = 12_000
NEAR_MISS = 0.5  # What a loss is worth if it leaves no card out.
SETTINGS_COSTS = ("step", "tap")


def worth(expert, costs, dice, games):
    """The mean result, and the games played: so many, or else as many as the work allows."""
    *weights, step, expert.settings["tap"] = np.rint(costs).astype(int).tolist()
    expert.settings["step"] = max(step, 0)  # A gain for each move would send it round in circles.
    expert.sampled.plans["player_weights"], expert.episode.dice[0] = tuple(weights), dice
    routes = np.zeros(1, ROUTE)
    expert.roll_out(routes, games or 50, EVERY if games else TRIAL_WORK)
    games, wins, left = (int(routes[field][0]) for field in ("games", "wins", "left"))
    return (wins - NEAR_MISS * left / expert.rules.deck.size) / games, games


def experts(games):
    for number, rules in enumerate(itertools.cycle(games), 1):
        expert = Expert(rules, deal(rules, Dealer(SEED), number), 0, False, SEED, number)
        expert.settings["hindsight"] = expert.settings["horizon"] = 0
        yield expert


def tune(games, seconds):
    seats, rng = experts(games), np.random.default_rng(SEED)
    first = next(seats)
    kind = first.encoding.kind_of(games[0])
    names = [*first.episode.plans.dtype["player_weights"].names, *SETTINGS_COSTS]
    costs = np.array([weight_tables()[kind].get(name, 0) for name in names], float)
    worth(first, costs, 1, 1)
    late = []
    for step in range(STEPS):
        scale, end = 3 + np.abs(costs) / 4, time.process_time() + seconds / STEPS
        slope, spread, results = np.zeros(len(names)), 1e-9, []
        while time.process_time() < end:
            expert, nudge = next(seats), rng.choice([-1, 1], len(names))
            dice = rng.integers(1 << 62)
            up, played = worth(expert, costs + scale * nudge, dice, 0)
            down, _ = worth(expert, costs - scale * nudge, dice, played)
            slope, spread = slope + (up - down) * nudge, spread + (up - down) ** 2
            results += [up, down]
        # Each cost moves by how many standard errors its slope is from nothing.
        costs += scale * np.clip(slope / spread**0.5, -3, 3) * (0.4 - 0.25 * step / STEPS)
        costs[-2] = max(costs[-2], 0)
        late = [*late[-STEPS // 5 :], (costs.copy(), np.mean(results))]
        if step % 8 == 7:
            print(
                f"{len(results):>6} trials a step: {np.mean([r for _, r in late]):.3f}", flush=True
            )
    found = np.rint(np.mean([each for each, _ in late], axis=0)).astype(int).tolist()
    return kind, weight_tables()[kind] | dict(zip(names, found, strict=True))


if __name__ == "__main__":
    seconds, *words = [word for word in sys.argv[1:] if word != "--write"]
    parts = [word.split(":") for word in words]
    games = [ulam.load(name, dict(c.split("=") for c in changes)) for name, *changes in parts]
    kind, table = tune(games, float(seconds))
    text = f"[{kind}]\n" + "".join(f"{name} = {value}\n" for name, value in table.items() if value)
    print(text)
    if "--write" in sys.argv:
        WEIGHTS_FILE.write_text(re.sub(rf"\[{kind}\]\n(.+\n)*", text, WEIGHTS_FILE.read_text()))

"""The expert's strength, the speed of advice, the pay of Vegas, and what a bank's share predicts.

Times are CPU time on one core, so they hold on a busy machine too.
"""

import argparse
import random
import resource
import statistics
import subprocess
import sys
import time
import types
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
from common import heading, row
from scipy.stats import spearmanr

import ulam
from ulam import clock
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.effort import Aims
from ulam.players.roster import play_game
from ulam.players.view import unseen
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.stats.intervals import proportion

GOALS = (  # The game, its changes, the effort, and the deals.
    ("klondike", {}, 0, 4000),
    ("klondike", {}, 600, 4000),
    ("klondike-draw-1", {}, 0, 2000),
    ("klondike", {"stock.passes": 3}, 200, 400),
    ("spider-2-suits", {}, 0, 1000),
    ("spider-2-suits", {}, 1500, 70),
    ("spider", {}, 0, 1000),
    ("spider", {}, 200, 150),
    ("east-haven", {}, 0, 600),
    ("scorpion", {}, 0, 1000),
    ("whitehead", {}, 0, 200),
)
OTHERS = {  # With the deals for each: more where games are quick or wins are rare.
    "aces-up": 1500,
    "canfield": 300,
    "golf": 300,
    "klondike-vegas-draw-1": 600,
    "pyramid": 600,
    "relaxed-golf": 100,
    "spider-1-suit": 100,
    "tri-peaks": 100,
    "will-o-the-wisp": 400,
    "yukon": 300,
}
CASINO = {"klondike-vegas": 46_000, "klondike-vegas-draw-1": 36_000, "canfield-casino": 46_000}
SAMPLED_GAMES, RIVALS = 60, ("expert", "greedy")
LEAST_PAIRS, MOST_PAIRS, DUEL_SECONDS = 10, 200, 60
GRADED = ("klondike", "canfield", "east-haven")


def scaled(deals: int) -> int:
    return max(4, round(deals * arguments.scale))


def timed(game: str, deals: int, **options: Any) -> tuple[ulam.Answer, str]:
    ulam.odds(game, deals=1, workers=1, **options)
    began = time.process_time()
    answer = ulam.odds(game, deals=scaled(deals), workers=1, **options)
    return answer, f"{1000 * (time.process_time() - began) / scaled(deals):,.1f}"


def goals() -> None:
    heading("Game", "Effort", "Deals", "Won, %", "Interval, %", "ms a game")
    for game, changes, effort, deals in GOALS:
        if game in (arguments.games or [game]):
            effort = arguments.effort or effort
            answer, took = timed(
                game, deals, set=changes, player="expert", effort=effort, seed=arguments.seed
            )
            interval = "{:.1f} to {:.1f}".format(*(100 * end for end in answer.interval))
            name = " ".join([game, *(f"{key}={value}" for key, value in changes.items())])
            row(name, effort, answer.deals, f"{100 * answer.probability:.1f}", interval, took)


def others() -> None:
    heading("Game", "Deals", "Won")
    effort = arguments.effort or 100
    for game in arguments.games or OTHERS:
        answer, _ = timed(game, OTHERS.get(game, 100), player="expert", effort=effort, seed=1)
        row(game, answer.deals, answer.hits)


def catalogue() -> None:
    """To beat greedy is to win more of the same deals, or as many with more cards home."""
    heading("Game", "Deals", "The expert wins", "Its cards", "Greedy wins", "Its cards", "Result")
    results = []
    for rules in [*map(ulam.load, arguments.games)] or sample_of_games(arguments.seed):
        pairs = duel(rules)
        expert, greedy = np.sum(pairs, axis=0).tolist()
        results.append("ahead" if expert > greedy else "level" if expert == greedy else "behind")
        row(rules.name, len(pairs), *expert, *greedy, results[-1])
    print("\nThe expert is", ", ".join(f"{each} in {n}" for each, n in Counter(results).items()))


def duel(rules: Rules) -> list[list[tuple[bool, int]]]:
    """Each deal's wins and cards, until a sign test bears out the totals, or a limit is reached."""
    aims, seed = Aims(20 if arguments.effort is None else arguments.effort), arguments.seed
    pairs, began = [], clock.now()
    for number in range(1, scaled(MOST_PAIRS) + 1):
        start = deal(rules, Dealer(seed), number)
        pairs.append([play_game(rules, start, each, seed, number, aims)[:2] for each in RIVALS])
        expert, greedy = np.sum(pairs, axis=0).tolist()
        agree = [(a > b) == (expert > greedy) for a, b in pairs if a != b]
        is_clear = agree and proportion(sum(agree), 0, len(agree), 0.01)[0] > 1 / 2
        if number >= LEAST_PAIRS and (is_clear or clock.now() - began > DUEL_SECONDS):
            break
    return pairs


def sample_of_games(seed: int) -> list[Rules]:
    return [*islice(games_with_hidden_cards(seed), SAMPLED_GAMES)]


def games_with_hidden_cards(seed: int = 0) -> Iterator[Rules]:
    """Those with choices, in a random order."""
    names = ulam.games()
    random.Random(seed).shuffle(names)
    for rules in map(ulam.load, names):
        has_choices = isinstance(rules, Rules) and not is_captive(rules)
        if has_choices and any(unseen(rules, deal(rules, Dealer(), 1)).values()):
            yield rules


def casino() -> None:
    heading("Game", "Play", "Deals", "Undecided", "Mean score", "Interval", "ms a game")
    ways = {
        "`expert`, effort 0": ({"player": "expert", "effort": 0}, 40_000),
        "every card known": ({"deal_seconds": 10}, None),
    }
    for name, (options, deals) in ways.items():
        for game in arguments.games or CASINO:
            answer, took = timed(game, deals or CASINO[game], of="score", **options)
            interval = "{:+.1f} to {:+.1f}".format(*answer.mean_interval)
            counts = f"{answer.deals:,}", answer.undecided
            row(game, name, *counts, f"{answer.mean:+.1f}", interval, took)


def share() -> None:
    heading("Game", "Deals", "Quartiles", "With `player_wins`")
    for game in arguments.games or GRADED:
        rows = list(ulam.bank(game, scaled(60), workers=1))
        shares, wins = [each.expert_share for each in rows], [each.player_wins for each in rows]
        quartiles = ", ".join(f"{each:.2f}" for each in statistics.quantiles(shares))
        rank = f"{spearmanr(shares, wins)[0]:.2f}" if len(set(wins)) > 1 else "all 0"
        row(game, len(rows), quartiles, rank)


def advice() -> None:
    heading("Game", "Seconds for the whole command", "CPU seconds")
    for game in arguments.games or ("klondike", "spider-2-suits"):
        command = [sys.executable, "-m", "ulam", "advise", game, "--number", "1"]
        subprocess.check_output(command)
        before, began = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]), time.perf_counter()
        subprocess.check_output(command)
        used = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
        row(game, f"{time.perf_counter() - began:.2f}", f"{used:.2f}")


if __name__ == "__main__":
    tables = {each.__name__: each for each in (goals, others, catalogue, casino, share, advice)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    parser.add_argument("games", nargs="*", help="only these")
    parser.add_argument("--scale", type=float, default=1, help="times as many deals")
    parser.add_argument("--effort", type=int, help="in place of each row's own")
    parser.add_argument("--seed", type=int, default=0, help="of `goals` and `catalogue`")
    arguments = parser.parse_args()
    clock.time = types.SimpleNamespace(monotonic=time.process_time)
    tables[arguments.table]()

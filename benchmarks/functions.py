"""Users' functions and players through `ulam.odds`, on one core and by processor time."""

import argparse
import json
import logging
import os
import statistics
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

from common import heading, row

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.functions.plain import Plain
from ulam.players import own
from ulam.rules.catalogue import load

sys.path.append(str(Path(__file__).parent.parent / "tests" / "functions"))
import own_players
import puzzles

CLASSICS = "clock", "frustration", "one-handed", "mousetrap", "hit-or-miss"
_TIME_CLASSICS = """
import json, sys, time, ulam
def seconds(game, deals):
    start = time.process_time()
    ulam.odds(game, method="simulate", deals=deals, workers=1)
    return time.process_time() - start
print(json.dumps([min(seconds(game, 10**6) for _ in range(3)) for game in sys.argv[1:]]))
"""


def timed(game: Any, **options: Any) -> tuple[ulam.Answer, float]:
    start = time.process_time()
    return ulam.odds(game, workers=1, **options), time.process_time() - start


class Warnings(logging.Handler):
    count = 0

    def emit(self, record: logging.LogRecord) -> None:
        self.count += "slowly" in record.getMessage()


def compiling(deals: int = 1000) -> None:
    heading("Puzzle", "Compiles", "Same counts", "Compiling, s", "Deals a second", "To Python")
    logging.getLogger("ulam").addHandler(warnings := Warnings())
    for puzzle in puzzles.PUZZLES:
        game, warnings.count = ulam.game(puzzle), 0
        answer, first = timed(game, deals=deals)
        plain, start = Plain(game, None, Dealer()), time.process_time()
        results = [plain.one(n, plain.dealer.deck(plain.pack, n)) for n in range(1, deals + 1)]
        slow = deals / (time.process_time() - start)
        counted = [result for result in results if result is not None]
        shares = {value: counted.count(value) / len(counted) for value in counted}
        is_same = answer.distribution == shares or answer.hits == sum(counted)
        many = int(30 * slow)
        fast = many / timed(game, deals=many)[1]
        figures = f"{first:.1f}", f"{fast:,.0f}", f"{fast / slow:.0f}×"
        row(puzzle.__name__, not warnings.count, is_same, *figures)


def exact() -> None:
    heading("Exact", "Method", "Seconds, with compiling")
    asked = (
        (puzzles.poker, {}),
        (puzzles.first_ace, {}),
        (puzzles.no_neighbours_match, {"cards": 8}),
    )
    for puzzle, changes in asked:
        answer, seconds = timed(ulam.game(puzzle), set=changes)
        row(puzzle.__name__, answer.method, f"{seconds:.1f}")


def rare() -> None:
    heading("Flawless War", "Estimate", "Exact", "Within", "Seconds, with compiling")
    answer, seconds = timed(ulam.game(puzzles.flawless_war), method="rare", precision=0.05)
    assert answer.interval and answer.probability
    reach = (answer.interval[1] - answer.interval[0]) / 2 / answer.probability
    figures = answer.probability, puzzles.flawless_chance(4, 13)
    row("52 cards", *(f"{each:.3e}" for each in figures), f"±{reach:.1%}", f"{seconds:.1f}")


def coverage(seeds: int = 100, repeats: int = 3) -> None:
    heading("Long shot", "Exact", "Median estimate", "With an upper end", f"Held, of {seeds}")
    for puzzle, known in puzzles.LONG_SHOTS.items():
        game = ulam.game(puzzle)
        answers = [timed(game, method="rare", deals=repeats, seed=seed)[0] for seed in range(seeds)]
        median = statistics.median(each.probability or 0 for each in answers)
        bounded = sum(not each.has_no_upper_end for each in answers)
        held = sum(
            each.interval[0] <= known <= each.interval[1] for each in answers if each.interval
        )
        row(puzzle.__name__, f"{known:.3e}", f"{median:.3e}", bounded, held)


def players(games: int = 10_000, plain_games: int = 40) -> None:
    heading("Klondike player", "Games a second", "As plain Python", "Ratio")
    rules = load("klondike")
    for player in (own_players.digger, own_players.homebody):
        timed(rules, player=player, deals=1)
        fast, start = games / timed(rules, player=player, deals=games)[1], time.process_time()
        for number in range(1, plain_games + 1):
            own.play(rules, deal(rules, Dealer(), number), player, 0, number)
        slow = plain_games / (time.process_time() - start)
        row(player.__name__, f"{fast:,.0f}", f"{slow:.0f}", f"{fast / slow:.0f}×")


def classics(baseline: Path) -> None:
    heading("A million deals", "Baseline, s", "ulam, s", "Ratio")
    command = [sys.executable, "-c", _TIME_CLASSICS, *CLASSICS]
    theirs, ours = (
        json.loads(subprocess.check_output(command, env=os.environ | more))
        for more in ({"PYTHONPATH": str(baseline)}, {})
    )
    for name, before, now in zip(CLASSICS, theirs, ours, strict=True):
        row(name, f"{before:.2f}", f"{now:.2f}", f"{before / now:.2f}×")


if __name__ == "__main__":
    parts = {part.__name__: part for part in (exact, rare, coverage, players, compiling)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", default=list(parts), help=", ".join(parts))
    parser.add_argument("--baseline", type=Path, help="the folder src of another version of ulam")
    arguments = parser.parse_args()
    for name in arguments.parts:
        parts[name]()
    if arguments.baseline:
        classics(arguments.baseline)

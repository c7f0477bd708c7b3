"""Measure every built-in game's odds, and write the table in docs/odds.md and the package's copy.

The counts are kept in odds_counts.json, so a later run only adds deals. A row is a game's name,
then any settings. Its deals are those of `ulam odds`: seed 0, from number 1.
"""

import argparse
import json
import math
import re
import time
import tomllib
from dataclasses import asdict, dataclass, field
from pathlib import Path

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.rules.function import StepGame
from ulam.rules.known_odds import ODDS_FILE
from ulam.rules.labels import CLASSICS
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.search.core.limits import Limits
from ulam.search.solver import solve_position
from ulam.stats.intervals import proportion

HERE = Path(__file__).parent
COUNTS_FILE, PAGE = HERE / "odds_counts.json", HERE.parent / "docs" / "odds.md"
PUBLISHED = tomllib.loads((HERE / "published_rates.toml").read_text(encoding="utf-8"))
LIMITS = Limits(seconds=2, memory=1 << 30)
MOST_SOLVED, SIMULATED = 20_000, 1_000_000
COLUMNS = "Game", "Deals", "Undecided", "Won, %", "Interval, %", "Published, %", "ms a deal"


@dataclass
class Counts:
    deals: int = 0
    won: int = 0
    seconds: float = 0
    undecided: list[int] = field(default_factory=list)  # Their numbers.
    exact: float | None = None

    @property
    def probability(self):
        decided = self.deals - len(self.undecided)
        return self.exact if self.exact is not None else self.won / decided if decided else 0.5

    def interval(self, error=0.05):
        if self.exact is not None:
            return self.exact, self.exact
        return proportion(self.won, len(self.undecided), self.deals, error)


def rules_of(row):
    name, *settings = row.split()
    return ulam.load(name, dict(each.split("=") for each in settings))


def solve(rules, counts, number):
    found = solve_position(rules, deal(rules, Dealer(), number), LIMITS, False)
    won, counts.seconds = found.won, counts.seconds + found.seconds
    counts.won += bool(won)
    counts.undecided += [number] * (won is None)


def measure(row, counts, given):
    rules = rules_of(row)
    if not isinstance(rules, Rules) or is_captive(rules):
        if counts == Counts():
            simulate(rules, counts)
        return
    retried = counts.undecided if given.retry else []

    def wants_more():
        has_time = counts.seconds < given.seconds or counts.deals < given.least
        return has_time and counts.deals < given.deals

    if retried:
        counts.undecided, counts.seconds = [], counts.seconds - LIMITS.seconds * len(retried)
        for number in retried:
            solve(rules, counts, number)
    while wants_more():
        counts.deals += 1
        solve(rules, counts, counts.deals)


def simulate(rules, counts):
    """A game without choices is counted exactly where it can be."""
    answer = ulam.odds(rules, deals=SIMULATED, workers=1)
    if answer.deals:
        counts.deals, counts.won = answer.deals, round(answer.probability * answer.deals)
    else:
        counts.exact = answer.probability


def cells(row, counts):
    name, *settings = row.split()
    game = f"`{' --set '.join([name, *settings])}`"
    if counts.exact is not None:
        return game, "exact", "", f"{100 * counts.exact:.4g}", "", "", ""
    low, high = (100 * end for end in counts.interval())
    places = max(0, 1 - math.floor(math.log10(high - low)))
    return (
        game,
        f"{counts.deals:,}",
        str(len(counts.undecided)),
        f"{100 * counts.probability:.{places}f}" * (20 * len(counts.undecided) <= counts.deals),
        f"{low:.{places}f} to {high:.{places}f}",
        published(row, counts),
        f"{float(f'{1000 * counts.seconds / counts.deals:.2g}'):,g}" * bool(counts.seconds),
    )


def published(row, counts):
    if row not in PUBLISHED:
        return ""
    rate, spread = PUBLISHED[row]
    low, high = (100 * end for end in counts.interval())
    overlaps = low <= rate + spread and rate - spread <= high
    digits = (f"{number:.7f}".rstrip("0") for number in (rate, spread))
    return " ± ".join(digits) + ("" if overlaps else " †")


def write_page(table):
    lines = [COLUMNS, ["---"] * len(COLUMNS), *(cells(*each) for each in table.items())]
    markdown = "".join(f"| {' | '.join(line)} |\n" for line in lines)
    games = {row: counts for row, counts in table.items() if " " not in row}
    hard = [row for row, counts in games.items() if 100 * len(counts.undecided) >= counts.deals > 0]
    summary = (
        f"{len(games) - len(hard)} of the {len(games)} games left under 1% of their deals "
        f"undecided. The others are {', '.join(f'`{name}`' for name in hard)}.\n"
    )
    made = f"<!-- made -->\n{markdown}\n{summary}<!-- end -->"
    page = re.sub("<!-- made -->.*<!-- end -->", made, PAGE.read_text("utf-8"), flags=re.DOTALL)
    PAGE.write_text(page, "utf-8")


def write_json(path, rows):
    lines = (f"{json.dumps(row)}: {json.dumps(value)}" for row, value in rows.items())
    draft = path.with_suffix(".draft")
    draft.write_text("{\n" + ",\n".join(lines) + "\n}\n", "utf-8")
    draft.replace(path)


def write_package_copy(table):
    known = {
        row: {
            "deals": counts.deals,
            "undecided": len(counts.undecided),
            "probability": float(f"{counts.probability:.6g}"),
            "interval": [float(f"{end:.6g}") for end in counts.interval()],
        }
        for row, counts in table.items()
        if " " not in row
    }
    write_json(ODDS_FILE, known)


def read_counts():
    rows = json.loads(COUNTS_FILE.read_text("utf-8"))
    return {row: Counts(**counts) for row, counts in sorted(rows.items())}


def main(given):
    # The searches then count CPU time, so a busy machine leaves no more deals undecided.
    time.monotonic = time.process_time
    in_steps = {name for name, game in CLASSICS.items() if isinstance(game, StepGame)}
    every_row = sorted({*ulam.games(), *PUBLISHED} - in_steps)
    for row in (row for row in every_row if re.fullmatch(given.rows, row)):
        counts = Counts() if given.afresh else read_counts().get(row, Counts())
        measure(row, counts, given)
        counts.seconds = round(counts.seconds, 2)
        table = dict(sorted((read_counts() | {row: counts}).items()))
        write_json(COUNTS_FILE, {row: asdict(counts) for row, counts in table.items()})
        print(*cells(row, counts), sep="  ", flush=True)
    write_page(read_counts())
    write_package_copy(read_counts())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default=".*", help="a pattern for the rows to measure")
    parser.add_argument("--seconds", type=float, default=8, help="of CPU time for a row, in all")
    parser.add_argument("--deals", type=int, default=MOST_SOLVED, help="the most for a row")
    parser.add_argument("--least", type=int, default=100, help="deals for a row, whatever the time")
    parser.add_argument("--retry", action="store_true", help="solve undecided deals again")
    parser.add_argument("--afresh", action="store_true", help="forget these rows' counts")
    main(parser.parse_args())

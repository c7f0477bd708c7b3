"""Microsoft's FreeCell deals on one core, beside fc-solve's range solver."""

import argparse
import json
from concurrent.futures import ThreadPoolExecutor
from statistics import median

from common import ULAM, heading, measured, row


def seconds_of(commands: list[list[object]]) -> float:
    """When they all run at once."""
    with ThreadPoolExecutor() as pool:
        return max(seconds for _, seconds, _ in pool.map(measured, commands))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=32000)
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--fc-solve", metavar="BINARY", help="freecell-solver-range-parallel-solve")
    options = parser.parse_args()
    asked = [*ULAM, "solve", "freecell", "--numbering", "ms", "--json", "--workers"]
    measured([*asked, 1, "--number", "1,11982"])
    count, half = options.count, options.count // 2
    commands = {
        "ulam: dealt, solved, replayed and printed": [[*asked, 1, "--count", count]],
        "The same with two workers": [[*asked, 2, "--count", count]],
        "Two separate commands, with half of the deals each": [
            [*asked, 1, "--number", numbers] for numbers in (f"1-{half}", f"{half + 1}-{count}")
        ],
    }
    if options.fc_solve:
        commands["fc-solve `-l lg`: verdicts only"] = [
            [options.fc_solve, 1, count, count, "-l", "lg"]
        ]
    rounds = [[seconds_of(each) for each in commands.values()] for _ in range(options.rounds)]
    heading("Solver", "Deals a second", "Slowest and fastest round")
    for title, seconds in zip(commands, zip(*rounds, strict=True), strict=True):
        spread = f"{count / max(seconds):,.0f} to {count / min(seconds):,.0f}"
        row(title, f"{count / median(seconds):,.0f}", spread)
    found = [json.loads(line) for line in measured([*asked, 2, "--count", count])[0].splitlines()]
    print("\nNot won:", {n: f["verdict"] for n, f in enumerate(found, 1) if not f["moves"]})
    print("Median moves:", median(len(each["moves"]) for each in found if each["moves"]))


if __name__ == "__main__":
    main()

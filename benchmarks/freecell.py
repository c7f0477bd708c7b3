"""Microsoft's FreeCell deals on one core, beside fc-solve's range solver."""

import argparse
import json
from statistics import median

from common import ULAM, heading, measured, row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=32000)
    parser.add_argument("--fc-solve", metavar="BINARY", help="freecell-solver-range-parallel-solve")
    options = parser.parse_args()
    asked = [*ULAM, "solve", "freecell", "--numbering", "ms", "--json", "--workers"]
    measured([*asked, 1, "--number", "1,11982"])
    output, seconds, _ = measured([*asked, 1, "--count", options.count])
    found = [json.loads(line) for line in output.splitlines()]
    heading("Solver", "Deals a second")
    row("ulam: dealt, solved, replayed and printed", f"{options.count / seconds:,.0f}")
    seconds = measured([*asked, 2, "--count", options.count])[1]
    row("The same with two workers", f"{options.count / seconds:,.0f}")
    if options.fc_solve:
        seconds = measured([options.fc_solve, 1, options.count, options.count, "-l", "lg"])[1]
        row("fc-solve `-l lg`: verdicts only", f"{options.count / seconds:,.0f}")
    print("\nNot won:", {n: f["verdict"] for n, f in enumerate(found, 1) if not f["moves"]})
    print("Median moves:", median(len(each["moves"]) for each in found if each["moves"]))


if __name__ == "__main__":
    main()

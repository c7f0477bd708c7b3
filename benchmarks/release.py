"""`odds` and the first answer, beside another release's command, such as its .venv/bin/ulam.

`odds` is timed on one core with compiled kernels. A first answer starts from an empty cache, and
has every core.
"""

import argparse
import json
import os
import tempfile

from common import ULAM, heading, measured, row

DEALS = {
    "klondike": 10_000,
    "klondike-draw-1": 20_000,
    "fortress": 20_000,
    "eight-off": 20_000,
    "tri-peaks": 20_000,
    "fortunes-favor": 20_000,
}
FIRST_COMMANDS = "solve klondike", "bank klondike --count 3", "advise spider --number 1"


def odds(other: str, games: list[str], share: float) -> None:
    heading("Game", "Deals", "Other, ms a deal", "This, ms a deal", "Ratio", "Same counts")
    for game in games:
        deals, answers = round(DEALS.get(game, 1000) * share), []
        for command in [other], ULAM:
            asked = [*command, "odds", game, "--deals", deals, "--workers", 1, "--json"]
            answers.append(json.loads(measured(asked)[0]))
        theirs, ours = (1000 * each["seconds"] / deals for each in answers)
        is_same = len({(each["hits"], each["undecided"]) for each in answers}) == 1
        row(game, deals, f"{theirs:.3f}", f"{ours:.3f}", f"{theirs / ours:.1f}×", is_same)


def first_answers(other: str, commands: list[str]) -> None:
    heading("Command", "Other, s", "This, s", "Share")
    for words in commands:
        theirs, ours = (_from_an_empty_cache([*each, *words.split()]) for each in ([other], ULAM))
        row(words, f"{theirs:.1f}", f"{ours:.1f}", f"{ours / theirs:.2f}")


def _from_an_empty_cache(command: list[str]) -> float:
    with tempfile.TemporaryDirectory() as os.environ["NUMBA_CACHE_DIR"]:
        return measured(command)[1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("other", metavar="COMMAND")
    parser.add_argument("measure", choices=["odds", "first"])
    parser.add_argument("chosen", nargs="*", help="games, or commands in quotes")
    parser.add_argument("--share", type=float, default=1, help="of the usual number of deals")
    options = parser.parse_intermixed_args()
    if options.measure == "odds":
        odds(options.other, options.chosen or [*DEALS], options.share)
    else:
        first_answers(options.other, options.chosen or [*FIRST_COMMANDS])


if __name__ == "__main__":
    main()

"""How far a whole process goes beyond `--memory`, in every game."""

import argparse
import json

from common import ULAM, heading, measured, row

import ulam

MEGABYTES, DEALS, DEAL_SECONDS = 128, 60, 3


def peak_and_undecided(game: str) -> tuple[float, int]:
    command = [*ULAM, "odds", game, "--deals", DEALS, "--workers", 1, "--json"]
    command += ["--memory", f"{MEGABYTES}MB", "--deal-seconds"]
    measured([*command, 0.1])  # Compiling takes memory too.
    output, _, peak = measured([*command, DEAL_SECONDS])
    return peak, json.loads(output).get("undecided", 0)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("games", nargs="*", default=ulam.games())
    heading("Game", "Undecided", "Peak MB", "Beyond the limit")
    for game in parser.parse_args().games:
        peak, undecided = peak_and_undecided(game)
        row(game, undecided, f"{peak:.0f}", f"{peak - MEGABYTES:.0f}")

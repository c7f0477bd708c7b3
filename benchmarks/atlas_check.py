"""Measure games drawn at random again on a fresh seed, and compare them with the atlas."""

import argparse
import random

from atlas import asked, count_cpu_time, game_of

import ulam
from ulam.rules.atlas import odds_of

LEAST_DEALS = 20


def agrees(name, key, stored, given):
    """Do the two intervals overlap? Each is at 95%, so under 1 pair in 100 misses by chance."""
    share = given.seconds / max(stored["seconds"], given.seconds)
    deals = max(round(share * stored["deals"]), LEAST_DEALS)
    limit = stored.get("deal_seconds")
    answer = asked(game_of(name), key, seed=given.seed, deals=deals, deal_seconds=limit)
    (low, high), (least, most) = stored["interval"], answer.interval
    overlap = least <= high and low <= most
    print(
        f"{name} {key}: {low:.4f} to {high:.4f} of {stored['deals']},",
        f"now {least:.4f} to {most:.4f} of {deals}{'' if overlap else '  DISAGREES'}",
        flush=True,
    )
    return overlap


def main(given):
    count_cpu_time()
    measured = [name for name in ulam.games() if odds_of(name)]
    found = [
        agrees(name, key, figure, given)
        for name in random.Random(given.seed).sample(measured, given.games)
        for key, figure in odds_of(name).items()
        if figure["deals"]
    ]
    print(f"{sum(found)} of {len(found)} figures agree, in {given.games} games.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=30)
    parser.add_argument("--seed", type=int, default=1, help="of the games drawn and their deals")
    parser.add_argument("--seconds", type=float, default=60, help="for a figure, roughly")
    main(parser.parse_args())

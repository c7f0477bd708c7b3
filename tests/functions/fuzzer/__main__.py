"""A long run: `PYTHONPATH=tests/functions python -m fuzzer`."""

import argparse
import random
import sys
import time
from collections import Counter

from fuzzer import grammar, paths

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--seed", type=int, default=0, help="of the first batch")
parser.add_argument("--batches", type=int, default=5)
parser.add_argument("--functions", type=int, default=len(grammar.ROOTS), help="in a batch")
parser.add_argument("--programs", type=int, default=4000, help="simulated, in a batch")
parser.add_argument(
    "--counts", type=int, default=0, help="for the methods exact and rare, in a batch"
)
parser.add_argument("--proofs", type=int, default=2000, help="functions to find hands in")
options, totals = parser.parse_args(), Counter()


def tried(name, check, *arguments):
    try:
        totals[name] += check(*arguments)
    except AssertionError as difference:
        totals["differences"] += 1
        print(f"{name}: {difference}", flush=True)


for seed in range(options.seed, options.seed + options.batches):
    dice, depth = random.Random(seed), seed % 3
    batch = paths.Batch(grammar.functions(dice, options.functions, depth))
    for _ in range(options.programs):
        tried("programs", lambda: bool(batch.simulate(dice)[0]))  # noqa: B023
    for _ in range(options.counts):
        tried("exact counts", batch.count, dice)
        tried("long shots", batch.split, dice)
    for function in grammar.functions(dice, options.proofs, depth):
        tried("functions with hands", paths.shuffle_hands, dice, function)
    totals["functions"] += len(batch.agreed)
    totals["calls"] += batch.agreed.total()
    totals["functions refused"] += len(batch.refused)
    print(f"To seed {seed}, in {time.process_time():.0f} s: {dict(totals)}", flush=True)
sys.exit(bool(totals["differences"]))

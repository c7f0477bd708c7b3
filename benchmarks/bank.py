"""The time for a bank of 1,000 Klondike deals, and its grades."""

import json
from collections import Counter

from common import ULAM, measured

import ulam

if __name__ == "__main__":
    measured([*ULAM, "bank", "klondike", "--count", 1])
    output, seconds, _ = measured([*ULAM, "bank", "klondike", "--count", 1000])
    rows = [json.loads(line) for line in output.splitlines()]
    valid = sum(ulam.verify("klondike", each, each).valid for each in rows)
    print(f"{len(rows):,} deals in {seconds:.1f} s; {valid:,} solutions verify")
    print(dict(Counter(each["grade"] for each in rows)))

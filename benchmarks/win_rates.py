"""Klondike's tables of win rates. Published figures are Blake and Gent's (arXiv 1906.12314)."""

import argparse
from typing import Any

from common import heading, row

import ulam

# By draw, with foundations removable and not.
KLONDIKE = {
    1: (90.480, 90.204),
    2: (88.620, 88.289),
    3: (81.945, 81.524),
    4: (69.337, 68.723),
    5: (53.434, 52.638),
    6: (35.854, 34.982),
    7: (23.779, 22.952),
}
COLUMNS = "Deals", "Undecided", "Won, %", "Interval, %", "Seconds"


def cells(game: str, **arguments: Any) -> list[str]:
    answer = ulam.odds(game, **arguments)
    interval = "{:.2f} to {:.2f}".format(*(100 * end for end in answer.interval))
    rate, took = f"{100 * answer.probability:.2f}", f"{answer.seconds:.0f}"
    return [f"{answer.deals:,}", str(answer.undecided), rate, interval, took]


def draws() -> None:
    heading("Draw", "Removable", "Published, %", *COLUMNS)
    for draw, rates in KLONDIKE.items():
        for removable, rate in zip((True, False), rates, strict=True):
            changes = {"stock.draw": draw, "foundations.removable": removable}
            deals = 200_000 if removable and draw in (1, 3) else 5000
            found = cells("klondike", set=changes, deals=deals, confidence=0.99)
            row(draw, "yes" if removable else "no", f"{rate:.3f}", *found)


def passes() -> None:
    heading("Draw", "Passes", *COLUMNS)
    for draw in (1, 3):
        for limit in (1, 2, 3, "unlimited"):
            changes = {"stock.draw": draw, "stock.passes": limit}
            row(draw, limit, *cells("klondike", set=changes, deals=3000, deal_seconds=2))


def players() -> None:
    heading("Player", *COLUMNS)
    for player, deals in (("random", 100_000), ("greedy", 100_000)):
        row(player, *cells("klondike", player=player, deals=deals))


if __name__ == "__main__":
    tables = {each.__name__: each for each in (draws, passes, players)}
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", choices=tables)
    tables[parser.parse_args().table]()

"""Does each special search earn its place?

Each deal is solved twice in the same time: by today's search, and by the stages that would take
over without the special one. That stays if it is three times as fast, or leaves two points fewer
undecided, in one of the games listed for it. An undecided deal counts for the time that it took.
A trial stops early only once the special search has decided 20 more deals, where it needs 4.
"""

import argparse
import time

from common import heading, row

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.search.core.limits import Limits
from ulam.search.core.stages import run_stages
from ulam.search.roster import SEARCHES

SEED, MEMORY = 25_001, 1 << 30
FASTER, FEWER_UNDECIDED, CLEAR_LEAD = 3, 0.02, 20
GAMES = {  # By the name of a stage.
    "timetable": ["sir-tommy", "lady-betty"],
    "peaks-in-layers": ["tri-peaks"],
    "capped": ["shamrocks"],
    "kings": ["kings"],
    "partial-beam": ["gypsy", "miss-milligan"],
    "counts": ["josephine", "spike"],
    "beam": ["spider", "forty-thieves"],
    "canfield": ["canfield", "canfield-strict"],
    "rainbow": ["rainbow"],
    "yukon": ["yukon"],
    "freecell": ["free-cell"],
    "in-suit": ["seahaven-towers", "fortress"],
    "klondike": ["klondike"],
    "relaxed-canfield": ["canfield tableau.groups=top-or-whole-pile"],
    "relaxed-klondike": ["klondike tableau.groups=none"],
    "castle": ["beleaguered-castle", "exiled-kings"],
}
FOR_SOLUTIONS = {"freecell"}  # It always writes its moves out, so the other side must too.


def first_search(rules, start, without=()):
    return next(
        stages
        for stages in SEARCHES
        if all(stage.name not in without and stage.covers(rules, start) for stage in stages)
    )


def earns_its_place(name, game, deals, seconds):
    preset, *changes = game.split()
    rules = ulam.load(preset, dict(change.split("=") for change in changes))
    times, undecided = [0.0, 0.0], [0, 0]
    for number in range(1, deals + 1):
        start = deal(rules, Dealer(SEED), number)
        usual = first_search(rules, start)
        assert name in [stage.name for stage in usual], f"{game} has no stage {name}"
        for side, stages in enumerate(
            [usual, first_search(rules, start, (name, f"relaxed-{name}"))]
        ):
            found = run_stages(stages, rules, start, Limits(seconds, MEMORY), name in FOR_SOLUTIONS)
            times[side] += found.seconds
            undecided[side] += found.won is None
        if (lead := undecided[1] - undecided[0]) >= CLEAR_LEAD:
            break
    ratio = times[1] / times[0]
    stays = ratio >= FASTER or lead >= FEWER_UNDECIDED * deals
    row(name, game, number, f"{ratio:.1f}×", *undecided, "yes" if stays else "no")
    return stays


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("stages", nargs="*", default=[*GAMES])
    parser.add_argument("--deals", type=int, default=200)
    parser.add_argument("--seconds", type=float, default=0.25, help="of CPU time, for a deal")
    given = parser.parse_args()
    time.monotonic = time.process_time  # So a busy machine leaves no more deals undecided.
    heading("Stage", "Game", "Deals", "As fast", "Undecided", "Without it", "Stays")
    for name in given.stages:
        any(earns_its_place(name, game, given.deals, given.seconds) for game in GAMES[name])


if __name__ == "__main__":
    main()

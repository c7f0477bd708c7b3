"""Verdicts alone, for the numbered deals of a seed. Most never leave a kernel."""

from collections.abc import Callable, Iterator

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.rows import pattern_of, row_blocks
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Limits
from ulam.search.core.stages import ALL, LOSS, WIN
from ulam.search.core.workspace import LOST, WON, release_if_large
from ulam.search.roster import search_for
from ulam.search.solver import solve_position

# From the first deal's number, a count, a mask of the deals that are wanted (or None for all), and
# the limits for a deal as they now stand. It yields the offsets of some more deals, in order,
# with which of them are won and which lost.
Verdicts = Callable[[int, int, Array, Callable[[], Limits]], Iterator[tuple[Array, Array, Array]]]


def batch_solver(rules: Rules, dealer: Dealer, memory: int) -> Verdicts | None:
    """None unless the first stage takes these deals in batches."""
    if not (pattern := pattern_of(rules, dealer)):
        return None
    stages = search_for(rules, pattern.like, memory)
    stage, *later = [each for each in stages if not each.is_for_moves]
    if not (begin := stage.batch) or not begin(rules, pattern):
        return None
    share = stage.share if later else ALL
    is_whole_search = not later and stage.proves == WIN | LOSS

    def verdicts(
        first: int, count: int, wanted: Array, limits_now: Callable[[], Limits]
    ) -> Iterator[tuple[Array, Array, Array]]:
        batch = begin(rules, pattern)
        assert batch
        for offset, rows in row_blocks(rules, dealer, first, count):
            offsets = np.arange(offset, offset + len(rows))
            if wanted is not None:
                rows, offsets = rows[wanted[offsets]], offsets[wanted[offsets]]
            rows = rows.take(batch.columns, axis=1)
            while len(rows):
                budget = Budget(limits_now())
                budget.begin_turn(share.states, share.time)
                found = batch.decide(rows, budget.left_in_turn())
                release_if_large()
                won = (found == WON) & (True in stage.proves)
                lost = (found == LOST) & (False in stage.proves)
                for row in [] if is_whole_search else np.flatnonzero(~(won | lost)).tolist():
                    start = deal(rules, dealer, first + int(offsets[row]))
                    verdict = solve_position(rules, start, limits_now(), False).won
                    won[row], lost[row] = verdict is True, verdict is False
                yield offsets[: len(found)], won, lost
                rows, offsets = rows[len(found) :], offsets[len(found) :]

    return verdicts

"""Verdicts alone, for the numbered deals of a seed. Most never leave a kernel."""

from collections.abc import Callable, Iterator

import numpy as np

from ulam.deals.layout import deal
from ulam.deals.rows import pattern_of, row_blocks
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.search.core.limits import Budget, Limits
from ulam.search.core.stages import ALL, after_one_turn, run_stages
from ulam.search.core.workspace import LOST, WON, release_if_large
from ulam.search.roster import search_for

# From the first deal's number, a count, a mask of the deals that are wanted (or None for all), and
# the limits for a deal as they now stand. It yields the offsets of some more deals, in order,
# with which of them are won and which lost. At most one of them has taken long.
Verdicts = Callable[[int, int, Array, Callable[[], Limits]], Iterator[tuple[Array, Array, Array]]]


def batch_solver(rules: Rules, dealer: Dealer, memory: int) -> Verdicts | None:
    """None unless the first stage takes these deals in batches."""
    if not (pattern := pattern_of(rules, dealer)):
        return None
    usual = search_for(rules, pattern.like, memory)
    stage, *later = [each for each in usual if not each.is_for_moves]
    if not (begin := stage.batch) or not begin(rules, pattern):
        return None
    share, remaining = (stage.share, after_one_turn(stage, later)) if later else (ALL, ())

    def finish(number: int, limits: Limits) -> bool | None:
        start = deal(rules, dealer, number)
        stages = search_for(rules, start, memory)
        found = run_stages(remaining if stages is usual else stages, rules, start, limits, False)
        release_if_large()
        return found.won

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
                found, done = batch.decide(rows, budget.left_in_turn()), 0
                release_if_large()
                won = (found == WON) & (True in stage.proves)
                lost = (found == LOST) & (False in stage.proves)
                for row in np.flatnonzero(~(won | lost)).tolist():
                    verdict = finish(first + int(offsets[row]), limits_now())
                    won[row], lost[row] = verdict is True, verdict is False
                    yield offsets[done : row + 1], won[done : row + 1], lost[done : row + 1]
                    done = row + 1
                if done < len(found):
                    yield offsets[done : len(found)], won[done:], lost[done:]
                rows, offsets = rows[len(found) :], offsets[len(found) :]

    return verdicts

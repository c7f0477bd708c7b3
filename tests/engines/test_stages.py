"""The driver, on made-up stages."""

import math
import time
from dataclasses import replace

from numba.core.compiler_lock import global_compiler_lock

import ulam
from ulam.search.core.limits import Found, Limits
from ulam.search.core.stages import LOSS, WIN, Share, Stage, afresh, run_stages
from ulam.search.core.weights import factors
from ulam.search.games.general.plan import Pruning, encode
from ulam.search.games.general.weights import OUT, WEIGHTS

ENDLESS = Limits(math.inf, 0)


def drive(*stages, limits=ENDLESS):
    found = run_stages(stages, None, None, limits, False)
    return found.won, found.states, found.ran_out


def yielding(*results, **traits):
    return Stage("yielding", None, lambda *_: (Found(*each) for each in results), **traits)


def needing(states, given, **traits):
    """It shows a loss in so many states, and notes the limits of each turn."""

    def search(rules, start, limits, moves):
        given.append(limits)
        return Found(False, states) if states <= limits.states else Found(None, limits.states + 1)

    return Stage("needing", None, afresh(search), **traits)


def test_a_verdict_that_a_stage_may_not_give_is_dropped():
    no_loss, no_win = yielding((False, 7), proves=WIN), yielding((True, 5), proves=LOSS)
    assert drive(no_loss, no_win) == (None, 12, "memory")
    assert drive(no_loss, yielding((True, 1))) == (True, 8, None)


def test_a_stage_whose_turn_never_comes_does_not_start():
    assert drive(yielding((True, 1)), needing(1, given := [])) == (True, 1, None)
    assert not given


def test_turns_grow_and_the_last_stage_in_play_gets_all_that_is_left():
    complete = needing(10**6, given := [], share=Share(10, growth=3))
    runs = yielding(*[(None, 25)] * 3, share=Share(20, growth=2))
    assert drive(complete, runs) == (False, 10**6 + 11 + 31 + 91 + 75, None)
    assert [limits.states for limits in given] == [10, 30, 90, math.inf]


def test_a_stage_without_growth_has_one_turn_within_its_share_of_the_time():
    first = needing(100, given := [], share=Share(10, time=1 / 4))
    assert drive(first, yielding((None, 1)), limits=Limits(4000, 0))[0] is None
    assert [(limits.states, round(limits.seconds, -2)) for limits in given] == [(10, 1000)]


def test_the_stages_share_one_limit():
    stages = yielding((None, 60)), needing(50, given := []), yielding((True, 1))
    assert drive(*stages, limits=replace(ENDLESS, states=100)) == (None, 101, "states")
    assert [limits.states for limits in given] == [40]


def test_compiling_is_no_part_of_a_deals_time(monkeypatch):
    now = [time.monotonic()]
    monkeypatch.setattr(time, "monotonic", lambda: now[0])
    monkeypatch.setattr("ulam.clock._lost", 0.0)

    def compiles(*_):
        with global_compiler_lock:
            now[0] += 100
        yield Found(None, 1)

    assert drive(Stage("", None, compiles), yielding((True, 1)), limits=Limits(1, 0))[0] is True


def test_changed_weights_reach_the_next_search():
    rules, start = ulam.deal("somerset", 1).dealt
    usual = dict(WEIGHTS.tables["open"])
    encode(rules, start, Pruning())
    try:
        WEIGHTS.change("open", {"out": 999})
        assert encode(rules, start, Pruning())[0]["weights"][0, OUT] == 999
    finally:
        WEIGHTS.change("open", usual)


def test_the_first_run_keeps_its_weights_and_later_ones_are_fixed():
    assert factors(0, 3) == [1, 1, 1]
    assert factors(1, 2) == [0.39609639294781857, 1.864553966164999]

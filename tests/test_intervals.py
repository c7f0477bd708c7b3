import json
from collections import Counter

import numpy as np
import pytest
from scipy.signal import fftconvolve
from scipy.stats import beta, binom, binomtest, multinomial

import ulam
from ulam.stats.counts import Counts
from ulam.stats.intervals import (
    SEQUENTIAL_SHARE,
    Sample,
    mean_interval,
    next_checkpoint,
    p_value,
    paired_difference,
    proportion,
)


@pytest.mark.parametrize(("hits", "deals"), [(0, 10), (1, 10**9), (7, 20), (50, 50)])
def test_equals_clopper_pearson(hits, deals):
    expected = binomtest(hits, deals).proportion_ci(0.95)
    assert proportion(hits, 0, deals, 0.05) == pytest.approx(tuple(expected), rel=1e-4, abs=2e-12)


@pytest.mark.parametrize("chance", [1e-5, 1e-3, 0.01, 0.3, 0.999])
def test_coverage_holds_at_few_hits(chance):
    ends = [proportion(hits, 0, 300, 0.05) for hits in range(301)]
    covering = [hits for hits, (low, high) in enumerate(ends) if low <= chance <= high]
    assert binom.pmf(covering, 300, chance).sum() >= 0.95


@pytest.mark.parametrize("precision", [0.05, 0.02, 0.01])
@pytest.mark.thorough
def test_coverage_holds_when_stopping_by_precision(precision):
    """Follow the chance of every count of hits from one checkpoint to the next."""
    error, stages, deals = 0.05 * SEQUENTIAL_SHARE, [], 0
    while not stages or not stages[-1][1].all():
        step = next_checkpoint(deals) - deals
        deals, hits = deals + step, np.arange(deals + step + 1)
        low = np.nan_to_num(beta.ppf(error / 2, hits, deals - hits + 1), nan=0)
        high = np.nan_to_num(beta.isf(error / 2, hits + 1, deals - hits), nan=1)
        stages.append((step, high - low <= 2 * precision, low, high))
    for chance in np.r_[np.geomspace(1e-4, 0.5, 30), precision * np.linspace(1, 4, 60)]:
        going, covered = np.ones(1), 0
        for step, stops, low, high in stages:
            going = fftconvolve(going, binom.pmf(np.arange(step + 1), step, chance))
            covered += going[stops & (low <= chance) & (chance <= high)].sum()
            going[stops] = 0
        assert covered >= 0.95, chance


def test_undecided_deals_widen_the_interval():
    assert proportion(40, 10, 100, 0.05) == (
        proportion(40, 0, 100, 0.05)[0],
        proportion(50, 0, 100, 0.05)[1],
    )


@ulam.game
def jackpot(deck):
    return 1000 if ulam.rank(deck[0]) == 1 and ulam.rank(deck[1]) == 1 else 0


@ulam.game
def uncompiled_jackpot(deck):
    return jackpot.function(json.loads(json.dumps(deck)))


@pytest.mark.parametrize("game", [jackpot, uncompiled_jackpot], ids=lambda game: game.name)
def test_a_rare_payout_that_no_deal_met_is_inside_the_interval(game):
    answer = ulam.odds(game, deals=20, workers=1)
    assert answer.distribution == {0: 1}
    assert answer.mean_interval[1] > 1000 / 221
    assert "a rare payout may have been missed" in str(answer)


@pytest.mark.parametrize("precision", [0.5, 30])
def test_a_score_takes_any_precision(precision):
    low, high = ulam.odds(jackpot, precision=precision, confidence=0.999).mean_interval
    assert low < 1000 / 221 < high <= low + 2 * precision


@pytest.mark.parametrize("deals", [10, 100, 1000, 10_000])
@pytest.mark.parametrize(
    "payouts", [{0: 220, 1000: 1}, {-1: 900, 5: 99, 500: 1}, {0: 1, 1: 1, 2: 1}], ids=str
)
def test_the_interval_of_a_mean_keeps_its_coverage(payouts, deals):
    chances = np.array([*payouts.values()]) / sum(payouts.values())
    mean, held = chances @ [*payouts], 0
    for times in np.random.default_rng(1).multinomial(deals, chances, 1000).tolist():
        sample = Sample(Counts(+Counter(dict(zip(payouts, times, strict=True)))))
        low, high = mean_interval(sample, 0.05, [*payouts])
        held += low <= mean <= high
    assert held >= 935


@pytest.mark.slow
@pytest.mark.parametrize("budget", [{"deals": 300}, {"precision": 2}], ids=str)
def test_runs_with_a_rare_payout_keep_their_coverage(budget):
    ends = [ulam.odds(jackpot, seed=seed, **budget).mean_interval for seed in range(25)]
    assert sum(low <= 1000 / 221 <= high for low, high in ends) >= 23


@pytest.mark.parametrize("hits", [0, 3, 60])
def test_a_claim_is_rejected_just_outside_the_interval(hits):
    high = proportion(hits, 0, 100, 0.05)[1]
    assert (
        p_value(hits, 0, 100, (high * 1.01,) * 2) < 0.05 < p_value(hits, 0, 100, (high * 0.99,) * 2)
    )


@pytest.mark.parametrize(("up", "down"), [(0.3, 0.1), (0.02, 0), (0.01, 0.01), (0.5, 0.5 - 1e-9)])
def test_paired_differences_keep_their_coverage(up, down):
    covered = 0
    for gained in range(41):
        for lost in range(41 - gained):
            low, high = paired_difference(gained, lost, 0, 40, 0.05)
            if low <= up - down <= high:
                counts = [gained, lost, 40 - gained - lost]
                covered += multinomial.pmf(counts, 40, [up, down, 1 - up - down])
    assert covered >= 0.95

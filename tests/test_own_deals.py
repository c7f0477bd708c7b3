import json
import random
from pathlib import Path

import numpy as np
import pytest

import ulam
from ulam import cards
from ulam.stats import fairness

PACK = np.array(cards.pack(4, 13))


def fair(dice, deals, pack=PACK):
    return dice.permuted(np.tile(pack, (deals, 1)), axis=1)


def swapped(dice, deals, partner):
    orders, rows = np.tile(PACK, (deals, 1)), np.arange(deals)
    for place in range(1, 52) if partner else range(52):
        other = dice.integers(place if partner else 52, size=deals)
        orders[rows, place], orders[rows, other] = orders[rows, other], orders[rows, place]
    return orders


def deranged(dice, deals):
    orders = fair(dice, 4 * deals)
    return orders[(orders != PACK).all(axis=1)][:deals]


def only_cut(dice, deals):
    """Each card is as likely in each place, but a pair stays together."""
    orders = fair(dice, deals)
    orders = np.array([[*PACK[:2], *row[~np.isin(row, PACK[:2])]] for row in orders])
    return np.array([np.roll(row, dice.integers(52)) for row in orders])


@pytest.mark.parametrize(
    ("shuffle", "deals", "test"),
    [
        (deranged, 5000, "places"),
        (lambda dice, deals: swapped(dice, deals, "an earlier place"), 5000, "places"),
        (lambda dice, deals: swapped(dice, deals, None), 50_000, "places"),
        (only_cut, 500, "neighbours"),
        (lambda dice, deals: fair(dice, 2**16)[dice.integers(2**16, size=deals)], 2000, "repeats"),
    ],
)
def test_unfair_shuffles_are_caught(shuffle, deals, test):
    findings = fairness.examine(shuffle(np.random.default_rng(1), deals))
    assert fairness.p_value_of(findings) <= 3 * findings[test].p_value < 1e-9


@pytest.mark.parametrize(
    ("pack", "deals"),
    [(PACK, 30), (PACK, 300), (cards.pack(1, 13, 4), 40), (cards.pack(1, 4), 60)],
    ids=["fewest", "one deck", "equal cards", "tiny"],
)
def test_fair_shuffles_pass_at_the_stated_level(pack, deals):
    dice, files = np.random.default_rng(2), 600
    found = [fairness.examine(fair(dice, deals, pack)) for _ in range(files)]
    assert sum(fairness.p_value_of(each) < fairness.LEVEL for each in found) <= files * 0.015
    for test in ("places", "neighbours"):
        assert 0.06 < np.mean([each[test].p_value < 0.1 for each in found]) < 0.14


def write_orders(orders):
    Path("deals.txt").write_text("".join(" ".join(map(cards.code, row)) + "\n" for row in orders))


def test_a_file_of_deck_orders_gets_its_odds_and_its_fault(command):
    orders = deranged(np.random.default_rng(3), 2000).tolist()
    write_orders(orders)
    text = " ".join(command("odds", "clock", "--deals-from", "deals.txt").out.split())
    assert "played 2,000 deals of deals.txt" in text
    assert f"{sum(ulam.load('clock')(np.array(order), 13) for order in orders)} won" in text
    assert "unfair (2,000 deals" in text
    assert "in 0 of the deals, where a fair shuffle gives about 38" in text


@pytest.mark.parametrize("form", ["json", "board"])
def test_a_seeds_deals_give_the_same_counts_from_a_file(command, form):
    deals = command("deal", "golf", "--count", 40, "--seed", 2, "--format", form).out
    found = json.loads(command("odds", "golf", "--deals-from", "-", "--json", stdin=deals).out)
    assert (found["deals"], found["hits"]) == (40, ulam.odds("golf", deals=40, seed=2).hits)
    assert (found["seed"], found["fairness"]["verdict"]) == (None, "consistent")


@pytest.mark.parametrize("game", ["klondike", "canfield", "spider-1-suit", "pyramid", "gaps"])
def test_laid_out_deals_are_tested_too(command, game):
    def verdict(*more):
        Path("deals").write_text(command("deal", game, "--count", 60, "--json", *more).out)
        return ulam.odds(game, of="no-move", deals_from="deals", deals=1).fairness["verdict"]

    assert (verdict(), verdict("--shuffle", "riffle:2")) == ("consistent", "unfair")


@pytest.mark.parametrize(
    ("game", "count", "reason"), [("golf", 29, "30 deals"), ("bakers-dozen", 30, "deck orders")]
)
def test_what_cannot_be_tested_says_why(command, game, count, reason):
    Path("deals").write_text(command("deal", game, "--count", count, "--json").out)
    test = ulam.odds(game, of="no-move", deals_from="deals").fairness
    assert (test["verdict"], test["p_value"]) == ("untested", None)
    assert reason in test["reason"]


def test_a_files_run_resumes_and_knows_its_deals(command):
    orders = [random.Random(seed).sample(PACK.tolist(), 52) for seed in range(50)]
    write_orders(orders)
    asked = {"game": "captive-queens", "deals_from": "deals.txt"}
    ulam.odds(**asked, first=21, save="run.db")
    assert ulam.odds(**asked, save="run.db").hits == ulam.odds(**asked, deals=1000).hits
    with pytest.raises(ulam.UlamError, match="from 1 to 50"):
        ulam.odds(**asked, first=51)
    write_orders(orders[::-1])
    with pytest.raises(ulam.UlamError, match="another source of deals"):
        ulam.odds(**asked, save="run.db")


@pytest.mark.parametrize("game", ["captive-queens", "captive-queens-laid-out"])
def test_a_files_captive_deals_need_the_passes_of_the_seeds(command, game):
    deals = command("deal", game, "--count", 40, "--json").out
    Path("deals").write_text(deals)
    asked = {"of": "passes", "deals": 40}
    found = ulam.odds(game, deals_from="deals", **asked)
    assert found.distribution == ulam.odds(game, **asked).distribution


def test_a_bad_line_is_named_before_any_deal_is_played(command):
    write_orders([PACK, PACK[:-1]])
    status, _, error = command("odds", "klondike", "--deals-from", "deals.txt")
    assert status == 2
    assert "deals.txt: line 2" in error


def test_another_programs_numbering_is_counted_deal_by_deal():
    rows = ulam.odds("golf", numbering="solvitaire", first=0, deals=12, each=True).to_frame()
    verdicts = [ulam.solve("golf", numbering="solvitaire", number=n).verdict for n in range(12)]
    assert [*rows.number] == [*range(12)]
    assert [*rows.result] == [{"winnable": "won", "unwinnable": "lost"}[v] for v in verdicts]
    last = ulam.odds("golf", numbering="solvitaire", first=2**32 - 2, deals=5)
    assert last.deals == 2

"""The measured odds of every game: the data, its words and the static site."""

import csv
import html
import json
import random
import re
import runpy
import shlex
from pathlib import Path

import pytest

import ulam
from ulam.report import digits
from ulam.report.atlas import site
from ulam.report.atlas.words import headlines, rate, told
from ulam.rules.atlas import QUESTIONS, atlas, odds_of
from ulam.rules.labels import by_family, listing
from ulam.stats.intervals import proportion

ROOT = Path(__file__).parent.parent


def figure(hits, undecided, deals):
    interval = proportion(hits, undecided, deals, 0.05)
    return {
        "probability": hits / deals,
        "interval": interval,
        "deals": deals,
        "undecided": undecided,
    }


@pytest.mark.parametrize(
    ("counts", "words"),
    [
        ((959, 40, 1000), "94% to 99.998%"),
        ((995, 5, 1000), "over 98.8%"),
        ((0, 0, 20000), "under 0.019%"),
        ((1638, 0, 2000), "82%"),
        ((1637, 1, 2000), "80% to 84%"),
        ((19999, 0, 20000), "99.995%"),
        ((50, 0, 100), "39% to 61%"),
        ((0, 100, 100), "0 to 100%"),
    ],
)
def test_a_rate_claims_no_more_than_was_found(counts, words):
    assert rate(figure(*counts)) == words


def test_nothing_rounds_to_an_end_that_it_is_not():
    rng = random.Random(1)
    for _ in range(2000):
        deals = rng.choice([100, 2000, 10**5, 10**9])
        rare, undecided = rng.choice([1, 2, 9, 30]), rng.choice([0, 0, 1, 40])
        for hits in (rare, deals - rare - undecided):
            found = figure(hits, undecided, deals)
            for text in (rate(found), digits.chance_range(found["interval"])):
                assert not {0, 100} & {*map(float, re.findall(r"[\d.]+(?:e-\d+)?", text))}, text


def test_no_player_is_surely_above_the_solver():
    assert {row.split()[0] for row in atlas()} <= {*ulam.games()}
    for name in ulam.games():
        odds = odds_of(name)
        for each in odds.values():
            low, high = each["interval"]
            assert low <= each["probability"] <= high and (each["deals"] >= 100 or low == high)
        for player in {"fair", "casual"} & {*odds} if "all_known" in odds else ():
            assert odds[player]["interval"][0] <= odds["all_known"]["interval"][1], name


def test_each_figure_says_whether_it_peeks(command):
    known, fair = headlines("spider")
    assert known.endswith("with every card known") and fair.endswith("without peeking")
    printed = " ".join(command("games", "klondike").out.split())
    assert [each.claim in printed for each in told("klondike")] == [True] * 4
    assert "can be won" not in command("games", "klondike", "--set", "stock.draw=2").out
    (listed,) = [g for g in json.loads(command("games", "--json").out) if g["name"] == "klondike"]
    assert [*listed["odds"]] == [*QUESTIONS]
    assert {"probability", "interval", "deals", "undecided"} <= {*listed["odds"]["fair"]}


def test_a_figures_command_asks_its_question(command):
    for key, each in zip(QUESTIONS, told("klondike"), strict=True):
        words = shlex.split(re.sub("--deals [0-9]+", "--deals 60", each.command))
        low, high = odds_of("klondike")[key]["interval"]
        answer = json.loads(command(*words[1:], "--confidence", "0.999", "--json").out)
        least, most = answer["interval"] or [answer["probability"]] * 2
        assert least <= high and low <= most


def test_a_game_in_steps_has_figures_unless_it_is_for_a_score(command):
    assert told("poker-squares") == []
    solver, expert = (
        json.loads(command(*shlex.split(words)[1:], "--json").out)
        for words in (re.sub("--deals [0-9]+", "--deals 1", e.command) for e in told("scoundrel"))
    )
    assert solver["all_known"]["deals"] == 1 and expert["player"] == "expert"


def test_a_newcomer_is_told_how_to_ask_without_peeking(command):
    printed = command("odds", "klondike", "--set", "stock.draw=1", "--deals", "5").out
    assert "No person wins so often" in printed
    assert "ulam odds klondike --set stock.draw=1 --player expert\n" in printed
    for words in (["freecell"], ["klondike", "--player", "greedy"], ["captive-queens"]):
        assert "No person" not in command("odds", *words, "--deals", "5").out


def test_the_docs_match_the_data():
    page = (ROOT / "docs" / "odds.md").read_text()
    assert runpy.run_path(ROOT / "benchmarks" / "atlas_findings.py")["written"](page) == page
    readme = " ".join((ROOT / "README.md").read_text().split())
    assert f"{len(ulam.games())} games" in readme
    for key in ("all_known", "fair", "casual"):
        assert rate(odds_of("klondike")[key]) in readme


@pytest.fixture
def few_games(monkeypatch):
    text = '=1+1 <script>alert("x")</script> & co'
    games = [g for family in by_family().values() for g in family[:1]]
    games[0] = listing("klondike")[0] | {"title": text, "aliases": ["@SUM(A1)", "</title><b>"]}
    monkeypatch.setattr(site, "by_family", lambda: {"": games})
    return games


def test_the_site_stands_alone_and_text_stays_text(command, few_games):
    assert command("atlas", "site").status == 0
    pages = sorted(Path("site").rglob("*.html"))
    assert len(pages) == len(few_games) + 1
    for page in pages:
        text = page.read_text("utf-8")
        markup = re.sub('="[^"]*"', "", text)  # The index holds the names in attributes too.
        assert "<script>" not in markup and "<b>" not in markup and "//" not in markup
        for address in re.findall(r' (?:href|src)="([^"]*)"', text.partition("<svg")[0]):
            assert (page.parent / address).exists()
    first = Path("site/games", few_games[0]["name"] + ".html").read_text("utf-8")
    assert html.escape(few_games[0]["title"], quote=False) in first
    assert all(each.command in first for each in told(few_games[0]["name"]))
    with open("site/atlas.csv", encoding="utf-8-sig", newline="") as file:
        row = next(csv.DictReader(file))
    assert row["title"] == "'" + few_games[0]["title"] and row["aliases"].startswith("'@")
    assert float(row["fair_probability"]) == odds_of(row["name"])["fair"]["probability"]


def test_the_site_overwrites_only_an_earlier_one(command, few_games):
    Path("mine").mkdir()
    Path("mine/index.html").write_text("My page")
    assert "holds other files" in command("atlas", "mine").err
    assert Path("mine/index.html").read_text() == "My page"
    assert command("atlas", "mine/index.html").status == 2
    assert [command("atlas", "new/site").status for _ in range(2)] == [0, 0]

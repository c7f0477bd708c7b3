"""Measure the four figures of every built-in game, into src/ulam/rules/atlas.json.

It saves after each game, and a later run goes on from there. Several may run at once. A row is a
game's name, and then any settings. Its deals are those of `ulam odds`: seed 0, from number 1.
"""

import argparse
import fcntl
import json
import math
import random
import re
import time
import tomllib
import types
from pathlib import Path
from typing import NamedTuple

import ulam
from ulam import clock
from ulam.questions.openings import can_have_no_move, has_hidden_cards
from ulam.rules.atlas import ATLAS_FILE, QUESTIONS, QUESTIONS_IN_STEPS
from ulam.rules.function import StepGame
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.stats.intervals import proportion

PUBLISHED = tomllib.loads(Path(__file__).with_name("published_rates.toml").read_text("utf-8"))
LEAST_DEALS = 100


class Quota(NamedTuple):
    """A figure is complete with either."""

    deals: float
    seconds: float


QUOTAS = {
    "all_known": Quota(2000, 60),
    "fair": Quota(1000, 30),
    "casual": Quota(1000, 30),
    "no_move": Quota(2000, 3),
}
WITHOUT_CHOICES = Quota(10**7, 30)


def game_of(row):
    name, *settings = row.split()
    return ulam.load(name, dict(each.split("=") for each in settings))


def facts_of(game):
    is_rules, in_steps = isinstance(game, Rules), isinstance(game, StepGame)
    return {
        "decks": math.ceil(game.deck.size / 54),  # Jokers make no second deck.
        "has_choices": not is_captive(game) if is_rules else in_steps,
        "has_hidden_cards": has_hidden_cards(game) if is_rules else True,
    } | ({"in_steps": True} if in_steps else {})


def keys_of(row, game):
    """Those that apply. A game that is played for a score has none."""
    if isinstance(game, StepGame):
        is_chance = ulam.odds(game, player="random", deals=1, workers=1).kind == "chance"
        return [*QUESTIONS_IN_STEPS] * is_chance
    if " " in row or not facts_of(game)["has_choices"]:
        return ["all_known"]
    return [key for key in QUESTIONS if key != "no_move" or can_have_no_move(game)]


def asked(game, key, **options):
    question = (QUESTIONS_IN_STEPS if isinstance(game, StepGame) else QUESTIONS)[key]
    answer = ulam.odds(game, **question, **options, workers=1)
    return answer.all_known or answer


def with_more_deals(figure, answer):
    deals = figure["deals"] + answer.deals
    hits = round(figure["probability"] * figure["deals"]) + answer.hits
    undecided = figure["undecided"] + (answer.undecided or 0)
    low, high = proportion(hits, undecided, deals, 0.05)
    digits = len(str(deals)) + 2  # So that the count of hits can be had back.
    return figure | {
        "probability": round(hits / deals, digits),
        "interval": [round(low, digits + 1), round(high, digits + 1)],
        "deals": deals,
        "undecided": undecided,
        "seconds": round(figure["seconds"] + answer.seconds, 3),
    }


def measured(game, key, stored, quota, deal_seconds):
    """A figure of this release goes on, with its own time limit. None for a game with a score."""
    figure = {"probability": 0, "interval": [0, 1], "deals": 0, "undecided": 0, "seconds": 0}
    figure["release"] = ulam.__version__
    if stored and stored["release"] == ulam.__version__:
        if not stored["deals"]:
            return stored
        figure, deal_seconds = stored, stored.get("deal_seconds")
    limit = {"deal_seconds": deal_seconds} if deal_seconds else {}
    figure = figure | limit
    while figure["deals"] < LEAST_DEALS or (
        figure["deals"] < quota.deals and figure["seconds"] < quota.seconds
    ):
        done = figure["deals"]
        affordable = done * (quota.seconds / max(figure["seconds"], 1e-3) - 1)
        # Deals differ in cost, so the time is approached in steps, and hardly overrun.
        step = min(quota.deals - done, affordable / 3, 9 * done)
        count = max(LEAST_DEALS - done, 1, int(step))
        goes_on = {"first": done + 1} if done else {}
        answer = asked(game, key, **limit, **goes_on, deals=count)
        if answer.probability is None and not answer.undecided:
            return None
        if answer.exact is not None:
            exact = float(answer.exact)
            figure = {"probability": exact, "interval": [exact, exact], "deals": 0, "undecided": 0}
            return figure | {"release": ulam.__version__}
        figure = with_more_deals(figure, answer)
    return figure


def read_rows():
    return json.loads(ATLAS_FILE.read_text("utf-8"))["rows"]


def save(name, facts, odds):
    with open(__file__, "rb") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        rows = read_rows()
        odds = rows.get(name, {}).get("odds", {}) | odds
        rows[name] = facts | {"odds": {key: odds[key] for key in QUESTIONS if key in odds}}
        lines = (f"{json.dumps(row)}: {json.dumps(rows[row])}" for row in sorted(rows))
        draft = ATLAS_FILE.with_suffix(".draft")
        draft.write_text('{"version": 1, "rows": {\n' + ",\n".join(lines) + "\n}}\n", "utf-8")
        draft.replace(ATLAS_FILE)


def measure(row, given):
    game, found = game_of(row), {}
    facts, stored = facts_of(game), read_rows().get(row, {}).get("odds", {})
    for key in (key for key in keys_of(row, game) if key in given.figures):
        old = None if given.afresh else stored.get(key)
        if old and old["release"] != ulam.__version__ and given.share < 1:
            continue
        full = QUOTAS[key] if facts["has_choices"] else WITHOUT_CHOICES
        quota = Quota(full.deals * max(1, given.share), full.seconds * given.share)
        is_solved = key == "all_known" and facts["has_choices"]
        if figure := measured(game, key, old, quota, given.deal_seconds * is_solved):
            found[key] = figure
    save(row, facts, found)
    print(
        row,
        *(f"{key} {each['probability']:.4f} of {each['deals']}" for key, each in found.items()),
        sep="  ",
        flush=True,
    )


def count_cpu_time():
    """So that a busy machine leaves no more deals undecided."""
    clock.time = types.SimpleNamespace(monotonic=time.process_time)


def main(given):
    count_cpu_time()
    rows = [row for row in sorted({*ulam.games(), *PUBLISHED}) if re.fullmatch(given.rows, row)]
    random.Random(0).shuffle(rows)
    part, parts = map(int, given.part.split("/"))
    for row in rows[part - 1 :: parts]:
        measure(row, given)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="?", default=".*", help="a pattern for the rows to measure")
    parser.add_argument("--figures", nargs="*", choices=QUESTIONS, default=[*QUESTIONS])
    parser.add_argument(
        "--share",
        type=float,
        default=1,
        help="of each figure's quota. Under 1, another release's figures are kept.",
    )
    parser.add_argument(
        "--deal-seconds", type=float, default=1, help="the solver's limit, in a new figure"
    )
    parser.add_argument("--part", default="1/1", help="such as 2/4, for the second of four cores")
    parser.add_argument("--afresh", action="store_true", help="forget these figures")
    main(parser.parse_args())

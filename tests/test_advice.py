import itertools
import json
import math
import random
from pathlib import Path

import pytest
from helpers import shuffled_beneath, wander

import ulam
from ulam.cards import code
from ulam.deals.json_format import write_json
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.best import BestPlayer
from ulam.players.chances import SAMPLES_PER_GAME, Trials
from ulam.players.view import as_seen
from ulam.questions.advise.advising import Counsel
from ulam.questions.advise.companion import Companion
from ulam.referee.line import Line
from ulam.referee.notation import read_move
from ulam.referee.roster import referee_for

slow = pytest.mark.slow
TINY = {"deck.suits": 2, "deck.ranks": 5, "tableau.piles": 3, "stock.passes": 1, "stock.draw": 1}


@pytest.mark.parametrize(
    "game",
    [
        "klondike",
        "klondike-vegas",
        *(
            pytest.param(game, marks=slow)
            for game in ("canfield", "golf", "spiderette", "yukon", "la-belle-lucie")
        ),
    ],
)
def test_face_down_cards_change_no_advice(game):
    rules, rng = ulam.load(game), random.Random(4)
    for number in (1, 2, 3):
        start = wander(rules, deal(rules, Dealer(), number), rng, number)
        tables = start, shuffled_beneath(start, start.face_down(), rng), as_seen(start)
        found = [ulam.advise(rules, write_json(rules, each), samples=5) for each in tables]
        first, *others = [each.to_dict() | {"seconds": 0} for each in found]
        assert others == [first, first]
        chances = [option["probability"] for option in first["options"]]
        assert chances == sorted(chances, reverse=True)
        assert first["best"] in (None, *(option["move"] for option in first["options"][:1]))
        for option in first["options"]:
            assert option["interval"][0] <= option["probability"] <= option["interval"][1]
            ulam.play(rules, write_json(rules, tables[2]), [option["move"]])


@pytest.mark.thorough
def test_with_few_arrangements_the_chances_are_those_of_best_play():
    rules = ulam.load("klondike", TINY)
    best, rng, gaps, gambles = BestPlayer(rules), random.Random(1), [], 0
    for number in range(1, 40):
        seen = as_seen(wander(rules, deal(rules, Dealer(), number), rng, 5))
        advice = Counsel(rules, samples=24).advise(seen)
        if advice.method == "exact" and advice.options:
            moves = {repr(move.to_dict()): move for move in best.referee.legal_moves(seen)}
            for option in advice.options:
                most = best.chance(best.after(seen, moves[repr(option["move"])]))
                assert option["probability"] <= most + 1e-9
            gaps.append(best.chance(seen) - advice.options[0]["probability"])
            gambles += 0 < best.chance(seen) < 1
    assert gambles >= 3
    assert sum(gaps) / len(gaps) < 0.02


def test_the_chance_is_above_the_planners_and_true_games_correct_it():
    rules = ulam.load("klondike")
    seen = as_seen(deal(rules, Dealer(), 1))
    trials = Trials(rules, seen, [(referee_for(rules).stock_move(seen),)], 1, 0)
    trials.run(SAMPLES_PER_GAME, math.inf)
    option = trials.options[0]
    assert len(trials.games) == 1
    assert trials.chance(option, 0.05).probability > option.wins / len(option.ends) + 0.05
    trials.games = [True] + [False] * 9999
    assert trials.chance(option, 0.05).interval[1] < 0.01


@pytest.mark.thorough
def test_quick_games_find_the_chance_that_the_planner_misses():
    """Golf's planner wins 3% of its games, and the advice about four times as many."""
    rules, shown, planned = ulam.load("golf"), 0, 0
    for number in range(1, 5):
        seen = as_seen(deal(rules, Dealer(), number))
        trials = Trials(rules, seen, [(referee_for(rules).stock_move(seen),)], 1, 0)
        trials.run(200, math.inf)
        assert len(trials.quick_games) == 20
        shown += trials.chance(trials.options[0], 0.05).probability
        planned += trials.options[0].wins / 200
    assert shown > 2 * planned > 0


def test_the_companion_follows_a_game_that_it_is_told_card_by_card():
    rules = ulam.load("klondike", {"deck.ranks": 6, "tableau.piles": 4})
    real = Line(rules, deal(rules, Dealer(), 1))
    game = Companion(Counsel(rules, samples=4), as_seen(real.position))
    while (advice := game.advise()).best:
        move = advice.moves[0]
        real.turn() if "S" in move[1:3] else real.play(move)
        game.play([read_move(advice.best)], [])
        game.name([real.position.piles[name][height] for name, height in game.awaited])
        assert as_seen(game.position).piles == as_seen(real.position).piles
    assert advice.won


def test_the_command_follows_typed_moves_and_survives_slips(command):
    rules = ulam.load("klondike")
    whole = deal(rules, Dealer(), 3)
    Path("table.json").write_text(json.dumps(write_json(rules, as_seen(whole))))
    beneath, packet = code(whole.piles["T5"][-2]), map(code, whole.piles["S"][:-4:-1])
    typed = ["bla", "t1 t2", "T5 T1", "7S", beneath.lower(), "undo", f"t5 to t1: {beneath}"]
    typed += ["turn", " ".join(packet), "show", "quit", "turn"]
    asked = "advise", "klondike", "table.json", "--follow", "--samples", 3, "--json"
    status, out, err = command(*asked, stdin="\n".join(typed))
    assert status == 0
    assert [json.loads(line)["unknown"] for line in out.splitlines()] == [45, 44, 45, 44, 41]
    for said in ("not a move or a card: 'bla'", "7♠ can't go on 3♠", "7S is elsewhere", "Waste"):
        assert said in err


def test_the_command_says_the_best_move_and_how_sure_it_is(command):
    out = command("advise", "klondike", "--number", 3, "--samples", 3).out
    assert out.startswith("Best move: ")
    assert "3 arrangements of 45 unknown cards" in out
    assert "too close to tell apart" in out


def test_where_nothing_is_hidden_the_search_decides():
    rules = ulam.load("freecell", {"deck.ranks": 5, "tableau.piles": 3, "cells.count": 2})
    start = ulam.deal(rules, where="win", workers=1).dealt[1]
    advice = Counsel(rules).advise(start)
    verdicts = {
        repr(option["move"]): option["verdict"]
        for option in ulam.hint(rules, write_json(rules, start)).options
    }
    assert advice.method == "solve"
    assert {repr(o["move"]): o["probability"] for o in advice.options} == {
        move: verdict == "winnable" for move, verdict in verdicts.items()
    }


def test_with_samples_alone_a_slow_machine_gives_the_same_verdicts(monkeypatch):
    rules = ulam.load("freecell", {"deck.ranks": 5, "tableau.piles": 3, "cells.count": 2})
    start = ulam.deal(rules, where="win", workers=1).dealt[1]
    usual = Counsel(rules, samples=1).advise(start)
    monkeypatch.setattr("ulam.clock.now", itertools.count(step=1000).__next__)
    assert Counsel(rules, samples=1).advise(start).options == usual.options


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["klondike"], "give a file"),
        (["klondike", "-", "--follow"], "needs a file"),
        (["klondike", "--number", 1, "--samples", 0], "samples must be a whole number"),
        (["captive-queens", "--number", 1], "no choices"),
        (["clock", "--number", 1], "game function"),
        (["klondike", "top.json"], "column 1"),
    ],
)
def test_bad_input_is_named(command, words, message):
    layout = ulam.deal("klondike", 1).deal
    layout["tableau piles"][0] = ["??"]
    Path("top.json").write_text(json.dumps(layout))
    status, _, err = command("advise", *words)
    assert (status, message in err) == (2, True), err

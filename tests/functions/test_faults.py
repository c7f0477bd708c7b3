"""Inputs that once gave a confident wrong number or a hang, through the command."""

import json
import shutil
import signal
import subprocess
from pathlib import Path

import pytest
from helpers import ULAM

slow = pytest.mark.slow


@pytest.fixture(autouse=True)
def faulty(tmp_path):
    return Path(shutil.copy(Path(__file__).with_name("faulty.py"), tmp_path))


@pytest.fixture
def odds(command):
    def answer(*arguments):
        status, out, err = command("odds", *arguments, "--json")
        assert status == 0, err
        return json.loads(out)

    return answer


def test_lists_are_joined_and_not_added(odds):
    assert odds("faulty.py:joined_lists")["exact"] == "6/13"


def test_a_product_does_not_wrap(odds):
    assert odds("faulty.py:big_product", "--deals", 2000)["hits"] == 2000


def test_a_coin_is_never_exact_and_its_seed_repeats(odds, command):
    asked = "faulty.py:coin", "--deals", 20_000
    first, again = odds(*asked, "--workers", 1), odds(*asked, "--workers", 3)
    assert (first["method"], first["exact"]) == ("simulate", None)
    assert first["interval"][0] < 0.3 < first["interval"][1]
    assert first["hits"] == again["hits"] != odds(*asked, "--seed", 1)["hits"]
    assert "draws random numbers" in command("odds", "faulty.py:coin", "--method", "exact").err


@slow
@pytest.mark.parametrize(
    ("start", "draw"),
    [
        ("from random import random as toss", "toss()"),
        ("import random; DICE = random.Random()", "DICE.random()"),
        ("import numpy as np", "np.random.random()"),
        ("import numpy as np; DICE = np.random.default_rng()", "DICE.random()"),
        ("import random; toss = lambda: random.random()", "toss()"),
    ],
)
def test_other_dice_repeat_too(odds, tmp_path, start, draw):
    game = f"@ulam.game(suits=1, ranks=3)\ndef coin(deck):\n    return {draw} < 0.3\n"
    (tmp_path / "dice.py").write_text(f"import ulam\n{start}\n{game}")
    first, again = (odds("dice.py", "--deals", 1000) for _ in range(2))
    assert first["method"] == "simulate"
    assert 240 < first["hits"] == again["hits"] < 360


def test_a_saved_run_refuses_a_changed_set(odds, command, faulty):
    asked = "faulty.py:good_card", "--save", "run.db", "--deals"
    odds(*asked, 1000)
    faulty.write_text(faulty.read_text().replace("def good_card(deck):", "def good_card(deck):  #"))
    assert odds(*asked, 2000)["deals"] == 2000
    faulty.write_text(faulty.read_text().replace("GOOD = {1}", "GOOD = {1, 2}"))
    status, _, err = command("odds", *asked, 3000)
    assert status == 2
    assert "another game function" in err


def test_a_saved_run_refuses_a_changed_player(odds, command, faulty):
    asked = "golf", "--player", "faulty.py:chatty_player", "--save", "run.db", "--deals"
    odds(*asked, 2)
    faulty.write_text(faulty.read_text().replace("    return None", "    return view.moves[0]"))
    assert "another player" in command("odds", *asked, 4).err


def test_a_rare_payout_is_not_missed(odds):
    low, high = odds("faulty.py:jackpot", "--precision", 0.5)["mean_interval"]
    assert low < 1000 / 221 < high <= low + 1


ENDLESS = [
    ["faulty.py:rarely_endless"],
    pytest.param(["faulty.py:plainly_endless"], marks=slow),
    pytest.param(["klondike", "--player", "faulty.py:endless_player"], marks=slow),
    pytest.param(["pyramid", "--player", "faulty.py:endless_player"], marks=slow),
]


@pytest.mark.parametrize("asked", ENDLESS)
def test_a_budget_stops_a_loop_and_names_the_deal(command, asked):
    status, _, err = command("odds", *asked, "--seconds", 20, "--deal-seconds", 0.5)
    assert status == 2
    assert "was stopped after" in err
    assert " of seed 0. Does it loop for ever?" in err


@slow
@pytest.mark.parametrize("name", ["rarely_endless", "plainly_endless"])
def test_ctrl_c_stops_a_loop(faulty, name):
    asked = [*ULAM, "odds", f"{faulty}:{name}", "--deals", "1e9", "--deal-seconds", "600"]
    with subprocess.Popen(
        asked,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        with pytest.raises(subprocess.TimeoutExpired):
            process.wait(12)
        process.send_signal(signal.SIGINT)
        try:
            err = process.communicate(timeout=20)[1]
        finally:
            process.kill()
    assert process.returncode == 130
    assert b"was stopped after" in err


@pytest.mark.parametrize(
    "asked", [["faulty.py:chatty"], ["golf", "--player", "faulty.py:chatty_player"]]
)
def test_printing_does_not_spoil_json(odds, asked):
    assert odds(*asked, "--deals", 5)["deals"] == 5

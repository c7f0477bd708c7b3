"""The built-in games: their files, their list and its search."""

import json
import random
import re
import subprocess
import sys
import tomllib

import pytest
from catalogue import sample
from helpers import wander

import ulam
from ulam.deals.board_format import write_board
from ulam.deals.json_format import write_json
from ulam.questions.solve.solving import find_position
from ulam.rules import catalogue, labels
from ulam.rules.files import from_data, to_toml
from ulam.rules.labels import listing, spelling
from ulam.rules.schema import Rules


def check_game(name):
    game = ulam.load(name)
    assert labels.labels(game) == labels._labels_of(name)
    assert len(ulam.describe(game)) > 1
    if not isinstance(game, Rules):
        return
    assert from_data(tomllib.loads(to_toml(game))) == game
    assert ulam.load(game.to_dict()) == game
    dealt = ulam.deal(game)
    assert write_json(game, find_position(game, str(dealt))).items() >= dealt.deal.items()
    later = write_json(game, wander(game, dealt.dealt[1], random.Random(name), 5))
    assert write_json(game, read := find_position(game, later)) == later
    assert write_json(game, find_position(game, write_board(game, read))) == later


def test_some_games_are_described_dealt_and_played():
    for name in [*(rules.name for rules in sample()), *labels.CLASSICS]:
        check_game(name)


@pytest.mark.thorough
@pytest.mark.parametrize("name", ulam.games())
def test_so_is_every_game(name):
    check_game(name)


def test_every_game_has_its_labels_and_each_name_finds_one_game():
    owners = {}
    for name, each in zip(ulam.games(), listing(), strict=True):
        assert each["name"] == name
        assert each["family"] and each["about"], name
        for typed in (name, each["title"], *each["aliases"]):
            assert owners.setdefault(spelling(typed), name) == name, typed
    assert len({each["pysol"] for each in listing() if "pysol" in each}) == sum(
        "pysol" in each for each in listing()
    )


def test_a_card_that_is_laid_out_by_its_suit_may_have_any_rank():
    piles = [ulam.deal("corners", number).dealt[1].piles for number in range(1, 100)]
    assert len({each["F1"][0] for each in piles}) == 13


def test_the_list_is_grouped_by_family(command):
    *groups, last = [group.split("\n", 1) for group in command("games").out.strip().split("\n\n")]
    listed = {name.strip(): family for family, names in groups for name in names.split(",")}
    assert listed == {each["name"]: each["family"] for each in listing()}
    assert groups[0][0] == "Klondike"
    assert last[0].startswith(f"{len(listed)} games.")


def test_lists_and_unknown_names_read_no_rules(command, monkeypatch):
    monkeypatch.setattr(catalogue, "_read_built_in", None)
    assert command("games").status == command("games", "--find", "spider").status == 0
    assert "Did you mean 'klondike'?" in command("games", "klondyke").err


@pytest.mark.parametrize(
    ("words", "first", "also"),
    [
        ("Spider", "spider", "spider-2-suits"),
        ("free cell", "free-cell", "bakers-game"),
        ("three peaks", "tri-peaks", "tri-peaks"),
        ("SPIDER two suits", "spider-2-suits", "spider-2-suits"),
        ("Sultan +", "sultan-plus", "sultan-plus"),
        ("most people", "klondike", "klondike"),
    ],
)
def test_a_search_has_the_best_match_first(command, words, first, also):
    found = ulam.games(words)
    assert found[0] == first and also in found
    assert [line.split()[0] for line in command("games", "--find", words).out.splitlines()] == found
    as_json = json.loads(command("games", "--find", words, "--json").out)
    assert [each["name"] for each in as_json] == found


def test_a_search_without_a_match_says_so(command):
    assert command("games", "--find", "zzzz").out.startswith("No game matches 'zzzz'")
    assert command("games", "--find", "zzzz", "--json").out.strip() == "[]"


def test_the_pysol_label_is_printed_but_not_for_a_variant(command, tmp_path):
    (tmp_path / "own.toml").write_text("pysol = 8\n[tableau]\npiles = 8\n[cells]\ncount = 4\n")
    assert json.loads(command("games", "own.toml", "--json").out)["pysol"] == 8
    variant = command("games", "own.toml", "--set", "cells.count=3", "--json").out
    assert "pysol" not in json.loads(variant)


@pytest.mark.parametrize("words", ["games", "odds klondike --of no-move"])
def test_a_quick_command_loads_no_kernels_and_no_reader_of_deals(words):
    command = [sys.executable, "-X", "importtime", "-m", "ulam", *words.split()]
    loaded = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert not re.findall(
        r"\| +(numba|scipy|ulam\.search|ulam\.deals\.reader)$", loaded, re.MULTILINE
    )


def test_every_public_name_loads():
    assert all(callable(getattr(ulam, name)) for name in ulam.__all__)
    assert {*ulam.__all__} <= {*dir(ulam)}

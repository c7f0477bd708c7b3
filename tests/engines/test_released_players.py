"""Saved runs and the grades of banks rest on these players' moves."""

import hashlib
import json
from pathlib import Path

import pytest

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.built_in import simple_players_wins
from ulam.players.roster import play_game

LINES = Path(__file__).with_name("released_moves.txt").read_text().splitlines()
ROWS = [line.split() for line in LINES if not line.startswith("#")]


def digest(rules, player):
    found = []
    for number in range(1, 2 if player == "lookahead" else 6):
        start = deal(rules, Dealer(), number)
        if player == "grading":
            found.append(simple_players_wins(rules, start, 0, number))
        else:
            moves = play_game(rules, start, player, 0, number).line().moves
            found.append([move.to_dict() for move in moves])
    return hashlib.sha256(json.dumps(found).encode()).hexdigest()[:8]


@pytest.mark.parametrize(
    ("column", "player"), [(1, "random"), (2, "greedy"), (3, "grading"), (4, "lookahead")]
)
def test_the_released_players_keep_their_moves(column, player):
    released = {row[0]: row[column] for row in ROWS if row[column] != "-"}
    assert len(released) > 40
    assert {game: digest(ulam.load(game), player) for game in released} == released

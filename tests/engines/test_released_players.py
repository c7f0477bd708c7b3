"""Saved runs and the grades of banks rest on these players' moves."""

import hashlib
import json
from pathlib import Path

import pytest

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.built_in import simple_players_wins
from ulam.players.effort import Aims
from ulam.players.roster import play_game
from ulam.players.share import expert_share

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


EXPERT = {
    "klondike": "e4291343",
    "klondike-draw-1": "a2f46918",
    "klondike-vegas": "4e24e4f6",
    "canfield": "8ee03a5a",
    "yukon": "aa587cad",
    "spider-1-suit": "ff7cc7b8",
    "will-o-the-wisp": "bedfc80b",
    "simple-simon": "203d05e5",
    "free-cell": "c5517ab8",
    "beleaguered-castle": "2dd2a511",
    "gypsy": "d1383b1e",
    "golf": "f0dd97fb",
}


@pytest.mark.thorough
@pytest.mark.parametrize("game", EXPERT)
def test_the_expert_keeps_its_moves_and_its_shares(game):
    """Once no card is hidden, its moves are those of today's searches and their weights."""
    assert experts_digest(ulam.load(game)) == EXPERT[game]


def experts_digest(rules):
    found = []
    for number in range(1, 7):
        start = deal(rules, Dealer(), number)
        moves = play_game(rules, start, "expert", 0, number, Aims(effort=5)).line().moves
        found += [[move.to_dict() for move in moves], expert_share(rules, start, 0, number)]
    return hashlib.sha256(json.dumps(found).encode()).hexdigest()[:8]

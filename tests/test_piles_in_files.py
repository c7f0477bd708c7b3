"""Positions and moves of games in groups, as files hold them."""

import json
import random

import pytest
from odd_games import IN_GROUPS, ODD

import ulam
from ulam.deals.board_format import write_board
from ulam.deals.json_format import write_json
from ulam.questions.solve.solving import find_position
from ulam.referee.line import Line
from ulam.report.play_text import steps_of


def walk(rules, seed, moves):
    """Each position on the way, also in the middle of a row. Moves home come first."""
    rng, line = random.Random(seed), Line(rules, ulam.deal(rules, seed).dealt[1])
    for _ in range(moves):
        yield line
        legal = line.referee.legal_moves(line.position)
        if not legal:
            return
        line.play(rng.choice([move for move in legal if move.target[0] in "FH"] or legal))


@pytest.mark.parametrize("rules", IN_GROUPS, ids=lambda rules: rules.name)
def test_every_position_reads_back_whole(rules):
    for seed in (1, 2):
        for line in (each for each in walk(rules, seed, 120) if len(each.moves) % 7 < 2):
            position = line.position
            for text in (json.dumps(write_json(rules, position)), write_board(rules, position)):
                assert find_position(rules, text) == position, text


@pytest.mark.parametrize("rules", IN_GROUPS, ids=lambda rules: rules.name)
def test_moves_read_back(rules):
    *_, line = walk(rules, 3, 80)
    line.play_forced()
    dealt = ulam.deal(rules, 3)
    words = "\n".join(step.words for step, _ in steps_of(rules, dealt.dealt[1], line.moves))
    anywhere = [move.to_dict() for move in line.moves]
    for moves in (words, anywhere):
        assert ulam.play(rules, dealt, moves).deal == write_json(rules, line.position), words


def test_a_base_is_absent_until_it_is_chosen():
    table = ulam.play(ODD["chosen-base"], ulam.deal(ODD["chosen-base"], 1))
    assert "base" not in table.deal
    assert {move["to"][0] for move in table.legal} == {"F"}
    after = ulam.play(ODD["chosen-base"], table, table.legal[:1])
    assert after.deal["base"] == table.legal[0]["cards"][0][0].replace("T", "10")

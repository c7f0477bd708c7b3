"""Positions and moves of games in groups, as files hold them."""

import json
import random
import re

import pytest
from odd_games import IN_GROUPS, ODD

import ulam
from ulam.cards import code, rank
from ulam.deals.board_format import write_board
from ulam.deals.json_format import write_json
from ulam.deals.shuffle import Dealer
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
    for line in (each for each in walk(rules, 1, 100) if len(each.moves) % 11 < 2):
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


def without_homes(rules, position):
    """The board, but for the lines of its foundations."""
    return re.sub("Foundation .*\n", "", write_board(rules, position))


@pytest.mark.parametrize("rules", IN_GROUPS, ids=lambda rules: rules.name)
def test_foundations_may_be_given_by_their_tops(rules):
    *_, line = walk(rules, 4, 60)
    position, names = line.position, line.position.shape.names["F"]
    tops = " ".join(
        code(position.piles[name][-1]) if position.piles[name] else "-" for name in names
    )
    text = f"Foundations: {tops}\n{without_homes(rules, position)}"
    if rules.name == "seepage":  # Its foundations take their suit in any order.
        with pytest.raises(ulam.UlamError, match="List each foundation in full"):
            find_position(rules, text)
        return
    found = find_position(rules, text)
    for name in names:  # Cards of equal rank may swap between piles that take any suit.
        assert [*map(rank, found.piles[name])] == [*map(rank, position.piles[name])]
        assert found.piles[name][-1:] == position.piles[name][-1:]


@pytest.mark.parametrize(
    ("game", "changes"),
    [
        ("klondike", {"stock.draws": "3 2 1", "stock.passes": 3}),
        ("canfield", {"stock.redeal": "shuffled", "stock.passes": 2}),
        ("golf", {"stock.passes": 2}),
    ],
)
def test_a_house_rule_reads_the_boards_of_the_plain_game(game, changes):
    plain, rules = ulam.load(game), ulam.load(game, changes)
    *_, line = walk(plain, 5, 9)
    line.play_forced()
    for text in (json.dumps(write_json(plain, line.position)), write_board(plain, line.position)):
        found = find_position(rules, text)
        assert (found.piles, found.hidden) == (line.position.piles, line.position.hidden)


def moved(source, target, count=1):
    def change(position):
        position.piles[target] += [position.piles[source].pop() for _ in range(count)]

    return change


@pytest.mark.parametrize(
    ("game", "change", "message"),
    [
        ("plait", moved("S", "R1"), "R1 has 21 cards, but in plait it holds at most 20"),
        ("plait", moved("S", "C1"), "C1 has 2 cards"),
        ("plait", moved("R1", "S"), "a stock of 72 cards, but plait has 71"),
        ("plait", lambda position: position.piles["R1"].pop(), "missing"),
        ("arc", moved("T1", "F1"), "can't be on F1 with the cards before it"),
        ("arc", moved("T1", "T2", 4), "can't arise in arc"),
        ("lift", moved("R1", "H"), "R1 is empty, though R2 still covers it"),
        ("three-wastes", lambda position: setattr(position, "dealing", 3), "no row"),
        ("three-wastes", lambda position: setattr(position, "parked", 1), "no batch"),
        ("three-wastes", lambda position: setattr(position, "passes", 2), "allows 1"),
    ],
)
def test_an_impossible_board_is_refused(game, change, message):
    rules, position = ulam.deal(ODD[game]).dealt
    change(position)
    for text in (json.dumps(write_json(rules, position)), write_board(rules, position)):
        with pytest.raises(ulam.UlamError, match=message):
            ulam.play(rules, text)


def test_a_deck_order_may_leave_out_the_laid_out_cards():
    rules = ODD["arc"]
    deck = Dealer().deck(rules.deck.pack, 1)
    whole = find_position(rules, " ".join(map(code, deck)))
    for pile in whole.of_kind("F"):
        deck.remove(pile[0])
    assert find_position(rules, " ".join(map(code, deck))) == whole


def test_as_many_cards_home_as_foundations_are_not_one_on_each():
    rules = ulam.load("canfield", {"stock.draws": "3 2", "stock.passes": 2})
    home = ["2C", "AC", "AH", "AS"]
    rest = [card for card in map(code, rules.deck.pack) if card not in home]
    given = {"tableau piles": [[card] for card in rest[:4]], "foundations": home}
    found = find_position(rules, given | {"reserve": rest[4:17], "stock": rest[17:]})
    piles = [[*map(code, pile)] for pile in found.of_kind("F")]
    assert piles == [["AC", "2C"], [], ["AH"], ["AS"]]

"""The goals, deals and endgames of built-in games, which random play seldom reaches."""

from itertools import chain, permutations

import pytest

import ulam
from ulam.cards import ACE, card, rank
from ulam.referee.moves import REDEAL, Move
from ulam.referee.roster import referee_for


def dealt(game, number=1):
    return referee_for(ulam.load(game)), ulam.deal(game, number).dealt[1].copy()


def cleared(game):
    referee, position = dealt(game)
    position.hidden.clear()
    for pile in position.piles.values():
        pile.clear()
    return referee, position


def test_nothing_goes_on_a_king_in_strict_golf():
    allowed = {}
    for game in ("golf", "strict-golf"):
        referee, position = cleared(game)
        allowed[game] = set()
        for upper, lower in permutations(range(1, 14), 2):
            position.piles |= {"T1": [card(upper, 0)], "H": [card(lower, 1)]}
            if referee.legal_moves(position):
                allowed[game].add((upper, lower))
    assert allowed["strict-golf"] == allowed["golf"] - {(12, 13)} != allowed["golf"]
    assert "Nothing is built on any king." in ulam.describe("strict-golf")["Hole"]
    with pytest.raises(ulam.UlamError, match="needs a step by rank"):
        ulam.load("strict-golf", set={"hole.step": "any"})


def test_cards_that_move_loosely_must_still_be_in_order_to_win():
    referee, position = cleared("chelicera")
    for suit in range(4):
        position.piles[f"T{suit + 1}"] = [card(each, suit) for each in range(13, 0, -1)]
    assert referee.is_won(position)
    position.piles["T1"].reverse()
    assert not referee.is_won(position)


@pytest.mark.parametrize("number", range(1, 6))
def test_an_ace_that_goes_home_unreplaced_leaves_its_pile_short(number):
    _, position = dealt("six-by-six", number)
    tableau, home = ([*chain(*position.of_kind(kind))] for kind in "TF")
    assert ACE not in map(rank, tableau)
    assert {*map(rank, home)} <= {ACE}
    assert (len(tableau) + len(home), len(position.piles["S"])) == (36, 16)


def test_capricieuse_is_turned_over_from_its_last_pile_and_dealt_in_rows():
    referee, position = dealt("capricieuse")
    last = list(position.piles["T12"])
    referee.play(position, REDEAL)
    assert [pile[0] for pile in position.of_kind("T")][: len(last)] == last


def test_sawayamas_cell_opens_once_the_stock_is_gone():
    referee, position = dealt("sawayama")
    park = Move(tuple(position.piles["T1"]), "T1", "C1")
    while position.piles["S"]:
        assert referee.why_not(position, park)
        referee.play(position, referee.stock_move(position))
    assert not referee.why_not(position, park)
    assert referee.why_not(position, referee.stock_move(position))


def test_only_the_last_card_of_eagle_wings_trunk_plays():
    referee, position = cleared("eagle-wing")
    position.piles |= {f"T{n}": [card(n + 3, 3)] for n in range(1, 9)}
    position.piles |= {"F1": [card(1, 0)], "R1": [card(2, 0)], "R2": [card(2, 1)]}
    position.piles["F2"] = [card(1, 1)]
    assert not {"R1", "R2"} & {move.source for move in referee.legal_moves(position)}
    position.piles["R1"] = []
    assert "R2" in {move.source for move in referee.legal_moves(position)}

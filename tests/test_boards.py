"""A board is read as its writer meant it, or is refused by name."""

import random
import re
from itertools import zip_longest
from pathlib import Path

import pytest
from catalogue import every_game, over_the_catalogue
from helpers import wander

import ulam
from ulam.cards import code
from ulam.deals.board_format import write_board
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.questions.solve.solving import find_position
from ulam.rules.shape import shape_of

BOARDS = Path(__file__).parent / "boards"


def with_piles(games):
    return [rules for rules in games() if any(shape_of(rules).depths)]


def board(name):
    return (BOARDS / f"{name}.txt").read_text()


def read(game, text):
    return find_position(ulam.load(game), text)


@pytest.mark.parametrize(
    ("game", "name", "twin"),
    [
        ("klondike", "klondike-rows", "klondike-columns"),
        ("klondike", "klondike-digits", "klondike-columns"),
        ("freecell", "freecell-rows", "freecell-numbered"),
        ("freecell", "freecell-suit-first", "freecell-numbered"),
    ],
)
def test_one_deal_in_two_spellings(game, name, twin):
    assert read(game, board(name)) == read(game, board(twin))
    assert ulam.solve(game, board(name)).verdict == "winnable"


def test_blank_lines_are_empty_piles_and_spaces_are_empty_cells():
    piles = ulam.play("freecell", board("freecell-blank-piles")).piles
    assert [len(piles[f"T{n}"]) for n in range(1, 9)] == [2, 2, 0, 2, 1, 1, 0, 0]
    moves = (BOARDS / "freecell-cell-gap.moves").read_text()
    assert ulam.verify("freecell", board("freecell-cell-gap"), moves).valid


@pytest.mark.thorough
def test_spider_is_told_in_the_suits_that_it_was_typed_in():
    text = board("spider-1-spades")
    solution = ulam.solve("spider-1-suit", text)
    assert {card[1] for move in solution.moves for card in move["cards"]} == {"S"}
    assert set(re.findall("[♣♦♥♠]", str(solution))) == {"♠"}
    assert ulam.verify("spider-1-suit", text, solution).valid
    assert ulam.verify("spider-1-suit", text, str(solution)).valid
    own = write_board(*ulam.deal("spider-2-suits").dealt)
    usual = re.sub(r"(?<=\w)[CD]\b", lambda suit: {"C": "S", "D": "H"}[suit[0]], own)
    assert read("spider-2-suits", usual).piles == read("spider-2-suits", own).piles
    assert write_board(ulam.load("spider-2-suits"), read("spider-2-suits", usual)) == usual


def in_rows(rules, position, gap, marks):
    """As on screen. `gap` stands where a pile has no card, and "" closes the row up."""
    columns = [
        [
            f"<{code(card)}>" if marks and is_down else code(card)
            for card, is_down in position.with_faces(name)
        ]
        for name in position.shape.names["T"]
    ]
    width = 4 if marks else 2
    rows = [
        " ".join(word.center(width) for word in row if word).rstrip()
        for row in zip_longest(*columns, fillvalue=gap)
    ]
    return "\n".join(write_board(rules, position).splitlines()[: -len(columns)] + rows)


def check_rows(rules, numbers):
    for number in numbers:
        start = deal(rules, Dealer(), number)
        in_columns = find_position(rules, write_board(rules, start))
        for gap, marks in (("--", False), ("  ", False), ("  ", True), ("", False)):
            text = in_rows(rules, start, gap, marks)
            try:
                assert find_position(rules, text) == in_columns, (rules.name, text)
            except ulam.UlamError as error:
                assert re.search("two readings fit|Write --", str(error)), (rules.name, text, error)
                if gap == "--":
                    assert find_position(rules, f"Rows:\n{text}") == in_columns


@over_the_catalogue
def test_a_deal_typed_in_rows_is_the_same_deal_or_is_refused(games):
    for rules in with_piles(games):
        check_rows(rules, [1])


def test_so_is_a_deal_with_an_empty_pile_between_others():
    check_rows(ulam.load("haystack"), [1])


@pytest.mark.slow
def test_so_are_200_deals_of_each_family():
    for family in sorted({rules.family for rules in with_piles(every_game)}):
        games = [rules for rules in with_piles(every_game) if rules.family == family]
        for index, rules in enumerate(games):
            check_rows(rules, range(2 + index, 202, len(games)))


@over_the_catalogue
def test_a_game_under_way_typed_in_rows_is_never_another_position(games):
    rng = random.Random(3)
    for rules in with_piles(games):
        start = wander(rules, deal(rules, Dealer(), 2), rng, rng.choice([3, 30]))
        in_columns = find_position(rules, write_board(rules, start))
        text = in_rows(rules, start, "--", True)
        assert find_position(rules, f"Rows:\n{text}") == in_columns, (rules.name, text)
        for text in (in_rows(rules, start, gap, True) for gap in ("--", "  ")):
            try:
                assert find_position(rules, text) == in_columns, (rules.name, text)
            except ulam.UlamError:
                continue


@over_the_catalogue
def test_the_drawing_of_any_deal_reads_back(games):
    for rules in games():
        for dealt in (ulam.deal(rules, 1), ulam.deal(rules, 2)):
            read = ulam.play(rules, str(dealt)).deal
            read.pop("reshuffle assumed", None)  # A drawing doesn't show the seed.
            assert read == ulam.play(rules, dealt).deal, rules.name


def test_cards_under_the_foundations_tops_are_not_taken_for_an_unseen_reserve():
    rules = ulam.load("canfield", {"deck.ranks": 4, "tableau.piles": 2, "reserve.size": 3})
    board = "Foundations: C-3\nBase: A\nReserve: 4C\nTalon: AD 2D 3D 4D AH 2H 3H 4H AS 2S\n3S\n4S"
    found = find_position(rules, board)
    assert (len(found.piles["F1"]), len(found.piles["R1"])) == (3, 1)


def test_a_whole_suit_that_wraps_is_named_by_any_of_its_cards():
    changes = {"deck.ranks": 3, "deck.copies": 1, "tableau.piles": 3, "tableau.depth": 4}
    rules = ulam.load("grounds-for-a-divorce", changes)
    found = find_position(rules, "Foundations: C-2\n: AD 2D 3D\n: AH 2H 3H\n: AS 2S 3S")
    assert sorted(map(code, found.piles["F1"])) == ["2C", "3C", "AC"]

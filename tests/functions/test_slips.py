"""Slips with cards are refused with the line and the fix, and sound functions never are."""

import textwrap
from fractions import Fraction

import pytest
from puzzles import PUZZLES

import ulam
from ulam.questions.odds.asking import ask

START = """
from collections import Counter
import ulam
from ulam import is_red, rank, suit
POINTS, NAMES = {"K": 3, "Q": 2}, ["-", "A", "2"]
def is_king(card):
    return card == "KS"
def value(card):
    return rank(card)
def has_ace(cards):
    for card in cards:
        if rank(card) == 1:
            return True
@ulam.game
def game(deck, wanted="AS"):
"""


@pytest.fixture
def asked(tmp_path):
    def question(body):
        (tmp_path / "game.py").write_text(START + textwrap.indent(body, "    "))
        return ask(tmp_path / "game.py", None, "win", 0, "perfect", None, 10**9)

    return question


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ('return deck[0] == "AS" or rank(deck[1]) == "K"', r"line 16: a card .*ulam.card"),
        ('return "K" != ulam.rank(deck[1])', "line 16: a rank .*13"),
        ('return any(suit(c) in ("S", "H") for c in deck)', "a suit .*3 for spades"),
        ('return is_red(deck[0]) == "red"', "True or False"),
        ('hand = deck[:5]\nreturn "AS" in hand', "line 17: a card"),
        ("return wanted in deck[:5]", "a card"),
        ('return {"A", "K"} <= {rank(c) for c in deck[:5]}', "a rank"),
        ('return len({"A", "K"} & set(map(rank, deck)))', "a rank"),
        ("return sum(POINTS.get(rank(c), 0) for c in deck[:13])", "a rank"),
        ('return Counter(map(rank, deck[:5]))["K"]', "a rank"),
        (
            'ranks = []\nfor c in deck:\n    ranks.append(value(c))\nreturn ranks.count("K")',
            "a rank",
        ),
        ('for i, c in enumerate(deck):\n    if c == "AS":\n        return i', "line 17: a card"),
        ("return is_king(deck[0])", "line 7: a card"),
        (
            'match rank(deck[0]):\n    case "K" | "Q":\n        return 1\nreturn 0',
            "line 17: a rank",
        ),
        ("if rank(deck[0]) == 1:\n    return True", "only True or None.*`return False`"),
        ("if rank(deck[0]) == 1:\n    return False", "only False or None.*`return True`"),
        ("return True if rank(deck[0]) == 1 else None", "only True or None"),
        ("return has_ace(deck[:5])", "only True or None"),
    ],
)
def test_a_slip_is_refused(asked, body, message):
    with pytest.raises(ulam.UlamError, match=message):
        asked(body)


@pytest.mark.parametrize(
    "body",
    [
        'return deck[0] == ulam.card(wanted) or ulam.name(deck[1]) == "KH"',
        'return NAMES[min(rank(deck[0]), 2)] == "A"',
        'top = rank(deck[0])\nif top == 1:\n    top = "A"\nreturn top == "A"',
        'deck.append("joker")\nreturn deck[-1] == "joker"',
        'deck[0] = "gone"\nreturn "gone" in deck',
        'return (deck + ["joker"])[3] == "joker"',
        'return {c: "x" for c in deck}[deck[0]] == "x"',
        'for c, mark in zip(deck, "ab"):\n    return mark == "a"',
        'return "".join(map(str, deck)) == "1"',
        "return bool(has_ace(deck[:5]))",
        "if is_red(deck[0]):\n    return rank(deck[0]) == 1",
    ],
)
def test_a_sound_function_is_not(asked, body):
    assert asked(body).game.name == "game"


def test_nor_is_any_puzzle():
    for puzzle in PUZZLES:
        assert (
            ask(ulam.game(puzzle), None, "win", 0, "perfect", None, 10**9).game.function is puzzle
        )


def test_questions_and_players_are_read_too():
    with pytest.raises(ulam.UlamError, match="a card is compared"):
        ulam.odds("klondike", given=lambda table: table.tableau[0][-1] == "AS")
    with pytest.raises(ulam.UlamError, match="a rank is compared"):
        ulam.odds("klondike", player=lambda view, move: ulam.rank(move.cards[0]) == "A")


def test_cards_have_names():
    assert [ulam.name(ulam.card(text)) for text in ("AS", "10h", "Q♦")] == ["AS", "TH", "QD"]
    assert (ulam.rank(ulam.card("KH")), ulam.suit(ulam.card("KH"))) == (13, 2)
    for call, given in (ulam.card, "1X"), (ulam.card, "??"), (ulam.card, 5), (ulam.name, 13):
        with pytest.raises(ulam.UlamError):
            call(given)


@pytest.mark.thorough
def test_names_compile():
    game = ulam.game(lambda deck: deck[0] == ulam.card("as") and ulam.name(deck[1]) == "KH")
    assert ulam.odds(game).exact == Fraction(1, 52 * 51)

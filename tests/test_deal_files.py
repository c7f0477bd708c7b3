import io
import json
import random
import re

import pytest
from catalogue import over_the_catalogue
from helpers import random_rules, wander
from pysol_cards.cards import CardRenderer
from pysol_cards.deal_game import Game
from pysol_cards.random_base import RandomBase

import ulam
from ulam import cards
from ulam.deals.board_format import write_board
from ulam.deals.json_format import write_json
from ulam.deals.layout import deal
from ulam.deals.reader import read_entries
from ulam.deals.shuffle import Dealer
from ulam.players.view import as_seen

FREECELL, KLONDIKE = ulam.load("freecell"), ulam.load("klondike")
BOARD = write_board(*ulam.deal(FREECELL, 1, numbering="ms").dealt)
LINE = json.dumps(ulam.deal(KLONDIKE).deal)


def read(rules, text):
    return [each.position for each in read_entries(rules, io.StringIO(text, newline=None), "f.txt")]


def outline(position):
    """Equal foundations may swap places, and the order of the cards out of play is lost."""
    piles = {name: pile[-1:] if name == "H" else pile for name, pile in position.piles.items()}
    piles["D"] = sorted(piles.get("D", []))
    home = sorted(piles.pop(name) for name in list(piles) if name[0] == "F")
    return piles, home, position.hidden, position.base, position.passes, position.covered


@over_the_catalogue
def test_what_is_written_reads_back_at_any_point_of_any_game(games):
    rng = random.Random(1)
    for rules in games() + [random_rules(rng) for _ in range(200)]:
        start = wander(rules, deal(rules, Dealer(), rng.randrange(99)), rng, rng.choice([0, 2, 30]))
        for text in (json.dumps(write_json(rules, start)), write_board(rules, start)):
            assert outline(*read(rules, text)) == outline(start), (rules, text)


@pytest.mark.parametrize("game", ["pyramid", "aces-up", "monte-carlo"])
def test_json_keeps_the_discards_beside_unknown_cards(game):
    rules = ulam.load(game)
    seen = as_seen(wander(rules, deal(rules, Dealer(), 1), random.Random(1), 8))
    data = write_json(rules, seen)
    assert data["discards"]
    assert outline(*read(rules, json.dumps(data))) == outline(seen)
    with pytest.raises(ulam.UlamError, match="discards, but klondike has none"):
        read(KLONDIKE, json.dumps(json.loads(LINE) | {"discards": ["KS"]}))


def test_an_unknown_card_dealt_on_a_pile_leaves_the_cards_beneath_it_face_up():
    piles = [f"?? ?? {rank}C {rank}D" for rank in "234567"] + ["?? ?? KC ??"]
    (position,) = read(ulam.load("easthaven"), "\n".join(["Stock: 24", *piles]))
    assert position.hidden == {f"T{pile}": 2 for pile in range(1, 8)}


def with_symbols(text, selector=""):
    return re.sub(
        "(?<=[0-9ATJQK])[CDHS]", lambda s: cards.SYMBOLS["CDHS".index(s[0])] + selector, text
    )


@pytest.mark.parametrize(
    "text",
    [
        BOARD.replace("T", "10"),
        BOARD.lower(),
        with_symbols(BOARD),
        with_symbols(BOARD, "\ufe0f"),
        BOARD.replace(" ", "\t"),
        BOARD.replace(" ", ", "),
        "\ufeff\n" + BOARD.replace("\n", "  \r\n\r\n"),
        "Game 1\nFoundations: H-0 C-0 D-0 S-0\nFreecells: - - - -\n: "
        + BOARD.replace("\n", "\n: "),
    ],
)
def test_boards_as_typed_read_alike(text):
    assert read(FREECELL, text) == read(FREECELL, BOARD)


@pytest.mark.parametrize(
    "text",
    [
        LINE.replace("10", "T"),
        LINE.upper(),
        LINE.lower(),
        with_symbols(LINE.upper(), "\ufe0f"),
        f"// saved today\n```json\n{LINE}\n```\n",
        "\ufeff" + json.dumps(json.loads(LINE), indent="\t").replace("\n", "\r\n"),
        f'{{"verdict": "winnable", "deal": {LINE}}}',
    ],
)
def test_json_as_typed_reads_alike(text):
    assert read(KLONDIKE, text) == [deal(KLONDIKE, Dealer(), 1)]


@pytest.mark.parametrize(
    ("rules", "text", "message"),
    [
        (FREECELL, " \n", "it is empty"),
        (FREECELL, BOARD.replace("JD ", ""), "missing JD"),
        (FREECELL, BOARD.replace("JD", "KD"), "KD appears twice"),
        (FREECELL, BOARD.replace("9H", "9X"), "line 3: unknown card '9X'"),
        (FREECELL, LINE, "7 piles, but free-cell has 8"),
        (KLONDIKE, f"{LINE}\n\n{LINE[:90]}\n{LINE}", "line 3: not JSON"),
    ],
)
def test_a_bad_file_is_named_with_its_card_or_line(rules, text, message):
    with pytest.raises(ulam.UlamError, match=f"f.txt: .*{message}"):
        read(rules, text)


@pytest.mark.parametrize("count", [1000, pytest.param(4000, marks=pytest.mark.thorough)])
def test_fuzzed_files_give_a_deal_or_a_message(count):
    rng, accepted = random.Random(2), 0
    pieces = [
        *'{}[],:"<>-/ \n\x00',
        "null",
        "1e999",
        "10",
        "Foundations:",
        "H-",
        "Base: ",
        '"pass":',
        "0/0",
        "99/99",
    ]
    games = [*map(ulam.load, "klondike freecell canfield golf spider captive-nulls".split())]
    starts = [(rules, wander(rules, deal(rules, Dealer(), 1), rng, 20)) for rules in games]
    for _ in range(count):
        rules, start = rng.choice(starts)
        text = rng.choice([json.dumps(write_json(rules, start)), write_board(rules, start)])
        for _ in range(rng.randint(1, 3)):
            at = rng.randrange(len(text) + 1)
            piece = rng.choice([*pieces, "", text[rng.randint(0, at) : at][:30]])
            text = text[:at] + piece + text[at + rng.choice([0, 0, 1, 2, 9]) :]
        try:
            accepted += len(read(rules if rng.random() < 0.9 else rng.choice(games), text))
        except ulam.UlamError as error:
            assert str(error).startswith("f.txt: ")
    assert 0 < accepted < count / 4


@pytest.mark.parametrize(
    ("numbering", "number", "longest_pile", "stock"),
    [
        ("greenfelt", 1492773577, "AH 2C AD TS 9C JD 6C", "AS 6D JC 5S"),
        ("klondike-solver", 1, "3H 4S 3S 5D JH 6C KD", "9D TC 2S QC"),
        ("ms-collection", ("1234567890" * 7)[:68], "4H 6C QD 4S 5H 7S AC", "6H KH TD JC"),
        ("solvitaire", 1, "2H 5D KD 7S 2C KH JD", "TS 6C 3H TH"),
    ],
)
def test_klondike_numberings(numbering, number, longest_pile, stock):
    piles = ulam.play(KLONDIKE, ulam.deal(KLONDIKE, number, numbering=numbering)).piles
    assert (piles["T7"], piles["S"][:-5:-1]) == (longest_pile.split(), stock.split())


@pytest.mark.parametrize(
    ("ours", "theirs"),
    [
        ("freecell", "freecell"),
        ("bakers-game", "bakers_game"),
        ("eight-off", "eight_off"),
        ("fore-cell", "forecell"),
        ("seahaven-towers", "seahaven"),
        ("klondike", "klondike"),
        ("golf", "golf"),
        ("black-hole", "black_hole"),
        ("fan", "fan"),
        ("simple-simon", "simple_simon"),
        ("beleaguered-castle", "beleaguered_castle"),
    ],
)
def test_pysols_boards_read_as_its_numbers_deal(ours, theirs):
    for numbering, kind in (("ms", RandomBase.DEALS_MS), ("pysol", RandomBase.DEALS_PYSOLFC)):
        for number in (1, 32001, 2**31 + 5):
            board = Game(theirs, number, kind).calc_layout_string(CardRenderer(True))
            rules, dealt = ulam.deal(ours, number, numbering=numbering).dealt
            (found,) = read(rules, board)
            assert found.of_kind("T") == dealt.of_kind("T")
            assert found.piles.get("S") == dealt.piles.get("S")

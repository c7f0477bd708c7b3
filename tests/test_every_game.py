"""Deal files, moves in words and unknown cards work in every game of the catalogue."""

import json
import random
import re

import pytest
from catalogue import over_the_catalogue
from helpers import wander

import ulam
from ulam.cards import UNKNOWN, code
from ulam.deals.board_format import write_board
from ulam.deals.homes import cards_in
from ulam.deals.json_format import write_json
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.deals.unknown import completed, unknown_places, unnamed_cards
from ulam.questions.solve.solving import find_position
from ulam.referee.line import Line
from ulam.report.play_text import steps_of


def random_line(rules, start, rng, steps):
    line = Line(rules, start)
    for _ in range(steps):
        if moves := line.referee.legal_moves(line.position):
            line.play_through(rng.choice(moves))
    return line


@over_the_catalogue
def test_moves_read_back_from_words_and_from_json(games):
    rng = random.Random(1)
    for rules in games():
        dealt = ulam.deal(rules, rng.randrange(1, 99))
        start = dealt.dealt[1]
        line = random_line(rules, start, rng, 12)
        words = "\n".join(step.words for step, _ in steps_of(rules, start, line.moves))
        for moves in (words or [], [move.to_dict() for move in line.moves]):
            table = ulam.play(rules, dealt, moves)
            assert table.deal == write_json(rules, line.position), (rules.name, words)
        again = ulam.play(rules, table)
        assert len(again.legal) == len(table.legal), rules.name


def as_seen(position, rng):
    """With the face-down cards unknown or, where there are none, two cards of the layout."""
    seen = position.copy()
    places = [
        (name, height)
        for name, down in position.face_down().items()
        for height in range(down)
        if height not in position.shape.piles[name].face_up_between
    ]
    if not places:
        names = position.shape.names["T"] + position.shape.names["P"]
        places = [(name, 0) for name in names if position.piles[name]]
        places = rng.sample(places, min(2, len(places)))
    for name, height in places:
        seen.piles[name][height] = UNKNOWN
    return seen, sorted(places)


@pytest.mark.parametrize("steps", [0, 8])
@over_the_catalogue
def test_unknown_cards_read_back_and_solve_points_to_advise(games, steps):
    rng = random.Random(steps)
    for rules in games():
        whole = wander(rules, deal(rules, Dealer(), rng.randrange(99)), rng, steps)
        seen, places = as_seen(whole, rng)
        for text in (json.dumps(write_json(rules, seen)), write_board(rules, seen)):
            found = find_position(rules, text)
            assert sorted(unknown_places(found)) == places, (rules.name, text)
            assert found.face_down() == whole.face_down(), (rules.name, text)
            filled = completed(found, unnamed_cards(found))
            assert sorted(cards_in(filled)) == sorted(found.shape.pack)
        if places:
            with pytest.raises(ulam.UlamError, match=f"^{len(places)} card.* unknown.*ulam advise"):
                ulam.solve(rules, text)


@over_the_catalogue
def test_unknown_cards_in_a_deck_order(games):
    for rules in games():
        pack = deal(rules, Dealer(), 1).shape.pack
        deck = [*map(code, Dealer().deck(pack, 1))]
        start = find_position(rules, " ".join(deck))
        last = next(i for i in range(len(deck) - 3, 0, -1) if deck[i][0] not in "AK")
        text = " ".join([*deck[:last], "??", *deck[last + 1 :]])
        try:
            found = find_position(rules, text)
        except ulam.UlamError as error:
            assert "can't be unknown" in str(error), rules.name
        else:
            assert completed(found, unnamed_cards(found)).piles == start.piles, rules.name


@over_the_catalogue
def test_a_position_that_no_deck_completes_is_refused(games):
    rng = random.Random(2)
    for rules in games():
        seen, places = as_seen(deal(rules, Dealer(), 1), rng)
        name = places[-1][0] if places else ""
        if name and seen.shape.piles[name].kind != "P":
            seen.piles[name].insert(0, UNKNOWN)
            with pytest.raises(ulam.UlamError, match=r"no deck completes it|but .* has"):
                find_position(rules, write_board(rules, seen))


@pytest.mark.parametrize(
    ("game", "change", "message"),
    [
        ("monte-carlo", lambda text: text.replace("?? ", "", 1), "no deck completes it"),
        ("mod3", lambda text: text.replace("?? ", "", 9), "no deck completes it"),
        ("klondike", lambda text: text.replace("?? KD", "?? 7C"), "7C appears twice"),
        ("klondike", lambda text: text + "\nFoundations: ??", "foundation can't be unknown"),
    ],
)
def test_the_refusal_names_the_cause(game, change, message):
    rules = ulam.load(game)
    text = write_board(rules, as_seen(deal(rules, Dealer(), 1), None)[0])
    with pytest.raises(ulam.UlamError, match=message):
        ulam.play(rules, change(text))


def test_a_layout_is_written_in_rows():
    table = ulam.play("pyramid", ulam.deal("pyramid", 1))
    assert [len(row) for row in table.deal["rows"]] == [1, 2, 3, 4, 5, 6, 7]
    rules, gaps = ulam.deal("montana").dealt
    assert sum(row.count(None) for row in write_json(rules, gaps)["rows"]) == 4
    assert len(re.findall("--", write_board(rules, gaps))) == 4

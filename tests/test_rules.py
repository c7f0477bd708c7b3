import tomllib

import pytest
from catalogue import sample
from hypothesis import given
from hypothesis import strategies as st

import ulam
from ulam.rules.files import from_data
from ulam.rules.schema import KEYS, describe_key

CLEAN = 'version = 1\nname = "x"\n[tableau]\npiles = 8\nbuild = "same-suit"\n[cells]\ncount = 4\n'


@pytest.mark.parametrize("typed", ["FreeCell", "free cell", "FREE-CELL", " free_cell "])
def test_names_in_any_case(typed):
    assert ulam.load(typed).name == "free-cell"


@pytest.mark.parametrize(
    ("typed", "name"),
    [
        ("solitaire", "klondike"),
        ("Klondike (draw one)", "klondike-draw-1"),
        ("Spider Solitaire", "spider"),
        ("spider-4-suits", "spider"),
        ("Spider, two suit", "spider-2-suits"),
        ("40 thieves", "forty-thieves"),
        ("Streets & Alleys", "streets-and-alleys"),
        ("clock patience", "clock"),
        ("Spanish Patience", "spanish-patience"),
    ],
)
def test_names_that_people_type(typed, name):
    assert ulam.load(typed).name == name


@pytest.mark.parametrize(
    "text",
    [
        "```toml\n" + CLEAN.replace(" = ", "\u00a0=\u00a0") + "\n```\n",
        "\ufeff" + CLEAN.replace("\n", " \r\n\r\n"),
        CLEAN.replace("same-suit", "Same Suit").replace("tableau", "Tableau"),
        CLEAN.replace("8", '"8"').replace(" = ", "\t=\t"),
        'name = "x"\ntableau.piles = 8\ntableau.build = "same_suit"\ncells = {count = 4}',
    ],
)
def test_a_file_as_typed_reads_like_a_clean_one(tmp_path, text):
    (tmp_path / "x.toml").write_bytes(text.encode())
    assert ulam.load(tmp_path / "x.toml") == from_data(tomllib.loads(CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (CLEAN.replace("= 8", "= "), "line 4"),
        (CLEAN.replace("piles", "pile"), "Did you mean 'tableau.piles'"),
        (CLEAN.replace("version = 1", "version = 2"), "newer ulam"),
        ("aliases = [1]\n" + CLEAN, "a list of texts"),
        ("", "no rules"),
    ],
)
def test_a_bad_file_is_named_with_its_fault(tmp_path, text, message):
    (tmp_path / "x.toml").write_text(text)
    with pytest.raises(ulam.UlamError, match=f"x.toml: .*{message}"):
        ulam.load(tmp_path / "x.toml")


@pytest.mark.parametrize(
    ("game", "changes", "message"),
    [
        ("klondyke", {}, "Did you mean 'klondike'"),
        ("klondike", {"draw": 1}, "Did you mean 'stock.draw'"),
        ("klondike", {"stock.draw": 0}, "from 1 to"),
        ("klondike", {"tableau.piles": 10}, "needs 55 cards, but the deck has 52"),
        ("captive-nulls", {"deck.suits": 100, "deck.ranks": 1000}, "limit of 10,000"),
        ("freecell", {"stock.draw": 3}, "needs stock.to = waste"),
        ("clock", {"stock.draw": 3}, "unknown parameter"),
    ],
)
def test_bad_rules_name_their_cause(game, changes, message):
    with pytest.raises(ulam.UlamError, match=message):
        ulam.load(game, changes)


def values_for(key):
    words = [*describe_key(key)["choices"], "A", "", "true"]
    return st.tuples(st.just(key), st.integers(-1, 14) | st.sampled_from(words) | st.none())


@given(
    st.sampled_from([*sample(), "clock"]), st.lists(st.one_of(map(values_for, KEYS)), max_size=3)
)
def test_any_change_is_refused_or_can_be_dealt(name, changes):
    try:
        game = ulam.load(name, dict(changes))
    except ulam.UlamError as error:
        assert "\n" not in str(error)
    else:
        assert str(ulam.deal(game))
        assert ulam.describe(game)

"""What users get wrong is refused, with the line and the fix."""

import textwrap

import pytest

import ulam

HEAD = """import dataclasses, random, ulam
NOTES = []
class Box:
    pass
@dataclasses.dataclass(unsafe_hash=True)
class Tally:
    count: int = 0
@ulam.game(start={start}, ranks=2)
def game(state, deck):
"""
ENDS = "if not deck:\n    return ulam.end(True)\n"


@pytest.mark.parametrize(
    ("start", "body", "said"),
    [
        ("[]", ENDS + "return state + [deck.draw()]", "line 8: its state holds a list"),
        ("()", ENDS + "return (1, {deck.draw()})", "holds a set, which can change. Use numbers"),
        ("Box()", ENDS + "deck.draw()\nreturn state", "holds a Box"),
        ("0", ENDS + "deck.draw()\nreturn 1, deck", "holds a Deck"),
        ("Tally()", ENDS + "state.count += 1\ndeck.draw()\nreturn state", "in place"),
        ("0", ENDS + "deck.draw()", "it returned None in the state 0"),
        ("0", ENDS + "return False", r"line 12: .* write `return ulam.end\(False\)`"),
        ("0", ENDS + "ulam.end(False)\nreturn 1", "line 12: ulam.end does nothing until"),
        ("0", "return state + 1", "never ends"),
        ("0", ENDS + "return 1 - state", "game keeps returning to the state 1"),
        ("0", ENDS + "return ulam.choose(0, 1)", "game keeps returning to the state"),
        ("0", ENDS + "return state + 1", "over 2,000 steps or choices without drawing"),
        ("0", "return ulam.end(0) if ulam.choose(0, 1) else state + 1", "over 2,000 steps"),
        ("0", "return ulam.end(deck.draw(9))", "line 10: the deck is empty. Test `if not deck`"),
        ("0", "return ulam.end(deck[0] > 0)", "line 10: a step can't look into the deck"),
        ("0", "return ulam.end(ulam.choose([]))", "line 10: there is nothing to choose from"),
        ("0", "return ulam.end('won')", "it ended with 'won'. Give ulam.end True, False or"),
        ("0", "return ulam.end(float('nan'))", "it ended with nan"),
        ("0", ENDS + "return random.randrange(2)", "line 12: .* all chance comes from deck.draw"),
        ("0", "return ulam.end(deck.draw() == 'AS')", "line 10: a card is compared with a str"),
        ("7", "return ulam.end(1 / (ulam.rank(deck.draw()) - 1))", "line 10: ZeroDiv.*state 7"),
        ("0", "NOTES.append(1)\nreturn ulam.end(len(NOTES))", "must change nothing outside"),
        ("0", "yield ulam.end(1)", "can't yield.*docs/steps.md"),
    ],
)
def test_a_faulty_step(tmp_path, start, body, said):
    (tmp_path / "game.py").write_text(HEAD.format(start=start) + textwrap.indent(body, "    "))
    with pytest.raises(ulam.UlamError, match=said):
        ulam.odds(tmp_path / "game.py")


@pytest.mark.parametrize("method", ["exact", "simulate"])
def test_a_step_that_never_returns_is_stopped(method):
    @ulam.game(start=0)
    def stuck(state, deck):
        while deck:
            state += 1
        return ulam.end(state)

    with pytest.raises(ulam.UlamError, match="Does it loop for ever"):
        ulam.odds(stuck, method=method, deal_seconds=0.2)


def test_a_plain_function_that_chooses_is_pointed_to_the_manual():
    def chooses(deck):
        return ulam.choose("red", "black") == "red" and ulam.is_red(deck[0])

    def yields(deck):
        yield deck[0]

    def lacks_a_start(state, deck):
        return ulam.end(state)

    for function in (chooses, yields, lacks_a_start):
        with pytest.raises(ulam.UlamError, match=r"docs/steps\.md"):
            ulam.odds(function)


def test_a_strategy_replaces_no_other_file(tmp_path):
    (tmp_path / "mine.csv").write_text("name,age\n")
    with pytest.raises(ulam.UlamError, match="holds other data"):
        ulam.odds("scoundrel", strategy=tmp_path / "mine.csv")
    with pytest.raises(ulam.UlamError, match="too many cases"):
        ulam.odds("scoundrel", strategy=tmp_path / "new.csv", seconds=0.1)
    assert [path.name for path in tmp_path.iterdir()] == ["mine.csv"]

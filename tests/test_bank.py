import csv
import io
import json

import ulam


def test_a_bank_has_the_first_winnable_deals_with_solutions_that_verify(command):
    rows = [*map(json.loads, command("bank", "klondike", "--count", 30).out.splitlines())]
    numbers = range(1, rows[-1]["number"] + 1)
    winnable = [n for n in numbers if ulam.solve("klondike", number=n).verdict == "winnable"]
    assert [row["number"] for row in rows] == winnable
    assert len(rows) == 30
    for row in rows:
        assert row["version"] == 1
        assert row["deal"] == ulam.deal(row["rules"], row["number"], seed=row["seed"]).deal
        assert ulam.verify(row["rules"], row, row).valid


def test_grades_filter_and_follow_the_players_wins():
    every = list(ulam.bank("klondike", 40, workers=1))
    by_wins = [each.grade for each in sorted(every, key=lambda each: -each.player_wins)]
    assert list(dict.fromkeys(by_wins)) == ["easy", "medium", "hard", "expert"]
    hard = [each for each in every if each.grade == "hard"]
    assert list(ulam.bank("klondike", len(hard), grade="hard", workers=2)) == hard


def test_csv_holds_the_same_deals(command):
    (row,) = csv.DictReader(
        io.StringIO(command("bank", "freecell", "--count", 1, "--format", "csv").out)
    )
    (expected,) = ulam.bank("freecell", 1)
    assert (row["version"], row["grade"]) == ("1", expected.grade)
    assert ulam.verify("freecell", row["deal"], row["moves"]).valid

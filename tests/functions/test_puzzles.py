import pytest
from both_ways import compiled_and_plain
from puzzles import PUZZLES, war

import ulam

QUICK = (war,)


@pytest.mark.parametrize(
    "puzzle", [p if p in QUICK else pytest.param(p, marks=pytest.mark.slow) for p in PUZZLES]
)
def test_a_puzzle_compiles_and_gives_what_python_gives(puzzle):
    compiled, plain = compiled_and_plain(ulam.game(puzzle))
    assert repr(compiled) == repr(plain)

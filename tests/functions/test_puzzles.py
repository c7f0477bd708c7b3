import pytest
from both_ways import compiled_and_plain
from puzzles import PUZZLES, dealer_busts, poker, war

import ulam

QUICK = poker, war, dealer_busts


@pytest.mark.parametrize(
    "puzzle", [p if p in QUICK else pytest.param(p, marks=pytest.mark.slow) for p in PUZZLES]
)
def test_a_puzzle_compiles_and_gives_what_python_gives(puzzle):
    compiled, plain = compiled_and_plain(ulam.game(puzzle))
    assert repr(compiled) == repr(plain)

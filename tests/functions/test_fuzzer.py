"""A seeded part of the differential fuzzer."""

import random
import re

import pytest
from fuzzer import grammar, paths
from hypothesis import given, settings
from hypothesis import strategies as st

from ulam.functions.runtime import catalogue


@pytest.mark.parametrize(
    ("count", "depth", "programs"),
    [
        (50, 0, 100),
        pytest.param(len(grammar.ROOTS), 0, 1000, marks=pytest.mark.thorough),
        pytest.param(len(grammar.ROOTS), 2, 1000, marks=pytest.mark.slow),
    ],
)
def test_programs_mean_what_they_mean_in_python(count, depth, programs):
    batch = paths.Batch(grammar.functions(random.Random(count), count, depth))

    @settings(max_examples=programs)
    @given(st.randoms(use_true_random=True))
    def compare(dice):
        batch.simulate(dice)

    compare()
    assert len(batch.agreed) > 0.7 * count  # So declining everything does not pass.


@pytest.mark.thorough
def test_cards_that_are_dealt_lazily_mean_the_same():
    dice = random.Random(0)
    batch = paths.Batch(grammar.functions(dice, 40, 0))
    assert sum(batch.count(dice) for _ in range(60)) > 10
    assert sum(batch.split(dice) for _ in range(60)) > 10


def test_the_order_of_a_hand_never_matters():
    dice = random.Random(0)
    assert sum(paths.shuffle_hands(dice, f) for f in grammar.functions(dice, 200, 1)) > 10


def test_the_grammar_has_all_that_compiles():
    words = set(re.findall(r"\w+", str(grammar.TEMPLATES))) | {"name_of", "named"}
    names = {function.__name__ for function in catalogue._FUNCTIONS} | set(catalogue.METHODS)
    assert names - words == set()

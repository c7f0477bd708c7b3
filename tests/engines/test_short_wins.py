"""The compiled replay, and the searches whose job is a short win."""

import json
import random
from dataclasses import replace
from statistics import median

import numpy as np
import pytest
from helpers import LIMITS, random_rules, wander, wins

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.referee.moves import Move
from ulam.search.core.limits import Limits
from ulam.search.games.freecell.engine import cards_of, quick_wins
from ulam.search.games.general.engine import search as general_search
from ulam.search.lines import replay
from ulam.search.lines.packed import pack
from ulam.search.solver import solve_position


def spoiled(moves, names, rng):
    moves, at = [*moves], rng.randrange(len(moves))
    cards, source, target, _ = moves[at]
    moves[at : at + 1] = rng.choice(
        [
            [],
            [moves[at]] * 2,
            [Move(cards, source, rng.choice(names))],
            [Move(cards, rng.choice(names), target)],
            [Move(cards[::-1], source, target)],
            [moves[at], Move(cards, target, source), moves[at]],
            [Move(cards, source, via := rng.choice(names)), Move(cards, via, target)],
            [moves[at + 1], moves[at]] if at + 1 < len(moves) else [],
        ]
    )
    return moves


def accepted(rules, start, moves):
    try:
        return wins(rules, start, moves)
    except ulam.IllegalMove:
        return False


@pytest.mark.parametrize("count", [1600, pytest.param(8000, marks=pytest.mark.thorough)])
def test_the_compiled_replay_judges_as_the_referee_does(count):
    rng, verdicts = random.Random(1), []
    while len(verdicts) < count:
        if not replay.can_replay(rules := random_rules(rng)):
            continue
        start = wander(rules, deal(rules, Dealer(1), len(verdicts)), rng, rng.choice([0, 5]))
        line = general_search(rules, start, LIMITS, True).line
        for _ in range(40 if line and line.moves else 0):
            moves = spoiled(line.moves, [*start.piles], rng)
            verdicts.append(accepted(rules, start, moves))
            assert replay.wins(rules, start, pack(start.shape, moves)) == verdicts[-1], moves
    assert 0.05 < sum(verdicts) / count < 0.95


def test_the_freecell_beam_wins_by_the_referees_rules():
    rng, won = random.Random(2), 0
    for number in range(150):
        cells = rng.randint(1, 6)
        changes = {
            "deck.ranks": rng.randint(2, 13),
            "tableau.piles": rng.randint(4, 12),
            "tableau.build": rng.choice(["red-black", "same-suit"]),
            "tableau.spaces": rng.choice(["any", "kings"]),
            "foundations.laid_out": rng.choice(["", "A"]),
            "cells.count": cells,
            "cells.filled": rng.choice([0, min(cells, 2)]),
        }
        rules = ulam.load("freecell", changes)
        start = wander(rules, deal(rules, Dealer(2), number), rng, rng.choice([0, 4]))
        [found] = quick_wins(rules, start, cards_of(start), LIMITS)
        assert found.won is None or wins(rules, start, found.line.moves)
        won += bool(found.won)
    assert won > 100


def test_the_freecell_beam_takes_the_whole_deck_in_one_pile():
    rules = ulam.load("freecell", {"tableau.piles": 12, "cells.count": 12})
    start = deal(rules, Dealer(), 1)
    deck = sorted((card for pile in start.piles.values() for card in pile), reverse=True)
    deck[-9:] = deck[:-10:-1]
    start = replace(start, piles={name: [] for name in start.piles} | {"T12": deck})
    [found] = quick_wins(rules, start, cards_of(start), LIMITS)
    assert wins(rules, start, found.line.moves)


def test_the_freecell_beams_win_does_not_depend_on_the_deals_before():
    rules = ulam.load("freecell", {"cells.count": 2})
    starts = [deal(rules, Dealer(3), number) for number in range(1, 61)]

    def results(some):
        found = quick_wins(rules, some[0], np.vstack([*map(cards_of, some)]), LIMITS)
        return [(each.states, each.won and each.line.moves) for each in found]

    assert results(starts) == results(starts[::-1])[::-1]


@pytest.mark.parametrize(("game", "most"), [("freecell", 90), ("klondike", 115)])
def test_everyday_solutions_are_short(game, most):
    rules = ulam.load(game)
    limits = Limits(60, LIMITS.memory, states=30_000)
    found = [solve_position(rules, deal(rules, Dealer(), n), limits, True) for n in range(1, 201)]
    assert median(len(each.line.moves) for each in found if each.won) <= most


@pytest.mark.parametrize(
    ("game", "options"),
    [
        pytest.param("freecell", {"numbering": "ms"}, marks=pytest.mark.thorough),
        pytest.param("bakers-game", {"seed": 7}, marks=pytest.mark.thorough),
        pytest.param("seahaven-towers", {}, marks=pytest.mark.thorough),
        ("eight-off", {"numbering": "ms"}),
    ],
)
def test_deals_solved_in_bulk_get_the_answers_of_single_ones(command, game, options):
    words = [word for key, value in options.items() for word in (f"--{key}", value)]
    out = command("solve", game, "--number", "3-12,11982", *words, "--json").out
    answers = [json.loads(line) | {"seconds": 0} for line in out.splitlines()]
    assert answers == [
        {"number": n, **ulam.solve(game, number=n, **options).to_dict(), "seconds": 0}
        for n in [*range(3, 13), 11982]
    ]

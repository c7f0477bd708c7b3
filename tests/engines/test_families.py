import random

import numpy as np
import pytest
from family_rules import FAMILIES, peaks, random_family_rules
from helpers import LIMITS, brute_force, rearranged, wander, wins
from second_opinions import alone

import ulam
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.jit import kernel
from ulam.referee.line import Line
from ulam.referee.roster import referee_for
from ulam.search.core.model_search import model_stage
from ulam.search.games.families.covers import covers_of_places
from ulam.search.games.families.gaps import GAPS
from ulam.search.games.families.ladders import LADDERS
from ulam.search.games.families.peaks import PEAKS
from ulam.search.games.families.peaks_graph import count_sets, graph_of
from ulam.search.games.families.peaks_layers import PEAKS_IN_LAYERS
from ulam.search.roster import MODELS, search_for
from ulam.search.solver import solve_position

each_family = pytest.mark.parametrize(
    "family",
    [
        each if each is peaks else pytest.param(each, marks=pytest.mark.thorough)
        for each in FAMILIES
    ],
    ids=lambda family: family.__name__,
)


def positions(family, seed, count):
    rng = random.Random(seed)
    for number in range(count):
        rules = random_family_rules(family, rng)
        yield rules, wander(rules, deal(rules, Dealer(seed), number), rng, rng.choice([0, 0, 2, 6]))


@each_family
def test_the_search_agrees_with_brute_force(family):
    confirmed = []
    for rules, start in positions(family, 1, 120):
        found = solve_position(rules, start, LIMITS, True)
        if found.won:  # A replayed win needs no second opinion.
            assert wins(rules, start, found.line.moves)
            confirmed.append(True)
        elif (truth := brute_force(rules, start, 1000)) is not None:
            assert found.won is truth is False, (rules, start)
            confirmed.append(False)
    assert min(confirmed.count(True), confirmed.count(False)) >= 15


@pytest.mark.thorough
def test_the_sweep_of_peaks_decides_what_the_beams_leave():
    rng, plain, swept = random.Random(2), model_stage(PEAKS), []
    for number in range(150):
        rules = ulam.load("tri-peaks", {"hole.wraps": number % 3 > 0})
        start = wander(rules, deal(rules, Dealer(2), number), rng, rng.choice([0, 3, 8]))
        found = alone(PEAKS_IN_LAYERS, rules, start, LIMITS)
        assert found.won is alone(plain, rules, start, LIMITS, False).won
        assert not found.won or wins(rules, start, found.line.moves)
        swept += [found.won] * (found.states > 10_000)
    assert min(swept.count(True), swept.count(False)) >= 5


@pytest.mark.parametrize(("count", "rows"), [(1, 2), (7, 2), (3, 3), (3, 4), (1, 6)])
def test_the_sets_of_peaks_are_counted_before_they_are_listed(count, rows):
    rules = ulam.load("tri-peaks", {"peaks.count": count, "peaks.rows": rows})
    assert count_sets(count, rows) == len(graph_of(tuple(covers_of_places(rules))).left)


@pytest.mark.parametrize(
    ("count", "memory", "name"),
    [
        (3, 2**25, "peaks-in-layers"),
        (4, 2**30, "peaks-in-layers"),
        (4, 2**25, "family"),
        (5, 2**30, "family"),
    ],
)
def test_a_graph_of_peaks_is_made_only_if_it_fits_the_memory(count, memory, name):
    rules = ulam.load("tri-peaks", {"peaks.count": count})
    assert search_for(rules, deal(rules, Dealer(), 1), memory)[0].name == name


@pytest.mark.thorough
def test_loose_twos_change_no_verdict_of_gaps():
    rng, plain, verdicts = random.Random(3), model_stage(GAPS, prunes=False), []
    for number in range(400):
        suits, ranks = rng.choice([(4, 2), (4, 4), (4, 5), (4, 6), (3, 7), (2, 9)])
        rules = ulam.load("gaps-one-deal", {"deck.suits": suits, "deck.ranks": ranks})
        start = wander(rules, deal(rules, Dealer(3), number), rng, rng.choice([0, 0, 5, 20]))
        found = solve_position(rules, start, LIMITS, True)
        if found.won:
            assert wins(rules, start, found.line.moves)
        else:
            assert found.won is alone(plain, rules, start, LIMITS, False).won is False
        verdicts.append(found.won)
    assert 40 < sum(verdicts) < 360


@pytest.mark.thorough
def test_safe_moves_change_no_verdict_of_ladders_from_both_ends():
    rng, plain, verdicts = random.Random(4), model_stage(LADDERS, prunes=False), []
    runs = " / ".join(f"A{suit} | 2 3 4 5 6 7 8 / 8{suit} 7 6 5 4 3 2" for suit in "CD")
    for number in range(200):
        changes = {"deck.suits": 2, "deck.ranks": 8, "tableau.piles": rng.choice([2, 3, 4])}
        changes["tableau.direction"] = rng.choice(["down", "up-or-down"])
        rules = ulam.load("bisley", changes | {"ladders.runs": runs})
        start = deal(rules, Dealer(4), number)
        verdicts.append(solve_position(rules, start, LIMITS, True).won)
        assert verdicts[-1] is alone(plain, rules, start, LIMITS, False).won
    assert 20 < sum(verdicts) < 180


@pytest.mark.thorough
def test_cards_out_of_order_rule_out_no_win():
    rng, plain, sooner = random.Random(5), model_stage(LADDERS, prunes=False), 0
    for number in range(200):
        suits, ranks = rng.choice([(2, 7), (3, 5), (4, 4)])
        runs = " / ".join([" ".join(map(str, range(1, ranks + 1)))] * suits)
        changes = {"deck.suits": suits, "deck.ranks": ranks, "tableau.piles": rng.randint(1, 3)}
        rules = ulam.load("sir-tommy", changes | {"ladders.runs": runs})
        start = deal(rules, Dealer(5), number)
        pruned = solve_position(rules, start, LIMITS, False)
        whole = alone(plain, rules, start, LIMITS, False)
        assert pruned.won is whole.won
        sooner += not pruned.won and pruned.states < whole.states
    assert sooner > 30


def probe_for(model):
    """A kernel that makes a move, guesses if asked, and then reports on the node."""
    list_moves, play, guess = model.list_moves, model.play, model.guess
    cards_out, cards_home = model.cards_out, model.cards_home

    @kernel
    def probe(plans, node, move, seed):
        plan = plans[0]
        if move >= 0:
            play(plan, node, move)
        if seed >= 0:
            guess(plan, node, seed)
        return list_moves(plan, node), cards_out(plan, node), cards_home(plan, node)

    return probe


def model_of(rules):
    return next(model for model in MODELS if isinstance(rules.layout, model.sections))


def outline(position):
    """A position, whichever pile of a kind holds which cards."""
    home = position.of_kind("F")
    piles = [(name[0], *pile) for name, pile in position.piles.items() if name[0] != "F"]
    return (
        *sorted(piles),
        *sorted(card for pile in home for card in pile),
        *sorted(map(len, home)),
        position.passes,
    )


@pytest.mark.slow
@each_family
def test_a_plain_model_plays_as_the_referee_does(family):
    rng, probe, steps = random.Random(2), None, 0
    for rules, start in positions(family, 2, 60):
        model, referee, line = model_of(rules), referee_for(rules), Line(rules, start)
        probe = probe or probe_for(model)
        (plans, node), move = model.encode(rules, start, False), -1
        for _ in range(25):
            count, out, home = probe(plans, node, move, -1)
            assert (out == 0, home) == (
                referee.is_won(line.position),
                referee.cards_home(line.position),
            )
            listed, legal = set(), set()
            for each in plans["moves"][0][:count].tolist():
                model.write(after := Line(rules, line.position), each)
                listed.add(outline(after.position))
            for each in referee.legal_moves(line.position):
                (after := Line(rules, line.position)).play_through(each)
                legal.add(outline(after.position))
            mirrors = {outline(line.position)}
            assert listed | mirrors == legal | mirrors, (rules, line.position)
            if not count or not out:
                break
            move, steps = int(plans["moves"][0][rng.randrange(count)]), steps + 1
            model.write(line, move)
    assert steps > 50


@pytest.mark.slow
@each_family
def test_a_guess_keeps_nothing_of_what_is_hidden(family):
    rng, probe = random.Random(3), None
    for rules, start in positions(family, 3, 40):
        other = rearranged(rules, start, rng)
        model, guessed = model_of(rules), []
        probe = probe or probe_for(model)
        for position in (start, other):
            plans, node = model.encode(rules, position, False)
            probe(plans, node, -1, 7)
            guessed.append(plans["face"][0])
        assert np.array_equal(*guessed), (rules, start)


@pytest.mark.parametrize("numbering", [None, "pysol"])
@pytest.mark.thorough
def test_a_run_may_have_several_cards_laid_out(numbering):
    runs = ["A 2 | 3 4 5 6 7 8 9 10 J Q K", *["A 2 3 4 5 6 7 8 9 10 J Q K"] * 3]
    rules = ulam.load("sir-tommy", {"ladders.runs": " / ".join(runs)})
    dealt = ulam.deal(rules, 1, numbering=numbering)
    assert [*map(ulam.rank, dealt.dealt[1].piles["F1"])] == [1, 2]
    assert ulam.verify(rules, dealt, ulam.solve(rules, dealt)).valid

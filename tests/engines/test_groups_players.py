"""Every player, and every question with choices, in games in groups. Compiling is the cost."""

import random

import pytest
from group_rules import random_groups
from helpers import LIMITS, rearranged, wander
from odd_games import IN_GROUPS, ODD

import ulam
from ulam.challenges.solver import best_line
from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.effort import Aims
from ulam.players.roster import play_game
from ulam.players.view import as_seen, unseen
from ulam.questions.advise.advising import Counsel
from ulam.referee.moves import REDEAL
from ulam.referee.roster import referee_for
from ulam.rules.goals import Goal
from ulam.rules.groups.family import Groups

pytestmark = pytest.mark.thorough


def small_games(seed, count):
    rng = random.Random(seed)
    games = (random_groups(rng) for _ in range(count))
    return [rules for rules in games if isinstance(rules.layout, Groups)]


def until_news(rules, start, moves):
    """Up to the move that shows a card which `rearranged` may have changed."""
    position, made = start.copy(), []
    for move in moves:
        made.append(move[1:])
        referee_for(rules).play(position, move)
        if move == REDEAL or unseen(rules, position) != unseen(rules, start):
            break
    return made


def last_move(view):
    return view.moves[-1]


@pytest.mark.parametrize("player", ["random", "greedy", "expert", last_move])
def test_a_player_keeps_the_rules_and_never_peeks(player):
    rng, wins = random.Random(2), 0
    for number, rules in enumerate(small_games(5, 80) + IN_GROUPS, 1):
        start, referee = wander(rules, deal(rules, Dealer(), number), rng, 2), referee_for(rules)
        lines = []
        for each in (start, rearranged(rules, start, rng)):
            played = play_game(rules, each, player, 0, number, Aims(effort=number % 2))
            end = referee.replay(each, played.line().moves)
            assert (referee.is_won(end), referee.cards_home(end)) == played[:2], rules
            lines.append(until_news(rules, each, played.line().moves))
        assert lines[0] == lines[1], rules
        wins += played.won
    assert wins


def test_a_card_dealt_face_up_beneath_a_face_down_one_is_seen():
    rules, views = ulam.load("klondike", {"piles.tableau.face_down": "even"}), []
    start = deal(rules, Dealer(), 1)
    play_game(rules, start, lambda view: views.append(view), 0, 1)
    shown = [card if at % 2 == 0 else None for at, card in enumerate(start.piles["T7"])]
    assert [*views[0].piles["T7"]] == shown


def test_a_reserve_that_shows_backs_shows_no_card():
    rules, views = ulam.load("eagle-wing"), []
    play_game(rules, deal(rules, Dealer(), 1), lambda view: views.append(view), 0, 1)
    assert (None,) * 12 in views[0].piles.values()


def richest_by_brute_force(rules, start):
    referee, met, waiting, most = referee_for(rules), set(), [start], 0
    while waiting and len(met) < 400:
        position = waiting.pop()
        most = max(most, referee.cards_home(position))
        for move in referee.legal_moves(position):
            referee.apply(after := position.copy(), move)
            if repr(after) not in met:
                met.add(repr(after))
                waiting.append(after)
    return None if waiting else most


def test_the_most_cards_are_those_of_brute_force():
    compared = 0
    for number, rules in enumerate(small_games(6, 60)):
        start = deal(rules, Dealer(), number)
        if (most := richest_by_brute_force(rules, start)) is not None:
            assert best_line(rules, start, Goal("cards"), LIMITS, True).value == most, rules
            compared += 1
    assert compared > 10


def test_advice_offers_every_legal_move_and_never_peeks():
    rng = random.Random(3)
    for number, rules in enumerate([*small_games(7, 15), *ODD.values()], 1):
        start = wander(rules, deal(rules, Dealer(), number), rng, 2)
        counsel = Counsel(rules, samples=2)
        one, other = (counsel.advise(each) for each in (start, rearranged(rules, start, rng)))
        assert (one.best, one.options) == (other.best, other.options), rules
        legal = [move.to_dict() for move in referee_for(rules).legal_moves(as_seen(start))]
        offered = [option["move"] for option in one.options]
        assert one.won or sorted(offered, key=repr) == sorted(legal, key=repr), rules


@pytest.mark.thorough
@pytest.mark.parametrize("game", ["spider-4-decks", "very-big-divorce", "carnation"])
def test_the_expert_plays_the_shorthands_four_deck_games(game):
    answer = ulam.odds(game, of="cards", player="expert", effort=0, deals=2, workers=1)
    assert answer.deals == 2 and 0 <= answer.mean <= 208

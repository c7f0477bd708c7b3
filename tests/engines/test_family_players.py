"""Every player and the advice, in each family with a section of its own. Compiling is the cost."""

import random

import pytest
from catalogue import with_own_layouts
from family_rules import FAMILIES, random_family_rules
from helpers import rearranged, wander

from ulam.deals.layout import deal
from ulam.deals.shuffle import Dealer
from ulam.players.effort import Aims
from ulam.players.roster import PLAYERS, play_game
from ulam.players.view import as_seen, unseen
from ulam.questions.advise.advising import Counsel
from ulam.referee.roster import referee_for

pytestmark = [
    pytest.mark.slow,
    pytest.mark.parametrize("family", FAMILIES, ids=lambda family: family.__name__),
]


def games_of(family):
    """The catalogue's games of a family, and some random small ones."""
    rng = random.Random(11)
    small = [random_family_rules(family, rng) for _ in range(8)]
    layout = type(small[0].layout)
    return small + [rules for rules in with_own_layouts() if type(rules.layout) is layout]


def until_news(rules, start, moves):
    position, made = start.copy(), []
    for move in moves:
        made.append(move[1:])
        referee_for(rules).play(position, move)
        if unseen(rules, position) != unseen(rules, start) or position.passes != start.passes:
            break
    return made


@pytest.mark.parametrize("player", PLAYERS)
def test_a_player_keeps_the_rules_and_never_peeks(family, player):
    rng, moves = random.Random(2), 0
    for number, rules in enumerate(games_of(family), 1):
        start, referee = wander(rules, deal(rules, Dealer(), number), rng, 2), referee_for(rules)
        lines = []
        for each in (start, rearranged(rules, start, rng)):
            played = play_game(rules, each, player, 0, number, Aims(effort=1))
            end = referee.replay(each, played.line().moves)
            assert (referee.is_won(end), referee.cards_home(end)) == played[:2], rules
            lines.append(until_news(rules, each, played.line().moves))
        assert lines[0] == lines[1], rules
        moves += len(lines[0])
    assert moves


def test_advice_weighs_every_legal_move_and_never_peeks(family):
    rng = random.Random(3)
    for number, rules in enumerate(games_of(family), 1):
        start = wander(rules, deal(rules, Dealer(), number), rng, 2)
        if not (unseen(rules, start) or rules.deck.size < 20):
            continue
        counsel = Counsel(rules, samples=2)
        one, other = (counsel.advise(each) for each in (start, rearranged(rules, start, rng)))
        assert (one.best, one.options) == (other.best, other.options), rules
        legal = [move.to_dict() for move in referee_for(rules).legal_moves(as_seen(start))]
        offered = [option["move"] for option in one.options]
        assert one.won or sorted(offered, key=repr) == sorted(legal, key=repr), rules

"""Which encoding suits a game."""

from functools import cache

from ulam.deals.position import Position
from ulam.players.fair import families, groups, klondike, klondike_network, piles, spider
from ulam.players.fair.encoding import Encoding
from ulam.rules.groups.family import Groups
from ulam.rules.schema import Rules
from ulam.search.games.general.plan import needs_the_rulebook
from ulam.search.games.klondike.plan import covers as is_klondike
from ulam.search.roster import MODELS


def general_encoding(rules: Rules) -> Encoding:
    """One with which every player can play."""
    if isinstance(rules.layout, Groups) or needs_the_rulebook(rules):
        return groups.GROUPS
    section: type = type(rules.layout)
    return _family_encoding(section) if rules.layout else piles.PILES


def quickest_encoding(rules: Rules, start: Position) -> Encoding:
    """It leaves out no move that a best line needs."""
    return klondike.KLONDIKE if is_klondike(rules, start) else general_encoding(rules)


def planners_encoding(rules: Rules, start: Position) -> Encoding:
    """It may leave out moves that seldom help."""
    is_spider = spider.covers(rules, start) and not needs_the_rulebook(rules)
    encoding = spider.SPIDER if is_spider else quickest_encoding(rules, start)
    return groups.FITTED if encoding is groups.GROUPS else encoding


def expert_encoding(rules: Rules, start: Position) -> Encoding:
    """It may judge positions better, and more slowly."""
    encoding = planners_encoding(rules, start)
    is_standard = encoding is klondike.KLONDIKE and klondike_network.covers(rules)
    return klondike.STANDARD if is_standard else encoding


@cache
def _family_encoding(section: type) -> Encoding:
    return families.encoding_of(next(m for m in MODELS if issubclass(section, m.sections)))

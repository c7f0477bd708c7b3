"""Each family's referee."""

from functools import lru_cache

from ulam.referee.base import Referee
from ulam.referee.piles import PileReferee
from ulam.rules.schema import Rules

_REFEREES: dict[type, type[Referee]] = {}


@lru_cache(maxsize=64)
def referee_for(rules: Rules) -> Referee:
    return _REFEREES[type(rules.layout)](rules) if rules.layout else PileReferee(rules)

"""The functions of the saved runs beside this file, which hold hashes of their code."""

from dataclasses import dataclass, field
from enum import Enum
from typing import NamedTuple

import ulam


class Span(NamedTuple):
    low: int
    high: int = 13

    def holds(self, rank):
        return self.low <= rank <= self.high


@dataclass(frozen=True, order=True)
class Rule:
    span: Span
    places: tuple = field(default_factory=lambda: (0, 1))


class Colour(Enum):
    RED = True
    BLACK = False


RULE = Rule(Span(10))


@ulam.game
def high_pair(deck):
    ranks = [ulam.rank(deck[place]) for place in RULE.places]
    return all(Span(*RULE.span).holds(rank) for rank in ranks)


@ulam.game
def top_rank(deck, less=7):
    return ulam.rank(deck[0]) - less


@ulam.game
def two_aces(deck):
    return ulam.rank(deck[0]) == 1 and ulam.rank(deck[1]) == 1


def colour(table):
    return f"{Colour(ulam.is_red(table.stock[0])).name.replace('_', ' ')} on top"


def first_move(view):
    return view.moves[0]

"""A compiled player's place at a game, real or imagined."""

from typing import NamedTuple

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.players.fair import Sight, copied
from ulam.players.view import Played, unseen
from ulam.rules.schema import Rules

MAX_GAME = 4000  # Moves, where turning an endless stock is none.
ROOT, NOW, NEXT = range(3)  # The rows of a seat's nodes.


class Seat(NamedTuple):
    plans: Array
    nodes: Array
    path: Array  # The moves made.
    dice: Array

    def imagined(self) -> "Seat":
        """A seat for guesses."""
        return Seat(copied(self.plans), self.nodes.copy(), np.empty_like(self.path), self.dice)


class Ending(NamedTuple):
    made: int  # The rows of the path that are in use.
    cards_out: int
    cards_home: int
    unseen: int


PlainEnding = tuple[int, int, int, int]  # As kernels return it.


def seat_at(sight: Sight, rules: Rules, start: Position) -> Seat:
    plans, root = sight.encode(rules, start, unseen(rules, start))
    path = np.empty((MAX_GAME, 2), np.int64)
    return Seat(plans, np.array([root] * 3), path, np.zeros(1, np.int64))


def played_at(sight: Sight, rules: Rules, start: Position, seat: Seat, ending: Ending) -> Played:
    path = seat.path[: ending.made]
    return Played(
        ending.cards_out == 0,
        ending.cards_home,
        lambda: sight.line_of(rules, start, seat.plans, seat.nodes[ROOT], path),
    )

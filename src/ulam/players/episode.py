"""One game of a compiled player, on the true cards or on a determinisation of the unseen ones."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, inline
from ulam.players.fair.encoding import INDEX, MOVE, Encoding, copied
from ulam.players.view import Played, unseen
from ulam.rules.schema import Rules
from ulam.search.core.best_first import copy_node

MAX_GAME = 4000  # Moves, where turning an endless stock is none.
ROOT, NOW, NEXT = range(3)  # The rows of an episode's nodes.
PlainStatus = tuple[int, int, int, int]  # As kernels return it.


class Status(NamedTuple):
    made: int  # The rows of the path that are in use.
    cards_out: int
    cards_home: int
    unseen: int


class Episode(NamedTuple):
    plans: Array
    nodes: Array
    path: Array  # The moves made.
    dice: Array

    @classmethod
    def at(
        cls, encoding: Encoding, rules: Rules, start: Position, knows_stock: bool = False
    ) -> "Episode":
        plans, root = encoding.encode(rules, start, unseen(rules, start, knows_stock))
        path = np.empty((MAX_GAME, 2), np.int64)
        return cls(plans, np.array([root] * 3), path, np.zeros(1, np.int64))

    def copy(self) -> "Episode":
        """It shares the dice."""
        return Episode(copied(self.plans), self.nodes.copy(), np.empty_like(self.path), self.dice)

    def played(self, encoding: Encoding, rules: Rules, start: Position, status: Status) -> Played:
        encoded = self.plans, self.nodes[ROOT], self.path[: status.made]
        won = status.cards_out == 0
        return Played(won, status.cards_home, lambda: encoding.line_of(rules, start, *encoded))


@cache
def steps_for(
    encoding: Encoding,
) -> tuple[Callable[..., None], Callable[..., None], Callable[..., PlainStatus]]:
    begin, unseen = encoding.begin, encoding.unseen
    cards_out, cards_home = encoding.cards_out, encoding.cards_home

    @inline
    def restart(episode: Episode) -> None:
        copy_node(episode.plans[0], episode.nodes[NOW], episode.nodes[ROOT])
        begin(episode.plans[0], episode.nodes[NOW])

    @inline
    def advance(episode: Episode, made: int, index: int) -> None:
        """Go to the position in NEXT, and write down the listed move that led there."""
        plan = episode.plans[0]
        episode.path[made, MOVE], episode.path[made, INDEX] = plan.moves[index], index
        copy_node(plan, episode.nodes[NOW], episode.nodes[NEXT])

    @inline
    def status_of(episode: Episode, made: int) -> PlainStatus:
        plan, node = episode.plans[0], episode.nodes[NOW]
        return (made, cards_out(plan, node), cards_home(plan, node), unseen(plan, node))

    return restart, advance, status_of

"""The beam of any game with piles, on one deal."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rulebook.book import BOUNDS, UNLIMITED
from ulam.rulebook.nodes import PASSES
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.search.core.limits import Found, Limits
from ulam.search.games.groups import beam
from ulam.search.games.groups.lines import unfold
from ulam.search.games.groups.plan import ALL_PRUNING, encode, weights_for
from ulam.search.games.groups.score import COVERING, LYING, UNIT
from ulam.search.games.groups.traits import LAST_PASS, PASS_TO_COME, has_stock_at_hand
from ulam.search.games.groups.turns import KEPT, Trail, run_beam, shared_out
from ulam.search.games.groups.weights import FINENESS, HEAP, as_numbers

SETUP = 500  # What starting a run costs, in positions.
SEEN_PER_WIDTH, MOST_SEEN = 1 << 9, 1 << 20
# A run's tolls, in the units of weights.toml, for a card that a home wants at once.
IN_A_HEAP, DEEP = 12, 10  # For its lying there, if so many cards lay on it.
UNDER_A_CARD = np.array([10, 10, 10, 2, 2])  # By role, for each card on it.


class _Arrays(NamedTuple):
    seen: Array
    heap: Array
    offers: Array
    words: Array


class GroupsBeam:
    first_width = 4

    def __init__(self, rules: Rules, start: Position) -> None:
        self.rules, self.start, self.weights = rules, start, weights_for(rules)
        self.plans, root = encode(rules, start, ALL_PRUNING)
        # With a limit on the passes, the stock is turned card by card to keep the stages apart.
        self.plans["at_hand"] &= self.plans["last_pass"] == UNLIMITED
        self.plans["turns_last"] = has_stock_at_hand(table_of(rules)) & ~self.plans["at_hand"]
        self.runs, self.outset = np.zeros(1, beam.RUN), Trail([], [root])

    def run(
        self, weights: Mapping[str, float], width: int, limits: Limits, trail: Trail
    ) -> tuple[Found, Trail]:
        arrays, run = self._arrays(limits.memory, width), self.runs[0]
        self.runs.view(np.int64)[:] = arrays.seen[:] = 0
        self.plans["weights"], run["width"] = as_numbers(weights), width
        arrays.words[0, :-1], run["work"] = trail.nodes[-1], SETUP + len(arrays.seen) // 64
        found, last = run_beam(beam.advance, (self.plans, self.runs, *arrays), run, limits)
        moves, nodes = beam.path_to(last, arrays.offers, arrays.words)
        return found, Trail(trail.moves + moves, [*trail.nodes, *nodes])

    def raise_tolls(self, closest: Array) -> None:
        plan, row = self.plans[0], closest.view(np.uint8)
        bounds = row[BOUNDS:][: plan["stock"] + 1].astype(np.int64)
        piles = np.repeat(np.arange(plan["stock"]), np.diff(bounds))
        faces, above = row[plan["cards_at"] :][: len(piles)], bounds[piles + 1] - 1
        above -= np.arange(len(piles))
        phase = PASS_TO_COME if closest[PASSES] < plan["last_pass"] else LAST_PASS
        roles = plan["role"][phase, piles]
        need = np.ldexp(UNIT * FINENESS, -self.runs["closest_due"][0, faces].astype(np.int32))
        need *= 1 - plan["is_goal"][piles]
        lying = IN_A_HEAP * (roles >= HEAP) * np.minimum(above + 1, DEEP) / DEEP
        tolls = KEPT * plan["tolls"]
        np.add.at(tolls, (roles, LYING, faces), need * lying)
        np.add.at(tolls, (roles, COVERING, faces), need * UNDER_A_CARD[roles] * (above > 0))
        plan["tolls"] = tolls

    def _arrays(self, memory: int, width: int) -> _Arrays:
        _, free = shared_out(memory, len(self.outset.nodes[0]))
        row, part = len(self.outset.nodes[0]) + 1, len(free) // 32
        seen = min(SEEN_PER_WIDTH << width.bit_length(), MOST_SEEN, 1 << part.bit_length() - 1)
        offers = free[2 * part :][: 10 * part].view(np.int32).reshape(-1, beam.OFFER_FIELDS)
        words = free[12 * part :][: 20 * part // row * row].reshape(-1, row)
        return _Arrays(free[:seen], free[part : 2 * part], offers, words)

    def line(self, moves: list[int]) -> Line:
        return unfold(self.rules, self.start, self.plans, self.outset.nodes[0], moves)

"""The beam of the game by counts, on one deal."""

from collections.abc import Mapping

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Found, Limits
from ulam.search.games.groups.counts import beam
from ulam.search.games.groups.counts.form import MOST_COPIES, form_at
from ulam.search.games.groups.counts.plan import CARDS, FACES, LEFT, NODE_WORDS, encode
from ulam.search.games.groups.counts.unfold import unfold
from ulam.search.games.groups.counts.weights import NAMES, TALON, WEIGHTS
from ulam.search.games.groups.turns import KEPT, Trail, run_beam, shared_out

SETUP = 1000  # What starting a run costs, in positions.
SEEN_PER_WIDTH, MOST_SEEN = 1 << 8, 1 << 20
# A run's tolls, in the units of weights.toml, for a card that a home wants at once.
IN_THE_TALON, UNDER_A_CARD = 12, 6


class CountsBeam:
    first_width = 8

    def __init__(self, rules: Rules, start: Position) -> None:
        form = form_at(rules, start)
        assert form
        # It builds no card round the corner, as only then is a win by counts a real one.
        self.rules, self.start, self.form = rules, start, form._replace(wraps=False)
        self.game = encode(rules, start, self.form)
        self.plans, self.outset = self.game.plans, Trail([], [self.game.root])
        plan, self.runs = self.plans[0], np.zeros(1, beam.RUN)
        # With a limit on the passes it taps, which keeps the layers apart, unless they're too many.
        layers = plan["last_pass"] * (plan["talon_size"] + 1) + CARDS
        plan["at_hand"] &= plan["is_endless"] or layers >= beam.LAYERS
        in_suit = "-in-suit" * (form.suits == "same-suit")
        if plan["at_hand"] or plan["last_pass"] > 1:
            self.kind = f"endless{in_suit}" if plan["at_hand"] else "passes"
        else:
            self.kind = f"one-pass{in_suit}" if plan["talon_size"] else "open"
        self.weights = WEIGHTS.tables[self.kind]

    def run(
        self, weights: Mapping[str, float], width: int, limits: Limits, trail: Trail
    ) -> tuple[Found, Trail]:
        (_, free), run = shared_out(limits.memory, NODE_WORDS), self.runs[0]
        part = len(free) // 8
        seen = free[
            : min(SEEN_PER_WIDTH << width.bit_length(), MOST_SEEN, 1 << part.bit_length() - 1)
        ]
        words = free[2 * part :][: 6 * part // NODE_WORDS * NODE_WORDS].reshape(-1, NODE_WORDS)
        self.runs.view(np.int64)[:] = seen[:] = 0
        self.plans["weights"] = [round(beam.FINENESS * weights.get(name, 0)) for name in NAMES]
        words[0], run["width"], run["work"] = trail.nodes[-1], width, SETUP
        arrays = self.plans, self.runs, seen, free[part : 2 * part], words
        found, last = run_beam(beam.advance, arrays, run, limits)
        moves, nodes = beam.path_to(last, words)
        return found, Trail(trail.moves + moves, [*trail.nodes, *nodes])

    def raise_tolls(self, closest: Array) -> None:
        """On the left cards that the homes would want soonest, and on those that cover them."""
        plan, left = self.plans[0], _as_flags(closest[LEFT:][:MOST_COPIES]).reshape(-1, FACES)
        out = (plan["deck"] - left.sum(0)).reshape(4, 16, 1)
        home = np.minimum.accumulate(out, axis=1).reshape(4, 1, 16)
        ahead = np.maximum(np.arange(16) - (home > out).sum(2), 0).reshape(-1)
        need = (beam.FINENESS * left * 0.5**ahead).reshape(-1)
        needed = np.flatnonzero(need > 0.1)
        covering = _as_flags(plan["under"]).reshape(CARDS, CARDS)[:, needed] @ need[needed]
        tolls = np.where(plan["role"] == TALON, IN_THE_TALON * need, UNDER_A_CARD * covering)
        plan["toll"] = KEPT * plan["toll"] + tolls

    def line(self, moves: list[int]) -> Line:
        return unfold(self.rules, self.start, self.form, self.game, moves)


def _as_flags(cards: Array) -> Array:
    return np.unpackbits(cards.astype("<i8").view(np.uint8), bitorder="little")

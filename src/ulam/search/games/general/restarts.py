"""With two decks, the general search takes turns with brief runs of itself under other weights."""

import itertools
from collections.abc import Iterator
from dataclasses import replace
from functools import partial

from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.traits import is_over_one_deck
from ulam.search.core.turns import Budget, take_turns
from ulam.search.core.variety import factors
from ulam.search.core.workspace import Found, Limits
from ulam.search.games.general.engine import ALL_PRUNING, GeneralSearch, search, search_encoded
from ulam.search.games.general.plan import encode

FIRST_RUN = 5_000  # Positions. Each later run has so many more.


class Restarts(GeneralSearch):
    def covers(self, rules: Rules, start: Position) -> bool:
        """With one deck, undecided deals are mostly lost, and restarts only delay the proof."""
        return super().covers(rules, start) and is_over_one_deck(rules)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        budget, prove = Budget(limits), partial(search, rules, start, moves=moves)
        return take_turns(prove, _runs(rules, start, budget, moves), budget)


def _runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    for run in itertools.count(1):
        plans, root = encode(rules, start, ALL_PRUNING)
        weights, left = plans["weights"][0], budget.left()
        weights[:] = (weights * factors(run, len(weights))).round()
        share = replace(left, states=min(run * FIRST_RUN, left.states))
        yield (found := search_encoded(rules, start, plans, root, share, moves))
        if found.states <= share.states:  # Memory or time ran out.
            return

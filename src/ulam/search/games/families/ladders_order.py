"""A loss in a game like Sir Tommy: every run is from ace to king, and a parked card only goes home.

The cards of a rank go home one after another, and the kth needs k of every lower rank home. So a
card under the kth of its own or a higher rank is at best the next after the kth of its own. If that
leaves more parked cards of a rank than places in the order, the position is lost.
"""

from functools import lru_cache

from ulam.jit import Array, Record, inner
from ulam.rules.schema import Rules
from ulam.search.core.model import rank_of
from ulam.search.games.families.stacks import NO_CARD, beneath, byte, top

RANKS = 13


@lru_cache(maxsize=64)
def has_one_order(rules: Rules) -> bool:
    plain = tuple(range(1, rules.deck.ranks + 1))
    is_still = (rules.tableau.build, rules.tableau.spaces) == ("none", "none")
    return is_still and all(run.ranks == plain for run in rules.ladders.each_run())


@inner
def is_out_of_order(plan: Record, node: Array) -> bool:
    if not plan.has_one_order:
        return False
    for rank in range(RANKS):
        plan.gone[rank] = 0
        for run in range(plan.runs):
            plan.gone[rank] += byte(node, plan.state + run) > rank
        plan.taken[rank] = 0
    for column in range(plan.columns):
        for rank in range(RANKS):
            plan.ahead[rank] = plan.gone[rank]
        card = top(plan, node, column)
        while card != NO_CARD:
            rank = rank_of(plan, card)
            place = plan.ahead[rank]
            for lower in range(rank + 1):
                plan.ahead[lower] = max(plan.ahead[lower], place + 1)
            # If the cards fit at all, they fit with each in the first free place.
            free = ~plan.taken[rank] >> place << place
            plan.taken[rank] |= free & -free
            if plan.taken[rank] >> plan.runs:
                return True
            card = beneath(node, card)
    return False

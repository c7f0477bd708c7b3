"""Rainbow's search: cyclic best-first over sets of cards."""

import math
from functools import cache

from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.jit import Array, Record, count_bits, inline
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck, Stock, Tableau
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.frontier import MOVE
from ulam.search.core.specialist import Specialist
from ulam.search.core.turns import Budget
from ulam.search.core.workspace import (
    ROOT,
    Found,
    Limits,
    run_slices,
    states_in,
    winning_path,
    workspace,
)
from ulam.search.games.rainbow.moves import (
    is_dead_end,
    list_moves,
    make_child,
    piles_in_use,
    settle,
    waste_of,
)
from ulam.search.games.rainbow.plan import HOME, LEFT, PLACE_BITS, TABLE, covers, encode
from ulam.search.games.rainbow.unfold import unfold

# A position's score, where lower is better. It affects the speed, never a verdict.
CARD_COST, RESERVE_COST, PILE_COST, WASTE_COST = 1, 4, 4, 6


def search(rules: Rules, start: Position, budget: Budget, moves: bool) -> Found:
    (plans, root), limits = encode(rules, start), budget.left()
    space = workspace(limits.memory, len(root))
    space.words[ROOT], space.progress["nodes"] = root, 0
    won = run_slices(lambda expansions: _advance(plans, None, *space, expansions), space, limits)
    path = space.links[winning_path(space), MOVE] if won and moves else None
    line = None if path is None else unfold(rules, start, plans, root, path)
    return Found(won, budget.states + states_in(space), line)


@cache
def _win_a_trivial_game() -> None:
    tableau = Tableau(piles=1, depth=1, build="any-suit", groups="runs")
    rules = Rules(deck=Deck(ranks=1), tableau=tableau, stock=Stock(to="waste", passes=1))
    search(rules, deal(rules, Dealer(), 1), Budget(Limits(math.inf, 1 << 25)), True)


@inline
def _begin(plan: Record, root: Array) -> bool:
    settle(plan, root)
    return bool(root[HOME] == plan.deck)


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    if node[HOME] == plan.deck:
        return WINNING, 0
    score = CARD_COST * count_bits(plan.deck ^ node[HOME]) + PILE_COST * piles_in_use(node)
    score += RESERVE_COST * (node[LEFT] >> PLACE_BITS)
    score += WASTE_COST * count_bits(waste_of(plan, node))
    return count_bits(node[TABLE] | node[HOME]), score


_advance = best_first(
    begin=_begin, list_moves=list_moves, make_child=make_child, rate=_rate, is_dead_end=is_dead_end
)
RAINBOW = Specialist(covers, search, _win_a_trivial_game)

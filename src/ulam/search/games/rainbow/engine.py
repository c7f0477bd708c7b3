"""Rainbow's search: cyclic best-first over sets of cards."""

from functools import partial

from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.jit import Array, Record, count_bits, inline
from ulam.rules.schema import Rules
from ulam.search.core.best_first import WINNING, best_first
from ulam.search.core.limits import Found, Limits
from ulam.search.core.sets_by_rank import face_in
from ulam.search.core.stages import WIN, Stage, afresh
from ulam.search.core.workspace import explore, states_in, winning_moves
from ulam.search.games.rainbow.moves import (
    in_full,
    is_dead_end,
    list_moves,
    make_child,
    piles_in_use,
    settle,
    waste_of,
)
from ulam.search.games.rainbow.plan import (
    HOME,
    LEFT,
    PLACE_BITS,
    TABLE,
    TO_HOME,
    covers,
    covers_wrapping,
    encode,
)
from ulam.search.lines.unfolding import Unfolding

# A position's score, where lower is better. It affects the speed, never a verdict.
CARD_COST, RESERVE_COST, PILE_COST, WASTE_COST = 1, 4, 4, 6


def search(rules: Rules, start: Position, limits: Limits, moves: bool, **narrowed: int) -> Found:
    """`narrowed` sets fields of the plan that forbid some moves, so that it proves no loss."""
    plans, root = encode(rules, start)
    for field, value in narrowed.items():
        plans[field] = value
    wraps = rules.tableau.wraps
    won, space = explore(_advance, plans, root, limits)
    if not (won and (moves or wraps)):
        return Found(won, states_in(space))
    line = Unfolding(rules, start)
    card_at = {face_in(rules, start, card): card for pile in start.piles.values() for card in pile}
    try:
        for move in in_full(plans, root, winning_moves(space)):
            play = line.send_home if move & TO_HOME else line.build
            play(card_at[move & 63])
        is_real = not wraps or line.referee.is_won(line.referee.replay(start, line.moves))
    except IllegalMove:
        is_real = False
    return Found(True, states_in(space), line) if is_real else Found(None, states_in(space))


@inline
def _begin(plan: Record, root: Array) -> bool:
    settle(plan, root)
    return bool(root[HOME] == plan.deck)


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    if node[HOME] == plan.deck:
        return WINNING, 0
    score = CARD_COST * count_bits(plan.deck ^ node[HOME]) + PILE_COST * piles_in_use(plan, node)
    score += RESERVE_COST * (node[LEFT] >> PLACE_BITS)
    score += WASTE_COST * count_bits(waste_of(plan, node))
    return count_bits(node[TABLE] | node[HOME]), score


_advance = best_first(
    begin=_begin, list_moves=list_moves, make_child=make_child, rate=_rate, is_dead_end=is_dead_end
)
RAINBOW = Stage("rainbow", covers, afresh(search))
RAINBOW_WITH_A_GAP = Stage(
    "rainbow with a gap", covers_wrapping, afresh(partial(search, keeps_a_gap=1)), WIN
)
RAINBOW_UNWRAPPED = Stage(
    "rainbow unwrapped", covers_wrapping, afresh(partial(search, corner=0)), WIN
)

"""The main loop, for either direction."""

from ulam.jit import Array, Record, as_bytes, inline, lowest_bit
from ulam.search.core.best_first import WINNING, best_first, copy_node
from ulam.search.core.node_bytes import byte, put
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.games.capped.moves import (
    bring_back_floors,
    cards_as_dealt,
    cards_on,
    first_place,
    list_moves,
    play,
)
from ulam.search.games.capped.passage import SHUT, heights_of
from ulam.search.games.capped.plan import NO_FACE, PLACES

# In the score, for each card: above a lower one of its suit, above any lower one by each rank up
# to four, above one that its foundation wants, and going backward, not where it begins.
SUIT_COST, RANK_COST, COVER_COST, ASTRAY_COST = 10, 5, 4, 10
PASSAGE_SHIFT = 4


@inline
def _begin(plan: Record, root: Array) -> bool:
    node = as_bytes(root)
    for place in range(2 * plan.faces):
        put(node, place, byte(plan.start, place))
    if plan.backward:
        for place in range(PLACES, plan.faces):
            put(node, place, 0)
            put(node, plan.faces + place, NO_FACE)
        for suit in range(plan.suits):
            put(node, suit, plan.ranks)
            bring_back_floors(plan, node, suit)
    return _rate(plan, root, root, 0)[0] == WINNING


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    play(plan, as_bytes(child), plan.moves[index])


@inline
def _to_go(plan: Record, words: Array) -> int:
    return int(plan.to_go[plan.backward, heights_of(as_bytes(words))])


@inline
def _is_shut(plan: Record, words: Array) -> bool:
    return _to_go(plan, words) == SHUT


@inline
def _rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
    node, cards, astray, score = as_bytes(child), 0, 0, _to_go(plan, child) >> PASSAGE_SHIFT
    for pile in range(plan.piles):
        height = cards_on(plan, node, pile)
        cards += height
        if plan.backward:
            astray += height - cards_as_dealt(plan, node, pile)
        else:
            score += _disorder(plan, node, pile, height)
    if not plan.backward:
        return 52 - cards if cards else WINNING, score
    is_first = astray == 0 and heights_of(node) == heights_of(plan.start)
    return WINNING if is_first else cards, score + ASTRAY_COST * astray


@inline
def _disorder(plan: Record, node: Array, pile: int, height: int) -> int:
    cost, face, beneath = 0, plan.floor[pile], 0
    for i in range(height):
        cost += COVER_COST * (height - i) * (face >> 2 == byte(node, face & 3))
        beneath, face = beneath | 1 << face, byte(node, plan.faces + first_place(plan, pile) + i)
        lower = beneath & (1 << (face & 60)) - 1
        if lower:
            cost += RANK_COST * min((face >> 2) - (lowest_bit(lower) >> 2), 4)
            cost += SUIT_COST * (lower & ONE_SUIT << (face & 3) != 0)
    return cost


advance = best_first(
    begin=_begin,
    list_moves=list_moves,
    make_child=_make_child,
    rate=_rate,
    is_dead_end=_is_shut,
)

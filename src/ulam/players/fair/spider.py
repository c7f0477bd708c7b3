"""The expert's encoding of games like Spider: that of piles, with fewer and longer moves.

A run of several suits moves at once where the spaces allow that, and the spaces are filled as a
part of dealing a row. A group is split only to join its suit, and only the first space is used.
So some wins are missed, and no search for a proof may use this encoding.
"""

from functools import partial

from ulam.deals.position import Position
from ulam.jit import Array, Record, as_bytes, inline, inner, lowest_bit
from ulam.players.fair import piles, spider_costs
from ulam.players.fair.encoding import extended
from ulam.players.fair.piles import is_tap
from ulam.players.fair.spider_costs import WEIGHTS, head_of, kind_of, pile_cost
from ulam.rules.schema import Rules
from ulam.rules.traits import uses_only
from ulam.search.core.best_first import copy_node
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.general import plan as general
from ulam.search.games.general.nodes import (
    face_of,
    foundation_at,
    move_of,
    rows_to_come,
    top,
    under,
)
from ulam.search.games.general.offers import offer
from ulam.search.games.general.plan import (
    FLOOR,
    FOUNDATION,
    NO_CARD,
    ON_HIDDEN,
    POINTER,
    RUNS,
    STOCK,
    UNDER,
)
from ulam.search.games.general.play import play
from ulam.search.games.general.score import cards_out

KEYS = """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.depths
    tableau.hidden tableau.face_down tableau.build tableau.groups tableau.spaces foundations.kind
    stock.to stock.size stock.needs_full_piles"""
MAX_PILES = 60
NO_SPACE = -1
PLAN = extended(general.PLAN, ("player_weights", WEIGHTS), *piles.MASKING, ("ending_in", "i8", 17))


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    return (
        uses_only(rules, KEYS)
        and (tableau.build, tableau.spaces) == ("any-suit", "any")
        and tableau.groups in ("same-suit", "runs")
        and rules.foundations.kind == "whole-suits"
        and rules.stock.to in ("tableau", "none")
        and tableau.piles <= MAX_PILES
        and not start.dealing
    )


@inner
def _list_moves(plan: Record, words: Array) -> int:
    node, spaces, space, plan.listed = as_bytes(words), 0, NO_SPACE, 0
    for rank in range(len(plan.ending_in)):
        plan.ending_in[rank] = 0
    for pile in range(plan.piles - 1, -1, -1):
        card = top(plan, node, pile)
        if card == NO_CARD:
            spaces, space = spaces + 1, pile
        else:
            plan.ending_in[face_of(plan, card) >> 2] |= 1 << pile
    most_groups = 32 if plan.groups == RUNS else 1 << min(spaces, 4)
    for pile in range(plan.piles):
        if top(plan, node, pile) != NO_CARD:
            _offer_pile(plan, node, pile, most_groups, space)
    if rows_to_come(plan, node) and (spaces == 0 or _may_deal(plan, node, spaces)):
        offer(plan, 0, STOCK, 0)
    return int(plan.listed)


@inline
def _offer_pile(plan: Record, node: Array, pile: int, most_groups: int, space: int) -> None:
    card, groups = top(plan, node, pile), 1
    low = face_of(plan, card)
    while groups <= most_groups:
        face, beneath = face_of(plan, card), under(node, card)
        lower = face_of(plan, beneath) if beneath < FLOOR else 0
        is_head, targets = lower != face + 4, plan.ending_in[(face >> 2) + 1]
        while targets:
            target, targets = lowest_bit(targets), targets & (targets - 1)
            if is_head or face_of(plan, top(plan, node, target)) == lower:
                offer(plan, card, pile, target)
        has_room = space != NO_SPACE and 2 * groups <= most_groups
        if is_head and has_room and not FLOOR <= beneath < ON_HIDDEN:
            offer(plan, card, pile, space)
        if groups == 1 and (face >> 2) - (low >> 2) == plan.ranks - 1:
            offer(plan, card, pile, FOUNDATION + foundation_at(plan, node, face & 3, 0))
        if lower >> 2 != (face >> 2) + 1:
            break
        card, groups = beneath, groups + is_head


@inner
def _may_deal(plan: Record, node: Array, spaces: int) -> bool:
    """Without showing a card, each face-up card that lies on another can fill a space."""
    spare = 0
    for card in range(plan.cards):
        spare += under(node, card) < FLOOR
    return spare >= spaces or not _must_fill(plan, node)


@inline
def _must_fill(plan: Record, node: Array) -> bool:
    on_table = cards_out(plan, node) - (plan.stock - byte(node, POINTER))
    return bool(plan.needs_full_piles and on_table >= plan.piles)


@inner
def _fill(plan: Record, node: Array, space: int) -> None:
    """With the cards whose move costs least."""
    best, least = 0, 1 << 40
    for pile in range(plan.piles):
        card = end = top(plan, node, pile)
        if end == NO_CARD:
            continue
        before, past = pile_cost(plan, node, end), under(node, head_of(plan, node, end))
        while card != past and under(node, card) < FLOOR:
            beneath = under(node, card)
            put(node, UNDER + card, FLOOR)
            cost = pile_cost(plan, node, end) + pile_cost(plan, node, beneath) - before
            put(node, UNDER + card, beneath)
            if cost < least:
                best, least = move_of(card, pile, space), cost
            card = beneath
    play(plan, node, best)


@inline
def _play(plan: Record, node: Array, move: int) -> None:
    if is_tap(move) and _must_fill(plan, node):
        for pile in range(plan.piles):
            if top(plan, node, pile) == NO_CARD:
                _fill(plan, node, pile)
    play(plan, node, move)


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    _play(plan, as_bytes(child), plan.moves[index])


@inline
def _cost(plan: Record, child: Array, parent: Array, afresh: bool) -> int:
    return spider_costs.cost_of(plan, as_bytes(child), as_bytes(parent), afresh)


@inline
def _stock_cost(plan: Record, node: Array) -> int:
    return spider_costs.stock_cost(plan, as_bytes(node))


SPIDER = piles.PILES._replace(
    kind_of=kind_of,
    encode=partial(piles.encode, PLAN, kind_of),
    line_of=piles.line_maker(_play),
    list_moves=_list_moves,
    make_child=_make_child,
    cost=_cost,
    stock_cost=_stock_cost,
)

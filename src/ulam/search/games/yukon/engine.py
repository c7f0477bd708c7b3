"""Yukon's search: cyclic best-first over sets of cards."""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.traits import uses_only
from ulam.search.core.best_first import WINNING, best_first, copy_node
from ulam.search.core.frontier import MOVE
from ulam.search.core.limits import Found, Limits
from ulam.search.core.sets_by_suit import card_at
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import Workspace, explore, mixed, states_in, winning_path
from ulam.search.games.yukon.dead_ends import is_dead_end
from ulam.search.games.yukon.moves import list_moves
from ulam.search.games.yukon.plan import (
    COVERED,
    HOME,
    NOT_REAL,
    SENT,
    SIDES,
    TO_HOME,
    TO_SPACE,
    UNMOVED,
    encode,
)
from ulam.search.games.yukon.play import play, settle
from ulam.search.lines.unfolding import Unfolding

KEYS = """deck.ranks tableau.piles tableau.depth tableau.depths tableau.hidden tableau.face_down
    tableau.groups tableau.spaces foundations.laid_out"""
DECK = 52
# A position's score, where lower is better. It affects the speed, never a verdict.
HIDDEN_COST, RIDER_COST, CARRIER_COST, FLOOR_COST, NOT_REAL_COST = 4, 2, 1, 2, 40


def covers(rules: Rules, start: Position) -> bool:
    is_yukon = (rules.tableau.groups, rules.tableau.spaces) == ("any", "kings")
    return is_yukon and uses_only(rules, KEYS)


def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    """A position that only the easier game is seen to win stays undecided."""
    plans, root = encode(rules, start)
    won, space = explore(_advance, plans, root, limits)
    if won is False and plans["has_hope"]:
        won = None
    line = _unfold(rules, start, plans, root, space) if won and moves else None
    return Found(won, states_in(space), line)


def _unfold(rules: Rules, start: Position, plans: Array, root: list[int], space: Workspace) -> Line:
    line, node, path = Unfolding(rules, start), np.array(root), winning_path(space)
    steps = zip(space.links[path, MOVE].tolist(), space.words[path, SENT].tolist(), strict=True)
    for move, sent in [(TO_HOME, 0), *steps]:  # The first only makes the safe moves.
        for bit, target in plans["log"][0, : _logged_steps(plans, node, move, sent)].tolist():
            if target == TO_HOME:
                line.send_home(card_at(bit))
            else:
                line.put_on(card_at(bit), None if target == TO_SPACE else card_at(target))
    line.finish()
    return line


@kernel
def _logged_steps(plans: Array, node: Array, move: int, sent: int) -> int:
    plan = plans[0]
    plan.logged = 0
    play(plan, node, move, sent)
    return int(plan.logged)


@inline
def _begin(plan: Record, root: Array) -> bool:
    settle(plan, root)
    return not root[COVERED]


@inline
def _make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
    copy_node(plan, child, parent)
    play(plan, child, plan.moves[index], plan.sent[index])


@inline
def _rate(plan: Record, node: Array, parent: Array, depth: int) -> tuple[int, int]:
    unmoved, covered, is_real = node[UNMOVED], node[COVERED], node[SIDES] != NOT_REAL
    if not covered:
        if is_real:
            return WINNING, 0
        plan.has_hope = True
    riders = plan.deck & ~unmoved & ~node[HOME]
    score = HIDDEN_COST * count_bits(covered & plan.face_down) + NOT_REAL_COST * (not is_real)
    score += RIDER_COST * count_bits(riders) + CARRIER_COST * count_bits(riders & covered)
    return DECK - count_bits(unmoved), score + FLOOR_COST * count_bits(unmoved & plan.floors)


@inline
def _hash(plan: Record, node: Array) -> int:
    return mixed(mixed(0, node[UNMOVED]), 0)


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    leads_there = known[UNMOVED] == node[UNMOVED] and not known[HOME] & ~node[HOME]
    return bool(leads_there and (known[SIDES] != NOT_REAL or node[SIDES] == NOT_REAL))


_advance = best_first(
    begin=_begin,
    list_moves=list_moves,
    make_child=_make_child,
    rate=_rate,
    hash_of=_hash,
    stands_for=_stands_for,
    is_dead_end=is_dead_end,
)
YUKON = Stage("yukon", covers, afresh(search))

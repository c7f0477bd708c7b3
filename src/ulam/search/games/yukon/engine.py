"""Yukon's search: cyclic best-first over sets of cards."""

import time
from dataclasses import replace
from functools import cache

import numpy as np

from ulam.cards import rank
from ulam.deals.layout import deal
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.jit import Array, Record, count_bits, inline, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck, Tableau
from ulam.rules.traits import uses_only
from ulam.search.core.best_first import WINNING, best_first, copy_node
from ulam.search.core.frontier import MOVE
from ulam.search.core.protocol import Search
from ulam.search.core.workspace import (
    ROOT,
    Found,
    Limits,
    mixed,
    run_slices,
    states_in,
    winning_path,
    workspace,
)
from ulam.search.games.klondike.masks import card_at
from ulam.search.games.yukon.dead_ends import is_dead_end
from ulam.search.games.yukon.moves import list_moves
from ulam.search.games.yukon.plan import (
    COVERED,
    HOME,
    NODE_WORDS,
    NOT_REAL,
    SENT,
    SIDES,
    TO_HOME,
    TO_SPACE,
    UNMOVED,
    encode,
)
from ulam.search.games.yukon.play import play, settle

KEYS = """deck.ranks tableau.piles tableau.depth tableau.depths tableau.hidden tableau.face_down
    tableau.groups tableau.spaces foundations.laid_out"""
DECK = 52
# A position's score, where lower is better. It affects the speed, never a verdict.
HIDDEN_COST, RIDER_COST, CARRIER_COST, FLOOR_COST, NOT_REAL_COST = 4, 2, 1, 2, 40


class YukonSearch:
    def __init__(self, complete: Search) -> None:
        self.complete = complete  # For a position that only the easier game is seen to win.

    def covers(self, rules: Rules, start: Position) -> bool:
        is_yukon = (rules.tableau.groups, rules.tableau.spaces) == ("any", "kings")
        return is_yukon and uses_only(rules, KEYS)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        plans, root = encode(rules, start)
        space, began = workspace(limits.memory, NODE_WORDS), time.monotonic()
        space.words[ROOT], space.progress["nodes"] = root, 0
        won = run_slices(lambda budget: _advance(plans, None, *space, budget), space, limits)
        states = states_in(space)
        if won is False and plans["has_hope"]:
            del space
            left = limits.after(time.monotonic() - began, states)
            self.complete.warm_up(rules, start)  # Few deals get here, so it waits until one does.
            found = self.complete.search(rules, start, left, moves)
            return replace(found, states=states + found.states)
        if not (won and moves):
            return Found(won, states)
        path = winning_path(space)
        steps = zip(space.links[path, MOVE].tolist(), space.words[path, SENT].tolist(), strict=True)
        return Found(True, states, _unfold(rules, start, plans, root, [*steps]))

    def warm_up(self, rules: Rules, start: Position) -> None:
        _win_a_trivial_game(self)


@cache
def _win_a_trivial_game(search: YukonSearch) -> None:
    tableau = Tableau(piles=1, depth=4, groups="any", spaces="kings")
    rules = Rules(deck=Deck(ranks=1), tableau=tableau)
    search.search(rules, deal(rules, Dealer(), 1), Limits(1, 1 << 25), True)


def _unfold(
    rules: Rules, start: Position, plans: Array, root: list[int], path: list[tuple[int, int]]
) -> Line:
    line, node = Line(rules, start, is_draft=True), np.array(root)
    piles = {name: line.position.piles[name] for name in line.referee.names["T"]}
    for move, sent in [(TO_HOME, 0), *path]:  # The first only makes the safe moves.
        for bit, target in plans["log"][0, : _logged_steps(plans, node, move, sent)].tolist():
            card = card_at(bit)
            source = next(name for name, pile in piles.items() if card in pile)
            if target == TO_HOME:
                line.move(source, "F")
            else:
                top = [] if target == TO_SPACE else [card_at(target)]
                place = next(name for name, pile in piles.items() if pile[-1:] == top)
                line.move(source, place, len(piles[source]) - piles[source].index(card))
    # No card is covered now, so every pile is a run.
    while left := [name for name, pile in piles.items() if pile]:
        line.move(min(left, key=lambda name: rank(piles[name][-1])), "F")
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

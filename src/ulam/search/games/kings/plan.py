"""A plan for what never changes, and the first position's node.

A pile begins as a stack of runs, and its height is how many of them still have their first card in
place. A node is a row of words:

    0 and 1         a byte for each pile's height
    HOME            the foundations, as a bag of `core/sets_by_rank.py`
    CELLS           the cells, as a bag
    RUNS + pile     the faces of the pile's top run
"""

import numpy as np

from ulam.cards import Card, is_red, rank
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.model import faces, new_plan, plan_type

KEYS = """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.depths tableau.deal
    tableau.groups tableau.spaces foundations.laid_out foundations.removable cells.count
    cells.filled"""
MAX_PILES, MAX_CELLS, MAX_HEIGHT = 16, 32, 104
HOME, CELLS, RUNS = 2, 4, 6
A_CELL, A_FOUNDATION = MAX_PILES, MAX_PILES + 1  # In place of a pile.
PLAN = plan_type(
    "piles cells removable kings logged",
    ("runs", np.int64, (MAX_PILES, MAX_HEIGHT + 1)),  # The top run at each height, as it begins.
    ("log", np.int32, (256, 3)),  # The source, target and face of each step of the last move.
    ("choices", np.int64, (10, 4)),  # Scratch for `counted.py`, where each foundation adds a row.
)


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    return (
        (tableau.groups, tableau.spaces) == ("runs", "none")
        and uses_only(rules, KEYS)
        and rules.deck.copies <= 2
        and tableau.piles <= MAX_PILES
        and rules.cells.count <= MAX_CELLS
    )


def encode(rules: Rules, start: Position) -> tuple[Array, Array]:
    piles = [_runs(pile) for pile in start.of_kind(Kind.TABLEAU)]
    plans = new_plan(
        PLAN,
        [],
        node_words=RUNS + len(piles),
        piles=len(piles),
        cells=rules.cells.count,
        removable=rules.foundations.removable,
        kings=15 << 4 * (rules.deck.ranks - 1),
    )
    bags = [*_bag(start.of_kind(Kind.FOUNDATION)), *_bag(start.of_kind(Kind.CELL))]
    root = np.array([0, 0, *bags, *[runs[-1] for runs in piles]])
    for pile, runs in enumerate(piles):
        plans["runs"][0, pile, : len(runs)], root.view(np.uint8)[pile] = runs, len(runs) - 1
    return plans, root


def _runs(pile: list[Card]) -> list[int]:
    runs = [0]
    for lower, card, face in zip([0, *pile], pile, faces(pile), strict=False):
        if rank(lower) != rank(card) + 1 or is_red(lower) == is_red(card):
            runs.append(0)
        runs[-1] |= 1 << face
    return runs


def _bag(piles: list[list[Card]]) -> tuple[int, int]:
    once, twice = 0, 0
    for face in faces([card for pile in piles for card in pile]):
        once, twice = once | 1 << face, twice | once & 1 << face
    return once, twice

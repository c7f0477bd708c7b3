"""How the beam ranks positions. The weights affect its speed, never a verdict."""

from typing import Any, NamedTuple

import numpy as np

from ulam.rules.schema import Rules
from ulam.rules.traits import is_over_one_deck
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.core.weights import WeightsFile, factors

WEIGHTS = WeightsFile(__file__)
MAX_CARDS = 216
# How a card lies: on one that it moves with, on one that it only fits, on any other, on a
# tableau's floor, in the waste of the last pass, or elsewhere outside the tableau.
JOINED, BUILT, BREAK, ON_FLOOR, IN_WASTE, ASIDE = LINKS = range(6)
# Where an offer waits: see `loop.py`.
SAME_LEVEL, NEXT_LEVEL, NEXT_PHASE = range(3)
TABLES = [
    ("costs", np.int32, (len(LINKS), 64)),  # By link and face.
    ("loads", np.int64, len(LINKS)),
    ("blocked", np.int64, (2, 64)),  # By face: two sets of faces that it had better not lie above.
    ("blocking", np.int32, (len(LINKS), 2, 64)),  # By link, set, and how many of the set it does.
    ("load_costs", np.int32, 8 * MAX_CARDS),
    ("space_costs", np.int64, 32),
    ("steps", np.int64, (2, len(LINKS), len(LINKS))),  # By stock left, old link and new link.
]


class Weights(NamedTuple):
    """Costs, where lower is better. A pile's load counts the moves that would clear it."""

    card: float = 0  # For each card in play.
    built: float = 0
    broken: float = 0
    broken_rank: float = 0  # More for a king, by so much, than for an ace.
    broken_king: float = 0
    floor: float = 0  # For a pile that does not begin with a king.
    floor_rank: float = 0  # More for an ace than for a queen.
    load: float = 0  # For a pile with an endless load,
    half_load: float = 2  # and the load that costs half as much.
    built_load: float = 4  # In quarters of a move.
    space: float = 0  # The gain from the first space,
    more_spaces: float = 0  # and from each further one.
    # A card blocks those beneath it that must go home first, or in a game of whole suits, its
    # hosts. Each weight is for blocking any, and with `_each` for every one.
    suit: float = 0
    suit_each: float = 0
    rank: float = 0  # The same in all suits.
    rank_each: float = 0
    built_blocks: float = 0  # The percentage of these that a built card pays.
    waste: float = 0
    waste_rank: float = 0
    waste_suit: float = 0
    waste_suit_each: float = 0
    waste_any: float = 0
    waste_each: float = 0
    waste_heads: float = 0  # See waste.py.
    aside: float = 0
    cluster: float = 100  # The percentage of the root of the width that one cluster may fill.
    variety: float = 100  # The percentage of the usual change from run to run.
    patience: float = 10  # The levels without a better score after which a phase ends.
    # If the moves are wanted and not just a verdict: the cost of each one made, and the least
    # width after the first run, as a narrow one then seldom wins.
    per_move: float = 0
    least_width: float = 0
    early_steps: float = 1
    late_steps: float = 2


STEADY = """half_load built_load waste_heads variety patience per_move least_width
    early_steps late_steps""".split()
VARIED = [name for name in Weights._fields if name not in STEADY]
NOISE = 100  # About four times the usual change in one card's cost.


def _moves_by_suit(rules: Rules) -> bool:
    """As the beam plays it. In groups of piles it takes only games of whole runs."""
    groups, is_whole = rules.tableau.groups, rules.foundations.kind != "cards"
    return bool(rules.layout) or groups == "same-suit" or (groups == "runs" and is_whole)


def family_of(rules: Rules) -> str:
    """Games that share a set of weights."""
    to = rules.stock.to
    if rules.foundations.kind != "cards" or _moves_by_suit(rules):
        if to == "tableau" and not is_over_one_deck(rules):
            return "one-deck-with-rows"
        return "whole-suits" if to == "none" else "whole-suits-with-stock"
    if rules.tableau.groups == "any":
        return "any-groups"
    if rules.cells.count and not rules.cells.waiving:
        return "cells"
    if to != "waste":
        return "open"
    return "waste-in-suit" if rules.tableau.build == "same-suit" else "waste"


def weights_for(rules: Rules) -> Weights:
    return Weights(**WEIGHTS.tables[family_of(rules)])


def tables(rules: Rules, weights: Weights, run: int) -> dict[str, Any]:
    """The weights, as the kernels look them up. Each run varies them, and each card's costs."""
    varied = np.array(factors(run, len(VARIED) + len(LINKS) * 64))
    varied += (varied - 1) * (min(weights.variety, 100) / 100 - 1)
    changes = zip(VARIED, varied, strict=False)
    w = weights._replace(**{name: getattr(weights, name) * by for name, by in changes})
    rank, count, last = np.arange(64) >> 2, np.arange(64), rules.deck.ranks - 1
    height, is_king, some = rank / max(last, 1), rank == last, np.minimum(count, 1)
    costs = np.full((len(LINKS), 64), float(w.card))
    costs[BUILT] += w.built
    costs[BREAK] += w.broken + w.broken_rank * height + w.broken_king * is_king
    costs[ON_FLOOR] += (w.floor + w.floor_rank * (1 - height)) * ~is_king
    costs[IN_WASTE] += w.waste + w.waste_rank * height
    costs[ASIDE] += w.aside
    noise = varied[len(VARIED) :].reshape(costs.shape)
    costs += NOISE * (noise - 1) / (noise + 1)
    blocking = np.zeros((len(LINKS), 2, 64))
    blocking[BREAK] = w.suit * some + w.suit_each * count, w.rank * some + w.rank_each * count
    blocking[IN_WASTE, 0] = w.waste_suit * some + w.waste_suit_each * count
    blocking[IN_WASTE, 1] = w.waste_any * some + w.waste_each * count
    if not _moves_by_suit(rules):
        blocking[JOINED] = blocking[BUILT] = blocking[BREAK] * w.built_blocks / 100
        blocked = (1 << 4 * rank) - 1
    else:
        blocked = 15 << 4 * np.minimum(rank + 1, 14)
    load, spaces = np.arange(8 * MAX_CARDS) / 4, np.arange(32)
    steps = np.zeros((2, len(LINKS), len(LINKS)), np.int64)
    for stock_left, mode in enumerate((w.late_steps, w.early_steps)):
        if mode >= 1:
            steps[stock_left, [BREAK, IN_WASTE, ASIDE]] = NEXT_LEVEL
        if mode >= 2:
            steps[stock_left, [BUILT, ON_FLOOR], JOINED] = NEXT_LEVEL
        if mode >= 3:
            steps[stock_left] = NEXT_LEVEL
    return {
        "costs": costs,
        "loads": [0, min(max(round(w.built_load), 0), 7), 4, 4, 0, 0],
        "blocked": [blocked & ONE_SUIT << (count & 3), blocked],
        "blocking": blocking,
        "load_costs": w.load * load / (load + max(w.half_load, 0.1)),
        "space_costs": -w.space * np.minimum(spaces, 1) - w.more_spaces * np.maximum(spaces - 1, 0),
        "waste_heads": w.waste_heads,
        "steps": steps,
    }

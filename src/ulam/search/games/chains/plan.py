"""The rules that the search plays, and its encoding of a position. `game.py` has the terms."""

import numpy as np

from ulam import cards
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.records import record
from ulam.search.core.weights import WeightsFile, factors

KEYS = """deck.suits deck.ranks deck.copies tableau.piles tableau.depth tableau.depths
    tableau.build tableau.groups foundations.base foundations.laid_out stock.to stock.size"""
MAX_PILES = MAX_DEPTH = 15  # So that the depths fit in a word, in four bits each.
MAX_CARDS = 104
WASTE, TURN, NO_SOURCE = range(MAX_PILES, MAX_PILES + 3)  # Sources of a move, beside the piles.
NOISE = 40  # About four times the usual change in one card's cost from run to run.
WEIGHTS = WeightsFile(__file__)

PLAN = record(
    " ".join(["piles cards first_turn deck depths home once twice", *WEIGHTS.tables["chains"]]),
    ("noise", np.int64, (2, 64)),  # By face: a further cost, if it is fixed or in the waste.
    ("stock", np.int64, MAX_CARDS),  # The waste from the bottom, then the stock from the top.
    # By pile and depth: the top fixed card, and its cost with those beneath. Then the cards
    # that come loose when it leaves, and by how much the depths fall.
    *[(name, np.int64, (MAX_PILES, MAX_DEPTH + 1)) for name in "top cost frees fall".split()],
    ("logged", np.int64),
    ("log", np.int64, (3 * MAX_CARDS, 2)),  # A source, and the higher foundations for it.
)


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    return (
        uses_only(rules, KEYS)
        and (rules.deck.copies, tableau.build, tableau.groups) == (2, "same-suit", "runs")
        and rules.stock.to == "waste"
        and rules.deck.size <= MAX_CARDS
        and 0 < tableau.piles <= MAX_PILES
        and not start.hidden
        and all(fixed_depth(pile) <= MAX_DEPTH for pile in faces_by_pile(rules, start))
    )


def face_of(rules: Rules, start: Position, card: int) -> int:
    return 1 << 16 * cards.suit(card) + (cards.rank(card) - start.base) % rules.deck.ranks


def faces_by_pile(rules: Rules, start: Position) -> list[list[int]]:
    return [[face_of(rules, start, card) for card in pile] for pile in start.of_kind(Kind.TABLEAU)]


def fixed_depth(pile: list[int]) -> int:
    """How many cards there are up to the highest that lies on no host and no floor."""
    return max((n + 1 for n in range(1, len(pile)) if pile[n - 1] != pile[n] << 1), default=0)


def encode(rules: Rules, start: Position) -> Array:
    plans, piles = np.zeros(1, PLAN), faces_by_pile(rules, start)
    plan, waste = plans[0], start.piles[Kind.WASTE]
    stock = [face_of(rules, start, card) for card in (*waste, *start.piles[Kind.STOCK][::-1])]
    plan["piles"], plan["cards"], plan["first_turn"] = len(piles), len(stock), len(waste)
    plan["stock"][: len(stock)] = stock
    plan["deck"] = sum((1 << rules.deck.ranks) - 1 << 16 * suit for suit in range(rules.deck.suits))
    freed = [face_of(rules, start, c) for pile in start.of_kind(Kind.FOUNDATION) for c in pile]
    plan["home"] = sum(set(freed))
    for index, pile in enumerate(piles):
        deepest = fixed_depth(pile)
        plan["depths"] += deepest << 4 * index
        plan["top"][index, 1 : deepest + 1] = pile[:deepest]
        freed += pile[deepest:]
        for depth in range(1, deepest + 1):
            left = fixed_depth(pile[: depth - 1])
            plan["frees"][index, depth] = sum(pile[left : depth - 1])
            plan["fall"][index, depth] = depth - left << 4 * index
    plan["once"] = sum(set(freed))
    plan["twice"] = sum(freed) - int(plan["once"])
    return plans


def weigh(plans: Array, run: int) -> None:
    """Each run but the first varies the weights, and each card's costs."""
    weights = WEIGHTS.tables["chains"]
    varied = np.array(factors(run, len(weights) + 128))
    for (name, weight), factor in zip(weights.items(), varied, strict=False):
        plans[name] = round(weight * (1 + factor) / 2)
    noise = varied[len(weights) :].reshape(2, 64)
    plans["noise"] = NOISE * (noise - 1) / (noise + 1)

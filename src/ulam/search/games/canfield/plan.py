"""Canfield's encoding. Sets of cards are those of `core/sets_by_suit.py`, counted from the base.

A node is five words:

    TABLE, BOTTOMS, HOME    the cards in the tableau, those that begin its piles, and those home
    STOCK                   the cards in the waste and the stock, by their places in `plan.stock`
    CLOCK                   the waste's size, plus RESERVED for each card in the reserve

A node doesn't say which of two twins a card lies on. If one twin is bare, the run can cross to it
at any time. If neither is, the same moves are open either way. Where only whole piles move, no run
can cross, and a sixth word says it:

    CROSSED                 the cards that lie on the twin of the host that `hosts_of` gives
"""

from itertools import pairwise

import numpy as np

from ulam import cards
from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.probe import MAX_CHILDREN
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import bit_of

TABLE, BOTTOMS, HOME, STOCK, CLOCK, CROSSED = range(6)
RESERVED = 64
MAX_MOVES = 256
# A move is a card's bit | its target << 8 | its place in `plan.stock` << 16, or NOT_IN_STOCK.
TO_HOME, TO_HOST, TO_SPACE, TO_CROSSED_HOST = range(4)
NOT_IN_STOCK = 63
# `target` is how many cards home are worth finding. With `seeks_cards` it rises as they are found.
PLAN = record(
    "node_words deck piles draw is_strict splits listed target seeks_cards wasted",
    ("stock", np.int64, 64),  # The bit of each card, in the order in which they are turned.
    ("reserve", np.int64, 64),  # By the reserve's size: its top card, as a mask.
    ("moves", np.int32, MAX_MOVES),
    ("hashes", np.int64, MAX_MOVES),
    ("options", np.int64, 64),  # This and the children serve `at_hand.py`.
    ("children", np.int64, (MAX_CHILDREN, 5)),
)


def bit_from_base(rules: Rules, position: Position, card: Card) -> int:
    rank = (cards.rank(card) - position.base) % rules.deck.ranks + 1
    return bit_of(cards.card(rank, cards.suit(card)))


def encode(rules: Rules, position: Position) -> tuple[Array, list[int]]:
    """The plan, and the position's node."""
    bits = {
        name: [bit_from_base(rules, position, card) for card in pile]
        for name, pile in position.piles.items()
    }

    def mask(kind: Kind, most: int | None = None) -> int:
        return sum(1 << bit for name in position.shape.names[kind] for bit in bits[name][:most])

    stock, reserve = bits["W"] + bits["S"][::-1], [0, *(1 << bit for bit in bits["R1"])]
    plans = np.zeros(1, PLAN)
    plan = plans[0]
    plan["is_strict"] = is_strict = rules.tableau.groups == "whole-pile"
    plan["node_words"], plan["target"] = CROSSED + is_strict, rules.deck.size
    plan["piles"], plan["draw"] = rules.tableau.piles, rules.stock.draw
    plan["splits"] = rules.tableau.spaces == "reserve-then-any" and not is_strict
    plan["deck"] = sum(1 << bit for pile in bits.values() for bit in pile)
    plan["stock"][: len(stock)], plan["reserve"][: len(reserve)] = stock, reserve
    table, bottoms, home = mask(Kind.TABLEAU), mask(Kind.TABLEAU, 1), mask(Kind.FOUNDATION)
    clock = len(bits["W"]) + RESERVED * len(bits["R1"])
    pairs = (pair for name in position.shape.names[Kind.TABLEAU] for pair in pairwise(bits[name]))
    crossed = sum(1 << upper for lower, upper in pairs if lower != (upper + 17) % 64)
    return plans, [table, bottoms, home, (1 << len(stock)) - 1, clock, *[crossed] * is_strict]

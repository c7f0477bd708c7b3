"""Rainbow's encoding. Every pile is one run, so a node is a few sets of `core/sets_by_rank.py`:

    TABLE       the cards in the tableau
    BOTTOMS     those that begin its piles, while the reserve has cards
    LEFT        the cards in the waste and the stock, by their places in `plan.stock`, plus RESERVED
                for each card in the reserve
    HOME        the cards at home, which follow from the rest

A node doesn't say which card lies on which. While some card of a rank is bare, the run on any other
can cross to it. While none is, the same moves are open either way.

Once the reserve is out, piles can be joined and split at will, and a node doesn't say where they
begin. It stands for as few piles as its cards can make.

Where ranks wrap, a pile may hold a rank twice, and no run can cross to its own top card. The nodes
then allow every real move and a few more, so a loss is proved, but a win only by its replay. They
are exact again while some rank is missing from the tableau, which `keeps_a_gap` demands.
"""

from itertools import accumulate

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.model import new_plan, plan_type
from ulam.search.core.runs import holds_only_runs
from ulam.search.core.sets_by_rank import ACES, ONE_SUIT, face_in

KEYS = """deck.suits deck.ranks tableau.piles tableau.depth tableau.depths tableau.build
    tableau.groups tableau.spaces foundations.base foundations.laid_out stock.to stock.size
    tableau.wraps stock.passes reserve.size reserve.stacked"""
TABLE, BOTTOMS, LEFT, HOME = range(4)
PLACE_BITS = 52
RESERVED = 1 << PLACE_BITS
# A move is a card's face | TO_HOME or not | its place in `plan.stock` << 8, or NOT_IN_STOCK.
TO_HOME = 64
NOT_IN_STOCK = 63
PLAN = plan_type(
    # `last_rank` is that rank's first face, and `corner` is ACES if ranks wrap, or else 0.
    "deck piles turned last_rank corner keeps_a_gap",
    ("stock", np.int64, 64),  # Each card as a set, in the order in which they are turned.
    ("turned_by", np.int64, 64),  # By place: the cards up to it.
    ("barred", np.int64, 64),  # By place: the places of its card and the higher ones of its suit.
    ("reserve", np.int64, 64),  # By the reserve's size: its top card, as a set.
)


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    return (
        (tableau.build, tableau.groups) == ("any-suit", "runs")
        and tableau.spaces == ("reserve-then-any" if rules.reserve.size else "any")
        and (rules.stock.to, rules.stock.passes) == ("waste", start.passes)
        and uses_only(rules, KEYS)
        and holds_only_runs(rules, start)
    )


def covers_wrapping(rules: Rules, start: Position) -> bool:
    return rules.tableau.wraps and covers(rules, start)


def encode(rules: Rules, start: Position) -> tuple[Array, Array]:
    """The plan, and the position's node."""

    def sets(kind: Kind, most: int | None = None) -> list[int]:
        piles = start.of_kind(kind)
        return [1 << face_in(rules, start, card) for pile in piles for card in pile[:most]]

    waste, reserve = sets(Kind.WASTE), sets(Kind.RESERVE)
    stock = waste + sets(Kind.STOCK)[::-1]
    table, home = sum(sets(Kind.TABLEAU)), sum(sets(Kind.FOUNDATION))
    plans = new_plan(
        PLAN,
        [],
        key_words=HOME,
        node_words=HOME + 1,
        cards=len(stock),
        deck=table + home + sum(stock + reserve),
        piles=rules.tableau.piles,
        last_rank=4 * (rules.deck.ranks - 1),
        corner=ACES * rules.tableau.wraps,
        turned=len(waste),
        stock=stock,
        turned_by=[*accumulate(stock)],
        barred=[
            sum(1 << place for place, other in enumerate(stock) if other & card * ONE_SUIT)
            for card in stock
        ],
        reserve=[0, *reserve],
    )
    bottoms = sum(sets(Kind.TABLEAU, 1)) if reserve else 0
    return plans, np.array([table, bottoms, (1 << len(stock)) - 1 + RESERVED * len(reserve), home])

"""The encoding for games built in suit, where a card's place follows from a few sets of cards.

A set is a mask of `core/sets_by_suit.py`, so a card's neighbours in its suit are one bit away. A
card is `dealt` while it lies in a pile where the search found it, and `moved` from then until it
goes home. A node is these words, of which the first four make the key:

    DEALT, HOME
    FLOORED     the moved cards that start a pile
    ON_LOWER    those that are built on the card a rank lower
    TOPS        each pile's last dealt card
    BURDEN      what the dealt cards cost, for the score
"""

from functools import lru_cache

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, lowest_bit
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import ACES, bit_of

DEALT, HOME, FLOORED, ON_LOWER, TOPS, BURDEN = range(6)
KEY_WORDS, NODE_WORDS = 4, 6
MAX_MOVES = 160  # Three for each card.
PLAN = record(
    # `starts` are the cards that may fill a space. `floors` marks where each pile begins in `row`.
    "deck starts piles cells goes_up floors in_piles row_length key_words node_words",
    ("row", np.int64, 52),  # The cards of the piles, each from its floor up, and then the cells'.
    ("beneath", np.int64, 64),  # By dealt card: the one that it lies on, as a set.
    ("burden", np.int64, 64),
    ("moves", np.int64, MAX_MOVES),
    ("hashes", np.int64, MAX_MOVES),
)
_HONOURED = """deck.suits deck.ranks tableau.piles tableau.depth tableau.depths tableau.hidden
    tableau.face_down tableau.deal tableau.build tableau.direction tableau.spaces
    foundations.laid_out foundations.removable cells.count cells.filled"""


@lru_cache(maxsize=64)
def covers(rules: Rules) -> bool:
    """Building down with no cell is left to the safe builds of the general search."""
    tableau = rules.tableau
    return (
        uses_only(rules, _HONOURED)
        and tableau.piles > 0
        and tableau.build == "same-suit"
        and tableau.spaces in ("any", "kings", "none")
        and (tableau.direction == "down") == (rules.cells.count > 0)
    )


def in_row_order(like: Position, piles: dict[str, list[int]]) -> list[int]:
    names = like.shape.names
    return [each for name in (*names[Kind.TABLEAU], *names[Kind.CELL]) for each in piles[name]]


def plans_for(rules: Rules, like: Position) -> Array:
    """For any deal whose piles are as high as in this position."""
    plans, deck = np.zeros(1, PLAN), sum(1 << bit_of(card) for card in rules.deck.pack)
    plan, heights = plans[0], [*map(len, like.of_kind(Kind.TABLEAU))]
    kings = deck & ACES << rules.deck.ranks - 1
    plan["deck"], plan["piles"], plan["cells"] = deck, len(heights), rules.cells.count
    plan["starts"] = {"any": deck, "kings": kings, "none": 0}[rules.tableau.spaces]
    plan["goes_up"] = rules.tableau.direction != "down"
    plan["floors"] = sum({1 << sum(heights[:pile]) for pile in range(len(heights) + 1)})
    plan["in_piles"], plan["row_length"] = sum(heights), len(in_row_order(like, like.piles))
    plan["key_words"], plan["node_words"] = KEY_WORDS, NODE_WORDS
    return plans


@inline
def moved_in(plan: Record, node: Array) -> int:
    return int(plan.deck ^ node[DEALT] ^ node[HOME])


@inline
def spaces_in(plan: Record, node: Array) -> int:
    return int(plan.piles - count_bits(node[TOPS] | node[FLOORED]))


@inline
def lift(plan: Record, node: Array, cards: int) -> None:
    """Take cards from their places. They count as moved, and at most one of them is dealt."""
    node[FLOORED] &= ~cards
    node[ON_LOWER] &= ~cards
    top = cards & node[TOPS]
    if top:
        node[DEALT] ^= top
        node[TOPS] ^= top | plan.beneath[lowest_bit(top)]
        node[BURDEN] -= plan.burden[lowest_bit(top)]

"""The Yukon search's encoding: sets of cards, as in `core/sets_by_suit.py`.

A rider lies face up on a host, or is a king on the floor. Any other card in play is unmoved, and
covers the card beneath it. The hosts are the cards in play that are not covered.

The search plays an easier game, which only counts hosts and so forgets which twin a rider lies on.
Each node also holds one real position with the same cards, in SIDES, or NOT_REAL if none was found.
So a win at a real node is a win, and what the easier game loses is lost.
"""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import ACES, bit_of

# SIDES is the riders whose host is in UPPER_SUITS. SENT is those sent home to allow the last move.
UNMOVED, HOME, COVERED, SIDES, SENT = range(5)
NODE_WORDS = 5
UPPER_SUITS = -1 << 32
NOT_REAL = -1
MAX_MOVES = 512
# A move is an unmoved card's bit, plus TO_HOME unless it becomes a rider.
TO_HOME, TO_SPACE = 64, 65
MAX_STEPS = 256  # For one move: each card may go home after two shifts.

# `logged` is -1 unless steps are logged. `has_hope` is set by a win at a node that is not real.
PLAN = record(
    "node_words deck kings floors face_down piles listed logged has_hope",
    ("beneath", np.int64, 64),  # By an unmoved card's bit: the card that it covers, as a mask.
    ("above", np.int64, 64),
    ("options", np.int64, 64),
    ("moves", np.int64, MAX_MOVES),
    ("sent", np.int64, MAX_MOVES),
    ("hashes", np.int64, MAX_MOVES),
    ("log", np.int64, (MAX_STEPS, 2)),  # A card's bit; its host's, TO_HOME or TO_SPACE.
)


def encode(rules: Rules, position: Position) -> tuple[Array, list[int]]:
    """The plan, and the position's node."""
    plans, referee, kings = np.zeros(1, PLAN), referee_for(rules), ACES << rules.deck.ranks - 1
    plan, floors, face_down, unmoved, covered, sides = plans[0], 0, 0, 0, 0, 0
    for name in referee.names["T"]:
        pile, hidden = position.piles[name], position.hidden.get(name, 0)
        bits = [*map(bit_of, pile)]
        floors |= sum(1 << bit for bit in bits[:1])
        face_down |= sum(1 << bit for bit in bits[:hidden])
        for height in range(1, len(pile)):
            upper, lower = bits[height], bits[height - 1]
            if height > hidden and referee.builds_on(position, pile[height], pile[height - 1]):
                sides |= bool(1 << lower & UPPER_SUITS) << upper
            else:
                unmoved, covered = unmoved | 1 << upper, covered | 1 << lower
                plan["beneath"][upper], plan["above"][lower] = 1 << lower, 1 << upper
    plan["node_words"], plan["piles"], plan["logged"] = NODE_WORDS, rules.tableau.piles, -1
    plan["deck"], plan["kings"] = 2 * kings - ACES, kings
    plan["floors"], plan["face_down"] = floors, face_down
    home = sum(1 << bit_of(card) for pile in position.of_kind(Kind.FOUNDATION) for card in pile)
    return plans, [unmoved | floors & ~kings, home, covered, sides, 0]

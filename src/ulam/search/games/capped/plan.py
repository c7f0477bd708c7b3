"""A plan for what never changes, and a node for each position.

A pile's floor card only goes home, and only just before the next of its suit or at the end. Left
where it is, it takes all that it could take elsewhere, and covers nothing. So floor cards are part
of the plan, and a pile is in use until its floor card's foundation has passed it.

A node is a row of bytes, of which the first half is the key:

    suit                        its foundation's number of cards
    PLACES + room * pile + i    the mark of the card that lies so high above the floor card, or 0
    faces + the same place      that card's face

A card on a host is marked LOOSE plus the first face of its twins, and any other ANCHORED plus its
face. Twins have the same hosts and riders. A card that begins on a host has none.
"""

from itertools import pairwise

import numpy as np

from ulam import cards
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.rules.traits import uses_only
from ulam.search.core.model import new_plan, plan_type
from ulam.search.core.sets_by_rank import face_in, host_faces

KEYS = """deck.suits deck.ranks tableau.piles tableau.depth tableau.depths tableau.deal
    tableau.hidden tableau.face_down tableau.build tableau.direction tableau.wraps tableau.limit
    tableau.spaces foundations.base foundations.laid_out"""
MAX_PLACES = 128
PLACES = 4
LOOSE, ANCHORED = 1, 65
NO_FACE = 63
HOME = 255  # A move is source | target << 8 | face << 16. Each end is a pile, or this.
PLAN = plan_type(
    "piles room limit ranks suits faces deck floors backward swaps",
    ("start", np.uint8, 2 * (PLACES + MAX_PLACES + 8)),  # The first position's node.
    ("floor", np.int64, 64),  # By pile.
    *[(name, np.int64, 64) for name in ("pile_of", "hosts", "riders", "twins")],  # By face.
    *[(name, np.int64, 64) for name in ("height", "top", "dealt_next")],  # Scratch, by pile.
    ("accepts", np.int64, MAX_PLACES),  # Scratch for `passage.py`, as are the next three.
    ("held", np.int64, MAX_PLACES),
    *[(name, np.int64, 64) for name in ("place_of", "reached_from")],
    ("to_go", np.int32, (2, 1 << 16)),  # By direction and foundations: see `passage.py`.
)


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    if not (tableau.limit and tableau.spaces == "none" and uses_only(rules, KEYS)):
        return False
    return tableau.piles * _room(rules, start) <= MAX_PLACES


def _room(rules: Rules, start: Position) -> int:
    return max(rules.tableau.limit, *map(len, start.of_kind(Kind.TABLEAU))) - 1


def pile_names(start: Position) -> list[str]:
    return [name for name in start.shape.names[Kind.TABLEAU] if start.piles[name]]


def encode(rules: Rules, start: Position, merges_twins: bool) -> Array:
    names, room = pile_names(start), _room(rules, start)
    piles = [[face_in(rules, start, card) for card in start.piles[name]] for name in names]
    deck = [4 * rank + suit for rank in range(rules.deck.ranks) for suit in range(rules.deck.suits)]
    hosts = host_faces(rules)
    riders = [sum(1 << up for up in deck if hosts[up] >> face & 1) for face in range(52)]
    twins = _twins(piles, hosts, riders) if merges_twins else [1 << face for face in range(52)]
    faces = -(-(PLACES + room * len(piles)) // 8) * 8
    node = [0] * faces + [NO_FACE] * faces
    for home in filter(None, start.of_kind(Kind.FOUNDATION)):
        node[cards.suit(home[0])] = len(home)
    pile_of = [0] * 64
    for number, pile in enumerate(piles):
        pile_of[pile[0]] = number
        for place, (lower, face) in enumerate(pairwise(pile), PLACES + room * number):
            node[place] = face + (LOOSE if hosts[face] >> lower & 1 else ANCHORED)
            node[faces + place] = face
    return new_plan(
        PLAN,
        [],
        key_words=faces // 8,
        node_words=faces // 4,
        piles=len(piles),
        room=room,
        limit=rules.tableau.limit - 1,
        ranks=rules.deck.ranks,
        suits=rules.deck.suits,
        faces=faces,
        deck=sum(1 << face for face in deck),
        floors=sum(1 << pile[0] for pile in piles),
        start=node,
        floor=[pile[0] for pile in piles],
        pile_of=pile_of,
        hosts=hosts,
        riders=riders,
        twins=twins,
    )


def _twins(piles: list[list[int]], hosts: list[int], riders: list[int]) -> list[int]:
    pairs = [pair for pile in piles for pair in pairwise(pile)]
    kinds = {up: (up >> 2, hosts[up], riders[up]) for low, up in pairs if not hosts[up] >> low & 1}
    return [
        sum(1 << twin for twin in kinds if kinds[twin] == kinds.get(face)) or 1 << face
        for face in range(52)
    ]

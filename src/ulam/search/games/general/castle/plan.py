"""The general search's plan and nodes, with what the two easier games need besides.

A node gains a key, which begins at the word `key`. Every set is a mask of faces.
"""

from functools import lru_cache

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, kernel
from ulam.rules.schema import Rules
from ulam.rules.traits import host_suits
from ulam.search.core.probe import MAX_CHILDREN, NODE_WORDS
from ulam.search.core.records import record
from ulam.search.core.sets_by_rank import ACES, ONE_SUIT
from ulam.search.games.general import plan as general
from ulam.search.games.general.nodes import card_beneath, face_of, top
from ulam.search.games.general.plan import NO_CARD
from ulam.search.games.general.weights import weights_of

CLUSTERS = 1 << 18
PLAN = record(
    "key swaps kinds in_suit deck space_takes in_piles floors wasted",
    ("twins", np.int64, 64),  # By face: those that the key takes for the same.
    ("kind_faces", np.int64, 4),  # By kind of card: its faces, and those of its hosts.
    ("kind_hosts", np.int64, 4),
    ("above", np.int64, 64),  # By face, in the first position: the face on it, and beneath it.
    ("beneath", np.int64, 64),
    ("card_with", np.uint8, 64),  # By face.
    ("signs", np.int64, 64),  # Scratch space for sorting piles, and for `stuck.py`.
    (
        "clusters",
        np.uint8,
        CLUSTERS,
    ),  # By a hash of the counted game's state: the positions met.
    ("children", np.int64, (MAX_CHILDREN, NODE_WORDS)),
    # These come last, or Numba would take the record for a subtype, which it warns of.
    *[(name, general.PLAN[name]) for name in general.PLAN.fields or ()],
)


def covers(rules: Rules, start: Position) -> bool:
    tableau = rules.tableau
    return (
        (rules.layout, rules.deck.copies, rules.foundations.kind) == (None, 1, "cards")
        and (rules.stock.to, rules.stock.redeal) == ("none", "none")
        and not (rules.cells.waiving or rules.reserve.stacked)
        and (tableau.groups, tableau.direction, tableau.wraps) == ("none", "down", False)
        and tableau.spaces in ("any", "kings", "none")
        and tableau.build != "other-suit"
    )


@lru_cache(maxsize=64)
def _kinds(rules: Rules) -> list[tuple[int, int]]:
    """Cards of a kind have the same hosts, and no other kind has any of them."""
    hosts = host_suits(rules)
    return [
        (
            sum(ONE_SUIT << suit for suit, own in enumerate(hosts) if own == suits),
            sum(ONE_SUIT << suit for suit in suits),
        )
        for suits in dict.fromkeys(hosts)
    ]


def encode(rules: Rules, start: Position) -> tuple[Array, Array]:
    known, root = general.encode(rules, start, general.Pruning())
    plans, kinds = np.zeros(1, PLAN), _kinds(rules)
    plans.view(np.uint8)[-known.itemsize :] = known.view(np.uint8)
    plan, deck = plans[0], rules.deck
    plan["weights"] = weights_of(
        "castle-with-spaces" if rules.tableau.spaces == "any" else "castle"
    )
    plan["key"] = plan["node_words"]
    plan["node_words"] += 2 + -(-(deck.suits + deck.size + plan["piles"] + 1) // 8)
    plan["deck"] = ((1 << deck.suits) - 1) * ONE_SUIT & (1 << 4 * deck.ranks) - 1
    kings = ACES << 4 * (deck.ranks - 1)
    plan["space_takes"] = {"any": -1, "kings": kings, "none": 0}[rules.tableau.spaces]
    in_suit = rules.tableau.build == "same-suit"
    plan["in_suit"] = in_suit and not rules.cells.count
    plan["removable"] *= not in_suit  # There, what could lie on a card is home before it.
    plan["kinds"] = len(kinds)
    for kind, (faces, hosts) in enumerate(kinds):
        plan["kind_faces"][kind], plan["kind_hosts"][kind] = faces, hosts
    _note_the_deal(plans, root)
    return plans, np.pad(root, (0, 8 * plan["node_words"] - len(root)))


@kernel
def _note_the_deal(plans: Array, root: Array) -> None:
    plan = plans[0]
    for card in range(plan.cards):
        face = face_of(plan, card)
        plan.card_with[face] = card
        for kind in range(plan.kinds):
            if plan.kind_faces[kind] >> face & 1:
                plan.twins[face] = plan.kind_faces[kind] & ACES << (face & 60)
    for slot in range(plan.slots):
        card, above = top(plan, root, slot), 0
        while card != NO_CARD and not plan.piles <= slot < plan.piles + plan.cells:
            face, card = face_of(plan, card), card_beneath(plan, root, card)
            plan.above[face], above = above, 1 << face
            plan.beneath[face] = (card != NO_CARD) << face_of(plan, card)
            plan.in_piles |= above * (slot < plan.piles)
            plan.floors |= above * (slot < plan.piles and card == NO_CARD)


def tell_apart(plans: Array, faces: int) -> None:
    """From now on, these faces have no twins."""
    twins = plans["twins"][0]
    for face in range(52):
        twins[face] = 1 << face if faces >> face & 1 else twins[face] & ~faces

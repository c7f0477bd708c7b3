"""The beam's encoding: a plan for what never changes, and a node for each position.

Cards are numbered from 0. A card's face is 4 * its rank above the base + its suit. The slots are
the tableau's piles, the reserve's, the cells, the waste and the stock. Each is a chain of cards.

A node is a row of words. The first two are HASH and CLUSTER (see `nodes.py`), and then come bytes:

    TURNED, REDEALS     the last move was a turn of the stock; the redeals that are left
    UNDER + card        the card beneath it, NO_CARD, or ON_HIDDEN if that card is face down
    tops + slot         the top card, or NO_CARD
    heights + slot      the number of cards
    homes + foundation  its number of cards; each suit's foundations are adjacent

A card on a face-down one has never moved, so their numbers are adjacent.
Where there is a waste, the words of `waste.py` follow.
"""

from functools import lru_cache

import numpy as np

from ulam import cards
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.jit.vectors import LANES
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of, table_of
from ulam.rules.table import Kind
from ulam.rules.traits import host_suits
from ulam.search.core.records import record
from ulam.search.core.sets_by_rank import face_in
from ulam.search.games.beam.form import CARDS, MAX_SLOTS, form_of, slot_names
from ulam.search.games.beam.weights import TABLES, Weights, tables

MAX_OFFERS = 1024
KNOWN_WASTES, WASTE_WORDS = 4096, 3
HASH, CLUSTER = range(2)
TURNED, REDEALS, UNDER = range(16, 19)
ON_HIDDEN, NO_CARD = 254, 255
FACE_DOWN = 256  # A layer's `tag` is its card, plus this if the card beneath is face down.
NO_FACE = 60
# A move is count | source << 8 | target << 16, plus THEN_DEAL if a row follows it, and from
# DETOUR_SHIFT the further moves that it takes through spaces.
HOME = 255  # As a target.
THEN_DEAL, DETOUR_SHIFT = 1 << 24, 25

_NUMBERS = """cards ranks suits copies piles first_cell waste stock goal deals_rows needs_full_piles
    skips_spaces any_groups space_takes cells_wait supermoves twin_shifts score_shift
    tops heights homes node_words waste_word waste_heads"""
# Scratch space, about the node in hand.
_SCRATCH = "listed score row_score in_play spaces top_faces wanted"
# What the cards from the bottom of a slot up to some height come to. Height 0 stands for none.
# `cards` has a bit for each one's number, modulo 64.
LAYER = np.dtype([(name, np.int64) for name in "tag face link cost load faces cards".split()])
PLAN = record(
    f"{_NUMBERS} {_SCRATCH}",
    *TABLES,
    *[(name, np.int64, 64) for name in ("hosts", "gathered_on")],  # See `Form`.
    ("lags", np.int64, (4, 4)),  # How far a suit's foundations may trail a safe card's rank.
    ("kinds", np.int64, (4, 2)),  # Suits that have the same hosts, and those hosts' suits.
    ("link", np.uint8, (64, 64)),  # By the upper face and the lower.
    ("face", np.uint8, 256),
    ("surveyed", np.int64, MAX_SLOTS),  # The height up to which `layers` holds.
    ("surveyed_under", np.uint8, 4 * LANES),  # The UNDER bytes for which it does.
    ("worth", np.int64, MAX_SLOTS),
    ("row_faces", np.int64, MAX_SLOTS),  # What the next row brings to each pile.
    ("row_costs", np.int64, MAX_SLOTS),
    ("known_wastes", np.int64, KNOWN_WASTES),  # A hash, with its heads in the lowest byte.
    ("offers", np.int64, (MAX_OFFERS, 3)),  # Move, score and step.
)


@lru_cache(maxsize=64)
def _plan_for(rules: Rules, weights: Weights, run: int) -> Array:
    plans = np.zeros(1, PLAN)
    plan, deck, tableau = plans[0], rules.deck, rules.tableau
    slots, tops = len(slot_names(rules)), UNDER + deck.size
    size = max(tops + 2 * slots + deck.suits * deck.copies, UNDER + -(-deck.size // LANES) * LANES)
    form, table, names = form_of(rules), table_of(rules), shape_of(rules).names
    numbers = {
        "cards": deck.size,
        "ranks": len(table.ranks),
        "suits": deck.suits,
        "copies": deck.copies,
        "piles": len(names[Kind.TABLEAU]),
        "first_cell": slots - 2 - len(names[Kind.CELL]),
        "waste": slots - 2,
        "stock": slots - 1,
        "deals_rows": bool(table.stock) and Kind.WASTE not in table.piles,
        "needs_full_piles": rules.stock.needs_full_piles,
        "skips_spaces": rules.stock.skips_spaces,
        "score_shift": 3 if deck.size <= 120 else 4,  # So that the scores fit the buckets.
        "any_groups": tableau.groups == "any",
        "cells_wait": rules.cells.waiving,
        "supermoves": form.space_takes.bit_count() == len({*table.pack}),
        "twin_shifts": tableau.groups == "runs"
        and tableau.build != "other-suit"
        and form.goal == CARDS,
        "tops": tops,
        "heights": tops + slots,
        "homes": tops + 2 * slots,
        "waste_word": -(-size // 8),
        "node_words": -(-size // 8) + WASTE_WORDS * (rules.stock.to == "waste"),
    }
    for name, value in (numbers | form._asdict() | tables(rules, weights, run)).items():
        plan[name] = value
    plan["face"], plan["lags"] = NO_FACE, deck.ranks
    hosts = host_suits(rules)
    for suit, lowers in enumerate(hosts):
        kind = plan["kinds"][hosts.index(lowers)]
        kind[:] = kind[0] | 1 << suit, sum(1 << low for low in lowers)
        riders = {suit}
        for lag in range(deck.suits):
            plan["lags"][suit, list(riders)] = np.minimum(plan["lags"][suit, list(riders)], lag)
            riders = {rider for rider, lowers in enumerate(hosts) if lowers & riders} or riders
    return plans


def empty_layers(rules: Rules) -> Array:
    layers = np.empty((len(slot_names(rules)), rules.deck.size + 1), LAYER)
    layers[:, 0] = 0, NO_FACE, 0, 0, 0, 0, 0
    return layers


def encode(rules: Rules, position: Position, weights: Weights, run: int) -> tuple[Array, Array]:
    """The plan, and the position's node without its hashes and its waste's words."""
    plans = _plan_for(rules, weights, run).view(np.uint8).copy().view(PLAN)
    copies = rules.deck.copies
    faces, under, tops, heights = list[int](), [], [], []
    for name in slot_names(rules):
        pile, hidden, beneath = position.piles.get(name, []), position.hidden.get(name, 0), NO_CARD
        shown = table_of(rules).piles[name].dealing.face_up_between if hidden else ()
        for height, card in enumerate(pile):
            is_on_hidden = 0 < height <= hidden and height - 1 not in shown
            under.append(ON_HIDDEN if is_on_hidden else beneath)
            beneath = len(faces)
            faces.append(face_in(rules, position, card))
        tops.append(beneath)
        heights.append(len(pile))
    homes = [0] * (rules.deck.suits * copies)
    for pile in filter(None, position.of_kind(Kind.FOUNDATION)):
        homes[homes.index(0, cards.suit(pile[0]) * copies)] = len(pile)
    plans["face"][0, : len(faces)] = faces
    redeals = int(rules.stock.passes) - position.passes
    chains = (bytes(TURNED + 1) + bytes([redeals, *under])).ljust(UNDER + rules.deck.size, b"\0")
    node = (chains + bytes(tops + heights + homes)).ljust(8 * plans["node_words"][0], b"\0")
    return plans, np.frombuffer(node, np.int64)

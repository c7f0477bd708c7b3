"""The general search's encoding: a plan for what never changes, and a node for each position.

Cards are numbered from 0, the waste and the stock first, in the order in which they are turned.
A card's face is 4 * its rank above the base + its suit, so a set of faces is one mask.

A node is a row of bytes:

    POINTER, PASSES, EXTRA      the waste's size; redeals made; the hole's rank, and COVERED
    UNDER + card                the card beneath it, or one of the codes below
    tops + slot                 the top card of each pile, cell and reserve pile
    heights + foundation        its number of cards; each suit's foundations are adjacent
    costs + 2 * pile            the pile's share of the score

Only the first two rows make the key. They do not say which pile or cell a card is in, so
positions that differ just in the order of piles or cells are equal.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from ulam import cards
from ulam.cards import Card
from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.traits import host_suits
from ulam.search.general.weights import FEATURES, weights_for

MAX_CARDS = 156
MAX_FOUNDATIONS = 64
MAX_MOVES = 1024
MAX_STEPS = 512  # For one move: each card may refill a space and go home, after a dealt row.
POINTER, PASSES, EXTRA, UNDER = range(4)
COVERED = 0x80  # In EXTRA, above the hole's rank.

# What a card may lie on. While rows are still to be dealt, a pile's floor is FLOOR + its number.
FLOOR = 192
ON_HIDDEN, IN_CELL, IN_RESERVE, IN_STOCK, HOME = range(250, 255)
NO_CARD = 255
UNKNOWN = 63  # The face of a card that a player has not seen.

# A move is card | source << 8 | target << 16. Sources and targets are slots, or these.
FOUNDATION = 160  # Plus its number.
WASTE, STOCK, HOLE = range(250, 253)

CARDS, WHOLE_SUITS, WHOLE_PILES, ONE_HOLE = range(4)
NO_STOCK, TO_WASTE, TO_TABLEAU, TO_HOLE = range(4)
SINGLES, RUNS, SUIT_RUNS, WHOLE_PILE, TOP_OR_WHOLE = range(5)
ANY, KINGS, NEVER, RESERVE_THEN_ANY, RESERVE_THEN_WASTE, WASTE_THEN_STOCK = range(6)
_KINDS = ["cards", "whole-suits", "whole-piles", "hole"]
_STOCKS = ["none", "waste", "tableau", "hole"]
_GROUPS = ["none", "runs", "same-suit", "whole-pile", "top-or-whole-pile"]
_SPACES = ["any", "kings", "none", "reserve-then-any", "reserve-then-waste", "waste-then-stock"]
UNLIMITED = 255

_NUMBERS = """cards ranks suits copies piles cells slots stock kind stock_to groups spaces draw
    redeals removable uncovers needs_full_piles stock_at_hand safe_moves twin_shifts supermoves
    dead_ends key_words node_words tops heights costs root_score"""
# Scratch space, about the node in hand. `logged` is -1 unless steps are being logged.
_SCRATCH = "listed top_faces wanted empty_piles free_cells free_cell parent_out logged"
PLAN = np.dtype(
    [
        *[(name, np.int64) for name in (*_NUMBERS.split(), *_SCRATCH.split())],
        ("weights", np.int64, len(FEATURES)),
        ("hosts", np.int64, 64),  # By face: the faces that it may be built on.
        ("near", np.int64, 16),  # By the hole's rank: the faces that it takes.
        ("lag", np.int64, (4, 4)),  # For safe moves: see `_lags`.
        ("builds_on", np.int64, (4, 4)),
        ("face", np.uint8, 256),
        ("dealt_on", np.uint8, 256),  # The face-down card beneath a card that is ON_HIDDEN.
        ("left", np.int64, 16),  # By rank: the cards still out.
        ("to_lead", np.int64, 16),  # Those of them that the stock won't deal to the hole.
        ("moves", np.int32, MAX_MOVES),
        ("hashes", np.int64, MAX_MOVES),
        ("log", np.int32, (MAX_STEPS, 4)),  # Card, source, target, and a count or place.
    ],
    align=True,
)


@dataclass(frozen=True)
class Pruning:
    """For the rules of `moves.py`, `play.py` and `dead_ends.py`. None changes a verdict."""

    stock_at_hand: bool = True
    safe_moves: bool = True
    twin_shifts: bool = True
    supermoves: bool = True
    dead_ends: bool = True


def require_cover(rules: Rules) -> None:
    if rules.deck.size > MAX_CARDS or len(shape_of(rules).names["F"]) > MAX_FOUNDATIONS:
        raise UlamError(
            f"solving and playing have a limit of {MAX_CARDS} cards "
            f"and {MAX_FOUNDATIONS} foundations"
        )


def slot_names(rules: Rules) -> tuple[str, ...]:
    names = shape_of(rules).names
    return names["T"] + names["C"] + names["R"]


@lru_cache(maxsize=64)
def _plan_for(rules: Rules, pruning: Pruning) -> Array:
    require_cover(rules)
    plans = np.zeros(1, PLAN)
    plan, deck, tableau, stock = plans[0], rules.deck, rules.tableau, rules.stock
    slots, hosts = len(slot_names(rules)), host_suits(rules)
    by_cards = rules.foundations.kind == "cards"
    tops = -(-(UNDER + deck.size) // 8) * 8
    costs = tops + slots + deck.suits * deck.copies
    numbers = {
        "cards": deck.size,
        "ranks": deck.ranks,
        "suits": deck.suits,
        "copies": deck.copies,
        "piles": tableau.piles,
        "cells": rules.cells.count,
        "slots": slots,
        "kind": _KINDS.index(rules.foundations.kind),
        "stock_to": _STOCKS.index(stock.to),
        "groups": _GROUPS.index(tableau.groups),
        "spaces": _SPACES.index(tableau.spaces),
        "draw": stock.draw,
        "removable": rules.foundations.removable,
        "uncovers": rules.waste.uncovers,
        "needs_full_piles": stock.needs_full_piles,
        "stock_at_hand": pruning.stock_at_hand
        and stock.passes == "unlimited"
        and tableau.spaces != "waste-then-stock",
        "safe_moves": pruning.safe_moves and by_cards,
        "twin_shifts": pruning.twin_shifts
        and by_cards
        and tableau.groups == "runs"
        and tableau.build != "other-suit",
        "supermoves": pruning.supermoves
        and tableau.groups == "none"
        and "then" not in tableau.spaces,
        "dead_ends": pruning.dead_ends,
        "key_words": tops // 8,
        "node_words": -(-(costs + 2 * tableau.piles) // 8),
        "tops": tops,
        "heights": tops + slots,
        "costs": costs,
        "logged": -1,
    }
    for name, value in numbers.items():
        plan[name] = value
    plan["face"] = UNKNOWN
    plan["weights"] = weights_for(rules)
    for suit, lowers in enumerate(hosts):
        plan["builds_on"][list(lowers), suit] = 1
        for rank in range(deck.ranks - 1):
            plan["hosts"][4 * rank + suit] = sum(1 << 4 * (rank + 1) + low for low in lowers)
    for rank in range(deck.ranks):
        beside = {r % deck.ranks if rules.hole.wraps else r for r in (rank - 1, rank + 1)}
        plan["near"][rank] = sum(15 << 4 * r for r in beside if 0 <= r < deck.ranks)
    plan["lag"] = _lags(plan["builds_on"])
    return plans


def _lags(builds_on: Array) -> Array:
    """How many ranks down a run from a card of one suit before another suit can appear."""
    lags, reached = np.full((4, 4), 99), np.eye(4, dtype=np.int64)
    for steps in range(4):
        lags = np.minimum(lags, np.where(reached, steps, 99))
        reached = reached @ builds_on
    return lags


def encode(rules: Rules, position: Position, pruning: Pruning) -> tuple[Array, Array]:
    """The plan, and the position's node."""
    plans, piles = _plan_for(rules, pruning).view(np.uint8).copy().view(PLAN), position.piles
    plan = plans[0]
    waste, stock = piles.get("W", []), piles.get("S", [])
    numbered: list[Card] = waste + stock[::-1]
    under, dealt_on, tops = [IN_STOCK] * len(numbered), bytearray(256), []
    plan["stock"] = len(numbered)
    rows_to_come = rules.stock.to == "tableau" and stock
    for slot, name in enumerate(slot_names(rules)):
        floor = FLOOR + slot if rows_to_come else FLOOR
        beneath = {"T": floor, "C": IN_CELL, "R": IN_RESERVE}[name[0]]
        hidden = position.hidden.get(name, 0)
        for height, card in enumerate(piles[name]):
            if 0 < height <= hidden:
                dealt_on[len(numbered)], beneath = beneath, ON_HIDDEN
            under.append(beneath)
            beneath = len(numbered)
            numbered.append(card)
        tops.append(beneath if piles[name] else NO_CARD)
    home = [pile for name, pile in piles.items() if name[0] in "FH" and pile]
    heights = [0] * (rules.deck.suits * rules.deck.copies)
    for pile in home:
        numbered += pile
        if "H" not in piles:
            heights[heights.index(0, cards.suit(pile[0]) * rules.deck.copies)] = len(pile)
    under += [HOME] * (len(numbered) - len(under))
    ranks, base = rules.deck.ranks, position.base
    faces = [4 * (((card >> 8) - base) % ranks) + (card & 3) for card in numbered]
    plan["face"][: len(faces)], plan["dealt_on"] = faces, dealt_on
    redeals = (
        UNLIMITED if rules.stock.passes == "unlimited" else rules.stock.passes - position.passes
    )
    # A pass that plays no card is wasted, so more passes than cards are as good as unlimited.
    plan["redeals"] = UNLIMITED if redeals > MAX_CARDS else redeals
    extra = cards.rank(piles["H"][-1]) - 1 if "H" in piles else 0
    key = bytes([len(waste), 0, extra | COVERED * position.covered, *under]).ljust(
        plan["tops"], b"\0"
    )
    node = bytearray((key + bytes(tops + heights)).ljust(8 * plan["node_words"], b"\0"))
    return plans, np.frombuffer(node, np.uint8)

"""A deal as the kernels of the game by counts read it.

A face is a bit of `core/sets_by_suit.py`, with the ranks in the order of going home. A card is
`64 * copy + face`, and a set of cards is a word for each copy. The *talon* is the cards that taps
lay out, with those that lie in the waste already.
"""

from collections import Counter
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from ulam.cards import Card, card, rank, suit
from ulam.deals.position import Position
from ulam.jit import Array, Record
from ulam.rules.groups.table import PileTable
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.search.core.records import record
from ulam.search.core.sets_by_suit import ACES, bit_of
from ulam.search.games.groups.counts.form import CLASSES, MOST_COPIES, MOST_DRAWS, Form
from ulam.search.games.groups.counts.weights import NAMES, PILE, RESERVE, TALON
from ulam.search.games.groups.traits import STOCK, WASTE

FACES, CARDS, NO_CARD = 64, 256, -1
MOST_MOVES = 1024
EVERY_BIT = 255
# The words of a node. LEFT and TOPS begin sets of cards, and HOMES a byte for each face. TURN is
# the place in the talon of the stock's top card, and COST and ENTRY are for the beam.
LEFT, TURN, PASS, SPACES, COST, TOPS, ENTRY, HOMES, NODE_WORDS = 0, 4, 5, 6, 7, 8, 12, 13, 21

PLAN = record(
    # `with_twins`, `with_other_colour` and `talon_parks` are masks, with all bits or none. An
    # endless stock stays at `last_pass`. `logged` counts the moves in `log`, unless it is NO_CARD.
    """node_words copies cards ranks with_twins with_other_colour alternates starters
    talon_size last_pass is_endless listed_passes at_hand talon_parks recalls takes_any logged""",
    # By face: a byte each, for vectors. Where ranks wrap, `corner` marks the lane past the last.
    *[(name, np.uint8, FACES) for name in ("deck", "first_homes", "one_of_a_class", "corner")],
    # Sets of the cards that are left at the root. Those of `parking` may go to a builder.
    *[(name, np.int64, MOST_COPIES) for name in ("all", "on_builders", "parking", "in_talon")],
    ("draws", np.int64, MOST_DRAWS + 1),  # The cards of a tap, by pass.
    ("weights", np.int64, len(NAMES)),
    # By card. `opens` is 1 if its pile is a space when empty, and `falls` if it is out once bare.
    *[(name, np.int16, CARDS) for name in ("beneath", "place", "opens", "falls", "role")],
    *[(name, np.int32, CARDS) for name in ("price", "toll")],
    ("under", np.int64, (CARDS, MOST_COPIES)),  # It and the cards beneath it.
    ("talon", np.int16, CARDS),
    ("turned", np.int64, (CARDS, MOST_COPIES)),  # The talon before each place.
    # Scratch.
    ("eased", np.int64, NODE_WORDS),
    *[(name, np.int64, MOST_MOVES) for name in ("moves", "hashes", "log")],
)
# The set of each card alone.
_ALONE = np.kron(np.eye(MOST_COPIES, dtype=np.int64), 1 << np.arange(FACES)[:, None])


class Encoded(NamedTuple):
    plans: Array
    root: Array
    piles: dict[str, list[int]]  # The left cards, on the piles from which they will be played.


def face_of(form: Form, real: Card) -> int:
    return bit_of(card(form.order.index(rank(real)) + 1, suit(real)))


def encode(rules: Rules, start: Position, form: Form) -> Encoded:
    table, plans, root = table_of(rules), np.zeros(1, PLAN), np.zeros(NODE_WORDS, np.int64)
    plan, met = plans[0], Counter[Card]()
    faces = {each: face_of(form, each) for each in {*table.pack}}
    _write_rules(plan, table, form, [*faces.values()])
    piles: dict[str, list[int]] = {}
    for name in (*(each for each in table.piles if each not in form.homes), STOCK):
        cards, piles[name] = start.piles.get(name, []), []
        falls = _falling(form, start, name) if name in form.builders else [False] * len(cards)
        while falls and falls[-1]:
            falls.pop()
        for each in cards[: len(falls)]:
            piles[name].append(FACES * met[each] + faces[each])
            met[each] += 1
        plan["falls"][piles[name]] = falls
    row = table.stock.onto_in(1) if table.stock else ()
    stock = piles.pop(STOCK)[::-1] if row else []
    root[TOPS:][:MOST_COPIES] = _set_of([cards[-1] for cards in piles.values() if cards])
    root[SPACES] = sum(not piles[name] for name in form.spaces)
    talon = (piles[WASTE] if row == (WASTE,) else []) + stock
    root[TURN], root[PASS] = len(talon) - len(stock), min(start.passes, plan["last_pass"])
    for place, each in enumerate(stock):  # As if all were turned, each pile getting its packet.
        piles[row[place * len(row) // plan["draws"][1] % len(row)]].append(each)
    _write_cards(plan, form, piles, talon)
    root[LEFT:][:MOST_COPIES] = plan["all"]
    for name in form.homes:
        root.view(np.uint8)[[8 * HOMES + faces[each] for each in start.piles[name]]] += 1
    return Encoded(plans, root, piles)


def _write_rules(plan: Record, table: PileTable, form: Form, faces: list[int]) -> None:
    lanes, copies, ranks = np.arange(FACES), len(table.pack) // len(faces), len(form.order)
    plan["copies"], plan["cards"], plan["ranks"] = copies, len(table.pack), ranks
    plan["deck"][faces], plan["first_homes"][::16] = copies, copies
    plan["corner"][ranks::16] = EVERY_BIT * form.wraps
    plan["with_twins"] = EVERY_BIT * (form.suits != "same-suit")
    plan["with_other_colour"] = EVERY_BIT * (form.suits == "any-suit")
    plan["recalls"], plan["takes_any"] = form.recalls, form.takes_any
    plan["alternates"], plan["node_words"] = form.suits == "red-black", NODE_WORDS
    plan["one_of_a_class"] = EVERY_BIT * (lanes < 16 * CLASSES[form.suits])
    plan["starters"] = ACES * ((1 << ranks) - 1 if form.takes_any else 1 << ranks - 1)
    plan["logged"], plan["last_pass"], plan["listed_passes"] = NO_CARD, 1, 1
    if stock := table.stock:
        row, draws = stock.onto_in(1), stock.draws
        plan["draws"][1:][: len(draws)] = [len(row) * min(each, CARDS) for each in draws]
        plan["listed_passes"], plan["at_hand"] = len(draws), row == (WASTE,)
        if stock.redeal:
            plan["is_endless"], plan["last_pass"] = not stock.passes, stock.passes or len(draws)


def _write_cards(plan: Record, form: Form, piles: dict[str, list[int]], talon: list[int]) -> None:
    for name, cards in piles.items():
        if cards:
            plan["beneath"][cards] = NO_CARD, *cards[:-1]
            plan["under"][cards] = under = np.bitwise_or.accumulate(_ALONE[cards])
            plan["opens"][cards] = name in form.spaces
            plan["role"][cards] = PILE if name in form.builders else RESERVE
            plan["all"] |= under[-1]
            plan["on_builders"] |= under[-1] * (name in form.builders)
            plan["parking"] |= under[-1] * (name in form.parking)
    plan["talon_parks"] = -(WASTE in form.parking)
    plan["talon_size"], plan["talon"][: len(talon)] = len(talon), talon
    plan["place"][talon], plan["role"][talon] = range(len(talon)), TALON
    plan["turned"][1:][: len(talon)] = np.bitwise_or.accumulate(_ALONE[talon])
    plan["turned"][len(talon) :] = plan["in_talon"] = _set_of(talon)


def _set_of(cards: list[int]) -> Array:
    return np.bitwise_or.reduce(_ALONE[cards])


def _falling(form: Form, start: Position, name: str) -> list[bool]:
    """Which of a builder's cards are out once bare."""
    cards = start.with_faces(name)
    return [name in form.spaces and form.may_start(each) for each, _ in cards[:1]] + [
        form.fits(upper, lower) and not is_down for (lower, is_down), (upper, _) in pairwise(cards)
    ]

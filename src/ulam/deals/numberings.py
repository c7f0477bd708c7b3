"""Other programs' deal numbers."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from msgspec import structs

from ulam import cards
from ulam.cards import Card
from ulam.deals.layout import (
    STARTER,
    by_suit,
    cell_places,
    has_klondike_layout,
    lay_out,
    places,
    reserve_places,
    stacked,
    stock_places,
)
from ulam.deals.namesakes import check_namesake
from ulam.deals.position import Position
from ulam.deals.pysol import pysol_deal
from ulam.deals.reshuffle import seed_from
from ulam.errors import UlamError, unknown
from ulam.rules.groups.family import Groups
from ulam.rules.plain_shape import dealing_order
from ulam.rules.schema import Rules, family_of
from ulam.rules.sections import Stock
from ulam.rules.settings import slug
from ulam.rules.shape import shape_of
from ulam.rules.table import Place
from ulam.rules.traits import deals_plainly


def _klondike_rows(rules: Rules, deck: list[Card]) -> Position:
    if not has_klondike_layout(rules):
        raise UlamError("this numbering deals only Klondike's layout: one deck and seven piles")
    return lay_out(rules, deck, places(rules, by_hand=True))


def _pysol(rules: Rules, number: int) -> Position:
    check_namesake(rules)
    if isinstance(rules.layout, Groups) and not (rules.pysol_deal or family_of(rules)):
        raise UlamError(
            f"these rules of {rules.name} don't say in which order PySolFC deals them. "
            "A rules file says so with the label pysol_deal."
        )
    return pysol_deal(rules, number)


def _greenfelt(rules: Rules, number: int) -> Position:
    deck = by_suit("CDHS")
    for place in list(range(52)) * 7:
        number = number * 16807 % (2**31 - 1)
        deck[place], deck[number % 52] = deck[number % 52], deck[place]
    return _klondike_rows(rules, deck[::-1])


def _klondike_solver_outputs(number: int) -> Iterator[int]:
    def signed(value: int) -> int:
        return (value + 2**31) % 2**32 - 2**31

    number = signed(number)
    p, q, r = number, 51651237, 895213268
    for step in range(1000 + 2 * 269):
        if step == 50:
            p = signed(0x9417B3AF ^ number ^ number >> 15)
        t = signed((r - q) ^ p ^ q ^ r)
        q ^= p ^ r
        p = signed(p ^ (r - q))
        r ^= p ^ t
        p = signed(p ^ r << 7 ^ q >> 16 ^ t << 8)
        if step >= 1000:
            yield (p & 0x7FFFFFFF) % 52


def _klondike_solver(rules: Rules, number: int) -> Position:
    deck, outputs = by_suit("CDSH"), _klondike_solver_outputs(number)
    for one, other in zip(outputs, outputs, strict=True):
        deck[one], deck[other] = deck[other], deck[one]
    return _klondike_rows(rules, deck)


def _ms_collection(rules: Rules, number: int) -> Position:
    deck = by_suit("SHCD")
    for place in range(51, 0, -1):
        number, other = divmod(number, place + 1)
        deck[place], deck[other] = deck[other], deck[place]
    return _klondike_rows(rules, deck[::-1])


def _solvitaire(rules: Rules, number: int) -> Position:
    import numpy as np

    size = rules.deck
    order = _solvitaire_order(rules)
    ranks = range(1, size.ranks + 1)
    deck = [cards.card(r, cards.parse_suit(s)) for r in ranks for s in "CHSD"] * size.copies
    twister = np.random.RandomState(number)  # Seeded like C++'s std::mt19937.
    for place in range(len(deck) - 1, 0, -1):
        other = place + 1
        while other > place:
            other = int(twister.randint(2**32, dtype=np.uint32)) // (2**32 // (place + 1))
        deck[place], deck[other] = deck[other], deck[place]
    return lay_out(rules, deck, [STARTER] * shape_of(rules).starter + order[::-1])


def _solvitaire_order(rules: Rules) -> list[Place]:
    """The places that it fills from the pack's end."""
    shape, tableau = shape_of(rules), rules.tableau
    if rules.deck.suits == 4 and rules.accordion.cards:
        return list(shape.dealt)
    if rules.deck.suits == 4 and rules.gaps.deals:
        return [(name, 0) for column in zip(*shape.rows, strict=True) for name in column]
    has_own_deal = rules.layout or tableau.depths or not deals_plainly(rules)
    if rules.deck.suits != 4 or not shape.depths or has_own_deal:
        raise UlamError(
            "the numbering solvitaire deals only four suits, to Accordion, to Gaps, "
            "or plainly to a tableau of rows or a stair"
        )
    piles = dealing_order(tableau.piles, str(tableau.depth).endswith("stair"), sum(shape.depths))
    if tableau.depth == "reverse-stair":
        piles = [tableau.piles - 1 - pile for pile in piles]
    if not set(stacked(piles)) <= set(places(rules, by_hand=True)):
        raise UlamError("Solvitaire deals this game in even rows: add --set tableau.depth=rest")
    return cell_places(rules) + stock_places(rules)[::-1] + reserve_places(rules) + stacked(piles)


class _Numbering(NamedTuple):
    deal: Callable[[Rules, int], Position]
    first: int
    last: int


NUMBERINGS = {
    "ms": _Numbering(partial(pysol_deal, microsoft=True), 1, 2**33 - 1),
    "pysol": _Numbering(_pysol, 1, 10**20 - 1),
    "solvitaire": _Numbering(_solvitaire, 0, 2**32 - 1),
    "greenfelt": _Numbering(_greenfelt, 1, 2**31 - 2),
    "klondike-solver": _Numbering(_klondike_solver, 0, 2**32 - 1),
    "ms-collection": _Numbering(_ms_collection, 0, math.factorial(52) - 1),
}


def _with_a_plain_stock(rules: Rules) -> Rules:
    """How the stock is turned and redealt has no bearing on a shorthand game's deal."""
    if not isinstance(rules.layout, Groups) or rules.piles or family_of(rules):
        return rules
    plain = structs.replace(rules, stock=Stock(to=rules.stock.to, size=rules.stock.size))
    return rules if plain.layout or rules.stock.to == "none" else plain


def _on_the_table_of(rules: Rules, plain: Position) -> Position:
    position = Position.empty(rules)
    position.piles |= plain.piles
    position.hidden, position.base = plain.hidden, plain.base
    if position.shape.reshuffles:
        position.reshuffle_seed = seed_from(position)
    return position


def numbered_deal(rules: Rules, numbering: str, number: int) -> Position:
    found = NUMBERINGS.get(slug(numbering))
    if found is None:
        raise unknown("numbering", numbering, NUMBERINGS)
    if not found.first <= number <= found.last:
        raise UlamError(f"{numbering} deals run from {found.first} to {found.last}, not {number}")
    position = found.deal(plain := _with_a_plain_stock(rules), number)
    if plain != rules:
        position = _on_the_table_of(rules, position)
    position.is_seed_assumed = position.shape.reshuffles  # The other program has its own.
    return position

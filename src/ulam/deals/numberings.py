"""Other programs' deal numbers."""

import math
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ulam import cards
from ulam.cards import Card
from ulam.deals.layout import (
    STARTER,
    cell_places,
    lay_out,
    places,
    reserve_places,
    stock_places,
)
from ulam.deals.position import Position
from ulam.errors import UlamError, unknown
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck
from ulam.rules.settings import slug
from ulam.rules.shape import dealing_order, shape_of
from ulam.rules.table import Place

_KLONDIKE_DEPTHS = (1, 2, 3, 4, 5, 6, 7)


def _by_suit(order: str) -> list[Card]:
    pack = cards.pack(4, 13)
    return [card for suit in map(cards.SUITS.index, order) for card in pack[13 * suit :][:13]]


def _stacked(rules: Rules, piles: list[int]) -> list[Place]:
    """The places that result when cards go to these tableau piles in turn."""
    heights = [0] * rules.tableau.piles
    found = []
    for pile in piles:
        found.append((f"T{pile + 1}", heights[pile]))
        heights[pile] += 1
    return found


def _has_klondike_layout(rules: Rules) -> bool:
    shape = shape_of(rules)
    return shape.depths == _KLONDIKE_DEPTHS and shape.stock == 24 and rules.deck == Deck()


def _klondike_rows(rules: Rules, deck: list[Card]) -> Position:
    if not _has_klondike_layout(rules):
        raise UlamError("this numbering deals only Klondike's layout: one deck and seven piles")
    return lay_out(rules, deck, places(rules, by_hand=True))


def _greenfelt(rules: Rules, number: int) -> Position:
    deck = _by_suit("CDHS")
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
    deck, outputs = _by_suit("CDSH"), _klondike_solver_outputs(number)
    for one, other in zip(outputs, outputs, strict=True):
        deck[one], deck[other] = deck[other], deck[one]
    return _klondike_rows(rules, deck)


def _ms_collection(rules: Rules, number: int) -> Position:
    deck = _by_suit("SHCD")
    for place in range(51, 0, -1):
        number, other = divmod(number, place + 1)
        deck[place], deck[other] = deck[other], deck[place]
    return _klondike_rows(rules, deck[::-1])


def _solvitaire(rules: Rules, number: int) -> Position:
    import numpy as np

    size, shape = rules.deck, shape_of(rules)
    if size.suits != 4 or not shape.depths:
        raise UlamError("the numbering solvitaire deals only games with four suits and a tableau")
    ranks = range(1, size.ranks + 1)
    deck = [cards.card(r, cards.parse_suit(s)) for r in ranks for s in "CHSD"] * size.copies
    twister = np.random.RandomState(number)  # Seeded like C++'s std::mt19937.
    for place in range(len(deck) - 1, 0, -1):
        other = place + 1
        while other > place:
            other = int(twister.randint(2**32, dtype=np.uint32)) // (2**32 // (place + 1))
        deck[place], deck[other] = deck[other], deck[place]
    stair = str(rules.tableau.depth).endswith("stair")
    piles = dealing_order(len(shape.depths), stair, sum(shape.depths))
    if rules.tableau.depth == "reverse-stair":
        piles = [len(shape.depths) - 1 - pile for pile in piles]
    tableau = _stacked(rules, piles)
    if not set(tableau) <= set(places(rules, by_hand=True)):
        raise UlamError("Solvitaire deals this game in even rows: add --set tableau.depth=rest")
    from_the_end = cell_places(rules) + stock_places(rules)[::-1] + reserve_places(rules) + tableau
    return lay_out(rules, deck, [STARTER] * shape.starter + from_the_end[::-1])


def _pysol(rules: Rules, number: int, microsoft: bool) -> Position:
    from pysol_cards.random import shuffle
    from pysol_cards.random_base import RandomBase

    shape, order = shape_of(rules), list(places(rules, by_hand=True))
    if _has_klondike_layout(rules):
        hidden = [pile for row in range(6) for pile in range(6, row, -1)]
        order[:28] = _stacked(rules, hidden + list(range(6, -1, -1)))
    elif rules.tableau.depth == "reverse-stair":
        rows = [[p for p, d in enumerate(shape.depths) if d > n] for n in range(1, 52)]
        tableau = [pile for row in rows for pile in row] + list(range(len(shape.depths)))
        order[: len(tableau)] = _stacked(rules, tableau)
    elif shape.depths == (3,) * 17 + (1,):
        order = _stacked(rules, [*range(17)] * 3 + [17])
    elif rules.stock.to not in ("none", "hole") or rules.reserve.size:
        order = []
    if rules.deck != Deck() or len(order) + len(shape.laid_out) != 52:
        raise UlamError(
            "the numberings ms and pysol deal one deck, to Klondike's layout or to rows "
            "with no reserve or waste"
        )
    kind = RandomBase.DEALS_MS if microsoft else RandomBase.DEALS_PYSOLFC
    return lay_out(rules, shuffle(_by_suit("CSHD"), number, kind)[::-1], order)


class _Numbering(NamedTuple):
    deal: Callable[[Rules, int], Position]
    first: int
    last: int


NUMBERINGS = {
    "ms": _Numbering(lambda rules, n: _pysol(rules, n, microsoft=True), 1, 2**33 - 1),
    "pysol": _Numbering(lambda rules, n: _pysol(rules, n, microsoft=False), 1, 10**20 - 1),
    "solvitaire": _Numbering(_solvitaire, 0, 2**32 - 1),
    "greenfelt": _Numbering(_greenfelt, 1, 2**31 - 2),
    "klondike-solver": _Numbering(_klondike_solver, 0, 2**32 - 1),
    "ms-collection": _Numbering(_ms_collection, 0, math.factorial(52) - 1),
}


def numbered_deal(rules: Rules, numbering: str, number: int) -> Position:
    found = NUMBERINGS.get(slug(numbering))
    if found is None:
        raise unknown("numbering", numbering, NUMBERINGS)
    if not found.first <= number <= found.last:
        raise UlamError(f"{numbering} deals run from {found.first} to {found.last}, not {number}")
    return found.deal(rules, number)

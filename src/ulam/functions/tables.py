"""What a question about a rules file is given: the deal as it is laid out."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from ulam.cards import Card, rank
from ulam.deals.layout import STARTER, lay_out, pile_laid_on, places
from ulam.deals.position import Position, home_piles
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind

MAY_GO = 1 << 20  # In a pattern, this is added where a card of some ranks is taken out.
TRIAL_DEALS = 50


class Table(NamedTuple):
    tableau: list[list[Card]]  # Each pile has its bottom card first, as have those below.
    rows: list[list[Card | None]]  # The top row first, with None for an empty place.
    stock: list[Card]
    cells: list[Card]  # Those that hold a card.
    reserve: list[Card]
    waste: list[Card]
    hole: list[Card]
    foundations: list[Card]  # The cards that start there.


def table_of(position: Position) -> Table:
    def joined(kind: Kind) -> list[Card]:
        return [card for pile in position.of_kind(kind) for card in pile]

    piles = position.piles
    return Table(
        tableau=[*map(list, position.of_kind(Kind.TABLEAU))],
        rows=[[piles[n][-1] if piles[n] else None for n in row] for row in position.shape.rows],
        stock=joined(Kind.STOCK),
        cells=joined(Kind.CELL),
        reserve=joined(Kind.RESERVE),
        waste=joined(Kind.WASTE),
        hole=joined(Kind.HOLE),
        foundations=joined(Kind.FOUNDATION),
    )


def table_from(rules: Rules, deck: Sequence[Card], by_hand: bool) -> Table:
    arranged = rules.layout.arranged(rules, list(deck)) if rules.layout else deck
    return table_of(lay_out(rules, arranged, places(rules, by_hand)))


def pattern_of(rules: Rules, by_hand: bool, fields: set[str]) -> tuple[Table, tuple[int, ...]]:
    """The table of any deal, for compiled code to fill in, and the ranks that are taken out.

    A number is a place in the deck once the laid-out cards are gone, or minus one of those cards.
    Each place of the rows is a tuple that holds its pile. Fields that go unread are left empty.
    """
    shape, position = shape_of(rules), Position.empty(rules)
    piles = position.piles
    for index, card in enumerate(shape.laid_out):
        piles[pile_laid_on(rules, position, index)].append(-card)
    for (name, _), index in sorted((p, i) for i, p in enumerate(places(rules, by_hand))):
        name = home_piles(rules, shape.pack[0])[0] if name == STARTER[0] else name
        may_go = shape.taken_out and name != Kind.STOCK
        piles[name].append(index + MAY_GO if may_go else index)
    rows: list = [[tuple(piles[name]) for name in row] for row in shape.rows]
    unread: dict = {name: [] for name in Table._fields if name not in fields}
    return table_of(position)._replace(rows=rows)._replace(**unread), shape.taken_out


@lru_cache(maxsize=256)
def has_a_pattern(rules: Rules, by_hand: bool) -> bool:
    """Some games move cards as they are dealt, such as kings to the bottom. Each deal shows it."""
    if rules.deck.jokers:  # Compiled code knows only cards with a rank and a suit.
        return False
    pattern, taken_out = pattern_of(rules, by_hand, set(Table._fields))

    def filled(part: Any, deck: list[Card]) -> Any:
        cards = [(n, deck[n % MAY_GO] if n >= 0 else -n) for n in part if isinstance(n, int)]
        kept = [card for n, card in cards if n < MAY_GO or rank(card) not in taken_out]
        items = kept or [filled(inner, deck) for inner in part if not isinstance(inner, int)]
        return (items[-1] if items else None) if type(part) is tuple else items

    decks = np.array([Dealer().deck(shape_of(rules).pack, n) for n in range(1, TRIAL_DEALS)])
    return all(
        filled(pattern, dealt) == [*table_from(rules, deck, by_hand)]
        for deck, dealt in zip(decks.tolist(), without_laid_out(rules, decks).tolist(), strict=True)
    )


def without_laid_out(rules: Rules, decks: Array) -> Array:
    for card in shape_of(rules).laid_out:
        is_kept = np.arange(decks.shape[1]) != (decks == card).argmax(axis=1)[:, None]
        decks = decks[is_kept].reshape(len(decks), -1)
    return decks

"""The shuffles of a game's redeals, which belong to the deal.

Each redeal has one order of the whole pack, fixed before play starts, and the gathered cards come
out in that order. So playing differently never draws a new shuffle, and "every card known"
includes the redeals. Saved runs and banks rest on this, so it never changes.
"""

import hashlib
from collections import Counter
from collections.abc import Iterable

from ulam.cards import Card, code
from ulam.deals.position import Position
from ulam.rules.table import Kind

MAX_SEED = 2**48 - 1  # Any JSON reader keeps such a number whole.


def _hashed(text: str) -> int:
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:6])


def seed_from(position: Position) -> int:
    """The seed of a layout that comes without one. No file keeps the order of the discards."""
    piles = position.of_kind(Kind.TABLEAU) + position.of_kind(Kind.PLACE)
    if position.piles.get(Kind.STOCK) and not position.shape.rows:
        piles.append(position.piles[Kind.STOCK])
    return _hashed("/".join(" ".join(map(code, pile)) for pile in piles))


def reshuffled(cards: Iterable[Card], seed: int, redeal: int) -> list[Card]:
    """The cards in the order in which a redeal, counted from 1, deals them."""
    return [card for card, _ in copies_in_order(cards, seed, redeal)]


def copies_in_order(cards: Iterable[Card], seed: int, redeal: int) -> list[tuple[Card, int]]:
    """The same, each with the number of its copy, from 0."""
    copies = [(card, copy) for card, count in Counter(cards).items() for copy in range(count)]
    keyed = [(_hashed(f"{seed} {redeal} {code(card)} {copy}"), card, copy) for card, copy in copies]
    return [(card, copy) for _, card, copy in sorted(keyed)]

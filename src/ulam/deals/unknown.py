"""Positions with unknown cards. Each card that a position doesn't name may be any of them."""

from collections import Counter
from collections.abc import Iterable

from ulam.cards import UNKNOWN, Card, code
from ulam.deals.position import Position
from ulam.deals.suits import written_card
from ulam.errors import UlamError
from ulam.rules.table import Kind, Place, Shows


def unknown_places(position: Position) -> list[Place]:
    """Those in play. More may be discards or deep in the hole, if a file left them out."""
    return [
        (name, height)
        for name, pile in position.piles.items()
        if UNKNOWN in pile and name != Kind.DISCARD
        for height, card in enumerate(pile)
        if card == UNKNOWN and (name != Kind.HOLE or height == len(pile) - 1)
    ]


def unnamed_cards(position: Position) -> list[Card]:
    """One for each unknown card, in play or not, in the order of the pack."""
    named = Counter(card for pile in position.piles.values() for card in pile)
    return list((Counter(position.shape.pack) - named).elements())


def completed(position: Position, order: Iterable[Card]) -> Position:
    """With an order of the unnamed cards in the unknown places, and the rest out of play."""
    whole, cards = position.copy(), iter(order)
    for name, height in unknown_places(position):
        whole.piles[name][height] = next(cards)
    for pile in whole.piles.values():
        if UNKNOWN in pile:
            pile[:] = [next(cards) if card == UNKNOWN else card for card in pile]
    return whole


def turned_up(position: Position) -> list[Place]:
    """The unknown cards that lie face up on top of a pile, which must be named to play on."""
    face_down = position.face_down()
    return [
        (name, height)
        for name, height in unknown_places(position)
        if face_down.get(name, 0) <= height == len(position.piles[name]) - 1
        and position.shape.piles[name].shows != Shows.BACKS
    ]


def with_card(position: Position, place: Place, card: Card) -> Position:
    """With an unknown card named, in the deck's own suits."""
    if card not in unnamed_cards(position):
        why = "is elsewhere on the table" if card in position.shape.pack else "is not in this deck"
        raise UlamError(f"{code(written_card(position, card))} {why}")
    named = position.copy()
    named.piles[place[0]][place[1]] = card
    return named

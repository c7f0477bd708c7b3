"""Deals in which a card's place depends on its rank. Deal numbers rest on this."""

from itertools import chain

from ulam.cards import Card, rank
from ulam.deals.position import Position, home_piles
from ulam.rules.schema import Rules
from ulam.rules.table import Kind


def put_out_the_beaks_equals(rules: Rules, position: Position, deck: list[Card], at: int) -> None:
    """The first card sets the base. The last of that rank is the beak, and moves to `at`."""
    position.base = rank(deck[0])
    *equals, beak = [card for card in deck if rank(card) == position.base]
    deck[:] = [card for card in deck if rank(card) != position.base]
    deck.insert(at, beak)
    for card in equals:
        go_home(rules, position, card)


def rearrange(rules: Rules, position: Position) -> None:
    """Apply `tableau.deal` to piles that were dealt plainly."""
    match rules.tableau.deal:
        case "kings-sink":
            for pile in position.of_kind(Kind.TABLEAU):
                sink(pile, rules.deck.ranks)
        case "kings-start-piles":
            _part_at_kings(position.of_kind(Kind.TABLEAU), rules.deck.ranks)
        case "home-if-able":
            _send_home_row_by_row(rules, position)


def sink(pile: list[Card], king: int) -> list[Card]:
    """Each king changes places with the lowest card that is no king."""
    for floor, height in enumerate([i for i, card in enumerate(pile) if rank(card) == king]):
        pile[floor], pile[height] = pile[height], pile[floor]
    return pile


def _part_at_kings(piles: list[list[Card]], king: int) -> None:
    """The cards are read pile by pile, with the last king first."""
    cards, opened = list(chain(*piles)), -1
    cards.insert(0, cards.pop(max(i for i, card in enumerate(cards) if rank(card) == king)))
    for pile in piles:
        pile.clear()
    for card in cards:
        opened += rank(card) == king
        piles[opened].append(card)


def _send_home_row_by_row(rules: Rules, position: Position) -> None:
    piles = position.of_kind(Kind.TABLEAU)
    dealt = [(height, i, card) for i, pile in enumerate(piles) for height, card in enumerate(pile)]
    for pile in piles:
        pile.clear()
    for _, index, card in sorted(dealt):
        if not go_home(rules, position, card):
            piles[index].append(card)


def go_home(rules: Rules, position: Position, card: Card) -> bool:
    height = (rank(card) - position.base) % rules.deck.ranks
    for name in home_piles(rules, card):
        if len(position.piles[name]) == height:
            position.piles[name].append(card)
            return True
    return False

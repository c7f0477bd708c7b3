"""Deals as rows of cards, for games in which every deal has the same shape."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ulam.cards import Card
from ulam.deals.blocks import deck_blocks
from ulam.deals.layout import STARTER, deal, places
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.jit import Array
from ulam.rules.families.family import Family
from ulam.rules.groups.family import Groups
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind


class Pattern(NamedTuple):
    """Every deal is `like`, with other cards in its places."""

    like: Position
    columns: dict[str, list[int]]  # For each card of each pile, where a row has it.


def pattern_of(rules: Rules, dealer: Dealer) -> Pattern | None:
    """None if the cards that turn up affect where they go, or anything else but their places."""
    shape, layout = shape_of(rules), rules.layout
    is_arranged = layout is not None and type(layout).arranged is not Family.arranged
    sets_the_base = rules.foundations.beak or (shape.starter and shape.names[Kind.FOUNDATION])
    if isinstance(layout, Groups) or is_arranged or sets_the_base:
        return None
    if rules.tableau.deal != "plain" or shape.taken_out or shape.reshuffles:
        return None
    order = places(rules, by_hand=dealer.riffles is not None)
    like = deal(rules, dealer, 1)
    dealt: dict[str, list[int]] = {name: [] for name in like.piles}
    for place, turn in sorted((place, turn) for turn, place in enumerate(order)):
        dealt[Kind.HOLE if place == STARTER else place[0]].append(turn)
    beyond = len(shape.pack) - len(shape.laid_out)

    def laid_out(cards: list[Card]) -> list[int]:
        return [beyond + shape.laid_out.index(card) for card in cards]

    columns = {
        name: laid_out(pile[: len(pile) - len(dealt[name])]) + dealt[name]
        for name, pile in like.piles.items()
    }
    return Pattern(like, columns)


def row_blocks(rules: Rules, dealer: Dealer, first: int, count: int) -> Iterator[tuple[int, Array]]:
    """Like `deck_blocks`, with the laid-out cards moved to the end of each row."""
    shape = shape_of(rules)
    for offset, decks in deck_blocks(dealer, shape.pack, first, count):
        if shape.laid_out:
            is_dealt = np.ones(decks.shape, np.bool_)
            for card in shape.laid_out:
                is_dealt[np.arange(len(decks)), ((decks == card) & is_dealt).argmax(axis=1)] = False
            beyond = len(shape.pack) - len(shape.laid_out)
            decks[:, :beyond] = decks[is_dealt].reshape(len(decks), beyond)
            decks[:, beyond:] = shape.laid_out
        yield offset, decks

"""The sets of unnamed cards that may be the discards, or deep in the hole, of a position."""

import math
from collections.abc import Iterator, Sequence
from itertools import product
from typing import NamedTuple

from ulam.cards import ACE, UNKNOWN, Card, rank, suit
from ulam.deals.position import Position
from ulam.deals.unknown import unknown_places, unnamed_cards
from ulam.rules.families.pairing import Pairing
from ulam.rules.schema import Rules
from ulam.rules.table import Kind


class _Group(NamedTuple):
    """Cards that leave play whatever the others do."""

    lots: tuple[list[Card], ...]
    takes: list[tuple[int, ...]]  # Each way to take so many cards from each lot.

    def ways(self, take: tuple[int, ...]) -> int:
        return math.prod(map(math.comb, map(len, self.lots), take))


class OutOfPlay:
    """The sets are numbered from 0, as too few of them may be possible to find one by chance."""

    def __init__(self, rules: Rules, seen: Position) -> None:
        unnamed = unnamed_cards(seen)
        self.size = len(unnamed) - len(unknown_places(seen))
        self._groups = list(_groups(rules, seen, unnamed)) if self.size else []
        self._sets = [[1] + [0] * self.size]  # Of each size, from so many of the groups.
        for group in self._groups:
            before, sets = self._sets[-1], [0] * (self.size + 1)
            for take in group.takes:
                for size in range(sum(take), self.size + 1):
                    sets[size] += group.ways(take) * before[size - sum(take)]
            self._sets.append(sets)
        self.count = self._sets[-1][self.size]

    def at(self, index: int) -> list[Card]:
        found = list[Card]()
        for group, before in zip(self._groups[::-1], self._sets[-2::-1], strict=True):
            room = self.size - len(found)
            for take in (take for take in group.takes if sum(take) <= room):
                if index < (sets := group.ways(take) * before[room - sum(take)]):
                    break
                index -= sets
            for lot, count in zip(group.lots, take, strict=True):
                index, own = divmod(index, math.comb(len(lot), count))
                found += _combination(lot, count, own)
        return found


def _combination(cards: Sequence[Card], count: int, index: int) -> Iterator[Card]:
    for place, card in enumerate(cards, 1):
        with_it = math.comb(len(cards) - place, count - 1) if count else 0
        if index < with_it:
            count -= 1
            yield card
        else:
            index -= with_it


def _groups(rules: Rules, seen: Position, unnamed: list[Card]) -> Iterator[_Group]:
    layout = rules.layout
    gone = [card for card in seen.piles.get(Kind.DISCARD, ()) if card != UNKNOWN]

    def may_be_gone(cards: list[Card]) -> bool:
        piles = seen.piles | {Kind.DISCARD: gone + cards}
        return not (layout and layout.why_impossible(rules, piles))

    if not isinstance(layout, Pairing):
        lot = [card for card in unnamed if may_be_gone([card]) and _is_outranked(rules, seen, card)]
        yield _Group((lot,), [(count,) for count in range(len(lot) + 1)])
        return
    pairs = {tuple(sorted({each, layout.partner_rank(each)})) for each in map(rank, unnamed)}
    for ranks in sorted(pairs):
        lots = tuple([card for card in unnamed if rank(card) == each] for each in ranks)
        takes = product(*(range(len(lot) + 1) for lot in lots))
        yield _Group(lots, [take for take in takes if may_be_gone(_firsts(lots, take))])


def _firsts(lots: tuple[list[Card], ...], take: tuple[int, ...]) -> list[Card]:
    return [card for lot, count in zip(lots, take, strict=True) for card in lot[:count]]


def _is_outranked(rules: Rules, seen: Position, card: Card) -> bool:
    """In Aces Up, the highest card of a suit that has been dealt is still in the tableau."""
    dealt = [each for pile in seen.of_kind(Kind.TABLEAU) for each in pile]
    if not rules.discards.piles or UNKNOWN in dealt:
        return True
    ranks = [rank(each) for each in dealt if suit(each) == suit(card)]
    return ACE in ranks or max(ranks, default=0) > rank(card)

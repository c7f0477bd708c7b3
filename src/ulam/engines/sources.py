"""Deals that are not a seed's."""

import hashlib
from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, fields

import msgspec

from ulam.cards import Card
from ulam.deals.numberings import NUMBERINGS, numbered_deal
from ulam.deals.position import Position
from ulam.inputs import MAX_DEALS
from ulam.rules.catalogue import Game
from ulam.rules.function import GameFunction
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind

_PLAYED_FIELDS = [each.name for each in fields(Position) if each.name not in ("shape", "suits")]


@dataclass(frozen=True)
class Numbered:
    """Another program's deals."""

    rules: Rules
    numbering: str

    @property
    def count(self) -> int:
        return min(NUMBERINGS[self.numbering].last, MAX_DEALS)

    @property
    def identity(self) -> str:
        return f"numbering {self.numbering}"

    def __call__(self, number: int) -> Position:
        return numbered_deal(self.rules, self.numbering, number)


@dataclass(frozen=True)
class Listed:
    """A file's deals, packed end to end in about 200 bytes each."""

    game: Game
    packed: bytearray = field(repr=False)
    ends: array = field(repr=False)
    identity: str
    is_unplayed: bool  # Has each a whole stock, on its first pass?

    @classmethod
    def of(cls, game: Game, deals: Iterable[Position | Sequence[Card]]) -> "Listed":
        packed, ends, digest = bytearray(), array("q", [0]), hashlib.sha256()
        is_unplayed = True
        for deal in deals:
            if isinstance(deal, Position):
                is_unplayed &= (len(deal.piles.get(Kind.STOCK, ())), deal.passes) == (
                    deal.shape.stock,
                    1,
                )
                digest.update(
                    repr((sorted(deal.piles.items()), sorted(deal.hidden.items()))).encode()
                )
                packed += msgspec.msgpack.encode([getattr(deal, name) for name in _PLAYED_FIELDS])
            else:
                digest.update(repr(list(deal)).encode())
                packed += msgspec.msgpack.encode(deal)
            ends.append(len(packed))
        identity = f"file of {len(ends) - 1:,} deals, {digest.hexdigest()[:16]}"
        return cls(game, packed, ends, identity, is_unplayed)

    @property
    def count(self) -> int:
        return len(self.ends) - 1

    def __call__(self, number: int) -> Position | list[Card]:
        data = msgspec.msgpack.decode(self.packed[self.ends[number - 1] : self.ends[number]])
        if isinstance(self.game, GameFunction):
            return data
        return Position(shape_of(self.game), **dict(zip(_PLAYED_FIELDS, data, strict=True)))

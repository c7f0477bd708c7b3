"""Lines of play as numbers, which become Python objects only when they are asked for.

A packed move is its source, its target, its number of cards, and then the cards. A pile goes by
its place in the table.
"""

from collections.abc import Iterable
from functools import cached_property, lru_cache

import numpy as np

from ulam import cards
from ulam.jit import Array, inline, kernel
from ulam.referee.moves import Move
from ulam.rules.table import Shape

SOURCE, TARGET, COUNT, CARDS = range(4)
_PIECE = 16  # The room for a piece of text, whose last byte is its length.
_LAST_CARD = cards.card(len(cards.RANKS), len(cards.SUITS) - 1)
_OPEN, _CLOSE, _COMMA, _FIRST_CARD = range(4)


def pack(shape: Shape, moves: Iterable[Move]) -> Array:
    number = {name: index for index, name in enumerate(shape.piles)}
    fields: list[int] = []
    for moved, source, target, _ in moves:
        fields += number[source], number[target], len(moved), *moved
    return np.array(fields, np.int16)


def unpack(names: tuple[str, ...], packed: Array) -> list[Move]:
    fields, moves, at = tuple(packed.tolist()), [], 0
    while at < len(fields):
        source, target, count = fields[at : at + CARDS]
        at += CARDS + count
        moves.append(Move(fields[at - count : at], names[source], names[target]))
    return moves


class PackedLine:
    """A line that the compiled replay has accepted, with cards of the usual deck."""

    def __init__(self, names: tuple[str, ...], packed: Array) -> None:
        self.names, self.packed = names, packed

    @cached_property
    def moves(self) -> list[Move]:
        return unpack(self.names, self.packed)


def moves_json(line: PackedLine) -> bytes:
    """The moves as `solve --json` prints them."""
    text = np.empty(_PIECE * (2 * len(line.packed) + 1), np.uint8)
    return b"[%b]" % text[: _spell(line.packed, _pieces(line.names), text)].tobytes()


@lru_cache(maxsize=64)
def _pieces(names: tuple[str, ...]) -> Array:
    """Punctuation, then each card, and from the end each pile as a source and as a target."""
    texts = ['{"cards": [', '], "from": ', ", ", *[""] * (_LAST_CARD + 1)]
    for card in cards.pack(len(cards.SUITS), len(cards.RANKS)):
        texts[_FIRST_CARD + card] = f'"{cards.code(card)}"'
    for name in reversed(names):
        texts += f'"{name}"}}', f'"{name}", "to": '
    rows = b"".join(text.encode().ljust(_PIECE - 1) + bytes([len(text)]) for text in texts)
    return np.frombuffer(rows, np.uint8).reshape(-1, _PIECE)


@kernel
def _spell(packed: Array, pieces: Array, text: Array) -> int:
    at = size = 0
    while at < len(packed):
        if at:
            size = _append(text, size, pieces[_COMMA])
        size = _append(text, size, pieces[_OPEN])
        for i in range(packed[at + COUNT]):
            if i:
                size = _append(text, size, pieces[_COMMA])
            size = _append(text, size, pieces[_FIRST_CARD + packed[at + CARDS + i]])
        size = _append(text, size, pieces[_CLOSE])
        size = _append(text, size, pieces[-1 - 2 * packed[at + SOURCE]])
        size = _append(text, size, pieces[-2 - 2 * packed[at + TARGET]])
        at += CARDS + packed[at + COUNT]
    return size


@inline
def _append(text: Array, size: int, piece: Array) -> int:
    end = text[size:]
    for i in range(_PIECE):
        end[i] = piece[i]
    return size + int(np.int64(piece[_PIECE - 1]))

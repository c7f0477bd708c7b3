"""Cards are told apart only as finely as a game reads them.

A kind is a set of cards that the game has not told apart so far, and all that are numbers start as
one kind. A step draws an `Unread`, which stands for any card of its kind and works out arithmetic
for all of them at once. If a test or any other use would come out differently for two of them, the
kind is split and the count starts again. So a count that ends has treated all of a kind alike.
"""

import operator
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from enum import Enum
from typing import Any, NoReturn

from ulam import cards
from ulam.rules.choices import PLAYER

_ARITHMETIC = "add sub mul floordiv truediv mod and or xor rshift".split()
_TESTS = "eq ne lt le gt ge".split()
_OTHER_USES = """index int float complex str repr format round trunc floor ceil neg pos abs invert
pow rpow lshift rlshift divmod rdivmod getattr reduce_ex""".split()
_SUIT_NAMES = {(0,): "clubs", (1,): "diamonds", (2,): "hearts", (3,): "spades"}
_SUIT_NAMES |= {(1, 2): "red", (0, 3): "black"}  # type: ignore[dict-item]


class Split(BaseException):
    """A kind has been given its `parts`."""


class Face(int):
    """A playing card that can be told from other numbers in a state, and so shown by name."""

    __slots__ = ()


class Kind:
    def __init__(self, faces: Sequence[Any], pack: Sequence[Any], splits: list["Kind"]) -> None:
        self.faces, self.parts = faces, list[list[Any]]()
        self._pack, self._splits = pack, splits
        self.values = _Values(self, faces)

    def drawn(self) -> Any:
        """Each is a new object, since containers take one object to equal itself unasked."""
        return Unread(self.values) if len(self.faces) > 1 else self.faces[0]

    def split(self, marks: Iterable[Any]) -> NoReturn:
        if not self.parts:
            parts = defaultdict(list)
            for face, mark in zip(self.faces, marks, strict=True):
                parts[mark].append(face)
            self.parts = [*parts.values()]
            self._splits.append(self)  # A bare `except` can't hide it.
        raise Split

    @property
    def name(self) -> str:
        faces, pack = sorted(self.faces) if len(self.faces) > 1 else self.faces, self._pack
        if len(faces) == len(pack) > 1:
            return "any"
        if len(faces) > 1 and type(faces[0]) is Face and cards.JOKER not in faces:
            ranks, suits = (sorted({*map(read, faces)}) for read in (cards.rank, cards.suit))
            of_ranks = {card for card in pack if cards.rank(card) in ranks}
            of_suits = {card for card in pack if cards.suit(card) in suits}
            rank_names = " ".join(map(cards.rank_name, ranks))
            suit_names = _SUIT_NAMES.get(tuple(suits))  # type: ignore[arg-type]
            if len(of_ranks) == len(faces):
                return rank_names
            if suit_names and len(of_suits) == len(faces):
                return suit_names
            if suit_names and len(of_ranks & of_suits) == len(faces):
                return f"{suit_names} {rank_names}"
        return " ".join(map(shown, faces))


class _Values:
    """What something worked out from a card is, for each card of a kind. They are not all equal."""

    def __init__(self, kind: Kind, each: Sequence[Any]) -> None:
        self.kind, self.each = kind, each
        self.known: dict[tuple[Any, ...], Any] = {}

    def after(self, operation: Callable[[Any, Any], Any], other: Any) -> Any:
        try:
            each = [operation(value, other) for value in self.each]
        except (ArithmeticError, TypeError, ValueError):
            self.kind.split(self.each)
        if len({*each}) == 1:
            return each[0]
        if type(each[0]) is bool:
            self.kind.split(each)
        return _Values(self.kind, each)


class Unread:
    __slots__ = ("_values",)

    def __init__(self, values: _Values) -> None:
        self._values = values

    def _read(self, *_: object) -> NoReturn:
        self._values.kind.split(self._values.each)

    def __bool__(self) -> bool:
        return bool(self != 0)

    def __hash__(self) -> int:
        """Between steps, a card that a state merely keeps is equal to any other of its kind."""
        if PLAYER.get() or self._values is not self._values.kind.values:
            self._read()
        return id(self._values)

    __class__ = property(_read)


def _lifted(operation: Callable[[Any, Any], Any]) -> Callable[[Unread, Any], Any]:
    is_equality = operation in (operator.eq, operator.ne)

    def method(self: Unread, other: Any) -> Any:
        values, kind = self._values, type(other)
        if is_equality and not PLAYER.get():
            return operation(values, other._values if kind is Unread else None)
        if kind not in (int, float, bool, Face):
            if is_equality and (other is None or kind in (str, tuple)):
                return NotImplemented
            self._read()
        key = operation, kind, other
        if (found := values.known.get(key)) is None:
            found = values.known[key] = values.after(operation, other)
        return Unread(found) if type(found) is _Values else found

    return method


def _reflected(operation: Callable[[Any, Any], Any]) -> Callable[[Any, Any], Any]:
    return lambda value, other: operation(other, value)


for _name in _ARITHMETIC + _TESTS:
    setattr(Unread, f"__{_name}__", _lifted(getattr(operator, f"__{_name}__")))
for _name in _ARITHMETIC:
    setattr(Unread, f"__r{_name}__", _lifted(_reflected(getattr(operator, f"__{_name}__"))))
for _name in _OTHER_USES:
    setattr(Unread, f"__{_name}__", Unread._read)


def shown(value: Any) -> str:
    """A state or an option for people to read, with cards by name."""
    if type(value) is Unread:
        values = value._values
        if values is values.kind.values:
            return values.kind.name
        return " ".join(map(str, sorted({*values.each})))
    if isinstance(value, Face | Enum):
        return cards.code(int(value)) if isinstance(value, Face) else value.name
    if isinstance(value, set | frozenset):
        return "{" + ", ".join(sorted(map(shown, value))) + "}"
    if parts := fields_of(value):
        return "(" + ", ".join(f"{name}={shown(part)}" for name, part in parts.items()) + ")"
    if isinstance(value, tuple | list):
        return "(" + ", ".join(map(shown, value)) + ")"
    if isinstance(value, dict):
        return "{" + ", ".join(f"{shown(k)}: {shown(v)}" for k, v in value.items()) + "}"
    try:
        return getattr(value, "__name__", None) or str(value)
    except Split:  # An object of the user's holds a card.
        return type(value).__name__


def fields_of(value: Any) -> dict[str, Any]:
    """Of a named tuple or a dataclass."""
    names = getattr(type(value), "_fields", getattr(type(value), "__dataclass_fields__", ()))
    return {name: getattr(value, name) for name in names}

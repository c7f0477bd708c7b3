"""What the proof knows of a value."""

from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any

from ulam.functions.source import Definition


class Unproved(Exception):
    """The function does something that the proof can't follow."""


class Kind(Enum):
    PLACED = auto()  # A list whose items each come from one card, in the order of `places`.
    BAG = auto()  # Plain items, in an order that depends on the shuffle.
    KEYED = auto()  # A set or a dictionary, which compares and looks up without order.
    SUBSETS = auto()  # A bag of bags, from `combinations`.
    RANKED = auto()  # From `most_common`: the counts are plain, but not the keys beside them.
    PAIR = auto()  # One of those keys, with its count.
    OPAQUE = auto()  # It may be anything, so any use pins it.


@dataclass(frozen=True)
class Loose:
    places: tuple[int, ...]  # The cards on whose order it depends. With none, it is plain.
    kind: Kind = Kind.BAG
    is_lazy: bool = False  # A generator. Reading it changes it, so it must be read where it stands.


@dataclass(frozen=True, eq=False)
class Fixed:
    """A plain value that is the same in every deal."""

    value: Any


@dataclass(frozen=True)
class Fresh:
    """A container that nothing has read yet, and so has no other name."""

    is_keyed: bool


@dataclass(eq=False)
class Scope:
    constants: dict[str, Any]
    outer: "Scope | None" = None
    forms: dict[str, "Form"] = field(default_factory=dict)
    returned: list["Form"] = field(default_factory=list)


@dataclass(frozen=True)
class Inner:
    """A function inside the user's."""

    node: Definition
    scope: Scope


Form = Loose | Fixed | Fresh | Inner | None  # None is any other plain value.


def places_of(*forms: Form) -> tuple[int, ...]:
    return tuple(sorted({p for form in forms if isinstance(form, Loose) for p in form.places}))


def is_a(form: Form, *kinds: Kind) -> bool:
    return isinstance(form, Loose) and form.kind in kinds


def either(one: Form, other: Form) -> Form:
    if one == other:
        return one
    if isinstance(one, Inner) or isinstance(other, Inner):
        raise Unproved
    return Loose(places, Kind.OPAQUE) if (places := places_of(one, other)) else None

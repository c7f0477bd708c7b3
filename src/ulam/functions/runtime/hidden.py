"""What the runtime asks about a card that has not been looked at yet.

A simulation has no such cards. Drivers that deal lazily replace these functions.
"""

from typing import Any

from ulam.functions.runtime.machine import always, fail, tag
from ulam.functions.tags import CARD


@always
def part(kind: int, card: Any) -> Any:
    """A hidden card's RANK, SUIT or RED, which may stay hidden."""
    fail()


@always
def revealed(item: Any) -> Any:
    fail()


@always
def equal(a: Any, b: Any) -> bool:
    fail()


@always
def less(a: Any, b: Any) -> bool:
    fail()


@always
def place_in(row: int, index: Any) -> int:
    """An index that picks the same item from the row as the hidden one would."""
    fail()


@always
def shown(item: Any) -> Any:
    return revealed(item) if tag(item) >= CARD else item

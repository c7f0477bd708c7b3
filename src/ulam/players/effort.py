"""How hard the expert thinks. The unit is work, never time, so that its games repeat."""

from collections.abc import Callable
from typing import NamedTuple

from ulam import inputs
from ulam.errors import UlamError

EFFORTS = {"lookahead": 50, "expert": 200}  # Both are the expert. Only its effort can be set.
MAX_EFFORT = 1_000_000
POSITIONS = 1000  # For each decision and each unit of effort.
Stop = Callable[[], bool]


def never() -> bool:
    return False


class Aims(NamedTuple):
    """The simple players heed none of these."""

    effort: int | None = None
    for_cards: bool = False  # It plays for the cards home, not for the win.
    stop: Stop = never


TO_WIN = Aims()


def effort_of(player: object, value: object) -> int | None:
    if player == "expert":
        return EFFORTS["expert"] if value is None else inputs.whole("effort", value, 0, MAX_EFFORT)
    if value is not None:
        raise UlamError("effort says how hard the expert thinks, so it needs --player expert")
    return None

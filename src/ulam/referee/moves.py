"""A move, as every referee and engine writes it."""

from typing import Any, NamedTuple

from ulam.cards import Card, code


class Move(NamedTuple):
    cards: tuple[Card, ...]  # Bottom first, as they lie after the move.
    source: str
    target: str
    partner: str = ""  # In a pair, the pile that gives the second card.

    def to_dict(self) -> dict[str, Any]:
        paired = {"with": self.partner} if self.partner else {}
        return {"cards": [*map(code, self.cards)], "from": self.source, **paired, "to": self.target}


REDEAL = Move((), "S", "S")  # Gather the cards that are laid out, and deal them again.

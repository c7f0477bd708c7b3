"""A move, as every referee and engine writes it."""

from typing import Any, NamedTuple

from ulam.cards import Card, code


class Move(NamedTuple):
    cards: tuple[Card, ...]  # Bottom first, as they lie after the move.
    source: str
    target: str
    partner: str = ""  # In a pair, the pile that gives the second card.

    def to_dict(self) -> dict[str, Any]:
        cards, source, target, partner = self
        if partner:
            return {"cards": [*map(code, cards)], "from": source, "with": partner, "to": target}
        return {"cards": [*map(code, cards)], "from": source, "to": target}


REDEAL = Move((), "S", "S")  # Gather the cards that are laid out, and deal them again.

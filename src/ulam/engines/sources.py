"""Deals that are not a seed's."""

from dataclasses import dataclass

from ulam.deals.numberings import numbered_deal
from ulam.deals.position import Position
from ulam.rules.schema import Rules


@dataclass(frozen=True)
class Numbered:
    """Another program's deals."""

    rules: Rules
    numbering: str
    count = None

    @property
    def identity(self) -> str:
        return f"numbering {self.numbering}"

    def __call__(self, number: int) -> Position:
        return numbered_deal(self.rules, self.numbering, number)

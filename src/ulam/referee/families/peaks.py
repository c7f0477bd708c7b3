"""The referee of Tri Peaks."""

from collections.abc import Iterator

from ulam.cards import pretty
from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.table import Kind


class PeaksReferee(Referee):
    def is_won(self, position: Position) -> bool:
        return not any(position.of_kind(Kind.PLACE))

    def cards_home(self, position: Position) -> int:
        return position.of_kind(Kind.PLACE).count([])

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        if move.target != Kind.HOLE:
            return "cards move only to the hole"
        hole = position.piles[Kind.HOLE]
        fits = self._fits_hole(position, move.cards[0], hole)
        return None if fits else f"{pretty(move.cards[0])} can't go on {pretty(hole[-1])}"

    def _plays(self, position: Position) -> Iterator[Move]:
        for source, card in self.free_tops(position).items():
            yield Move((card,), source, "H")

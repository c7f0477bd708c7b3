"""The referee of Monte Carlo. Its redeal closes the layout up, and fills it from the stock."""

from ulam.deals.position import Position
from ulam.referee.families.pairs import PairReferee
from ulam.referee.moves import REDEAL, Move
from ulam.rules.table import Kind


class GridReferee(PairReferee):
    def stock_move(self, position: Position) -> Move | None:
        piles = [*position.of_kind(Kind.PLACE), position.piles[Kind.STOCK]]
        return REDEAL if [] in piles and any(piles[piles.index([]) :]) else None

    def apply(self, position: Position, move: Move) -> None:
        if move != REDEAL:
            super().apply(position, move)
            return
        places, stock = position.of_kind(Kind.PLACE), position.piles[Kind.STOCK]
        stock += [pile.pop() for pile in reversed(places) if pile]
        for pile in places[: len(stock)]:
            pile.append(stock.pop())

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        places = self.names[Kind.PLACE]
        if move.partner and not self.rules.grid.are_neighbours(
            places.index(move.source), places.index(move.partner)
        ):
            return "the two cards are not neighbours"
        return super()._why_not_play(position, move)

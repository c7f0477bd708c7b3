"""The referee of games whose foundations each take a run of their own."""

from ulam.cards import Card, pretty, rank
from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.groups.building import suits_fit
from ulam.rules.schema import Rules
from ulam.rules.table import Kind


class LaddersReferee(Referee):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._runs = dict(zip(self.names[Kind.FOUNDATION], rules.ladders.each_run(), strict=True))

    def stock_move(self, position: Position) -> Move | None:
        return None if self.rules.ladders.parks else super().stock_move(position)

    def builds_on(self, position: Position, upper: Card, lower: Card) -> bool:
        tableau = self.rules.tableau
        drop = rank(lower) - rank(upper)
        is_next = drop == 1 or (drop == -1 and tableau.direction == "up-or-down")
        return is_next and suits_fit(tableau.build, upper, lower)

    def foundation_for(self, position: Position, card: Card) -> str:
        fitting = (n for n, run in self._runs.items() if run.takes(len(position.piles[n]), card))
        return next(fitting, self._homes[0])

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        card, pile = move.cards[0], position.piles[move.target]
        if move.target in self._runs:
            fits = self._runs[move.target].takes(len(pile), card)
        elif move.source == Kind.STOCK:
            fits = True
        elif pile:
            fits = self.builds_on(position, card, pile[-1])
        else:
            fits = self.rules.tableau.spaces == "any"
        return None if fits else f"{pretty(card)} can't go on {move.target}"

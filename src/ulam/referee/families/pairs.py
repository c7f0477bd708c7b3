"""The referee of games that discard pairs of free cards."""

from collections.abc import Iterator
from itertools import combinations

from ulam.cards import pretty, rank
from ulam.deals.position import Position
from ulam.referee.base import Referee
from ulam.referee.moves import Move
from ulam.rules.families.pairing import Pairing
from ulam.rules.schema import Rules
from ulam.rules.table import Kind


class PairReferee(Referee):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        assert isinstance(rules.layout, Pairing)
        self._partner_rank = rules.layout.partner_rank
        if rules.pyramid.rows and not rules.pyramid.clear_stock:
            self._in_play = list(self.names[Kind.PLACE])

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        cells = self.names[Kind.CELL]
        if move.target in cells and move.source not in cells:
            return f"{move.target} is full" if position.piles[move.target] else None
        if move.target != Kind.DISCARD:
            return "cards move only to the discards" + ", or once to a cell" * bool(cells)
        wanted = self._partner_rank(rank(move.cards[0]))
        if not move.partner:
            return f"{pretty(move.cards[0])} needs a partner" if wanted else None
        is_pair = wanted == rank(move.cards[1])
        return None if is_pair else f"{' and '.join(map(pretty, move.cards))} are not a pair"

    def _plays(self, position: Position) -> Iterator[Move]:
        tops = self.free_tops(position).items()
        for source, card in tops:
            if not self._partner_rank(rank(card)):
                yield Move((card,), source, "D")
            yield from (Move((card,), source, cell) for cell in self.names[Kind.CELL])
        for (source, card), (partner, other) in combinations(tops, 2):
            if self._partner_rank(rank(card)) == rank(other):
                yield Move((card, other), source, "D", partner)

"""What every family's referee shares: making moves, the stock, and face-down cards."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator, Sequence

from ulam.cards import Card, pretty
from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.referee.moves import REDEAL, Move
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import HOME_KINDS, Gives, Kind, Takes

# Looking up an enum's member is slow, and every replayed move asks for these.
STOCK, WASTE, PLACE = Kind.STOCK, Kind.WASTE, Kind.PLACE


class Referee(ABC):
    def __init__(self, rules: Rules) -> None:
        self.rules, self.shape = rules, shape_of(rules)
        self.names, self.table = self.shape.names, self.shape.piles
        self._homes = [name for kind in HOME_KINDS for name in self.names[kind]]
        self._in_play = [name for name in self.table if name not in self._homes]
        self.most_home = len(self.shape.pack)  # That `cards_home` ever counts.
        self.turns_into_the_hole = False

    @abstractmethod
    def _why_not_play(self, position: Position, move: Move) -> str | None:
        """Judge a move of cards that are free, and that is no turn of the stock."""

    def _plays(self, position: Position) -> Iterator[Move]:
        """Every such move that is worth asking about."""
        for source, card in self.free_tops(position).items():
            for target in (*self._homes, *self.names[Kind.TABLEAU]):
                yield Move((card,), source, target)

    def is_won(self, position: Position) -> bool:
        return not any(position.piles[name] for name in self._in_play)

    def cards_home(self, position: Position) -> int:
        """The cards that count for a score."""
        return sum(len(position.piles[name]) for name in self._homes)

    def cards_out(self, position: Position) -> list[Card]:
        """Those still to be brought home or cleared. A card that is turned is never cleared."""
        return [
            card
            for name, pile in position.piles.items()
            if not (self._lies_home(position, name) or (name == STOCK and self.turns_into_the_hole))
            for card in pile
        ]

    def _lies_home(self, position: Position, name: str) -> bool:
        return name in self._homes

    def forced_move(self, position: Position) -> Move | None:
        """The rest of a row being dealt comes before all else."""
        return self.stock_move(position) if position.dealing else None

    def deals_a_row(self, position: Position) -> bool:
        """Does a tap deal to the tableau, or to several piles in turn?"""
        return self.rules.stock.to == "tableau" and bool(position.piles[STOCK])

    def builds_on(self, position: Position, upper: Card, lower: Card) -> bool:
        return False

    def is_run(self, position: Position, name: str, cards: Sequence[Card]) -> bool:
        """Do these cards of a pile belong together, so that they may move at once?"""
        return False

    def goes_singly(self, source: str, target: str) -> bool:
        """Must a run go from one pile to the other card by card, through cells and spaces?"""
        return False

    def is_a_space(self, position: Position, name: str) -> bool:
        """Is the pile empty, and may any card wait there?"""
        return False

    def foundation_for(self, position: Position, card: Card) -> str:
        """The pile to which this card would go home."""
        return self._homes[0]

    def would_take(self, position: Position, name: str, card: Card) -> bool:
        """Does the card fit this space or home, wherever it now lies?"""
        stock_plays = STOCK in self.table and self.table[STOCK].gives == Gives.TOP_CARD
        return not self._why_not_play(position, Move((card,), STOCK * stock_plays, name))

    def play(self, position: Position, move: Move) -> None:
        """Make a move, or raise IllegalMove with the reason."""
        if reason := self.why_not(position, move):
            raise IllegalMove(reason)
        self.apply(position, move)

    def apply(self, position: Position, move: Move) -> None:
        """Make a move without judging it."""
        cards, source, target, partner = move
        del position.piles[source][-1 if partner else -len(cards) :]
        self._lifted(position, source, target)
        if partner:
            position.piles[partner].pop()
            self._lifted(position, partner, target)
        position.piles[target] += cards

    def _lifted(self, position: Position, source: str, target: str) -> None:
        left = position.piles[source]
        if source == STOCK:
            if target == WASTE:
                position.covered = False
            elif self.rules.stock.to == "tableau":
                position.dealing = (position.dealing + 1) % len(self.names["T"]) if left else 0
        elif source == WASTE:
            position.covered = bool(left) and not self.rules.waste.uncovers
            position.passes += target == STOCK
        elif self.table[source].kind == PLACE:
            for name in [name for name in position.hidden if self.is_free(position, name)]:
                del position.hidden[name]
        elif position.hidden.get(source) == len(left):
            position.hidden[source] -= 1
            if not position.hidden[source]:
                del position.hidden[source]

    def replay(self, start: Position, moves: Iterable[Move]) -> Position:
        position = start.copy()
        for move in moves:
            self.play(position, move)
        return position

    def legal_moves(self, position: Position) -> list[Move]:
        if forced := self.forced_move(position):
            return [forced]
        moves = [*self._plays(position), self.stock_move(position)]
        return [move for move in moves if move and not self.why_not(position, move)]

    def is_free(self, position: Position, name: str) -> bool:
        return not any(position.piles[cover] for cover in self.table[name].covered_by)

    def free_tops(self, position: Position) -> dict[str, Card]:
        """The top card of each pile that may give it."""
        return {
            name: pile[-1]
            for name, pile in position.piles.items()
            if pile
            and self.table[name].gives in (Gives.TOP_CARD, Gives.GROUPS)
            and self.is_free(position, name)
        }

    def stock_move(self, position: Position) -> Move | None:
        """What a tap on the stock does, whether or not the rules allow it now."""
        stock, to = position.piles.get("S"), self.rules.stock.to
        if stock and to == "waste":
            return Move(tuple(stock[: -self.rules.stock.draw - 1 : -1]), "S", "W")
        if stock:
            return Move((stock[-1],), "S", "H" if to == "hole" else f"T{position.dealing + 1}")
        waste = position.piles.get("W")
        return Move(tuple(waste[::-1]), "W", "S") if waste else None

    def why_not(self, position: Position, move: Move) -> str | None:
        """The rule that forbids a move, or None if it is legal."""
        cards, source, target, partner = move
        for name in (source, target, partner or source):
            if name not in self.table:
                return f"this game has no pile {name}"
        if move != REDEAL and (source in (target, partner) or not cards):
            return "nothing moves"
        if forced := self.forced_move(position):
            if self._stands_for(position, move, forced):
                return None
            return (
                f"{pretty(forced.cards[0])} must first go from {forced.source} to {forced.target}"
            )
        if self.is_turn(move):
            return self._why_not_stock(position, move)
        if partner and (len(cards) != 2 or self.table[target].takes != Takes.DISCARDS):
            return "only two cards that are discarded together make a pair"
        return (
            self._why_not_lift(position, cards[:1] if partner else cards, source)
            or (partner and self._why_not_lift(position, cards[1:], partner))
            or self._why_not_play(position, move)
        )

    def _stands_for(self, position: Position, move: Move, forced: Move) -> bool:
        return move == forced

    def is_turn(self, move: Move) -> bool:
        """Where the stock's top card plays, only its move to the waste is a turn."""
        if move.source == STOCK and move != REDEAL:
            return self.table[STOCK].gives == Gives.TURNS or move.target == WASTE
        return move.target == STOCK

    def _why_not_stock(self, position: Position, move: Move) -> str | None:
        stock, expected = self.rules.stock, self.stock_move(position)
        if expected is None:
            return "no redeal is left" if move == REDEAL else "the stock is empty"
        if move != expected:
            return self._why_not_as_expected(expected)
        if move == REDEAL:
            return None
        if move.target == "S" and stock.passes != "unlimited" and position.passes >= stock.passes:
            return "no pass through the stock is left"
        return None

    def _why_not_as_expected(self, tap: Move) -> str:
        if tap == REDEAL:
            return "the stock is empty, and the next deal is a redeal"
        shown = " ".join(map(pretty, tap.cards))
        return f"the stock's next move is {shown} from {tap.source} to {tap.target}"

    def _why_not_lift(self, position: Position, cards: tuple[Card, ...], source: str) -> str | None:
        pile, gives = position.piles[source], self.table[source].gives
        if tuple(pile[-len(cards) :]) != cards:
            return f"{' '.join(map(pretty, cards))} is not on top of {source}"
        if gives == Gives.NOTHING:
            return "no card comes back into play"
        if gives == Gives.TURNS:
            return "the stock's cards must be turned first"
        if source == WASTE and position.covered:
            return "a covered card waits for the next pass"
        if len(cards) > 1 and gives != Gives.GROUPS:
            return f"cards leave {source} one at a time"
        if len(cards) > len(pile) - position.hidden.get(source, 0):
            return f"{pretty(cards[0])} is face down"
        return None if self.is_free(position, source) else f"{pretty(cards[0])} is covered"

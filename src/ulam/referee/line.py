"""Write down a line of play, from steps that name piles but not cards."""

from functools import partial

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules


class Line:
    """The referee judges each move as it is made, unless the line is a draft to replay later."""

    def __init__(self, rules: Rules, start: Position, is_draft: bool = False) -> None:
        self.referee = referee_for(rules)
        self._make = self.referee.apply if is_draft else self.referee.play
        self.position = start.copy()
        self.moves: list[Move] = []

    def play(self, move: Move) -> None:
        self._make(self.position, move)
        self.moves.append(move)

    def play_through(self, move: Move) -> None:
        """Make a move, and those that it forces."""
        self.play(move)
        self.play_forced()

    def play_forced(self) -> None:
        while forced := self.referee.forced_move(self.position):
            self.play(forced)

    def move(self, source: str, target: str, count: int = 1) -> None:
        """The target `F` is whichever foundation fits. A run goes card by card if it must."""
        cards = tuple(self.position.piles[source][-count:])
        if target == "F":
            target = self.referee.foundation_for(self.position, cards[0])
        elif count > 1 and self.referee.goes_singly(source, target):
            cells, spaces = self._spaces("C"), [p for p in self._spaces("T") if p != target]
            self._supermove(source, target, count, cells, spaces)
            return
        self.play(Move(cards, source, target))

    def move_run(self, source: str, target: str, count: int) -> None:
        """Where the cards don't move as one, half of the parts that do wait in a space."""
        is_run = partial(self.referee.is_run, self.position, source)
        pile, cuts = self.position.piles[source], list[int]()
        if is_run(pile[-count:]):
            self.move(source, target, count)
            return
        for above in range(1, count):
            if not is_run(pile[-above - 1 : -cuts[0] if cuts else None]):
                cuts.insert(0, above)
        space = next(name for name in self._empty("T") if name != target)
        parked = cuts[len(cuts) // 2]
        self.move_run(source, space, parked)
        self.move_run(source, target, count - parked)
        self.move_run(space, target, parked)

    def turn(self) -> None:
        """Tap the stock, or let it refill the waste."""
        move = self.referee.forced_move(self.position)
        if move is None or move.target != "W":
            move = self.referee.stock_move(self.position)
        if move is None:
            raise IllegalMove("the stock is empty")
        self.play(move)

    def turn_to(self, place: int) -> None:
        """Turn the stock until the waste holds so many cards, with the top one free."""
        position, last_pass = self.position, self.position.passes + 2
        while len(position.piles["W"]) != place or position.covered:
            self.turn()
            if position.passes > last_pass:
                raise IllegalMove("turning the stock never brings up that card")

    def foundation_with(self, card: Card) -> str:
        piles = self.position.piles
        return next(name for name in self.referee.names["F"] if piles[name][-1:] == [card])

    def _empty(self, letter: str) -> list[str]:
        return [name for name in self.referee.names[letter] if not self.position.piles[name]]

    def _spaces(self, letter: str) -> list[str]:
        names = self.referee.names[letter]
        return [name for name in names if self.referee.is_a_space(self.position, name)]

    def _supermove(
        self, source: str, target: str, count: int, cells: list[str], spaces: list[str]
    ) -> None:
        if count <= len(cells) + 1:
            for cell in cells[: count - 1]:
                self.move(source, cell)
            self.move(source, target)
            for cell in reversed(cells[: count - 1]):
                self.move(cell, target)
        elif not spaces:
            raise IllegalMove(f"too few free cells and spaces to move {count} cards")
        else:
            space, *others = spaces
            parked = max(1, count - ((len(cells) + 1) << len(others)))
            self._supermove(source, space, parked, cells, others)
            self._supermove(source, target, count - parked, cells, others)
            self._supermove(space, target, parked, cells, others)

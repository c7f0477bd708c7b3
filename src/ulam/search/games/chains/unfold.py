"""Real moves for a line of the game by counts."""

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.sets_by_suit import ACES
from ulam.search.games.chains.plan import TURN, WASTE, face_of, faces_by_pile, fixed_depth


def unfold(rules: Rules, start: Position, log: list[tuple[int, int]]) -> Line:
    table = _Table(rules, start)
    for source, home in log:
        if source == TURN:
            table.line.turn()
        elif source <= WASTE:
            table.free(Kind.WASTE if source == WASTE else table.names[source], home)
        table.send_home(home)
    return table.line


class _Table:
    def __init__(self, rules: Rules, start: Position) -> None:
        self.line, self.names = Line(rules, start, is_draft=True), start.shape.names[Kind.TABLEAU]
        self.rules, self.position = rules, self.line.position
        self.depths = dict(
            zip(self.names, map(fixed_depth, faces_by_pile(rules, start)), strict=True)
        )

    def free(self, name: str, home: int) -> None:
        """Move the waste's top card, or a pile's top fixed card with its riders."""
        height = self.depths.get(name) or len(self.position.piles[name])
        face = self._faces(name)[height - 1]
        self.send_home(home & ~face)
        if face & self._wanted(home):
            self._send(name, height)
        else:
            self._shift(name, height)
        if name in self.depths:
            self.depths[name] = fixed_depth(self._faces(name)[: height - 1])

    def send_home(self, home: int) -> None:
        """Send loose cards to the higher foundations as far as `home`, and to the lower ones."""
        while ready := [
            (face, len(self.position.piles[name]) - height, name, height)
            for wanted in [self._wanted(home)]
            for name, depth in self.depths.items()
            for height, face in enumerate(self._faces(name)[depth:], depth + 1)
            if face & wanted
        ]:
            face, riders, name, height = min(ready)
            if riders and not self._host(face >> 1) and not self._empty():
                self._space()  # This may move the card itself.
            else:
                self._send(name, height)

    def _wanted(self, home: int) -> int:
        higher = lower = 0
        for pile in self.position.of_kind(Kind.FOUNDATION):
            faces = sum(map(self._face, pile))
            higher, lower = higher | faces, lower | higher & faces
        return lower + ACES | (higher + ACES) & home

    def _face(self, card: Card) -> int:
        return face_of(self.rules, self.position, card)

    def _faces(self, name: str) -> list[int]:
        return [*map(self._face, self.position.piles[name])]

    def _send(self, name: str, height: int) -> None:
        if len(self.position.piles[name]) > height:
            self._shift(name, height + 1)
        self.line.move(name, "F")

    def _shift(self, name: str, height: int) -> None:
        """Move the card at some height, with its riders, to a host or else a space."""
        face = self._faces(name)[height - 1]
        target = self._host(face) or self._space()
        self.line.move(name, target, len(self.position.piles[name]) + 1 - height)

    def _host(self, face: int) -> str | None:
        return next((name for name in self.names if self._faces(name)[-1:] == [face << 1]), None)

    def _empty(self) -> str | None:
        return next((name for name in self.names if not self.position.piles[name]), None)

    def _space(self) -> str:
        if name := self._empty():
            return name
        loose = (name for name, depth in self.depths.items() if not depth)
        name = next(name for name in loose if self._host(self._faces(name)[0]))
        self._shift(name, 1)
        return name

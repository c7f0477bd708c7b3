"""Real moves for a line of the game by counts.

Where the counts give a card a place, either one of its hosts is bare, or a space is empty, or one
can be emptied by moving a whole pile onto a bare host.
"""

from collections.abc import Iterable

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.games.groups.counts.beam import retrace
from ulam.search.games.groups.counts.form import Form
from ulam.search.games.groups.counts.game import NO_MOVE
from ulam.search.games.groups.counts.moves import (
    BACK_FROM_HOME,
    CARD_BITS,
    KIND_BITS,
    LOOSE_TO_A_HOME,
    REDEALS_SHIFT,
    TAP,
    TO_A_BUILDER,
)
from ulam.search.games.groups.counts.plan import Encoded, face_of
from ulam.search.games.groups.traits import STOCK, WASTE


def unfold(rules: Rules, start: Position, form: Form, game: Encoded, path: Iterable[int]) -> Line:
    node, log, table = game.root.copy(), game.plans["log"][0], _Table(rules, start, form, game)
    for move in (NO_MOVE, *path):
        for each in log[: retrace(game.plans, node, move)].tolist():
            table.make(each)
    return table.line


class _Table:
    def __init__(self, rules: Rules, start: Position, form: Form, game: Encoded) -> None:
        self.line, self.form, self.plan = Line(rules, start), form, game.plans[0]
        self.piles = self.line.position.piles
        self.left = {name: cards.copy() for name, cards in game.piles.items()}
        self.pile_of = {card: name for name, cards in game.piles.items() for card in cards}

    def make(self, move: int) -> None:
        card, kind = move & CARD_BITS, move & KIND_BITS
        if kind == TAP:
            if self.piles[STOCK] or self.piles[WASTE]:  # The beam also turns over no cards.
                self.line.turn()
                self.line.play_forced()
            return
        if kind == LOOSE_TO_A_HOME:
            self._send_home(*self._loose_copy(card))
            return
        if kind == BACK_FROM_HOME:
            name = next(
                n
                for n in self.form.homes
                if card in [face_of(self.form, c) for c in self.piles[n][-1:]]
            )
            self._move_run(name, len(self.piles[name]) - 1)
            return
        name = self.pile_of[card]
        left = self.left[name]
        level = left.index(card)
        if name == WASTE and self.plan["at_hand"]:
            self._turn_to(level + 1, move >> REDEALS_SHIFT)
        level = level if name in self.form.builders else len(self.piles[name]) - 1
        (self._move_run if kind == TO_A_BUILDER else self._send_home)(name, level)
        left.remove(card)
        while left and self.plan["falls"][left[-1]]:
            left.pop()

    def _turn_to(self, cards: int, redeals: int) -> None:
        position = self.line.position
        passes = min(position.passes + redeals, self.plan["last_pass"])
        while len(self.piles[WASTE]) != cards or position.passes < passes:
            self.line.turn()

    def _loose_copy(self, face: int) -> tuple[str, int]:
        """The one with the fewest cards on it."""
        return max(
            (
                (name, level)
                for name in self.form.builders
                for level in range(len(self.left[name]), len(self.piles[name]))
                if face_of(self.form, self.piles[name][level]) == face
            ),
            key=lambda at: at[1] - len(self.piles[at[0]]),
        )

    def _send_home(self, name: str, level: int) -> None:
        if level + 1 < len(self.piles[name]):
            name, level = self._move_run(name, level + 1)
        self.line.move(name, "F")

    def _move_run(self, name: str, level: int) -> tuple[str, int]:
        """Gives the pile that it left, which may itself have moved to make room."""
        card = self.piles[name][level]
        while not (target := self._bare_host(card) or self._space(card)):
            emptied, host = next(
                (each, host)
                for each in self.form.spaces
                if self.piles[each] and not self.left[each]
                if (host := self._bare_host(self.piles[each][0]))
            )
            if emptied == name:
                name, level = host, level + len(self.piles[host])
            self.line.move(emptied, host, len(self.piles[emptied]))
        self.line.move(name, target, len(self.piles[name]) - level)
        return name, level

    def _bare_host(self, card: Card) -> str | None:
        tops = ((name, top) for name in self.form.builders for top in self.piles[name][-1:])
        return next((name for name, top in tops if self.form.fits(card, top)), None)

    def _space(self, card: Card) -> str | None:
        spaces = self.form.spaces if self.form.may_start(card) else ()
        return next((name for name in spaces if not self.piles[name]), None)

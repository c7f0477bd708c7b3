"""Exact best play of a rules file without peeking, by the referee alone. It suits small decks."""

from collections import Counter
from collections.abc import Iterable, Iterator
from fractions import Fraction
from typing import Any

from ulam.cards import UNKNOWN
from ulam.deals.layout import deal
from ulam.deals.outline import may_reshuffle, most_passes
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.deals.unknown import unknown_places, unnamed_cards
from ulam.errors import UlamError
from ulam.players.view import unseen, unseen_heights
from ulam.referee.moves import Move
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.rules.table import Place
from ulam.steps.limits import Spend

POSITION_WORK = 500
_TRIAL_DEALS = 64


class BestPlayer:
    """A position that is `seen` has UNKNOWN for each card that the player has not."""

    def __init__(self, rules: Rules, spend: Spend = lambda work: None) -> None:
        from ulam.functions.tables import has_a_pattern

        self.rules, self.spend, self.referee = rules, spend, referee_for(rules)
        self._values: dict[Any, Fraction] = {}
        self._children: dict[Any, list[tuple[Move, Any, Position]]] = {}
        start = deal(rules, Dealer(), 1)
        if may_reshuffle(rules, start):
            raise UlamError(f"{rules.name} reshuffles, so it has no player best. Use expert.")
        self._is_dealt_blind = has_a_pattern(rules, False) and not start.shape.taken_out
        if not self._is_dealt_blind and unknown_places(self.view(start)):
            raise UlamError(
                f"{rules.name} has jokers, or moves some cards as it deals them, so it has no "
                "player best. Use expert."
            )

    def view(self, whole: Position) -> Position:
        seen = whole.copy()
        for name, count in unseen(self.rules, whole).items():
            for height in unseen_heights(whole, name, count):
                seen.piles[name][height] = UNKNOWN
        return seen

    def before_the_deal(self) -> Position | None:
        """With every dealt card unknown, unless the cards decide where any of them go."""
        blanks = [deal(self.rules, Dealer(), number) for number in range(1, _TRIAL_DEALS)]
        for blank in blanks:
            laid_out = Counter(blank.shape.laid_out)
            for name in sorted(blank.piles, key=lambda name: name[0] not in "FH"):
                for height, card in enumerate(blank.piles[name]):
                    laid_out[card] -= 1
                    blank.piles[name][height] = card if laid_out[card] >= 0 else UNKNOWN
        return blanks[0] if self._is_dealt_blind and len({*map(self._key, blanks)}) == 1 else None

    def chance(self, seen: Position) -> Fraction:
        """Of a win. Cards that have just come to light are averaged over."""
        key = self._key(seen)
        if key not in self._values:
            self.spend(POSITION_WORK)
            shown = self._shown(seen)
            self._values[key] = self._by_luck(seen, *shown[0]) if shown else self._best(seen)[0]
        return self._values[key]

    def wins(self, whole: Position) -> bool:
        whole, seen = whole.copy(), self.view(whole)
        while not self.referee.is_won(whole):
            chance, moves = self._best(seen, is_played=True)
            if not chance:
                return False
            for move in moves:
                seen = self.after(seen, move)
                self.referee.play(whole, self._as_made(whole, move))
            for name, height in self._shown(seen):
                seen.piles[name][height] = whole.piles[name][height]
        return True

    def after(self, seen: Position, move: Move) -> Position:
        position = seen.copy()
        self.referee.apply(position, self._as_made(seen, move))
        return position

    def regret(self, start: Position, moves: Iterable[Move]) -> Fraction:
        """The chance that these moves give away. Its mean is best play's lead over the player."""
        whole, lost = start.copy(), Fraction(0)
        for move in moves:
            seen = self.view(whole)
            lost += self.chance(seen) - self.chance(self.after(seen, move))
            self.referee.play(whole, move)
        return lost + (0 if self.referee.is_won(whole) else self.chance(self.view(whole)))

    def _as_made(self, position: Position, move: Move) -> Move:
        """A tap of the stock takes whichever cards are there."""
        tap = self.referee.stock_move(position)
        return tap if tap and tap[1:] == move[1:] else move

    def _key(self, seen: Position) -> Any:
        passes = seen.passes * (most_passes(self.rules) is not None)
        piles, hidden = tuple(map(tuple, seen.piles.values())), tuple(seen.hidden.items())
        return piles, hidden, passes, seen.covered, seen.dealing, seen.base, seen.parked

    def _shown(self, seen: Position) -> list[Place]:
        counts = unseen(self.rules, seen)
        return [
            (name, height)
            for name, height in unknown_places(seen)
            if height >= counts.get(name, 0) or height in seen.shape.piles[name].face_up_between
        ]

    def _by_luck(self, seen: Position, name: str, height: int) -> Fraction:
        cards, total = Counter(unnamed_cards(seen)), Fraction(0)
        for card, copies in cards.items():
            named = seen.copy()
            named.piles[name][height] = card
            total += copies * self.chance(named)
        return total / cards.total()

    def _best(self, seen: Position, is_played: bool = False) -> tuple[Fraction, tuple[Move, ...]]:
        """The best of all that can be reached before anything is learned, and the way there."""
        best, met = (Fraction(0), tuple[Move, ...]()), {self._key(seen)}
        waiting = [(self._key(seen), seen, best[1])]
        while waiting and best[0] < 1:
            key, position, line = waiting.pop()
            if self.referee.is_won(position):
                return Fraction(1), line
            for move, child_key, child in self._moves_from(key, position):
                if child_key in met:
                    continue
                met.add(child_key)
                if (child_key in self._values and not is_played) or self._shown(child):
                    if (chance := self.chance(child)) > best[0]:
                        best = chance, (*line, move)
                else:
                    waiting.append((child_key, child, (*line, move)))
        return best

    def _moves_from(self, key: Any, position: Position) -> Iterator[tuple[Move, Any, Position]]:
        if key not in self._children:
            moves = self.referee.legal_moves(position)
            found = [(move, self.after(position, move)) for move in moves]
            self._children[key] = [(move, self._key(child), child) for move, child in found]
        self.spend(POSITION_WORK * len(self._children[key]))
        return iter(self._children[key])

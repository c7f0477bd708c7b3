"""Let a user's function play, under the referee."""

import numbers
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from functools import lru_cache
from typing import Any, NamedTuple

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.errors import UlamError, clip
from ulam.functions.source import is_random
from ulam.players.view import Choice, View, unseen, unseen_heights
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.function import Function, locate, needs_two_arguments, origin
from ulam.rules.groups.family import Groups
from ulam.rules.schema import Rules
from ulam.rules.shape import counted_pass, shape_of, table_of

MAX_MOVES = 2000
Shown = tuple[Card | None, ...]


class Ending(NamedTuple):
    won: bool
    cards: int  # Those that are home.
    moves: int

    @classmethod
    def of(cls, line: Line) -> "Ending":
        referee, end = line.referee, line.position
        return cls(referee.is_won(end), referee.cards_home(end), len(line.moves))


def play(rules: Rules, start: Position, player: Function, seed: int, number: int) -> Line:
    """The game ends when it is won, no new position is left, or the player returns None."""
    line, ask = Line(rules, start, is_draft=True), _best if needs_two_arguments(player) else _chosen
    position, referee = line.position, line.referee
    history = {_key(rules, position)}

    def is_new(move: Move) -> bool:
        referee.apply(after := position.copy(), move)
        return _key(rules, after) not in history

    with _dice(player, seed, number):
        while len(line.moves) < MAX_MOVES and not referee.is_won(position):
            counts = unseen(rules, position)
            piles = {name: _shown(position, name, counts.get(name, 0)) for name in position.piles}
            offered = {_as_seen(m, piles): m for m in referee.legal_moves(position) if is_new(m)}
            view = View(rules, piles, position.passes, (*offered,))
            if not offered or (chosen := ask(player, view)) is None:
                break
            line.play_through(offered[chosen])
            history.add(_key(rules, position))
    return line


@contextmanager
def _dice(player: Function, seed: int, number: int) -> Iterator[None]:
    if not is_random(player):
        yield
        return
    from ulam.functions.dice import Dice

    with Dice(player).borrowed(seed) as set_for:
        set_for(number)
        yield


def _shown(position: Position, name: str, unseen_count: int) -> Shown:
    pile: list[Card | None] = [*position.piles[name]]
    for height in unseen_heights(position, name, unseen_count):
        pile[height] = None
    return tuple(pile)


def _as_seen(move: Move, piles: dict[str, Shown]) -> Choice:
    """Only a deal moves cards that are unseen, and it reverses them."""
    lifted = piles[move.source][: -len(move.cards) - 1 : -1]
    return Choice(lifted if None in lifted else move.cards, move.source, move.target)


def _key(rules: Rules, position: Position) -> Hashable:
    kinds = kinds_of(rules)
    piles = [(kinds[n], position.hidden.get(n, 0), *pile) for n, pile in position.piles.items()]
    flags = position.covered, position.dealing, position.parked, position.base
    return *sorted(piles), flags, counted_pass(rules, position.passes)


@lru_cache(maxsize=64)
def kinds_of(rules: Rules) -> dict[str, str]:
    """Cells are alike, and so are piles unless rows are dealt to them. Places never are."""
    names = shape_of(rules).piles
    if isinstance(rules.layout, Groups):
        return {name: str(table_of(rules).equals.get(name)) for name in names}
    named = "TP" if rules.stock.to == "tableau" else "P"
    return {name: name if name[0] in named else name[0] for name in names}


def _call(player: Function, *arguments: Any) -> Any:
    try:
        return player(*arguments)
    except (Exception, SystemExit) as error:
        raise UlamError(locate(error, player.__code__.co_filename)) from None


def _chosen(player: Function, view: View) -> Choice | None:
    chosen = _call(player, view)
    if chosen is None or (isinstance(chosen, tuple) and chosen in view.moves):
        return chosen and Choice(*chosen)
    raise UlamError(f"{origin(player)}: it returned {clip(chosen)}, not one of view.moves or None")


def _best(player: Function, view: View) -> Choice | None:
    """The first move with the highest score. A move that gets None is never made."""
    scores = {move: _call(player, view, move) for move in view.moves}
    scores = {move: score for move, score in scores.items() if score is not None}
    for score in scores.values():
        if not isinstance(score, numbers.Real | tuple) and not hasattr(score, "dtype"):
            raise UlamError(
                f"{origin(player)}: it returned {clip(score)}, not a number, a tuple or None"
            )
    try:
        return max(scores, key=scores.__getitem__, default=None)
    except (TypeError, ValueError) as error:
        raise UlamError(f"{origin(player)}: its scores can't be compared: {error}") from None

"""Let a user's function play, under the referee."""

from collections.abc import Hashable

from ulam.deals.position import Position
from ulam.errors import UlamError, clip
from ulam.players.view import Choice, View, unseen
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.function import Function, locate
from ulam.rules.schema import Rules

MAX_MOVES = 2000


def play(rules: Rules, start: Position, player: Function) -> Line:
    """The game ends when it is won, no new position is left, or the player returns None."""
    line = Line(rules, start)
    position, referee = line.position, line.referee
    history = {_key(rules, position)}
    while len(line.moves) < MAX_MOVES and not referee.is_won(position):
        counts = unseen(rules, position)
        offered = {
            _as_seen(move, counts): move
            for move in referee.legal_moves(position)
            if _key(rules, referee.replay(position, [move])) not in history
        }
        piles = {
            name: (None,) * counts.get(name, 0) + tuple(pile[counts.get(name, 0) :])
            for name, pile in position.piles.items()
        }
        chosen = _ask(player, View(rules, piles, position.passes, (*offered,))) if offered else None
        if chosen is None:
            break
        line.play_through(offered[chosen])
        history.add(_key(rules, position))
    return line


def _as_seen(move: Move, unseen_counts: dict[str, int]) -> Choice:
    is_unseen = move.source == "S" and "S" in unseen_counts
    return Choice((None,) * len(move.cards) if is_unseen else move.cards, move.source, move.target)


def _key(rules: Rules, position: Position) -> Hashable:
    """Cells are alike, and so are piles unless rows are dealt to them."""
    named = "T" if rules.stock.to == "tableau" else ""
    piles = sorted(
        (name if name[0] == named else name[0], position.hidden.get(name, 0), *pile)
        for name, pile in position.piles.items()
    )
    return *piles, position.covered, rules.stock.passes == "unlimited" or position.passes


def _ask(player: Function, view: View) -> Choice | None:
    code = player.__code__
    try:
        chosen = player(view)
    except (Exception, SystemExit) as error:
        raise UlamError(locate(error, code.co_filename)) from None
    if chosen is None or (isinstance(chosen, tuple) and chosen in view.moves):
        return chosen and Choice(*chosen)
    raise UlamError(
        f"{code.co_filename}, line {code.co_firstlineno}: "
        f"it returned {clip(chosen)}, not one of view.moves or None"
    )

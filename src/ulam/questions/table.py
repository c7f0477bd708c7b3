"""Play a position by hand: what a card table needs to know from the referee."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from ulam.cards import code
from ulam.deals.json_format import write_json
from ulam.deals.position import Position
from ulam.questions.play_results import MoveData
from ulam.questions.results import Result
from ulam.questions.solving import DealLike, find_position, rules_of
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.notation import play_written, read_moves
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Changes, GameLike
from ulam.rules.schema import Rules


@dataclass(frozen=True, kw_only=True)
class Table(Result):
    deal: dict[str, Any]  # The position, as `solve` reads it.
    piles: dict[str, list[str]]  # Every pile by name, bottom card first.
    hidden: dict[str, int]  # How many cards of each pile are face down.
    passes: int  # The pass under way.
    legal: tuple[MoveData, ...]
    moves: tuple[MoveData, ...]  # Those made, and then any that they force, such as a dealt row.
    won: bool


def play(
    game: GameLike, deal: DealLike, moves: Iterable[MoveData] = (), *, set: Changes = None
) -> Table:
    """The table after some moves, with those that are legal there. Raises on an illegal one."""
    rules = rules_of(game, set)
    line = Line(rules, find_position(rules, deal))
    for move in read_moves(moves):
        play_written(line, move)
    line.play_forced()
    return table_of(rules, line.position, line.moves)


def table_of(rules: Rules, position: Position, made: Iterable[Move] = ()) -> Table:
    referee = referee_for(rules)
    return Table(
        deal=write_json(rules, position),
        piles={name: [*map(code, pile)] for name, pile in position.piles.items()},
        hidden=position.face_down(),
        passes=position.passes,
        legal=tuple(move.to_dict() for move in referee.legal_moves(position)),
        moves=tuple(move.to_dict() for move in made),
        won=referee.is_won(position),
    )

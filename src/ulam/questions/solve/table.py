"""Play a position by hand: what a card table needs to know from the referee."""

from collections.abc import Iterable

from ulam.cards import code
from ulam.deals.json_format import write_json
from ulam.deals.position import Position
from ulam.deals.suits import move_data, written_card, written_piles
from ulam.deals.unknown import turned_up, unnamed_cards
from ulam.errors import IllegalMove
from ulam.questions.play_results import DealLike, MoveData, Table
from ulam.questions.solve.solving import find_position, rules_of
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.notation import play_written, read_moves
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Changes, GameLike
from ulam.rules.schema import Rules


def play(
    game: GameLike, deal: DealLike, moves: Iterable[MoveData] = (), *, set: Changes = None
) -> Table:
    """The table after some moves, with those that are legal there. Raises on an illegal one."""
    rules = rules_of(game, set)
    line = Line(rules, find_position(rules, deal))
    for move in read_moves(moves):
        try:
            play_written(line, move)
        except IllegalMove:  # The moves that the last one forces may be left out.
            if not line.referee.forced_move(line.position):
                raise
            line.play_forced()
            play_written(line, move)
    line.play_forced()
    return table_of(rules, line.position, line.moves)


def table_of(rules: Rules, position: Position, made: Iterable[Move] = ()) -> Table:
    referee, to_name = referee_for(rules), [name for name, _ in turned_up(position)]
    return Table(
        deal=write_json(rules, position),
        piles={name: [*map(code, pile)] for name, pile in written_piles(position).items()},
        hidden=position.face_down(),
        passes=position.passes,
        legal=()
        if to_name
        else tuple(move_data(position, m) for m in referee.legal_moves(position)),
        moves=tuple(move_data(position, move) for move in made),
        won=referee.is_won(position),
        turned_up=tuple(to_name),
        unnamed=tuple(code(written_card(position, card)) for card in unnamed_cards(position)),
    )

"""One stage looks for a win, and another for a loss. Few deals fall between the two."""

from ulam.cards import card
from ulam.deals.position import Position
from ulam.jit import Array, kernel
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Found, Limits
from ulam.search.core.stages import LOSS, WIN, Stage, afresh
from ulam.search.core.workspace import explore, states_in, winning_moves
from ulam.search.games.kings import counted, wins
from ulam.search.games.kings.plan import A_CELL, A_FOUNDATION, CELLS, HOME, covers, encode
from ulam.search.lines.unfolding import Unfolding

NO_MOVE = -1


def find_win(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    plans, root = encode(rules, start)
    plans["key_words"] = CELLS
    won, space = explore(wins.advance, plans, root, limits)
    line = _unfold(rules, start, plans, root, winning_moves(space)) if won and moves else None
    return Found(won, states_in(space), line)


def find_loss(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
    plans, root = encode(rules, start)
    plans["key_words"] = HOME
    won, space = explore(counted.advance, plans, root, limits)
    return Found(won, states_in(space))


def _unfold(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
    line, node = Unfolding(rules, start), root.copy()
    piles, names = line.position.piles, line.referee.names

    def name_of(place: int, top: list[int]) -> str:
        among = names["C" if place == A_CELL else "F"]
        return (
            names["T"][place] if place < A_CELL else next(n for n in among if piles[n][-1:] == top)
        )

    for move in [NO_MOVE, *path.tolist()]:
        for source, target, face in plans["log"][0, : _logged_steps(plans, node, move)].tolist():
            moved = card(face // 4 + 1, face % 4)
            name = name_of(source, [moved])
            count = piles[name][::-1].index(moved) + 1
            line.move(name, "F" if target == A_FOUNDATION else name_of(target, []), count)
    line.finish()
    return line


@kernel
def _logged_steps(plans: Array, node: Array, move: int) -> int:
    plan = plans[0]
    if move == NO_MOVE:
        plan.logged = 0
        wins.settle(plan, node, True)
    else:
        wins.play(plan, node, move)
    return int(plan.logged)


KINGS_WINS = Stage("kings", covers, afresh(find_win), WIN)
KINGS_LOSSES = Stage("kings", covers, afresh(find_loss), LOSS)

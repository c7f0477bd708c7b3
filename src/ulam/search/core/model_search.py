"""The complete search of any family, and that for its shortest wins, built from its model."""

from collections.abc import Callable
from functools import cache

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline
from ulam.referee.line import Line
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.search.core.best_first import WINNING, Advance, best_first, copy_node
from ulam.search.core.fewest_moves import NEVER, Counted, fewest_moves
from ulam.search.core.limits import Found, Limits
from ulam.search.core.model import Model
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import (
    Workspace,
    explore,
    states_in,
    winning_moves,
)

PER_MOVE_LEFT = 6  # Beside half of the model's score, in a beam for short wins.


def model_stage(model: Model, prunes: bool = True) -> Stage:
    advance = _advance_for(model)

    def covers(rules: Rules, start: Position) -> bool:
        return isinstance(rules.layout, model.sections)

    def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        is_forced = referee_for(rules).forced_move(start)
        settled = model.line_of(rules, start, []).position if is_forced else start
        plans, root = model.encode(rules, settled, prunes)
        won, space = explore(advance, plans, root, limits)
        if not (won and moves):
            return Found(won, states_in(space))
        path = model.in_full(plans, root, winning_moves(space).tolist())
        return Found(True, states_in(space), model.line_of(rules, start, path))

    return Stage("family", covers, afresh(search))


def model_counter(model: Model) -> Callable[[Rules, Position], Counted | None]:
    def counted(rules: Rules, start: Position) -> Counted | None:
        if not isinstance(rules.layout, model.sections):
            return None
        settled = model.line_of(rules, start, [])
        plans, root = model.encode(rules, settled.position, model.counting.prunes)
        plans["counts_moves"] = True

        def line_in(space: Workspace) -> Line:
            return model.line_of(rules, start, winning_moves(space).tolist())

        return Counted(_counting_advance_for(model), plans, root, len(settled.moves), line_in)

    return counted


def _advance_for(model: Model) -> Advance:
    cards_out, level, score = model.cards_out, model.level, model.score

    @inline
    def rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
        if cards_out(plan, child) == 0:
            return WINNING, 0
        return level(plan, child), score(plan, child)

    return best_first(
        begin=model.win_test(),
        list_moves=model.list_moves,
        make_child=model.child_maker(),
        rate=rate,
        stands_for=model.stands_for,
        is_dead_end=model.is_dead_end,
    )


@cache
def _counting_advance_for(model: Model) -> Advance:
    play, score = model.play, model.score
    stands_for, is_dead_end = model.stands_for, model.is_dead_end
    fewest_left, length, _, lag = model.counting

    @inline
    def make_child(plan: Record, child: Array, parent: Array, move: int) -> int:
        copy_node(plan, child, parent)
        play(plan, child, move)
        return length(plan, parent, child, move)

    @inline
    def lag_if_any(plan: Record, one: Array, other: Array) -> int:
        return lag(plan, one, other) if stands_for(plan, one, other) else NEVER

    @inline
    def second_look(plan: Record, node: Array, most: int) -> int:
        return NEVER if is_dead_end(plan, node) else 0

    @inline
    def rank(plan: Record, node: Array, left: int) -> int:
        return PER_MOVE_LEFT * left + score(plan, node) // 2

    return fewest_moves(
        list_moves=model.list_moves,
        make_child=make_child,
        is_won=model.win_test(),
        fewest_left=fewest_left,
        lag=lag_if_any,
        second_look=second_look,
        score=rank,
    )

"""The complete search of any family, built from its model."""

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline
from ulam.referee.line import Line
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.search.core.best_first import WINNING, Advance, best_first, copy_node
from ulam.search.core.limits import Found, Limits
from ulam.search.core.model import Model
from ulam.search.core.stages import Stage, afresh
from ulam.search.core.workspace import (
    explore,
    states_in,
    winning_moves,
)


def model_stage(model: Model, prunes: bool = True, loop: Advance | None = None) -> Stage:
    """`loop` takes the place of the best-first loop."""
    advance = loop or _advance_for(model)

    def covers(rules: Rules, start: Position) -> bool:
        return isinstance(rules.layout, model.sections)

    def search(rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        is_forced = referee_for(rules).forced_move(start)
        settled = _settled(rules, start).position if is_forced else start
        plans, root = model.encode(rules, settled, prunes)
        won, space = explore(advance, plans, root, limits)
        if not (won and moves):
            return Found(won, states_in(space))
        line = _settled(rules, start)
        for move in model.in_full(plans, root, winning_moves(space).tolist()):
            model.write(line, move)
        return Found(True, states_in(space), line)

    return Stage("family", covers, afresh(search))


def _settled(rules: Rules, start: Position) -> Line:
    line = Line(rules, start, is_draft=True)
    line.play_forced()
    return line


def _advance_for(model: Model) -> Advance:
    play, cards_out, level, score = model.play, model.cards_out, model.level, model.score

    @inline
    def begin(plan: Record, root: Array) -> bool:
        return cards_out(plan, root) == 0

    @inline
    def make_child(plan: Record, child: Array, parent: Array, index: int) -> None:
        copy_node(plan, child, parent)
        play(plan, child, plan.moves[index])

    @inline
    def rate(plan: Record, child: Array, parent: Array, depth: int) -> tuple[int, int]:
        if cards_out(plan, child) == 0:
            return WINNING, 0
        return level(plan, child), score(plan, child)

    return best_first(
        begin=begin,
        list_moves=model.list_moves,
        make_child=make_child,
        rate=rate,
        stands_for=model.stands_for,
        is_dead_end=model.is_dead_end,
    )

"""The complete search of any family, built from its model."""

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline
from ulam.referee.line import Line
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.search.core.best_first import WINNING, Advance, best_first, copy_node
from ulam.search.core.frontier import MOVE
from ulam.search.core.model import Model
from ulam.search.core.workspace import (
    ROOT,
    Found,
    Limits,
    run_slices,
    states_in,
    winning_path,
    workspace,
)


class ModelSearch:
    def __init__(self, model: Model, prunes: bool = True) -> None:
        self.model, self._prunes = model, prunes
        self._advance = model.advance if prunes and model.advance else _advance_for(model)
        self._is_warm = False

    def covers(self, rules: Rules, start: Position) -> bool:
        return isinstance(rules.layout, self.model.sections)

    def search(self, rules: Rules, start: Position, limits: Limits, moves: bool) -> Found:
        settled = (
            _settled(rules, start).position if referee_for(rules).forced_move(start) else start
        )
        plans, root = self.model.encode(rules, settled, self._prunes)
        space = workspace(limits.memory, len(root))
        space.words[ROOT], space.progress["nodes"] = root, 0
        won = run_slices(lambda budget: self._advance(plans, None, *space, budget), space, limits)
        if not (won and moves):
            return Found(won, states_in(space))
        line, path = _settled(rules, start), space.links[winning_path(space), MOVE].tolist()
        for move in self.model.in_full(plans, root, path):
            self.model.write(line, move)
        return Found(True, states_in(space), line)

    def warm_up(self, rules: Rules, start: Position) -> None:
        if not self._is_warm:
            self.search(rules, start, Limits(seconds=0, memory=1 << 25), False)
            self._is_warm = True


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

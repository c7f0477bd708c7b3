"""The best result for a player who knows the order of the deck."""

from collections import Counter
from collections.abc import Iterable, Sequence
from fractions import Fraction
from math import factorial
from typing import Any

from ulam.rules.choices import End
from ulam.steps.cases import RUN_WORK, Cases, Point
from ulam.steps.limits import Limit, Spend
from ulam.steps.step import MAX_IDLE, Pause, Score, Steps


def search(steps: Steps, order: Sequence[Any], is_chance: bool, spend: Spend) -> Score:
    """Of one deal, depth first. With the order known, a state and a count of cards say all."""
    start, best = (steps.game.start, len(order)), None
    met = {start}
    stack: list[tuple[Any, int, tuple[int, ...]]] = [(*start, ())]
    while stack and not (is_chance and best):
        spend(RUN_WORK)
        state, size, chosen = stack.pop()
        outcome, left = steps.run(state, size, iter(order[len(order) - size :]), chosen)
        if type(outcome) is End:
            score = steps.score(outcome.result)
            best = score if best is None else max(best, score)
        elif type(outcome) is Pause:
            if len(chosen) > MAX_IDLE + size:
                raise steps.idle(state)
            stack += [(state, size, (*chosen, i)) for i in range(len(outcome.options))[::-1]]
        elif (outcome, left) not in met:
            met.add((outcome, left))
            stack.append((outcome, left, ()))
    if best is None:
        raise steps.endless(state)
    return best


def count(cases: Cases, limit: Limit) -> dict[Any, Fraction]:
    """The chance of each best result.

    All lines of play draw the same cards, so they are followed together. What matters of the draws
    so far is where the lines have got to, and the best result of those that have ended.
    """
    totals, ways = Counter[Any](), Counter({(*_onward([cases.first], None), cases.full): 1})
    for size in range(cases.size, -1, -1):
        ways, before = Counter(), ways
        for (points, best, left), orders in before.items():
            if not points:
                totals[best] += orders * factorial(size)
                continue
            for kind, (shift, mask, one) in enumerate(cases.fields):
                if cards := (left & mask) >> shift:
                    limit.spend(RUN_WORK + len(points))
                    cases.spend(RUN_WORK + len(points))
                    onward = _onward([point.after[kind] for point in points], best)
                    ways[*onward, left - one] += orders * cards
    return {best: Fraction(orders, factorial(cases.size)) for best, orders in totals.items()}


def _onward(reached: Iterable[Point | End], best: Any) -> tuple[frozenset[Point], Any]:
    """Through every choice, to the next draws and the ends."""
    met = {*reached}
    stack, draws = [*met], []
    while stack:
        at = stack.pop()
        if isinstance(at, End):
            best = at.result if best is None else max(best, at.result)
        elif at.options:
            stack += {*at.after} - met
            met.update(at.after)
        else:
            draws.append(at)
    return frozenset(draws), best

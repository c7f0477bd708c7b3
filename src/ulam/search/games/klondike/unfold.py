"""From the Klondike search's moves to every real move."""

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, large_kernel, lowest_bit
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.limits import Draft
from ulam.search.core.probe import State
from ulam.search.core.sets_by_suit import ACES, either, hosts_of
from ulam.search.games.klondike.moves import moved, settled
from ulam.search.games.klondike.plan import TO_HOME, place_in_stock
from ulam.search.games.klondike.spelling import moves_for


def unfold(
    rules: Rules, start: Position, plans: Array, root: State, path: list[tuple[int, int]]
) -> Draft:
    """`path` has each move of a win, with the cards brought out for it."""
    steps = np.empty(110 * (len(path) + 1), np.int64)  # Each is like a move, for one card.
    count = trace(plans, root, np.array(path, np.int64).reshape(-1, 2), steps)
    return Draft(moves_for(rules, start, steps[:count]))


def take_step(line: Line, step: int) -> Line:
    for move in moves_for(line.referee.rules, line.position, [step]):
        line.play(move)
    return line


@large_kernel
def trace(plans: Array, root: State, path: Array, steps: Array) -> int:
    plan = plans[0]
    state, count = settle_into(plan, root, steps, 0)
    for i in range(len(path)):
        count = spell_out(plan, state, path[i, 0], path[i, 1], steps, count)
        state = moved(plan, state, path[i, 0], path[i, 1], 0)
        state, count = settle_into(plan, state, steps, count)
    count = in_rank_order(plan.deck & ~state.home, TO_HOME, steps, count)
    if plan.lazy_stock:
        _spare_turns(plan, root, steps[:count])
    return count


@inline
def settle_into(plan: Record, state: State, steps: Array, count: int) -> tuple[State, int]:
    plan.logged = 0
    state = settled(plan, state)
    for i in range(plan.logged):
        steps[count + i] = plan.log[i] | TO_HOME
    count, plan.logged = count + plan.logged, -1
    return state, count


@inner
def spell_out(plan: Record, state: State, move: int, brought: int, steps: Array, count: int) -> int:
    """Append a move's steps: the hosts that it needs, the stock cards before it, and its own."""
    count = in_rank_order(brought, 0, steps, count)
    if move & TO_HOME:
        before = (1 << (move & 63)) - (1 << (move & 48))
        count = in_rank_order(before & ~state.home, TO_HOME, steps, count)
    steps[count] = move
    return count + 1


@inner
def in_rank_order(cards: int, goal: int, steps: Array, count: int) -> int:
    """Cards go home from the lowest, and to the tableau from the highest."""
    for i in range(13):
        of_rank = cards & ACES << (i if goal == TO_HOME else 12 - i)
        while of_rank:
            steps[count] = lowest_bit(of_rank) | goal
            of_rank, count = of_rank & (of_rank - 1), count + 1
    return count


@inner
def _spare_turns(plan: Record, root: State, steps: Array) -> None:
    """Reorder steps that don't affect each other, to take stock cards as they come up."""
    stock, waste = root.unmoved & plan.stock, root.clock
    for done in range(len(steps)):
        best, fewest, best_place, touched = done, 99, 0, 0
        for i in range(done, len(steps)):
            card, touches = 1 << (steps[i] & 63), _touches(plan, steps[i] & 63)
            if not touches & touched:
                place = place_in_stock(plan, stock, card) if card & stock else waste
                turns = place - waste if place >= waste else place + count_bits(stock) + 1 - waste
                if turns < fewest:
                    best, fewest, best_place = i, turns, place
            touched |= touches
        step = steps[best]
        for i in range(best, done, -1):
            steps[i] = steps[i - 1]
        steps[done] = step
        if stock >> (step & 63) & 1:
            stock, waste = stock ^ 1 << (step & 63), best_place - 1


@inline
def _touches(plan: Record, bit: int) -> int:
    """A step's class, its hosts, the cards before and beneath it, and one bit for the spaces."""
    card = 1 << bit
    spaces = (card & (plan.kings | plan.floors) != 0) << 15
    near = either(card) | hosts_of(either(card)) | (card & ~ACES) >> 1
    return int(near | plan.beneath[bit] | spaces)

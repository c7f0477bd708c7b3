"""From the Klondike search's moves to every real move."""

from collections.abc import Iterable

import numpy as np

from ulam.cards import Card, is_red, pack, rank
from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, kernel, lowest_bit
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.search.klondike.masks import ACES, card_at, either, hosts_of
from ulam.search.klondike.moves import moved, settled
from ulam.search.klondike.plan import TO_HOME, State

# A step is encoded like a move, and concerns one card.
_HOSTS = {
    card: {
        host
        for host in pack(4, 13)
        if rank(host) == rank(card) + 1 and is_red(host) != is_red(card)
    }
    for card in pack(4, 13)
}


def unfold(
    rules: Rules, start: Position, plans: Array, root: State, path: list[tuple[int, int]]
) -> Line:
    """`path` has each move of a win, with the cards brought out for it."""
    return take_steps(
        Line(rules, start, is_draft=True), steps_of(plans, root, path, to_the_end=True)
    )


def steps_of(plans: Array, root: State, path: Array, to_the_end: bool) -> list[int]:
    steps = np.empty(110 * (len(path) + 1), np.int64)
    count = _trace(plans, root, np.array(path, np.int64).reshape(-1, 2), to_the_end, steps)
    return steps[:count].tolist()


def take_steps(line: Line, steps: Iterable[int]) -> Line:
    """Add the turns of the stock, and the shifts between twins, that the steps leave out."""
    piles, tableau = line.position.piles, line.referee.names["T"]
    where = {card: name for name, pile in piles.items() for card in pile}

    def build(source: str, count: int) -> None:
        run = piles[source][-count:]
        target = _host_for(piles, tableau, run[0])
        line.play(Move(tuple(run), source, target))
        where.update(dict.fromkeys(run, target))

    for step in steps:
        card = card_at(step & 63)
        source = where[card]
        if source in "SW":
            line.turn_to((piles["W"] + piles["S"][::-1]).index(card) + 1)
            source = "W"
        riders = len(piles[source]) - 1 - piles[source].index(card)
        if not step & TO_HOME:
            build(source, riders + 1)
            continue
        if riders:
            build(source, riders)
        where[card] = line.referee.foundation_for(line.position, card)
        line.play(Move((card,), source, where[card]))
    return line


def _host_for(piles: dict[str, list[Card]], tableau: tuple[str, ...], card: Card) -> str:
    for name in tableau:
        if piles[name] and piles[name][-1] in _HOSTS[card]:
            return name
    return next(name for name in tableau if not piles[name])


@kernel
def _trace(plans: Array, root: State, path: Array, to_the_end: bool, steps: Array) -> int:
    plan = plans[0]
    state, count = settle_into(plan, root, steps, 0)
    for i in range(len(path)):
        count = spell_out(plan, state, path[i, 0], path[i, 1], steps, count)
        state = moved(plan, state, path[i, 0], path[i, 1], 0)
        state, count = settle_into(plan, state, steps, count)
    if to_the_end:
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
                place = _place_in_stock(plan, stock, card) if card & stock else waste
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


@inline
def _place_in_stock(plan: Record, stock: int, card: int) -> int:
    place = 0
    for i in range(plan.stock_size):
        place += plan.stock_order[i] & stock != 0
        if plan.stock_order[i] == card:
            break
    return place

"""A win in a game like Calculation, from a timetable of the order in which the cards go home.

The timetable settles all play. The stock is turned until the next card is at hand, and each card
that comes too soon is parked on the pile whose top card is the first to leave after it. A card that
fits no pile is a clash. Annealing changes the timetable until none is left. It shows no loss.

Cards are numbered from 0: those on the piles, each from the bottom, and then the stock. Only whole
numbers are used, so the search is the same on any machine.
"""

import itertools
from collections.abc import Iterator

import numpy as np

from ulam.cards import Card, rank
from ulam.deals.position import Position
from ulam.deals.shuffle_kernels import hashed
from ulam.jit import Array, Record, inline, inner, kernel, lowest_bit
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.limits import Budget, Found
from ulam.search.core.records import record
from ulam.search.core.stages import WIN, WINNING_TURNS, Stage

MOST_CARDS = NEVER = 255  # NEVER is the step at which an empty pile's top card leaves.
CARD, RUN, HAS_SUIT = range(3)  # The columns of a timetable, which has a row for each step.
CHANGES_PER_RUN = 20_000
CHANGES_PER_STATE = 8  # How they count as work. This gives them most of the time.
CLASH = 5  # Its cost, plus the steps by which the card leaves too late.
HEATS = (3, 2, 2, 2, 2, 1, 1, 1)  # By run, over and over: a rise by so much is taken half the time.
FURTHEST_SHIFT = 8
PLAN = record(
    "cards dealt piles",
    *[(name, np.int64, MOST_CARDS) for name in ("card", "rank", "pile", "leaves")],  # By card.
    ("beneath", np.int64, MOST_CARDS),  # By step: when the card beneath its card leaves.
    ("tops", np.int64, MOST_CARDS),  # By pile: when its top card leaves.
    *[(name, np.uint8, (MOST_CARDS, 4)) for name in ("steps", "changed")],  # Timetables.
)


def _parks(rules: Rules, start: Position) -> bool:
    return rules.ladders.parks


def runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    if (plans := _encode(rules, start)) is None:
        return
    for run, heat in enumerate(itertools.cycle(HEATS)):
        cost, changes = _anneal(plans, run, heat, CHANGES_PER_RUN)
        line = _line_of(rules, start, plans[0]) if moves and not cost else None
        yield Found(None if cost else True, changes // CHANGES_PER_STATE, line)


def _encode(rules: Rules, start: Position) -> Array | None:
    """The first timetable builds all foundations in step. Cards and places must pair off."""
    piles = start.of_kind(Kind.TABLEAU)
    cards = [*itertools.chain(*piles), *start.piles[Kind.STOCK][::-1]]
    each_run = [*zip(rules.ladders.each_run(), start.of_kind(Kind.FOUNDATION), strict=True)]
    places = sorted(
        (run.suit is None, height, index)
        for index, (run, home) in enumerate(each_run)
        for height in range(len(home), len(run.ranks))
    )
    left, steps = dict(enumerate(cards)), []
    for any_suit, height, index in places:
        takes = each_run[index][0].takes
        if (number := next((n for n in left if takes(height, left[n])), None)) is not None:
            steps.append((height, number, index, not any_suit))
            del left[number]
    if left or len(steps) < len(places) or len(cards) > MOST_CARDS:
        return None
    plans, dealt = np.zeros(1, PLAN), [n for n, pile in enumerate(piles) for _ in pile]
    plan = plans[0]
    plan["cards"], plan["dealt"], plan["piles"] = len(cards), len(dealt), len(piles)
    plan["card"][: len(cards)], plan["rank"][: len(cards)] = cards, [*map(rank, cards)]
    plan["pile"][: len(dealt)] = dealt
    for row, (_, *step) in enumerate(sorted(steps)):
        plan["steps"][row, : len(step)] = step
    return plans


def _line_of(rules: Rules, start: Position, plan: Record) -> Line:
    line, names = Line(rules, start, is_draft=True), start.shape.names
    cards: list[Card] = plan["card"].tolist()
    piles, turned = [names[Kind.TABLEAU][pile] for pile in plan["pile"]], int(plan["dealt"])
    for number, run, *_ in plan["steps"][: plan["cards"]].tolist():
        for early in range(turned, number):
            line.play(Move((cards[early],), Kind.STOCK, piles[early]))
        source = piles[number] if number < turned else Kind.STOCK
        line.play(Move((cards[number],), source, names[Kind.FOUNDATION][run]))
        turned = max(turned, number + 1)
    return line


@kernel
def _anneal(plans: Array, run: int, heat: int, changes: int) -> tuple[int, int]:
    """Gives the timetable's cost, and the changes tried. At no cost, `plan.pile` goes with it."""
    plan = plans[0]
    steps, changed = plan.steps, plan.changed
    cost = _cost(plan, steps, NEVER * NEVER * CLASH)
    for tried in range(changes):
        if cost == 0:
            return 0, tried
        _copy(plan, changed, steps)
        dice = hashed(hashed(run, 0), tried)
        step, other = _pick(dice, plan.cards), _pick(dice >> 16, plan.cards)
        if dice >> 32 & 3 == 0:
            _swap_with_next_of_its_rank(plan, changed, step, other)
        else:
            other = step + _pick(dice >> 16, 2 * FURTHEST_SHIFT + 1) - FURTHEST_SHIFT
            _shift(changed, steps, step, min(max(other, 0), plan.cards - 1))
        most = cost + heat * lowest_bit(dice >> 34 | 1 << 24)
        after = _cost(plan, changed, most)
        if after <= most:
            cost = after
            _copy(plan, steps, changed)
    return cost, changes


@inline
def _pick(dice: int, count: int) -> int:
    return (dice & 0xFFFF) * count >> 16


@inline
def _copy(plan: Record, target: Array, source: Array) -> None:
    for step in range(plan.cards):
        _copy_step(target, step, source, step)


@inline
def _copy_step(target: Array, to: int, source: Array, step: int) -> None:
    for column in range(4):
        target[to, column] = source[step, column]


@inline
def _swap_with_next_of_its_rank(plan: Record, steps: Array, step: int, other: int) -> None:
    one = steps[step, CARD]
    while plan.rank[steps[other, CARD]] != plan.rank[one]:
        other = other + 1 if other + 1 < plan.cards else 0
    two = steps[other, CARD]
    if plan.card[one] == plan.card[two] or not (steps[step, HAS_SUIT] or steps[other, HAS_SUIT]):
        steps[step, CARD], steps[other, CARD] = two, one


@inline
def _shift(changed: Array, steps: Array, step: int, goal: int) -> None:
    """Move a step to the goal, and with it the steps of its own foundation that it meets."""
    way, to = 1 if goal > step else -1, step
    for of_its_run in (False, True):
        for each in range(step, goal + way, way):
            if (steps[each, RUN] == steps[step, RUN]) == of_its_run:
                _copy_step(changed, to, steps, each)
                to += way


@inner
def _cost(plan: Record, steps: Array, most: int) -> int:
    """Play the timetable, without the cards that clash. It stops once the cost is over `most`."""
    for step in range(plan.cards):
        plan.leaves[steps[step, CARD]] = step
    for pile in range(plan.piles):
        plan.tops[pile] = NEVER
    cost, turned = 0, plan.dealt
    for card in range(plan.dealt):
        cost += _park(plan, card, plan.pile[card])
    for step in range(plan.cards):
        card = int(np.int64(steps[step, CARD]))
        if card < turned and plan.tops[plan.pile[card]] == step:
            plan.tops[plan.pile[card]] = plan.beneath[step]
        for early in range(turned, card):
            cost += _park(plan, early, _best_pile(plan, plan.leaves[early]))
            if cost > most:
                return cost
        turned = max(turned, card + 1)
    return cost


@inline
def _best_pile(plan: Record, leaves: int) -> int:
    """The closest fit, or else the smallest clash."""
    best, least = 0, 2 * NEVER
    for pile in range(plan.piles):
        gap = plan.tops[pile] - leaves
        gap = gap if gap > 0 else NEVER - gap
        best, least = pile if gap < least else best, min(gap, least)
    return best


@inline
def _park(plan: Record, card: int, pile: int) -> int:
    leaves = plan.leaves[card]
    if plan.tops[pile] < leaves:
        return int(CLASH + leaves - plan.tops[pile])
    plan.pile[card], plan.beneath[leaves], plan.tops[pile] = pile, plan.tops[pile], leaves
    return 0


TIMETABLE = Stage("timetable", _parks, runs, WIN, WINNING_TURNS)

"""A win in a game like Calculation, from a timetable of the order in which the cards go home.

The timetable settles all play. The stock is turned until the next card is at hand, and each card
that comes too soon is parked on the heap whose top card is the first to leave after it. A card that
fits no heap is a clash. Annealing changes the timetable until none is left. It shows no loss.

Cards are numbered from 0: those on the piles, each from the bottom, and then the stock. Only whole
numbers are used, so the search is the same on any machine.
"""

import itertools
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ulam.cards import Card, rank
from ulam.deals.position import Position
from ulam.deals.shuffle_kernels import hashed
from ulam.jit import Array, Record, inline, inner, kernel, lowest_bit
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.limits import Found
from ulam.search.core.records import record

MOST_CARDS = NEVER = 255  # NEVER is the step at which an empty pile's top card leaves.
CARD, RUN, PLACE = range(3)  # The columns of a timetable, which has a row for each step.
CHANGES_PER_RUN = 20_000
CHANGES_PER_STATE = 8  # How they count as work. This gives them most of the time.
CLASH = 5  # Its cost, plus the steps by which the card leaves too late.
HEATS = (3, 2, 2, 2, 2, 1, 1, 1)  # By run, over and over: a rise by so much is taken half the time.
FURTHEST_SHIFT = 8
PLAN = record(
    "cards dealt piles heaps refills parks_all",
    *[(name, np.int64, MOST_CARDS) for name in ("rank", "pile", "leaves")],  # By card.
    ("takes", np.uint8, (MOST_CARDS, MOST_CARDS)),  # By place at home, and card.
    ("beneath", np.int64, MOST_CARDS),  # By step: when the card beneath its card leaves.
    ("tops", np.int64, MOST_CARDS),  # By pile: when its top card leaves.
    *[(name, np.uint8, (MOST_CARDS, 4)) for name in ("steps", "changed")],  # Timetables.
)


class Parking(NamedTuple):
    """The rules that a timetable keeps."""

    wants: dict[str, list[set[Card]]]  # By home: the cards of one rank that fit each place left.
    heaps: list[str]  # The piles that take any card at hand.
    reserves: list[str]
    hand: str = Kind.STOCK  # Or a waste, which gets a card only while it is empty.
    refills: bool = False  # An empty heap gets the next card at once.
    parks_all: bool = False  # No card goes home before that.


def timetables(rules: Rules, start: Position, game: Parking, moves: bool) -> Iterator[Found]:
    names = game.heaps + game.reserves
    dealt = [(pile, card) for pile, name in enumerate(names) for card in start.piles[name]]
    cards = [card for _, card in dealt] + _to_come(start, game)
    plans = np.zeros(1, PLAN)
    plan = plans[0]
    if not _write_first(plan, cards, game):
        return
    plan["cards"], plan["dealt"], plan["piles"] = len(cards), len(dealt), len(names)
    plan["heaps"], plan["refills"] = len(game.heaps), game.refills
    plan["parks_all"] = game.parks_all
    plan["rank"][: len(cards)] = [*map(rank, cards)]
    plan["pile"][: len(dealt)] = [pile for pile, _ in dealt]
    for run, heat in enumerate(itertools.cycle(HEATS)):
        cost, changes = _anneal(plans, run, heat, CHANGES_PER_RUN)
        line = _line_of(rules, start, game, plan) if moves and not cost else None
        yield Found(None if cost else True, changes // CHANGES_PER_STATE, line)


def _to_come(position: Position, game: Parking) -> list[Card]:
    waste = position.piles[game.hand] if game.hand != Kind.STOCK else []
    return (position.piles[Kind.STOCK] + waste)[::-1]


def _write_first(plan: Record, cards: list[Card], game: Parking) -> bool:
    """The first timetable builds all homes in step. Cards and places must pair off."""
    places = sorted(
        (len(wanted), height - len(run), home)
        for home, run in enumerate(game.wants.values())
        for height, wanted in enumerate(run)
    )
    if len(places) != len(cards) or len(cards) > MOST_CARDS:
        return False
    left, steps, runs = dict(enumerate(cards)), [], [*game.wants.values()]
    for place, (_, height, home) in enumerate(places):
        takes = plan["takes"][place, : len(cards)] = [card in runs[home][height] for card in cards]
        if (number := next((n for n in left if takes[n]), None)) is None:
            return False
        steps.append((height, number, home, place))
        del left[number]
    for row, (_, *step) in enumerate(sorted(steps)):
        plan["steps"][row, : len(step)] = step
    return True


def _line_of(rules: Rules, start: Position, game: Parking, plan: Record) -> Line:
    line, homes, cards = Line(rules, start), [*game.wants], int(plan["cards"])
    piles = [(game.heaps + game.reserves)[pile] for pile in plan["pile"]]

    def move(source: str, target: str) -> None:
        if not line.position.piles[source]:
            line.turn()
        line.play_through(Move((line.position.piles[source][-1],), source, target))

    for number, home, *_ in plan["steps"][:cards].tolist():
        reach = cards if game.parks_all else number
        while (turned := cards - len(_to_come(line.position, game))) < reach:
            move(game.hand, piles[turned])
        move(piles[number] if number < turned else game.hand, homes[home])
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
    if plan.takes[steps[step, PLACE], two] and plan.takes[steps[other, PLACE], one]:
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
        while turned < (plan.cards if plan.parks_all else card):
            cost += _park(plan, turned, _best_pile(plan, plan.leaves[turned]))
            turned += 1
            if cost > most:
                return cost
        pile = plan.pile[card]
        if card == turned:
            turned += 1
        elif plan.tops[pile] == step:
            plan.tops[pile] = plan.beneath[step]
            is_refilled = plan.refills and pile < plan.heaps and plan.tops[pile] == NEVER
            if is_refilled and turned < plan.cards:
                cost, turned = cost + _park(plan, turned, pile), turned + 1
    return cost


@inline
def _best_pile(plan: Record, leaves: int) -> int:
    """The closest fit, or else the smallest clash."""
    best, least = 0, 2 * NEVER
    for pile in range(plan.heaps):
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

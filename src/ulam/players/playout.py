"""Play any game in the general search's encoding, with the unseen cards masked.

The plan is all that a choice reads, and it gives unseen cards the face UNKNOWN. Their true
faces wait in `Seat.truth`, and only `make` copies one over, when the card shows.
"""

from typing import NamedTuple

import numpy as np

from ulam.deals.position import Position
from ulam.jit import Array, Record, inline, inner, kernel
from ulam.players.priorities import priority
from ulam.players.scratch import forget_all, is_new, roll, seed_dice, slot_for
from ulam.players.view import unseen
from ulam.rules.schema import Rules
from ulam.search.best_first import copy_node, hash_of
from ulam.search.general.moves import list_moves
from ulam.search.general.nodes import byte, top, under
from ulam.search.general.plan import (
    HOLE,
    IN_STOCK,
    MAX_MOVES,
    NO_CARD,
    POINTER,
    TO_WASTE,
    UNKNOWN,
    Pruning,
    encode,
    slot_names,
)
from ulam.search.general.play import flush_log, play, settle
from ulam.search.general.score import cards_out

MAX_GAME = 1000  # Moves, where turning an endless stock is none.
PATIENCE = 150  # A player gives up after so many moves with no card shown or gained.
NO_MOVE = -1
ROOT, NOW, NEXT = range(3)  # The rows of a seat's nodes.


class Seat(NamedTuple):
    plans: Array
    truth: Array  # By card: its face.
    first_faces: Array  # The plan's faces at the root.
    nodes: Array
    words: Array  # The same rows, eight bytes at a time.
    liking: Array  # By listed move.
    met: Array
    dice: Array
    path: Array  # The moves made, and then NO_MOVE.


class Course(NamedTuple):
    made: int
    fewest: int  # The fewest cards that have been out.
    idle: int  # Moves since a card was shown or gained.
    is_over: bool


def seat_at(rules: Rules, start: Position) -> Seat:
    plans, root = encode(rules, start, Pruning())
    faces, counts, piles = plans["face"][0], unseen(rules, start), start.piles
    truth, number = faces.copy(), len(piles.get("W", ()))
    for name in ("S", *slot_names(rules)):  # The order in which cards are numbered.
        faces[number : number + counts.get(name, 0)] = UNKNOWN
        number += len(piles.get(name, ()))
    nodes = np.tile(root, (3, 1))
    liking, met, dice, path = (np.zeros(n, np.int64) for n in (MAX_MOVES, 2048, 1, MAX_GAME + 1))
    return Seat(plans, truth, faces.copy(), nodes, nodes.view(np.int64), liking, met, dice, path)


@kernel
def count_wins(seat: Seat, slips: Array, seed: int, number: int) -> int:
    """One game for each of `slips`: the percentage of moves made at random, not greedily."""
    seed_dice(seat.dice, seed, number)
    wins = 0
    for slip in slips:
        begin(seat)
        wins += play_out(seat, slip, 0) == 0
    return wins


@inner
def begin(seat: Seat) -> None:
    plan = seat.plans[0]
    for card in range(plan.cards):
        plan.face[card] = seat.first_faces[card]
    copy_node(plan, seat.words[NOW], seat.words[ROOT])
    forget_all(seat.met)
    settle(plan, seat.nodes[NOW])
    _look(seat)


@inner
def play_out(seat: Seat, slip: int, made: int) -> int:
    """Play to the end, after `made` moves. Returns the number of cards that are still out."""
    course = course_after(seat, made)
    while not course.is_over:
        count = rank_moves(seat, roll(seat.dice, 100) < slip)
        course = take_turn(seat, course, take_best(seat, count))
    return course.fewest


@inline
def course_after(seat: Seat, made: int) -> Course:
    return _course(seat, made, cards_out(seat.plans[0], seat.nodes[NOW]), 0)


@inline
def take_turn(seat: Seat, course: Course, move: int) -> Course:
    """Make a move and write it down. NO_MOVE ends the game."""
    made, fewest, idle, _ = course
    if move == NO_MOVE:
        return Course(made, fewest, idle, True)
    shown, seat.path[made] = make(seat, move), move
    out = cards_out(seat.plans[0], seat.nodes[NOW])
    return _course(seat, made + 1, min(out, fewest), 0 if shown or out < fewest else idle + 1)


@inline
def _course(seat: Seat, made: int, fewest: int, idle: int) -> Course:
    seat.path[made] = NO_MOVE
    return Course(made, fewest, idle, fewest == 0 or idle >= PATIENCE or made >= MAX_GAME)


@inner
def rank_moves(seat: Seat, at_random: bool) -> int:
    plan, node = seat.plans[0], seat.nodes[NOW]
    count = list_moves(plan, node)
    for i in range(count):
        liking = roll(seat.dice, 1 << 20) if at_random else priority(plan, node, plan.moves[i])
        seat.liking[i] = max(liking, 0)
    return count


@inner
def take_best(seat: Seat, count: int) -> int:
    """Strike out and return the best ranked move that leads to a new position."""
    plan = seat.plans[0]
    for _ in range(count):
        best = 0
        for i in range(count):
            best = i if seat.liking[i] > seat.liking[best] else best
        if seat.liking[best] < 0:
            break
        seat.liking[best] = -1
        copy_node(plan, seat.words[NEXT], seat.words[NOW])
        play(plan, seat.nodes[NEXT], plan.moves[best])
        if not seat.met[slot_for(seat.met, hash_of(plan, seat.words[NEXT]) | 1)]:
            return int(plan.moves[best])
    return NO_MOVE


@inner
def make(seat: Seat, move: int) -> bool:
    """Returns whether a card showed for the first time."""
    plan = seat.plans[0]
    shown = move >> 16 == HOLE and _show(plan, seat.truth, move & 255)
    play(plan, seat.nodes[NOW], move)
    return _look(seat) or shown


@inner
def _look(seat: Seat) -> bool:
    plan, node, any_shown = seat.plans[0], seat.nodes[NOW], False
    while True:
        shown, turned = False, byte(node, POINTER) if plan.stock_to == TO_WASTE else 0
        for slot in range(plan.slots):
            shown |= top(plan, node, slot) != NO_CARD and _show(
                plan, seat.truth, top(plan, node, slot)
            )
        for card in range(plan.stock):
            if turned and under(node, card) == IN_STOCK:
                shown, turned = shown | _show(plan, seat.truth, card), turned - 1
        if not shown:
            is_new(seat.met, hash_of(plan, seat.words[NOW]))
            return any_shown
        any_shown = True
        settle(plan, node)


@inline
def _show(plan: Record, truth: Array, card: int) -> bool:
    was_unknown = plan.face[card] == UNKNOWN
    plan.face[card] = truth[card]
    return bool(was_unknown)


@kernel
def trace(seat: Seat, steps: Array) -> int:
    """Play the last game again, and write down its steps."""
    plan, count, made = seat.plans[0], 0, 0
    plan.logged = 0
    begin(seat)
    while True:
        count = flush_log(plan, steps, count)
        if seat.path[made] == NO_MOVE:
            plan.logged = -1
            return count
        make(seat, seat.path[made])
        made += 1

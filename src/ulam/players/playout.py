"""The simple players, who choose one move at a time: at random, or by a fixed liking."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ulam.jit import Array, inline, inner, kernel
from ulam.players.fair import (
    INDEX,
    MOVE,
    Sight,
    copy_node,
    forget_all,
    hash_of,
    is_new,
    roll,
    seed_dice,
    slot_for,
)
from ulam.players.seat import NEXT, NOW, ROOT, PlainEnding, Seat

MOST_MOVES = 1000
PATIENCE = 150  # A player gives up after so many moves with no card shown or gained.
NO_MOVE = -1


class Notes(NamedTuple):
    liking: Array  # By listed move.
    met: Array  # The positions of this game.

    @classmethod
    def for_seat(cls, seat: Seat) -> "Notes":
        return cls(np.zeros(seat.plans.dtype["moves"].shape, np.int64), np.zeros(2048, np.int64))


class Course(NamedTuple):
    made: int
    fewest: int  # The fewest cards that have been out.
    idle: int  # Moves since a card was shown or gained.
    is_over: bool


class Playout(NamedTuple):
    """Kernels that take a seat and its notes. Python calls only `count_wins`."""

    count_wins: Callable[..., tuple[int, PlainEnding]]
    restart: Callable[..., Course]
    rank_moves: Callable[..., int]
    take_best: Callable[..., int]
    make: Callable[..., Course]
    play_out: Callable[..., Course]
    ending_of: Callable[..., PlainEnding]


@inline
def course_of(made: int, fewest: int, idle: int) -> Course:
    return Course(made, fewest, idle, fewest == 0 or idle >= PATIENCE or made >= MOST_MOVES)


@cache
def playout_for(sight: Sight) -> Playout:
    list_moves, make_child, shows = sight.list_moves, sight.make_child, sight.shows
    begin, look, view = sight.begin, sight.look, sight.view
    liking, masks = sight.liking, sight.masks
    cards_out, cards_home, unseen = sight.cards_out, sight.cards_home, sight.unseen

    @inner
    def restart(seat: Seat, notes: Notes, made: int) -> Course:
        plan, node = seat.plans[0], seat.nodes[NOW]
        copy_node(plan, node, seat.nodes[ROOT])
        begin(plan, node)
        forget_all(notes.met)
        is_new(notes.met, hash_of(plan, node))
        return course_of(made, cards_out(plan, node), 0)

    @inner
    def rank_moves(seat: Seat, notes: Notes, at_random: bool) -> int:
        plan, node = seat.plans[0], seat.nodes[NOW]
        count = list_moves(plan, node)
        if not (masks or at_random):
            plan = view(seat.plans, node)
            list_moves(plan, node)
        for i in range(count):
            if at_random:
                notes.liking[i] = roll(seat.dice, 1 << 20)
            else:
                notes.liking[i] = max(liking(plan, node, seat.nodes[NEXT], i), 0)
        return count

    @inner
    def take_best(seat: Seat, notes: Notes, count: int) -> int:
        """Strike out the best ranked move that leads to a new position, which it leaves in NEXT."""
        plan = seat.plans[0]
        for _ in range(count):
            best = 0
            for i in range(count):
                best = i if notes.liking[i] > notes.liking[best] else best
            if notes.liking[best] < 0:
                break
            notes.liking[best] = -1
            make_child(plan, seat.nodes[NEXT], seat.nodes[NOW], best)
            if not notes.met[slot_for(notes.met, hash_of(plan, seat.nodes[NEXT]) | 1)]:
                return best
        return NO_MOVE

    @inner
    def go_on(seat: Seat, notes: Notes, course: Course, index: int) -> Course:
        """Go to the position in NEXT, and write its move down. NO_MOVE ends the game."""
        plan, node, (made, fewest, idle, _) = seat.plans[0], seat.nodes[NOW], course
        if index == NO_MOVE:
            return Course(made, fewest, idle, True)
        seat.path[made, MOVE], seat.path[made, INDEX] = plan.moves[index], index
        shown = shows(plan, seat.nodes[NEXT], node)
        copy_node(plan, node, seat.nodes[NEXT])
        if shown:
            look(plan, node)
        is_new(notes.met, hash_of(plan, node))
        out = cards_out(plan, node)
        return course_of(made + 1, min(out, fewest), 0 if shown or out < fewest else idle + 1)

    @inner
    def make(seat: Seat, notes: Notes, course: Course, index: int) -> Course:
        if index != NO_MOVE:
            list_moves(seat.plans[0], seat.nodes[NOW])
            make_child(seat.plans[0], seat.nodes[NEXT], seat.nodes[NOW], index)
        return go_on(seat, notes, course, index)

    @inner
    def play_out(seat: Seat, notes: Notes, course: Course, slip: int) -> Course:
        """`slip` is the percentage of moves made at random, not greedily."""
        while not course.is_over:
            count = rank_moves(seat, notes, roll(seat.dice, 100) < slip)
            course = go_on(seat, notes, course, take_best(seat, notes, count))
        return course

    @inline
    def ending_of(seat: Seat, course: Course) -> PlainEnding:
        plan, node = seat.plans[0], seat.nodes[NOW]
        return (course.made, cards_out(plan, node), cards_home(plan, node), unseen(plan, node))

    @kernel
    def count_wins(
        seat: Seat, notes: Notes, slips: Array, seed: int, number: int
    ) -> tuple[int, PlainEnding]:
        """One game for each of `slips`. Also tells how the last one ended."""
        seed_dice(seat.dice, seed, number)
        wins, course = 0, course_of(0, 0, 0)
        for slip in slips:
            course = play_out(seat, notes, restart(seat, notes, 0), slip)
            wins += course.fewest == 0
        return wins, ending_of(seat, course)

    return Playout(count_wins, restart, rank_moves, take_best, make, play_out, ending_of)

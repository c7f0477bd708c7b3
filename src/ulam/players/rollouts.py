"""The lookahead player for any game: try each move, then play on greedily on guessed cards."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from ulam.jit import Array, inner, kernel
from ulam.players.fair import Sight, copy_node, seed_dice
from ulam.players.playout import NO_MOVE, Notes, course_of, playout_for
from ulam.players.seat import NOW, ROOT, Ending, PlainEnding, Seat

CANDIDATES = 6  # The moves that the greedy player likes best.
GUESSES = 16
MARGIN = 4  # A move must beat a better liked one by this many cards, over all the guesses.


class Mind(NamedTuple):
    seat: Seat
    notes: Notes
    candidates: Array
    costs: Array


def look_ahead(sight: Sight, seat: Seat, seed: int, number: int) -> Ending:
    mind = Mind(seat.imagined(), Notes.for_seat(seat), *np.zeros((2, CANDIDATES), np.int64))
    return Ending(*_game_for(sight)(seat, Notes.for_seat(seat), mind, seed, number))


@cache
def _game_for(sight: Sight) -> Callable[..., PlainEnding]:
    _, restart, rank_moves, take_best, make, play_out, ending_of = playout_for(sight)
    guess, unseen, cards_out = sight.guess, sight.unseen, sight.cards_out

    @inner
    def cost_after(seat: Seat, notes: Notes, index: int, made: int) -> int:
        """Cards that stayed out or unseen, and a pack more for a loss."""
        plan, node = seat.plans[0], seat.nodes[NOW]
        make(seat, notes, restart(seat, notes, made), index)
        out = play_out(seat, notes, course_of(made + 1, cards_out(plan, node), 0), 0).fewest
        return int(out + plan.cards * (out > 0) + unseen(plan, node))

    @inner
    def choose(real: Seat, notes: Notes, mind: Mind, made: int) -> int:
        imagined, candidates, costs = mind.seat, mind.candidates, mind.costs
        listed, count = rank_moves(real, notes, False), 0
        while count < CANDIDATES:
            candidates[count], costs[count] = take_best(real, notes, listed), 0
            if candidates[count] == NO_MOVE:
                break
            count += 1
        for _ in range(GUESSES if count > 1 else 0):
            copy_node(real.plans[0], imagined.nodes[ROOT], real.nodes[NOW])
            guess(imagined.plans[0], real.plans[0], imagined.nodes[ROOT], imagined.dice)
            for i in range(count):
                costs[i] += cost_after(imagined, mind.notes, candidates[i], made)
        best = 0
        for i in range(count):
            best = i if costs[i] + MARGIN <= costs[best] else best
        return int(candidates[best])

    @kernel
    def play_game(real: Seat, notes: Notes, mind: Mind, seed: int, number: int) -> PlainEnding:
        seed_dice(mind.seat.dice, seed, number)
        course = restart(real, notes, 0)
        while not course.is_over:
            course = make(real, notes, course, choose(real, notes, mind, course.made))
        return ending_of(real, course)

    return play_game

"""The lookahead player for any game: try each move, then play on greedily on guessed cards."""

from ulam.jit import Array, inner, kernel
from ulam.players.playout import (
    NO_MOVE,
    NOW,
    ROOT,
    Seat,
    begin,
    course_after,
    make,
    play_out,
    rank_moves,
    take_best,
    take_turn,
)
from ulam.players.scratch import seed_dice, shuffle
from ulam.search.best_first import copy_node
from ulam.search.general.plan import UNKNOWN

CANDIDATES = 6  # The moves that the greedy player likes best.
GUESSES = 16
MARGIN = 4  # A move must beat a better liked one by this many cards, over all the guesses.
MOVE, COST = range(2)


@kernel
def play_game(real: Seat, imagined: Seat, scratch: Array, seed: int, number: int) -> bool:
    """`scratch` has three rows of 256: the candidates, their costs, and the unseen faces."""
    seed_dice(imagined.dice, seed, number)
    begin(real)
    course = course_after(real, 0)
    while not course.is_over:
        course = take_turn(real, course, _choose(real, imagined, scratch, course.made))
    return course.fewest == 0


@inner
def _choose(real: Seat, imagined: Seat, scratch: Array, made: int) -> int:
    plan, listed, count = real.plans[0], rank_moves(real, False), 0
    moves, costs = scratch[MOVE], scratch[COST]
    while count < CANDIDATES:
        moves[count], costs[count] = take_best(real, listed), 0
        if moves[count] == NO_MOVE:
            break
        count += 1
    copy_node(plan, imagined.words[ROOT], real.words[NOW])
    for _ in range(GUESSES if count > 1 else 0):
        _guess(real, imagined, scratch[-1])
        for i in range(count):
            begin(imagined)
            make(imagined, moves[i])
            costs[i] += _cost(imagined, play_out(imagined, 0, made + 1))
    best = 0
    for i in range(count):
        best = i if costs[i] + MARGIN <= costs[best] else best
    return int(moves[best])


@inner
def _guess(real: Seat, imagined: Seat, faces: Array) -> None:
    """Deal the unseen faces afresh. Sorting them first leaves nothing of their true order."""
    plan, count = real.plans[0], 0
    for card in range(plan.cards):
        if plan.face[card] == UNKNOWN:
            place = count
            while place and faces[place - 1] > real.truth[card]:
                faces[place], place = faces[place - 1], place - 1
            faces[place], count = real.truth[card], count + 1
    shuffle(imagined.dice, faces, count)
    for card in range(plan.cards):
        imagined.first_faces[card] = imagined.truth[card] = plan.face[card]
        if plan.face[card] == UNKNOWN:
            count -= 1
            imagined.truth[card] = faces[count]


@inner
def _cost(seat: Seat, out: int) -> int:
    """Cards that stayed out or unseen, and a pack more for a loss."""
    plan = seat.plans[0]
    cost = out + plan.cards * (out > 0)
    for card in range(plan.cards):
        cost += plan.face[card] == UNKNOWN
    return int(cost)

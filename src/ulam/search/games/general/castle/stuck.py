"""A quick test for a loss, by a game in which a host takes any number of cards.

A card that has been uncovered is then a host for good, and only homeless cards need a cell or a
space: those with no such host, that can't go home either. Every other move only helps, so it is
made at once. What is left to choose is which homeless cards to move, mostly kings. Each move of
`counted.py` is one of these, so its state is lost if no choice uncovers every card.
"""

from ulam.jit import Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.probe import State
from ulam.search.core.sets_by_rank import ONE_SUIT, from_the_ace
from ulam.search.games.general.plan import NEVER

MOST_TRIES = 20  # Three words each, in `plan.signs`. After so many, the answer is no.


@inner
def is_stuck(plan: Record, state: State) -> bool:
    unmoved, _, tops, _ = state
    depth, stack = 0, plan.signs
    for _ in range(MOST_TRIES):
        unmoved, tops, homeless = _move_freely(plan, unmoved, tops)
        if unmoved == tops:
            return False
        spaces = (plan.piles - count_bits(unmoved & plan.floors)) * (plan.spaces != NEVER)
        choices = tops * (count_bits(homeless & ~unmoved) < plan.cells + spaces)
        while not choices:
            if depth == 0:
                return True
            depth -= 3
            unmoved, tops, choices = stack[depth], stack[depth + 1], stack[depth + 2]
        card = choices & -choices
        stack[depth], stack[depth + 1], stack[depth + 2] = unmoved, tops, choices ^ card
        unmoved, tops = unmoved ^ card, tops ^ card | plan.beneath[lowest_bit(card)]
        depth += 3
    return False


@inline
def _move_freely(plan: Record, unmoved: int, tops: int) -> tuple[int, int, int]:
    """Also gives the faces that are then homeless."""
    while True:
        uncovered = plan.deck & ~unmoved | tops
        placed = from_the_ace(uncovered)
        for kind in range(plan.kinds):
            placed |= whole_ranks(uncovered & plan.kind_hosts[kind]) >> 4 & plan.kind_faces[kind]
        going = tops & placed
        if not going:
            return unmoved, tops, plan.deck & ~placed
        unmoved, tops = unmoved ^ going, tops ^ going
        while going:
            tops, going = tops | plan.beneath[lowest_bit(going)], going & going - 1


@inline
def whole_ranks(faces: int) -> int:
    """All faces of the ranks among these."""
    faces |= faces >> 2 & 3 * ONE_SUIT
    return 15 * ((faces | faces >> 1) & ONE_SUIT)

"""Deal a card's rank or suit only when it is read, and walk through every way to do so.

Ranks that the function has not told apart form a class, and so do suits. A card is dealt to a
whole class. Once cards of a class are compared with each other, it is marked `APART`, and a card
gets a member of it: one that has shown before, or else the lowest fresh one, which stands for
all the fresh ones. A card's suit is dealt after its rank, and so is drawn from that rank's cards.

The cards of a hand, whose order is known not to matter, are dealt together and in rising order.
Each step then also counts the orders that it stands for.
"""

from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.machine import Words, always, apart, fail

MAX_CARDS = 520
WIDTH = 128  # A rank is its own index in the tables below, and a suit follows at this offset.
RANKS, SUITS = 0, WIDTH
UNDEALT = -1

# Set by Python.
CLASS = Words(2 * WIDTH)  # By value: the lowest member of its class.
APART = Words(2 * WIDTH)  # By value.
COPIES = Words(WIDTH * WIDTH)  # By rank and suit.
HAND_START, HAND_END = Words(MAX_CARDS), Words(MAX_CARDS)  # By place.
LOGARITHM = Words(MAX_CARDS + 1)  # Random numbers, but that of a product is the sum of theirs.
WALK = Words(9)
RANK_END, SUIT_END, CARDS, STEPS, FIXED, RANKED, SIGNAL, PROBE, PATHS = range(9)
NO_SIGNAL, DEAD_END, REFINED = range(3)

MEMBERS = Words(2 * WIDTH)  # By class.
# A group is a class, or one member of a class that is apart. By group, or by a pair of groups:
_HELD, _HELD_OF_RANK = Words(WIDTH * WIDTH), Words(WIDTH)
_TAKEN_OF_RANK, _SHOWN = Words(WIDTH * WIDTH), Words(2 * WIDTH)
_SUITED = Words(WIDTH)
DEALT = Words(2 * MAX_CARDS)  # By place, doubled: the groups of its rank and its suit.
# By step.
_SLOT, _CHOICE, _NEXT, _IS_FRESH = (Words(2 * MAX_CARDS) for _ in range(4))
NUMERATOR, DENOMINATOR = Words(2 * MAX_CARDS), Words(2 * MAX_CARDS)
WEIGHT = Words(2 * MAX_CARDS + 1)  # The logarithm of the chance of the steps before.


@always
def end_of(side: int) -> int:
    return WALK[SUIT_END] if side else WALK[RANK_END]


@always
def _group(value: int) -> int:
    return value if APART[value] else CLASS[value]


@apart
def start_walk() -> None:
    """Count the groups' cards afresh, and go back to the first deal."""
    undeal()
    WALK[FIXED] = 0
    for value in range(WALK[SUIT_END]):
        MEMBERS[value] = 0
        MEMBERS[CLASS[value]] += 1
    for rank in range(WALK[RANK_END]):
        _HELD_OF_RANK[rank] = 0
        for suit in range(WALK[SUIT_END] - SUITS):
            _HELD[rank * WIDTH + suit] = 0
        for suit in range(WALK[SUIT_END] - SUITS):
            copies = COPIES[rank * WIDTH + suit]
            _HELD_OF_RANK[_group(rank)] += copies
            _HELD[_group(rank) * WIDTH + _group(SUITS + suit) - SUITS] += copies


def undeal() -> None:
    for step in range(WALK[STEPS] - 1, -1, -1):
        slot, group = _SLOT[step], _CHOICE[step]
        if slot & 1:
            _TAKEN_OF_RANK[DEALT[slot - 1] * WIDTH + group - SUITS], _SUITED[DEALT[slot - 1]] = 0, 0
        DEALT[slot], _SHOWN[group] = UNDEALT, 0
    WALK[STEPS], WALK[RANKED], WALK[SIGNAL], WALK[PATHS] = 0, 0, NO_SIGNAL, 1


def next_deal() -> bool:
    """Fix the steps of the deal after the one just played. Is there one?"""
    step = WALK[STEPS] - 1
    while step >= 0 and _NEXT[step] == UNDEALT:
        step -= 1
    WALK[FIXED] = step + 1
    return step >= 0


@always
def _slot(place: int, side: int) -> int:
    return 2 * place + 1 if side == SUITS else 2 * place


@always
def group_at(place: int, side: int) -> int:
    slot = _slot(place, side)
    if DEALT[slot] == UNDEALT:
        _deal_hand(place, side)
    return DEALT[slot]


@apart
def _deal_hand(place: int, side: int) -> None:
    first, end = HAND_START[place], HAND_END[place]
    if DEALT[2 * first] == UNDEALT:
        _deal_run(first, end, RANKS)
    while side == SUITS and first < end:
        stop = first + 1
        while stop < end and DEALT[2 * stop] == DEALT[2 * first]:
            stop += 1
        _deal_run(first, stop, SUITS)
        first = stop


@apart
def _deal_run(first: int, end: int, side: int) -> None:
    """Deal one side of cards that are alike so far."""
    least, rank = side, DEALT[2 * first]
    for place in range(first, end):
        step, slot = WALK[STEPS], _slot(place, side)
        if step + 1 >= WALK[FIXED]:
            is_retry = step + 1 == WALK[FIXED]
            _choose(
                step, _NEXT[step] if is_retry else least, side, rank, place - first, end - place
            )
        least = _CHOICE[step]
        _SLOT[step], DEALT[slot], WALK[STEPS] = slot, least, step + 1
        _SHOWN[least] += 1
        if side == SUITS:
            _TAKEN_OF_RANK[rank * WIDTH + least - SUITS] += 1
            _SUITED[rank] += 1
        else:
            WALK[RANKED] += 1


@always
def _left(group: int, rank: int) -> int:
    if group < SUITS:
        return _HELD_OF_RANK[group] - _SHOWN[group]
    return _HELD[rank * WIDTH + group - SUITS] - _TAKEN_OF_RANK[rank * WIDTH + group - SUITS]


@apart
def _fresh_in_class(group: int, start: int, stop: int) -> int:
    count = 0
    for member in range(start, stop):
        count += CLASS[member] == CLASS[group] and not _SHOWN[member]
    return count


@apart
def _option(least: int, side: int, rank: int, needed: int) -> int:
    """The first group from `least` on that can be dealt, and leave enough for the run."""
    for group in range(least, end_of(side)):
        is_twin = (
            APART[group] != 0 and not _SHOWN[group] and _fresh_in_class(group, side, group) > 0
        )
        if _left(group, rank) and not is_twin:
            for later in range(group, end_of(side)):
                needed -= _left(later, rank)
                if needed <= 0:
                    return group
            break
    return UNDEALT


def _choose(step: int, least: int, side: int, rank: int, done: int, needed: int) -> None:
    group = _option(least, side, rank, needed)
    if group == UNDEALT:
        WALK[SIGNAL] = DEAD_END
        fail()
    if WALK[PROBE]:
        group = _any_option(group, side, rank, needed)
    _CHOICE[step], _NEXT[step] = group, _option(group + 1, side, rank, needed)
    _IS_FRESH[step] = APART[group] != 0 and not _SHOWN[group]
    twins, fresh, repeats = 1, 1, 1
    for before in range(step - done, step):
        repeats += _CHOICE[before] == group
        fresh += _IS_FRESH[step] and _IS_FRESH[before] and CLASS[_CHOICE[before]] == CLASS[group]
    if _IS_FRESH[step]:
        twins = _fresh_in_class(group, group, end_of(side))
    left = _left(group, rank)
    total = _HELD_OF_RANK[rank] - _SUITED[rank] if side else WALK[CARDS] - WALK[RANKED]
    NUMERATOR[step], DENOMINATOR[step] = left * twins * (done + 1), total * fresh * repeats
    gain = LOGARITHM[left] + LOGARITHM[twins] + LOGARITHM[done + 1]
    WEIGHT[step + 1] = (
        WEIGHT[step] + gain - LOGARITHM[total] - LOGARITHM[fresh] - LOGARITHM[repeats]
    )


def _any_option(group: int, side: int, rank: int, needed: int) -> int:
    """A probe chooses at random. The product of its numbers of options estimates all paths."""
    chosen, count = group, 0
    while group != UNDEALT:
        count += 1
        WALK[PROBE] = mixed(WALK[PROBE], 0) | 1
        chosen = group if ((WALK[PROBE] >> 8) & 0xFFFFFF) % count == 0 else chosen
        group = _option(group + 1, side, rank, needed)
    WALK[PATHS] = WALK[PATHS] * count if WALK[PATHS] < (1 << 50) else WALK[PATHS]
    return chosen

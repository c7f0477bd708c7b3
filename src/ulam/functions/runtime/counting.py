"""The driver of an exact count, and its answers to questions about hidden cards.

A question that a card's class leaves open splits the class, and the count starts again.
"""

from collections.abc import Callable
from typing import Any

from ulam.functions.runtime import comparing, hidden
from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.dealing import (
    APART,
    CARDS,
    CLASS,
    DEAD_END,
    FIXED,
    HAND_END,
    HAND_START,
    MEMBERS,
    PATHS,
    PROBE,
    RANKS,
    REFINED,
    SIGNAL,
    STEPS,
    SUIT_END,
    SUITS,
    WALK,
    WEIGHT,
    end_of,
    group_at,
    next_deal,
    start_walk,
    undeal,
)
from ulam.functions.runtime.machine import (
    STATUS,
    WATCH,
    Words,
    always,
    apart,
    attempt,
    cell,
    fail,
    poll,
    set_cell,
    tag,
    value,
    word,
)
from ulam.functions.runtime.numbers import is_red
from ulam.functions.runtime.playing import begin_deal, coded, hidden_deck, laid_out
from ulam.functions.runtime.rows import at, length
from ulam.functions.tags import CARD, FAILED, INT, NONE, RANK, RED, SUIT
from ulam.functions.watch import DEAL

Question = Callable[[Any], Any]
CASES = 1 << 18
KEYS, TIMES = Words(CASES), Words(CASES)  # A hash table of results with their chances.
COUNT = Words(5)
RUNS_LEFT, IS_UNDER_WAY, CASE, RESULT, PATH_SUM = range(5)
FINISHED, PAUSED, NEW_CASE, STARTED_AGAIN, NEEDS_PYTHON = range(5)


def count(given: Question, asked: Question, by: Question) -> int:
    """Walk on until Python has something to do."""
    while COUNT[RUNS_LEFT] > 0:
        if not COUNT[IS_UNDER_WAY]:
            start_walk()
        elif WALK[PROBE]:
            WALK[FIXED] = 0
        elif not next_deal():
            return FINISHED
        poll()
        set_cell(STATUS[WATCH], DEAL, cell(STATUS[WATCH], DEAL) + 1)
        undeal()
        begin_deal()
        COUNT[IS_UNDER_WAY], COUNT[RUNS_LEFT] = 1, COUNT[RUNS_LEFT] - 1
        result = attempt(lambda: _result(given, asked, by))
        if WALK[SIGNAL] == REFINED:
            COUNT[IS_UNDER_WAY] = 0
            return STARTED_AGAIN
        if WALK[SIGNAL] != DEAD_END and tag(result) == FAILED:
            return NEEDS_PYTHON
        COUNT[RESULT] = word(result)
        if WALK[PROBE]:
            COUNT[PATH_SUM] += WALK[PATHS] if COUNT[PATH_SUM] < (1 << 60) else 0
        elif WALK[SIGNAL] != DEAD_END and _is_new(word(result)):
            return NEW_CASE
    return PAUSED


def _result(given: Question, asked: Question, by: Question) -> int:
    if not given(laid_out(hidden_deck(WALK[CARDS]))):
        return 0
    answer = coded(asked(laid_out(hidden_deck(WALK[CARDS]))))
    if tag(answer) == NONE:
        return 0
    group = coded(by(laid_out(hidden_deck(WALK[CARDS]))))
    return mixed(mixed(mixed(mixed(0, tag(answer)), word(answer)), tag(group)), word(group))


def _is_new(result: int) -> bool:
    key = mixed(result, WEIGHT[WALK[STEPS]]) | 1
    slot = (key >> 8) & (CASES - 1)
    while KEYS[slot] and KEYS[slot] != key:
        slot = (slot + 1) & (CASES - 1)
    KEYS[slot], COUNT[CASE] = key, slot
    TIMES[slot] += 1
    return TIMES[slot] == 1


@always
def _side(item: Any) -> int:
    return RANKS if tag(item) == RANK else SUITS


@always
def _meaning(item: Any, member: int) -> Any:
    """What a hidden rank, suit or colour is, if the card has this member of its class."""
    return is_red(member - SUITS) if tag(item) == RED else member - _side(item)


def _settled(item: Any, question: Callable[[Any], int]) -> Any:
    """A value to stand for a hidden one, which gives the same answer to the question."""
    group = group_at(word(item), _side(item))
    own, split = CLASS[group], -1
    if MEMBERS[own] > 1:
        usual = question(_meaning(item, own))
        for member in range(own + 1, end_of(_side(item))):
            if CLASS[member] == own and question(_meaning(item, member)) != usual:
                split = member if split < 0 else split
                CLASS[member] = split
    if split >= 0:
        _start_again()
    return _meaning(item, group)


def _start_again() -> None:
    WALK[SIGNAL] = REFINED
    fail()


def part(kind: int, card: Any) -> Any:
    if tag(card) != CARD:
        fail()
    item, place = value(kind, word(card)), word(card)
    if HAND_END[place] - HAND_START[place] > 1:  # A hand is dealt whole, so waiting gains nothing.
        group = group_at(place, _side(item))
        if MEMBERS[CLASS[group]] == 1:
            return _meaning(item, group)
    return item


@apart
def revealed(item: Any) -> Any:
    if tag(item) == CARD:
        rank = word(revealed(value(RANK, word(item))))
        return (rank << 8) | word(revealed(value(SUIT, word(item))))
    return _settled(item, lambda meaning: word(meaning))


@apart
def equal(a: Any, b: Any) -> bool:
    if tag(a) < CARD or (tag(b) == CARD and tag(a) != CARD):
        a, b = b, a
    if tag(a) == tag(b) and word(a) == word(b):
        return True
    if tag(a) == CARD and (tag(b) == CARD or tag(b) == INT):
        rank = value(RANK, word(b)) if tag(b) == CARD else word(b) >> 8
        suit = value(SUIT, word(b)) if tag(b) == CARD else word(b) & 255
        return equal(value(RANK, word(a)), rank) and equal(value(SUIT, word(a)), suit)
    if tag(a) == tag(b) and tag(a) != RED:
        return _are_alike(group_at(word(a), _side(a)), group_at(word(b), _side(a)))
    if tag(a) == CARD or tag(b) >= CARD:
        return comparing.equal(revealed(a), b)
    return comparing.equal(_settled(a, lambda meaning: comparing.equal(meaning, b)), b)


def _are_alike(one: int, other: int) -> bool:
    if one == other and MEMBERS[CLASS[one]] > 1 and not APART[one]:
        for member in range(one, WALK[SUIT_END]):
            APART[member] |= CLASS[member] == one
        _start_again()
    return one == other


@apart
def less(a: Any, b: Any) -> bool:
    if tag(a) == CARD or tag(b) == CARD:
        return comparing.less(hidden.shown(a), hidden.shown(b))
    if tag(b) >= CARD:
        a = hidden.shown(a)
        return comparing.less(a, _settled(b, lambda meaning: comparing.less(a, meaning)))
    return comparing.less(_settled(a, lambda meaning: comparing.less(meaning, b)), b)


@apart
def place_in(row: int, index: Any) -> int:
    def item_at(meaning: Any) -> int:
        if word(meaning) >= length(row):
            return 0
        item = at(row, word(meaning))
        return mixed(mixed(0, tag(item)), word(item))

    return word(revealed(index) if tag(index) == CARD else _settled(index, item_at))


HOOKS = {
    hidden.part: part,
    hidden.revealed: revealed,
    hidden.equal: equal,
    hidden.less: less,
    hidden.place_in: place_in,
}

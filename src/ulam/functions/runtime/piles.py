"""The moves of games built on piles, in the order in which referee/piles.py lists them.

A pile is its index in the table, where the tableau comes first and the cells next. A move is
`source | target << 8 | count << 16`. players/own_compiled.py sets the rules and the position.
"""

from ulam.functions.runtime.comparing import mixed
from ulam.functions.runtime.machine import Words, always, apart
from ulam.functions.runtime.rows import push

MAX_PILES, MAX_RANKS, MAX_SUITS, DEPTH = 128, 128, 8, 420
ABSENT = -1

RULES = Words(24)
PILES, TABLEAU, TARGETS, HOMES, HOME_END, STOCK, WASTE, REFILL, NEXT_REFILL = range(9)
RANKS, SUITS, PER_SEQUENCE, HOME_KIND, DEALT_BASE, WRAPS = range(9, 15)
BOTH_WAYS, LIMIT, GROUPS, SPACES, TURNS_TO, DRAW, MOST_PASSES, NEEDS_FULL, COVERS = range(15, 24)
HOME_KINDS = "cards", "whole-suits", "whole-piles", "hole", "wrapping hole"
CARDS, WHOLE_SUITS, WHOLE_PILES, HOLE, WRAPPING_HOLE = range(5)
GROUP_RULES = "none", "any", "runs", "same-suit", "whole-pile", "top-or-whole-pile"
SINGLES, ANY_GROUP, RUNS, SUITED_RUNS, WHOLE_PILE, TOP_OR_WHOLE_PILE = range(6)
SPACE_RULES = {"none": 1, "kings": 2, "reserve-then-waste": 3}  # Other spaces take any card.
NO_CARD, KINGS, FROM_WASTE = range(1, 4)
GIVES = Words(MAX_PILES)  # The most cards at once.
CLASS = Words(MAX_PILES)  # Piles of one class may swap their cards without changing the position.
SUITS_FIT = Words(MAX_SUITS * MAX_SUITS)  # By the upper card's suit, then the lower's.
RANK_BEFORE = Words(MAX_RANKS)
SEQUENCE = Words(MAX_RANKS)  # Its row of foundations, or -1 - row if it comes first there.

STATE = Words(5)
BASE, PASSES, COVERED, DEALING, KEY = range(5)
HEIGHT, HIDDEN = Words(MAX_PILES), Words(MAX_PILES)
CARD_AT = Words(MAX_PILES * DEPTH)
_HASH_BELOW = Words(MAX_PILES * DEPTH)  # Of the pile's cards below each height.


@always
def card_at(pile: int, height: int) -> int:
    return CARD_AT[pile * DEPTH + height]


@always
def _top(pile: int) -> int:
    return card_at(pile, HEIGHT[pile] - 1)


@always
def _share(pile: int) -> int:
    """The pile's part of the position's key."""
    return mixed(_HASH_BELOW[pile * DEPTH + HEIGHT[pile]], CLASS[pile] * DEPTH + HIDDEN[pile])


@always
def put_on(pile: int, card: int) -> None:
    place = pile * DEPTH + HEIGHT[pile]
    CARD_AT[place], _HASH_BELOW[place + 1] = card, mixed(_HASH_BELOW[place], card)
    HEIGHT[pile] += 1


def find_key() -> None:
    STATE[KEY] = 0
    for pile in range(RULES[PILES]):
        STATE[KEY] += _share(pile)


@always
def position_key() -> int:
    passes = STATE[PASSES] if RULES[MOST_PASSES] else 0
    return mixed(STATE[KEY], 2 * passes + STATE[COVERED])


def cards_in(first: int, end: int) -> int:
    count = 0
    for pile in range(first, end):
        count += HEIGHT[pile]
    return count


@always
def _move(source: int, target: int, count: int) -> int:
    return source | (target << 8) | (count << 16)


@always
def moved_card(move: int, index: int) -> int:
    """Bottom first, as they will lie. Cards to and from the stock are turned over."""
    source = move & 255
    if source == RULES[STOCK] or ((move >> 8) & 255) == RULES[STOCK]:
        return card_at(source, HEIGHT[source] - 1 - index)
    return card_at(source, HEIGHT[source] - (move >> 16) + index)


@apart
def make(move: int) -> None:
    source, target = move & 255, (move >> 8) & 255
    STATE[KEY] -= _share(source) + _share(target)
    for index in range(move >> 16):
        put_on(target, moved_card(move, index))
    left = HEIGHT[source] - (move >> 16)
    HEIGHT[source] = left
    if source == RULES[STOCK]:
        if target == RULES[WASTE]:
            STATE[COVERED] = 0
        elif RULES[TURNS_TO] == 0:
            STATE[DEALING] = (STATE[DEALING] + 1) % RULES[TABLEAU] if left else 0
    elif source == RULES[WASTE]:
        STATE[COVERED] = RULES[COVERS] if left else 0
        STATE[PASSES] += target == RULES[STOCK]
    elif left and HIDDEN[source] == left:
        HIDDEN[source] -= 1
    STATE[KEY] += _share(source) + _share(target)


def key_after(move: int) -> int:
    """Lifted cards stay in memory, so the heights put them back."""
    source, target = move & 255, (move >> 8) & 255
    height, other, hidden, key = HEIGHT[source], HEIGHT[target], HIDDEN[source], STATE[KEY]
    passes, covered, dealing = STATE[PASSES], STATE[COVERED], STATE[DEALING]
    make(move)
    after = position_key()
    HEIGHT[source], HEIGHT[target], HIDDEN[source], STATE[KEY] = height, other, hidden, key
    STATE[PASSES], STATE[COVERED], STATE[DEALING] = passes, covered, dealing
    return after


def _first_space() -> int:
    for pile in range(RULES[TABLEAU]):
        if not HEIGHT[pile]:
            return pile
    return ABSENT


@apart
def forced_move() -> int:
    """The rest of a row being dealt, or the refill of a space. 0 for none."""
    if STATE[DEALING]:
        return _move(RULES[STOCK], STATE[DEALING], 1)
    for rule in range(REFILL, NEXT_REFILL + 1):
        if RULES[rule] != ABSENT and HEIGHT[RULES[rule]] and _first_space() != ABSENT:
            return _move(RULES[rule], _first_space(), 1)
    return 0


def _stock_move() -> int:
    stock, waste, piles = RULES[STOCK], RULES[WASTE], RULES[TABLEAU]
    if stock == ABSENT:
        return 0
    if RULES[NEEDS_FULL] and _first_space() != ABSENT and cards_in(0, piles) >= piles:
        return 0
    if HEIGHT[stock]:
        draw = RULES[DRAW] if waste != ABSENT else 1
        return _move(stock, RULES[TURNS_TO], draw if draw < HEIGHT[stock] else HEIGHT[stock])
    if waste == ABSENT or not HEIGHT[waste] or 0 < RULES[MOST_PASSES] <= STATE[PASSES]:
        return 0
    return _move(waste, stock, HEIGHT[waste])


@always
def _next_rank(card: int) -> int:
    return 1 if (card >> 8) == RULES[RANKS] else (card >> 8) + 1


@always
def _is_below(card: int, other: int) -> bool:
    return _next_rank(card) == (other >> 8) and ((other >> 8) != STATE[BASE] or RULES[WRAPS] != 0)


@always
def _builds_on(upper: int, lower: int) -> bool:
    if _is_below(upper, lower) or (RULES[BOTH_WAYS] and _is_below(lower, upper)):
        return SUITS_FIT[(upper & 255) * MAX_SUITS + (lower & 255)] != 0
    return False


def _is_suited_run(pile: int, count: int, in_order: bool) -> bool:
    for height in range(HEIGHT[pile] - count + 1, HEIGHT[pile]):
        upper, lower = card_at(pile, height), card_at(pile, height - 1)
        if (upper & 255) != (lower & 255) or (in_order and not _is_below(upper, lower)):
            return False
    return True


def _moves_as_one(source: int, count: int) -> bool:
    """The cards are known to be a built run, where the rules ask for one."""
    rule = RULES[GROUPS]
    if source >= RULES[TABLEAU] or (count == 1 and rule != WHOLE_PILE):
        return True
    if rule >= WHOLE_PILE:
        return count == HEIGHT[source]
    return _is_suited_run(source, count, False) if rule == SUITED_RUNS else rule != SINGLES


@always
def _takes(target: int, source: int, card: int, count: int) -> bool:
    if 0 < RULES[LIMIT] < HEIGHT[target] + count:
        return False
    if HEIGHT[target]:
        return _builds_on(card, _top(target))
    if RULES[SPACES] == KINGS:
        return _next_rank(card) == STATE[BASE]
    return source == RULES[WASTE] if RULES[SPACES] == FROM_WASTE else RULES[SPACES] != NO_CARD


@always
def _is_next_for(home: int, card: int) -> bool:
    is_first = (card >> 8) == STATE[BASE] if RULES[DEALT_BASE] else SEQUENCE[card >> 8] < 0
    if RULES[HOME_KIND] != CARDS or is_first:
        return HEIGHT[home] == 0
    return HEIGHT[home] > 0 and _top(home) == ((RANK_BEFORE[card >> 8] << 8) | (card & 255))


def _home_for(source: int, card: int, count: int) -> int:
    kind, first = RULES[HOME_KIND], RULES[HOMES]
    if first <= source < RULES[HOME_END] or count != (RULES[RANKS] if CARDS < kind < HOLE else 1):
        return ABSENT
    if kind >= HOLE:
        gap: int = abs((card >> 8) - (_top(first) >> 8)) if HEIGHT[first] else 1
        return first if gap == 1 or (kind == WRAPPING_HOLE and gap == RULES[RANKS] - 1) else ABSENT
    if not _is_suited_run(source, count, True) or (kind == WHOLE_PILES and count < HEIGHT[source]):
        return ABSENT
    row = SEQUENCE[card >> 8]
    own = first + (row if row >= 0 else -1 - row) * RULES[PER_SEQUENCE]
    for home in range(own + (card & 255), own + RULES[PER_SEQUENCE], RULES[SUITS]):
        if _is_next_for(home, card):
            return home
    for home in range(first, RULES[HOME_END]):
        if _is_next_for(home, card):
            return home
    return ABSENT


def _list_plays(moves: int, source: int, card: int, count: int) -> None:
    home = _home_for(source, card, count)
    if home != ABSENT:
        push(moves, _move(source, home, count))
    if _moves_as_one(source, count):
        for target in range(RULES[TABLEAU]):
            if _takes(target, source, card, count) and target != source:
                push(moves, _move(source, target, count))
    for target in range(RULES[TABLEAU], RULES[TARGETS] if count == 1 else 0):
        if not HEIGHT[target]:
            push(moves, _move(source, target, 1))


@apart
def list_moves(moves: int) -> None:
    if forced := forced_move():
        push(moves, forced)
        return
    for source in range(RULES[PILES]):
        most = HEIGHT[source] - HIDDEN[source]
        most = 0 if source == RULES[WASTE] and STATE[COVERED] else most
        upper = 0
        for count in range(1, 1 + (most if most < GIVES[source] else GIVES[source])):
            card = card_at(source, HEIGHT[source] - count)
            if count > 1 and RULES[GROUPS] != ANY_GROUP and not _builds_on(upper, card):
                break
            _list_plays(moves, source, card, count)
            upper = card
    if turn := _stock_move():
        push(moves, turn)

"""Show that no space can ever be kept, by an easier and far smaller game.

Call a card fixed if it is in the reserve, at the bottom of a pile, or locked in the stock. Any
other is loose. The easier game knows only which cards are fixed. A loose card counts as home if
the lower cards of its suit are loose too, and may serve as a host all the same. A loose card that
is neither home nor from the stock needs a host, in a run of loose cards on some bottom.

A bottom or the reserve's top card may come loose if all those cards then have hosts, as they do
after any real move. The locked cards are a front part of the stock, at first all of it. Turning
brings up only its last card and every `draw`th. If such a card has a place, it and all behind it
come loose, which can only help. No other real move changes which cards are fixed.

A win leaves a space that the reserve doesn't refill. If the easier game can't, there is no win.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.canfield.moves import wanted_by
from ulam.search.canfield.plan import BOTTOMS, CLOCK, MEMO, RESERVED, STOCK
from ulam.search.klondike.masks import both, either, from_the_ace, riders_of
from ulam.search.workspace import mixed

STUCK, HOPEFUL = 1, 2
# A row of the stack or the memo is the bottoms, the locked places, and one more word: the cards
# still to try, or 4 * the reserve's size + what is known.
LOCKED, REST = 1, 2


@inner
def _places(plan: Record, bottoms: int, loose: int) -> tuple[bool, int]:
    """Have the loose cards hosts enough? And the cards for which there is one more place."""
    one, two, before = 0, 0, -1  # The classes with a host for one card, and for two.
    while one + two != before:
        before, placed = one + two, either(loose) & one
        two = riders_of(both(bottoms) | either(bottoms) & placed | both(loose) & two)
        one = riders_of(either(bottoms) | placed)
    home = from_the_ace(loose)
    needy = loose & ~home & ~plan.from_stock
    fits = either(needy) & ~one | both(needy) & ~two == 0
    return fits, wanted_by(home) | one & ~either(needy) | two


@inline
def _cards_at(plan: Record, places: int) -> int:
    cards = 0
    while places:
        cards, places = cards | 1 << plan.stock[lowest_bit(places)], places & places - 1
    return cards


@inline
def _unlock(plan: Record, bottoms: int, size: int, locked: int) -> int:
    while True:
        loose = plan.deck & ~bottoms & ~plan.buried[size] & ~_cards_at(plan, locked)
        playable, left, count = _places(plan, bottoms, loose)[1], locked, plan.draw
        while left:
            place, count = lowest_bit(left), count - 1
            if (count == 0 or left == 1 << place) and playable >> plan.stock[place] & 1:
                break
            left, count = left & left - 1, count or plan.draw
        if left == 0:
            return locked
        locked &= ~left


@inline
def _can_come_loose(plan: Record, bottoms: int, size: int, locked: int) -> int:
    left, cards = bottoms | plan.reserve[size], 0
    loose = plan.deck & ~bottoms & ~plan.buried[size] & ~_cards_at(plan, locked)
    while left:
        card, left = left & -left, left & left - 1
        cards |= card * _places(plan, bottoms & ~card, loose | card)[0]
    return cards


@inline
def _slot(bottoms: int, size: int, locked: int) -> int:
    return mixed(mixed(mixed(size, bottoms), locked), 0) & MEMO - 1


@inline
def _note(plan: Record, size: int, known: int) -> None:
    frame = plan.stack[size]
    row = plan.memo[_slot(frame[0], size, frame[LOCKED])]
    row[0], row[LOCKED], row[REST] = frame[0], frame[LOCKED], 4 * size + known


@inner
def is_stuck(plan: Record, node: Array) -> bool:
    """Depth first, with a row of the stack for each size of the reserve."""
    bottoms, first, stack = node[BOTTOMS], node[CLOCK] // RESERVED, plan.stack
    if count_bits(bottoms) < plan.piles:
        return False
    size, behind = first, node[STOCK]
    for _ in range(node[CLOCK] % RESERVED or 64):
        behind &= behind - 1
    locked = node[STOCK] ^ behind  # Behind the waste, turning is out of step with a new pass.
    while size >= 0:
        locked = _unlock(plan, bottoms, size, locked)
        row = plan.memo[_slot(bottoms, size, locked)]
        is_known = row[0] == bottoms and row[LOCKED] == locked and row[REST] >> 2 == size
        if is_known and row[REST] & HOPEFUL:
            break
        stack[size, 0], stack[size, LOCKED] = bottoms, locked
        stack[size, REST] = 0 if is_known else _can_come_loose(plan, bottoms, size, locked)
        while stack[size, REST] == 0:
            _note(plan, size, STUCK)
            if size == first:
                return True
            size += 1
        card = stack[size, REST] & -stack[size, REST]
        stack[size, REST] ^= card
        bottoms, locked = (stack[size, 0] | plan.reserve[size]) & ~card, stack[size, LOCKED]
        size -= 1
    for each in range(size + 1, first + 1):
        _note(plan, each, HOPEFUL)
    return False

"""Show a position lost by an easier and far smaller game, in which most of the stock is at hand.

The locked cards are a front part of the stock from which no card has been played. Turning brings
up only its last card and every `draw`th. Once such a card is played, all behind it are at hand.
A card at hand is no move of its own. It is brought out only as a host that a move needs, or goes
home just before a higher card of its suit.

The easier game can copy any real line. It plays the cards of the reserve, of its own tableau and
the locked ones when the line does, and takes each host that it then lacks from the line's tableau.
Safe moves are as in `general/play.py`, and never take a locked card.

The copy ends at the first space that the reserve doesn't refill. A win leaves such a space. So if
the easier game can't, and can't bring `plan.target` cards home either, nor can the real one.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.core.probe import MAX_CHILDREN, State, prober, store
from ulam.search.core.sets_by_suit import (
    ACES,
    LANE,
    bare,
    either,
    from_the_ace,
    overloaded,
    riders_of,
)
from ulam.search.games.canfield.moves import safe_cards
from ulam.search.games.canfield.plan import BOTTOMS, CLOCK, HOME, RESERVED, STOCK, TABLE

PLACE_BITS = 52  # The last word of a state is the locked places, and above them the reserve's size.
PLACES = (1 << PLACE_BITS) - 1


@inline
def _state(table: int, bottoms: int, home: int, stock: int, locked: int, size: int) -> State:
    """In the probe's form. The third word, the cards at hand, follows from the others."""
    return State(table, home | bottoms, stock, locked | size << PLACE_BITS)


@inline
def _parts(state: State) -> tuple[int, int, int, int, int, int]:
    table, marked, stock, last = state
    return table, marked & table, marked & ~table, stock, last & PLACES, last >> PLACE_BITS


@inline
def _cards_at(plan: Record, places: int) -> int:
    cards = 0
    while places:
        cards, places = cards | 1 << plan.stock[lowest_bit(places)], places & places - 1
    return cards


@inline
def easier_state(plan: Record, node: Array) -> State:
    behind = node[STOCK]
    for _ in range(node[CLOCK] % RESERVED or 64):
        behind &= behind - 1  # Behind the waste, turning is out of step with a new pass.
    stock, locked, size = _cards_at(plan, behind), node[STOCK] ^ behind, node[CLOCK] // RESERVED
    return _state(node[TABLE], node[BOTTOMS], node[HOME], stock, locked, size)


@inline
def _settled(plan: Record, state: State) -> State:
    table, bottoms, home, stock, locked, size = _parts(state)
    while True:
        going = safe_cards(home) & (stock | table & ~bottoms & bare(table, table & ~bottoms))
        if not going:
            return _state(table, bottoms, home, stock, locked, size)
        going &= -going
        table, home, stock = table & ~going, home | going, stock & ~going


@inline
def _is_won(plan: Record, state: State) -> bool:
    _, bottoms, home, stock, _, _ = _parts(state)
    has_space = count_bits(bottoms) < plan.piles
    return bool(has_space or count_bits(from_the_ace(home | stock)) >= plan.target)


@inline
def _is_dead_end(plan: Record, state: State) -> bool:
    return False


@inner
def _list_children(plan: Record, state: State) -> int:
    table, bottoms, home, stock, locked, size = _parts(state)
    ready, hosts = from_the_ace(home | stock), bare(table, table & ~bottoms) | either(stock)
    ready, placeable = (ready + ACES) & plan.deck, riders_of(hosts)
    plan.listed, cards = 0, bottoms | plan.reserve[size] | table & ready
    while cards:
        card, cards = cards & -cards, cards & cards - 1
        _play(plan, state, card, ready, placeable & (bottoms | ~table), 0)
    left, count = locked, plan.draw
    while left:
        place, left, count = lowest_bit(left), left & left - 1, count - 1
        if count == 0 or left == 0:
            card, count = 1 << plan.stock[place], plan.draw
            if card & (ready | placeable):
                _play(plan, state, card, ready, placeable, left | 1 << place)
    return int(plan.listed)


@inner
def _play(plan: Record, state: State, card: int, ready: int, placeable: int, opened: int) -> None:
    """Home if it is ready, and to a host if it is placeable. It unlocks the `opened` places."""
    table, bottoms, home, stock, locked, size = _parts(state)
    refill = plan.reserve[size] if card & bottoms else 0
    size -= size > 0 and card & (bottoms | plan.reserve[size]) != 0
    bottoms, locked, freed = bottoms & ~card, locked ^ opened, _cards_at(plan, opened) & ~card
    if card & ready:
        gone = 2 * card - 1 & LANE << (lowest_bit(card) & 48)
        after = _state(table & ~card, bottoms, home | gone, stock & ~gone, locked, size)
        _supply_hosts(plan, after, refill, freed)
    if card & placeable:
        _supply_hosts(plan, _state(table | card, bottoms, home, stock, locked, size), refill, freed)


@inline
def _supply_hosts(plan: Record, state: State, refill: int, freed: int) -> None:
    """Emit the state with each least set of cards at hand that leaves every rider a host."""
    table, bottoms, home, stock, locked, size = _parts(state)
    plan.options[0], options = table, 1
    while options:
        options -= 1
        table = plan.options[options]
        short = overloaded(table, table & ~bottoms)
        if not short:
            left = stock & ~table | freed
            child = _state(table | refill, bottoms | refill, home, left, locked, size)
            row = min(plan.listed, MAX_CHILDREN - 1)  # The probe gives up on a full list.
            store(plan.children[row], _settled(plan, child), 0)
            plan.listed = row + 1
        helpers = either(short & -short) & stock & ~table
        while helpers:
            plan.options[options], helpers = table | helpers & -helpers, helpers & helpers - 1
            options += 1


@inline
def _promise(plan: Record, state: State) -> int:
    table, _, home, _, locked, size = _parts(state)
    return 16 * size + count_bits(locked) + 2 * count_bits(table) + count_bits(home)


try_easier_game = prober(
    settled=_settled,
    is_won=_is_won,
    is_dead_end=_is_dead_end,
    list_children=_list_children,
    promise=_promise,
)

"""The game's moves, forward from the first position or backward from the win.

Backward, a card comes from its foundation or from a host, and goes where it could have lain: on a
host, or on the cards that it lies on in the first position.

With `plan.swaps`, a loose card may go home or be anchored as any of its loose twins. Every real
move then has its like from each position with the same key, so a loss holds in the real game.
"""

from ulam.jit import Array, Record, as_bytes, inline, inner, lowest_bit
from ulam.search.core.model import offer
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.capped.plan import ANCHORED, HOME, LOOSE, NO_FACE, PLACES


@inline
def first_place(plan: Record, pile: int) -> int:
    return int(PLACES + plan.room * pile)


@inline
def cards_on(plan: Record, node: Array, pile: int) -> int:
    """Above the floor card."""
    cards = 0
    for i in range(plan.room):
        cards += byte(node, first_place(plan, pile) + i) != 0
    return cards


@inline
def cards_as_dealt(plan: Record, node: Array, pile: int) -> int:
    cards, agrees = 0, True
    for place in range(first_place(plan, pile), first_place(plan, pile + 1)):
        agrees &= 0 != byte(node, place) == byte(plan.start, place)
        cards += agrees
    return cards


@inline
def is_in_use(plan: Record, node: Array, pile: int) -> bool:
    return bool(plan.floor[pile] >> 2 >= byte(node, plan.floor[pile] & 3))


@inline
def _top(plan: Record, node: Array, pile: int, cards: int) -> int:
    place = plan.faces + first_place(plan, pile) + cards - 1
    return byte(node, place) if cards else int(plan.floor[pile])


@inline
def _survey(plan: Record, node: Array) -> tuple[int, int]:
    """Gives the piles that are in use and not full, and the loose faces."""
    open_piles, loose = 0, 0
    for pile in range(plan.piles):
        cards = plan.height[pile] = cards_on(plan, node, pile)
        plan.top[pile], plan.dealt_next[pile] = _top(plan, node, pile, cards), NO_FACE
        open_piles |= (cards < plan.room and is_in_use(plan, node, pile)) << pile
        if plan.backward and cards < plan.room and cards == cards_as_dealt(plan, node, pile):
            plan.dealt_next[pile] = byte(plan.start, plan.faces + first_place(plan, pile) + cards)
    for place in range(PLACES, first_place(plan, plan.piles) * plan.swaps):
        loose |= (LOOSE <= byte(node, place) < ANCHORED) << byte(node, plan.faces + place)
    return open_piles, loose


@inner
def list_moves(plan: Record, words: Array) -> int:
    node, plan.listed = as_bytes(words), 0
    open_piles, loose = _survey(plan, node)
    wanted = 0 if plan.backward else _wanted(plan, node)
    for suit in range(plan.suits * plan.backward):
        if byte(node, suit) > byte(plan.start, suit):
            face = 4 * (byte(node, suit) - 1) + suit
            _offer_to_piles(plan, HOME, face, 1 << face, open_piles)
    for pile in range(plan.piles):
        cards, face = plan.height[pile], plan.top[pile]
        is_built = byte(node, first_place(plan, pile) + cards - 1) < ANCHORED
        if cards == 0 or (plan.backward and not (is_built and cards <= plan.limit)):
            continue
        could_be = 1 << face | plan.twins[face] & loose * is_built
        _offer_to_piles(plan, pile, face, could_be, open_piles & ~(1 << pile))
        going = could_be & wanted
        while going:
            offer(plan, pile | HOME << 8 | lowest_bit(going) << 16)
            going &= going - 1
    return int(plan.listed)


@inline
def _wanted(plan: Record, node: Array) -> int:
    """In each suit, the next card but for bare floor cards."""
    wanted = 0
    for suit in range(plan.suits):
        face = 4 * byte(node, suit) + suit
        while plan.floors >> face & 1 and plan.height[plan.pile_of[face]] == 0:
            face += 4
        wanted |= 1 << face
    return wanted


@inline
def _offer_to_piles(plan: Record, source: int, face: int, could_be: int, piles: int) -> None:
    while piles:
        pile, piles = lowest_bit(piles), piles & piles - 1
        if could_be >> plan.dealt_next[pile] & 1:
            offer(plan, source | pile << 8 | plan.dealt_next[pile] << 16)
        elif plan.hosts[face] >> plan.top[pile] & 1 and plan.height[pile] < plan.limit:
            offer(plan, source | pile << 8 | face << 16)


@inline
def play(plan: Record, node: Array, move: int) -> None:
    """For a move that has just been listed."""
    source, target, face = move & 255, move >> 8 & 255, move >> 16
    if source == HOME:
        put(node, face & 3, face >> 2)
        bring_back_floors(plan, node, face & 3)
    else:
        if plan.top[source] != face:
            _rename(plan, node, face, plan.top[source])
        _set(plan, node, first_place(plan, source) + plan.height[source] - 1, 0, NO_FACE)
    if target == HOME:
        put(node, face & 3, (face >> 2) + 1)
    else:
        is_built = plan.hosts[face] >> plan.top[target] & 1
        mark = LOOSE + lowest_bit(plan.twins[face]) if is_built else ANCHORED + face
        _set(plan, node, first_place(plan, target) + plan.height[target], mark, face)


@inline
def bring_back_floors(plan: Record, node: Array, suit: int) -> None:
    cards = byte(node, suit)
    while cards > byte(plan.start, suit) and plan.floors >> 4 * (cards - 1) + suit & 1:
        cards -= 1
    put(node, suit, cards)


@inline
def _set(plan: Record, node: Array, place: int, mark: int, face: int) -> None:
    put(node, place, mark)
    put(node, plan.faces + place, face)


@inline
def _rename(plan: Record, node: Array, face: int, twin: int) -> None:
    place = plan.faces + PLACES
    while byte(node, place) != face:
        place += 1
    put(node, place, twin)

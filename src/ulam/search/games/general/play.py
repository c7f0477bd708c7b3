"""Make a move in a node, with the refills that it forces and the safe moves that it allows.

Safe moves (foundations built card by card). Call low the card, its suit beneath it, and every
card that could lie anywhere in a run on those. The move is safe if each low card is home or
would be taken there at once. Take any winning line, and copy it with one change: a low card goes
home when the line first moves it, and stays. Only low cards are built on low cards, so every
other move stays legal, and each pile is the line's pile less some low cards. So the copy wins
too, and never takes a low card back. If no card can come back, it is also enough that every card
that fits on this one is home.

The copy must not suffer from a pile that empties early, nor from a stock that shifts:
- If a row can be dealt only to full piles, or skips spaces, no move is safe until the last is out.
- No move is safe before the last redeal, whose layout depends on which cards are gathered.
- If the reserve refills a space, the copy holds the reserve's top card there, as playable as
  before. That needs piles that are alike, so no row may be still to come.
- If the waste refills a space, the move must not empty a pile while cards are left to turn.
- A waste card is safe only at draw 1, where the cards behind it come up just as before.

Where any card moves with all that lies on it, a low card may be needed to carry others. So the
other low cards must be home already, and no row may be still to come, which could cover this one.

Where cards are built up or down, the copy works only with one deck, built in suit, card by card.
There a card that is built on one that the copy has sent home is home too, or can follow it. Where
ranks wrap, every card is low, and no move is safe.
"""

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.node_bytes import byte, put
from ulam.search.games.general.nodes import (
    card_beneath,
    face_of,
    foundation_at,
    height,
    piles_differ,
    redeal_to_come,
    rows_to_come,
    stock_card,
    stock_size,
    top,
    under,
    wanted_faces,
)
from ulam.search.games.general.plan import (
    ANY_GROUP,
    CARDS,
    COVERED,
    EXTRA,
    FLOOR,
    FOUNDATION,
    HOLE,
    HOME,
    IN_CELL,
    IN_STOCK,
    NO_CARD,
    ON_HIDDEN,
    PASSES,
    POINTER,
    RESERVE_THEN_ANY,
    STOCK,
    TO_WASTE,
    UNDER,
    UNLIMITED,
    WASTE,
    WASTE_THEN_STOCK,
)
from ulam.search.games.general.redeal import redeal


@inline
def play(plan: Record, node: Array, move: int) -> None:
    card, source, target = move & 255, move >> 8 & 255, move >> 16
    if source != STOCK:
        _step(plan, node, card, source, target)
    elif target == WASTE:
        _turn(plan, node)
    elif target == HOLE:
        _step(plan, node, card, STOCK, HOLE)
    elif target == STOCK:
        redeal(plan, node)
        _log(plan, 0, STOCK, STOCK, 0)
    else:
        _deal_row(plan, node)
    settle(plan, node)


@inner
def settle(plan: Record, node: Array) -> None:
    while True:
        if plan.spaces >= RESERVE_THEN_ANY and _refill(plan, node):
            continue
        if not (plan.safe_moves and _make_safe_move(plan, node)):
            break
    if plan.stock_at_hand and byte(node, POINTER):
        # From these places, the same cards come up as from the start of a pass.
        pointer = byte(node, POINTER)
        if pointer % plan.draw == 0 or pointer == stock_size(plan, node):
            put(node, POINTER, 0)
            _cover_waste(node, False)


@inline
def _log(plan: Record, card: int, source: int, target: int, detail: int) -> None:
    if plan.logged >= 0:
        row = plan.log[plan.logged]
        row[0], row[1], row[2], row[3] = card, source, target, detail
        plan.logged += 1


@inline
def flush_log(plan: Record, steps: Array, count: int) -> int:
    """Append the logged steps to the `count` rows of `steps`, and return the new count."""
    for step in range(plan.logged):
        for field in range(4):
            steps[count + step, field] = plan.log[step, field]
    count, plan.logged = count + plan.logged, 0
    return count


@inline
def _cover_waste(node: Array, covered: bool) -> None:
    put(node, EXTRA, byte(node, EXTRA) & ~COVERED | COVERED * covered)


@inner
def _step(plan: Record, node: Array, card: int, source: int, target: int) -> None:
    """Move one card, with any that lie on it."""
    highest, detail = card, 1
    if source < FOUNDATION:
        highest = top(plan, node, source)
        rider = highest
        while rider != card:
            rider, detail = under(node, rider), detail + 1
        put(node, plan.tops + source, card_beneath(plan, node, card))
    elif source == WASTE:
        for earlier in range(card):
            detail += under(node, earlier) == IN_STOCK
        put(node, POINTER, detail - 1)
        _cover_waste(node, detail > 1 and not plan.uncovers)
    elif source == STOCK:
        put(node, POINTER, byte(node, POINTER) + (plan.stock_to != TO_WASTE))
    else:
        put(node, plan.heights + source - FOUNDATION, face_of(plan, card) >> 2)
    _log(plan, card, source, target, detail)
    if target < FOUNDATION:
        host = top(plan, node, target)
        if target >= plan.piles:
            host = IN_CELL
        elif host == NO_CARD:
            host = FLOOR + target if piles_differ(plan, node) else FLOOR
        put(node, UNDER + card, host)
        put(node, plan.tops + target, highest)
        return
    if target == HOLE:
        put(node, EXTRA, byte(node, EXTRA) & COVERED | face_of(plan, card) >> 2)
    else:
        cards = (face_of(plan, card) >> 2) + 1 if plan.kind == CARDS else plan.ranks
        put(node, plan.heights + target - FOUNDATION, cards)
    while highest != card:
        beneath = under(node, highest)
        put(node, UNDER + highest, HOME)
        highest = beneath
    put(node, UNDER + card, HOME)


@inner
def _turn(plan: Record, node: Array) -> None:
    pointer, size = byte(node, POINTER), stock_size(plan, node)
    put(node, POINTER, min(pointer + plan.draw, size) if pointer < size else 0)
    put(node, PASSES, byte(node, PASSES) + (pointer == size and plan.redeals != UNLIMITED))
    _cover_waste(node, False)
    _log(plan, 0, STOCK, WASTE, 0)


@inner
def _deal_row(plan: Record, node: Array) -> None:
    first = byte(node, POINTER)
    for pile in range(plan.piles):
        is_skipped = plan.skips_spaces and top(plan, node, pile) == NO_CARD
        if byte(node, POINTER) < plan.stock and not is_skipped:
            _step(plan, node, byte(node, POINTER), STOCK, pile)
    if byte(node, POINTER) == first:  # The table is empty.
        _step(plan, node, first, STOCK, 0)
    if not rows_to_come(plan, node):
        for card in range(plan.cards):
            if FLOOR < under(node, card) < ON_HIDDEN:
                put(node, UNDER + card, FLOOR)


@inner
def _refill(plan: Record, node: Array) -> bool:
    for pile in range(plan.piles):
        if top(plan, node, pile) == NO_CARD:
            source = plan.slots - 1  # A stacked reserve is the last slot.
            card = top(plan, node, source)
            if plan.spaces == WASTE_THEN_STOCK:
                source = WASTE if byte(node, POINTER) else STOCK
                card = stock_card(plan, node, max(1, byte(node, POINTER)))
            if card != NO_CARD:
                _step(plan, node, card, source, pile)
            return card != NO_CARD
    return False


@inline
def is_safe(plan: Record, node: Array, face: int) -> bool:
    """Is a card with this face, if it can go home, no worse there?"""
    if not plan.safe_moves or redeal_to_come(plan, node):
        return False
    minds_spaces = plan.needs_full_piles or plan.skips_spaces or plan.spaces >= RESERVE_THEN_ANY
    if rows_to_come(plan, node) and (minds_spaces or plan.groups == ANY_GROUP):
        return False
    rank, own = face >> 2, face & 3
    low_cards_can_go, riders_are_home = True, not plan.removable
    for suit in range(plan.suits):
        for foundation in range(suit * plan.copies, (suit + 1) * plan.copies):
            behind = rank - height(plan, node, foundation)
            low_cards_can_go &= behind <= plan.lag[own, suit]
            riders_are_home &= behind <= 0 or not (plan.builds_on[own, suit] or suit == own)
    return low_cards_can_go or riders_are_home


@inline
def _make_safe_move(plan: Record, node: Array) -> bool:
    wanted = wanted_faces(plan, node) & ~plan.in_doubt
    waste_refills = plan.spaces == WASTE_THEN_STOCK and stock_size(plan, node) > 0
    for slot in range(plan.slots):
        card = top(plan, node, slot)
        if wanted >> face_of(plan, card) & 1:
            empties = slot < plan.piles and card_beneath(plan, node, card) == NO_CARD
            if not (waste_refills and empties) and _send_if_safe(plan, node, card, slot):
                return True
    if plan.stock_to != TO_WASTE or plan.draw > 1 or waste_refills or not plan.uncovers:
        return False
    place = 0
    for card in range(plan.stock):
        if under(node, card) == IN_STOCK:
            place += 1
            in_reach = plan.stock_at_hand or place == byte(node, POINTER)
            fits = in_reach and wanted >> face_of(plan, card) & 1
            if fits and _send_if_safe(plan, node, card, WASTE):
                return True
    return False


@inline
def _send_if_safe(plan: Record, node: Array, card: int, source: int) -> bool:
    face = face_of(plan, card)
    if not is_safe(plan, node, face):
        return False
    _step(plan, node, card, source, FOUNDATION + foundation_at(plan, node, face & 3, face >> 2))
    return True

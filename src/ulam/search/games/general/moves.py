"""List the moves worth trying from a node.

Three rules shorten the list or the game. Each keeps every win.

Stock at hand (unlimited passes, and no space refilled from the waste). Turning the stock then
affects no other move, so it can wait until a stock card is played. Every card that turning can
bring up is offered at once, and turning is no move of its own.

Twin shifts (any run built down moves; suits that share a host share all hosts; no row is still to
be dealt; no wrapping, limit, waiving or redeal).
Moving a run from one host to another only swaps which of two equal hosts is bare. Either
takes the same cards and moves with its run, so the swap can wait until the host beneath is to
leave alone. It is offered only if that host can go to a foundation or a cell.

Equal spaces. Empty cells are alike, and so are empty piles once no row and no unshuffled redeal
is to come. Only the first is offered, and no whole pile moves to another.

A supermove is a run moved card by card through free cells and spaces. It only adds a shortcut.
"""

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.games.general.nodes import (
    card_beneath,
    face_of,
    foundation_at,
    height,
    is_built,
    pile_size,
    piles_differ,
    redeal_to_come,
    rows_to_come,
    stock_card,
    stock_size,
    top,
    under,
    wanted_faces,
)
from ulam.search.games.general.offers import offer, offer_alone, offer_to_piles
from ulam.search.games.general.plan import (
    ANY,
    ANY_GROUP,
    CARDS,
    COVERED,
    EXTRA,
    FLOOR,
    FOUNDATION,
    HOLE,
    HOME,
    IN_STOCK,
    MAX_MOVES,
    NO_CARD,
    ON_HIDDEN,
    ONE_HOLE,
    PASSES,
    POINTER,
    SINGLES,
    STOCK,
    SUIT_RUNS,
    TO_HOLE,
    TO_TABLEAU,
    TO_WASTE,
    TOP_OR_WHOLE,
    WASTE,
    WHOLE_PILE,
    WHOLE_SUITS,
)
from ulam.search.games.general.play import is_safe


@inner
def list_moves(plan: Record, node: Array) -> int:
    """Fill `plan.moves`, and return how many there are."""
    _survey(plan, node)
    for slot in range(plan.slots):
        card = top(plan, node, slot)
        if card != NO_CARD:
            offer_alone(plan, node, card, slot)
            if slot >= plan.piles + plan.waiving:
                offer_to_piles(plan, node, card, slot, True, True)
            elif plan.groups == ANY_GROUP:
                _offer_any_groups(plan, node, slot)
            else:
                _offer_runs(plan, node, slot)
    if plan.removable:
        _offer_from_foundations(plan, node)
    if plan.stock_to == TO_WASTE:
        _offer_from_waste(plan, node)
    elif byte(node, POINTER) < plan.stock and _may_deal(plan, node):
        offer(plan, byte(node, POINTER), STOCK, HOLE if plan.stock_to == TO_HOLE else 0)
    elif redeal_to_come(plan, node):
        offer(plan, 0, STOCK, STOCK)
    elif plan.waiving:
        _offer_waives(plan, node)
    if plan.limit and plan.listed < MAX_MOVES:
        _keep_within_limit(plan, node)
    return int(plan.listed)


@inline
def _survey(plan: Record, node: Array) -> None:
    top_faces, spaces, free_cells, free_cell = 0, 0, 0, 0
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        spaces += card == NO_CARD
        top_faces |= (card != NO_CARD) << face_of(plan, card)
    for slot in range(plan.piles + plan.cells - 1, plan.piles + plan.waiving - 1, -1):
        if top(plan, node, slot) == NO_CARD:
            free_cells, free_cell = free_cells + 1, slot
    plan.top_faces, plan.empty_piles, plan.listed = top_faces, spaces, 0
    plan.free_cells, plan.free_cell = free_cells, free_cell
    if plan.kind == ONE_HOLE:
        plan.wanted = plan.near[byte(node, EXTRA) & ~COVERED]
    else:
        plan.wanted = wanted_faces(plan, node) if plan.kind == CARDS else 0


@inline
def _offer_runs(plan: Record, node: Array, pile: int) -> None:
    """Each run on top of a pile, from the single card to the longest."""
    card, length, one_suit = top(plan, node, pile), 1, True
    dealing = piles_differ(plan, node)
    while True:
        beneath = under(node, card)
        on_host = beneath < FLOOR and is_built(plan, card, beneath)
        whole = FLOOR <= beneath < ON_HIDDEN
        to_hosts = to_spaces = True
        if plan.groups == SINGLES and length > 1:
            spaces = plan.empty_piles if plan.spaces == ANY else 0
            longest = plan.supermoves * (plan.free_cells + 1) << min(spaces, 4)
            to_hosts = length <= longest
            to_spaces = not on_host and length <= longest >> (spaces > 0)
        elif plan.groups == SUIT_RUNS:
            to_hosts = to_spaces = one_suit
        elif plan.groups == WHOLE_PILE or (plan.groups == TOP_OR_WHOLE and length > 1):
            to_hosts = to_spaces = whole
        if plan.twin_shifts and on_host and not dealing:
            to_hosts = plan.free_cells > 0 or plan.wanted >> face_of(plan, beneath) & 1 != 0
        offer_to_piles(plan, node, card, pile, to_hosts, to_spaces and (dealing or not whole))
        if not on_host:
            break
        one_suit &= (face_of(plan, card) ^ face_of(plan, beneath)) & 3 == 0
        card, length = beneath, length + 1
    if plan.kind != CARDS and plan.kind != ONE_HOLE:
        _offer_whole_suit(plan, node, pile)


@inner
def _offer_any_groups(plan: Record, node: Array, pile: int) -> None:
    card, differ = top(plan, node, pile), piles_differ(plan, node)
    while card < FLOOR:
        whole = FLOOR <= under(node, card) < ON_HIDDEN
        offer_to_piles(plan, node, card, pile, True, differ or not whole)
        card = under(node, card)
    if plan.kind != CARDS and plan.kind != ONE_HOLE:
        _offer_whole_suit(plan, node, pile)


@inner
def _offer_waives(plan: Record, node: Array) -> None:
    if rows_to_come(plan, node) or top(plan, node, plan.piles) != NO_CARD:
        return
    for pile in range(plan.piles):
        card = top(plan, node, pile)
        while card != NO_CARD:
            offer(plan, card, pile, plan.piles)
            beneath = under(node, card)
            card = beneath if beneath < FLOOR and is_built(plan, card, beneath) else NO_CARD


@inner
def _keep_within_limit(plan: Record, node: Array) -> None:
    """Strike out the moves that would make a pile too tall."""
    kept = 0
    for i in range(plan.listed):
        move = plan.moves[i]
        card, source, target, cards = move & 255, move >> 8 & 255, move >> 16, 0
        if target < plan.piles and source != STOCK:
            rider = top(plan, node, source) if source < FOUNDATION else card
            while rider != card:
                rider, cards = under(node, rider), cards + 1
            cards += 1 + pile_size(plan, node, target)
        plan.moves[kept] = move
        kept += cards <= plan.limit
    plan.listed = kept


@inline
def _offer_whole_suit(plan: Record, node: Array, pile: int) -> None:
    card = top(plan, node, pile)
    face = face_of(plan, card)
    if face >= 4 and not plan.wraps:  # It is no ace.
        return
    for _ in range(1, plan.ranks):
        card, face = under(node, card), face + 4 if face >> 2 < plan.ranks - 1 else face & 3
        if card >= FLOOR or face_of(plan, card) != face:
            return
    if plan.kind == WHOLE_SUITS or card_beneath(plan, node, card) == NO_CARD:
        offer(plan, card, pile, FOUNDATION + foundation_at(plan, node, face & 3, 0))


@inner
def _offer_from_foundations(plan: Record, node: Array) -> None:
    for foundation in range(plan.suits * plan.copies):
        cards, suit = height(plan, node, foundation), foundation // plan.copies
        face = 4 * (cards - 1) + suit
        if cards == 0 or foundation != foundation_at(plan, node, suit, cards):
            continue
        if not (plan.free_cells or plan.empty_piles or plan.hosts[face] & plan.top_faces):
            continue
        if is_safe(plan, node, face):
            continue
        card = 0
        while face_of(plan, card) != face or under(node, card) != HOME:
            card += 1
        offer_to_piles(plan, node, card, FOUNDATION + foundation, True, True)
        if plan.free_cells:
            offer(plan, card, FOUNDATION + foundation, plan.free_cell)


@inner
def _offer_from_waste(plan: Record, node: Array) -> None:
    pointer, size = byte(node, POINTER), stock_size(plan, node)
    top_is_free = byte(node, EXTRA) & COVERED == 0
    if not plan.stock_at_hand:
        if pointer and top_is_free:
            card = stock_card(plan, node, pointer)
            offer_alone(plan, node, card, WASTE)
            offer_to_piles(plan, node, card, WASTE, True, True)
        if pointer < size or (size and byte(node, PASSES) < plan.redeals):
            offer(plan, 0, STOCK, WASTE)
        return
    place, next_pass, this_pass = (
        0,
        plan.draw,
        pointer + (0 if pointer and top_is_free else plan.draw),
    )
    for card in range(plan.stock):
        if under(node, card) == IN_STOCK:
            place += 1
            if place == this_pass or place == next_pass or place == size:
                offer_alone(plan, node, card, WASTE)
                offer_to_piles(plan, node, card, WASTE, True, True)
            this_pass += plan.draw * (place == this_pass)
            next_pass += plan.draw * (place == next_pass)


@inner
def _may_deal(plan: Record, node: Array) -> bool:
    if plan.stock_to != TO_TABLEAU or not plan.needs_full_piles or not plan.empty_piles:
        return True
    cards = 0
    for pile in range(plan.piles):
        cards += pile_size(plan, node, pile)
    return bool(cards < plan.piles)

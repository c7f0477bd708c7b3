"""Offer the moves from a node, each with the score that it would reach.

Safe moves, twin shifts and equal spaces are as in the general search, which argues them. One more
rule keeps every win:

Turns last. A move that does not touch the waste is the same before a turn as after it. So it can
be made first, and after a turn only the waste's card or another turn need be offered.

A supermove takes a built run through spaces, one group at a time. It only adds a shortcut, as does
a move into the last space with the row that this allows.
"""

from ulam.jit import Array, Record, as_bytes, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.games.beam.costs import link_to, row_cost, sums_of, with_card, worth
from ulam.search.games.beam.digging import is_hopeless
from ulam.search.games.beam.form import CARDS, WHOLE_PILES, WHOLE_RUNS
from ulam.search.games.beam.nodes import (
    face_of,
    has_whole_run,
    height,
    is_sorted,
    rows_to_come,
    top,
)
from ulam.search.games.beam.plan import (
    DETOUR_SHIFT,
    FACE_DOWN,
    HOME,
    MAX_OFFERS,
    NO_FACE,
    REDEALS,
    THEN_DEAL,
    TURNED,
)
from ulam.search.games.beam.survey import survey
from ulam.search.games.beam.waste import cost_on_waste, faces_in_waste, waste_link
from ulam.search.games.beam.weights import ASIDE, BREAK, BUILT, JOINED, NEXT_PHASE, SAME_LEVEL

AT_ONCE = -(1 << 30)  # The score of a safe move.


@inner
def list_offers(plan: Record, dig: Record, layers: Array, words: Array, has_dug: bool) -> int:
    """Fill `plan.offers`, and return how many there are. `has_dug` asks for a test for a loss."""
    node = as_bytes(words)
    plan.listed, first = 0, plan.waste if byte(node, TURNED) else 0
    if plan.goal == CARDS and _offer_safe_move(plan, node, first):
        return 1
    if is_sorted(plan, node):
        return 0
    survey(plan, layers, words)
    may_test = has_dug and dig.budget > 0 and not rows_to_come(plan, node)
    if may_test and is_hopeless(plan, dig, layers, node):
        return 0
    for slot in range(first, plan.stock):
        if height(plan, node, slot):
            _offer_home(plan, layers, node, slot)
            _offer_runs(plan, layers, node, slot)
    _offer_cell(plan, layers, node, first)
    _offer_stock(plan, words)
    return int(plan.listed)


@inline
def _offer(plan: Record, move: int, score: int, step: int) -> None:
    """A full list stops growing. The search sees that, and proves nothing."""
    offer = plan.offers[min(plan.listed, MAX_OFFERS - 1)]
    offer[0], offer[1], offer[2] = move, score, step
    plan.listed = min(plan.listed + 1, MAX_OFFERS)


@inline
def _offer_safe_move(plan: Record, node: Array, first: int) -> bool:
    wanted = 0
    for suit in range(plan.suits):
        for copy in range(plan.copies):
            wanted |= 1 << 4 * byte(node, plan.homes + suit * plan.copies + copy) + suit
    plan.wanted = wanted
    if plan.needs_full_piles and rows_to_come(plan, node):
        return False
    for slot in range(first, plan.stock):
        face = face_of(plan, top(plan, node, slot))
        if wanted >> face & 1 and _is_safe(plan, node, face):
            _offer(plan, 1 | slot << 8 | HOME << 16, AT_ONCE, SAME_LEVEL)
            return True
    return False


@inline
def _is_safe(plan: Record, node: Array, face: int) -> bool:
    for suit in range(plan.suits):
        for copy in range(plan.copies):
            behind = (face >> 2) - byte(node, plan.homes + suit * plan.copies + copy)
            if behind > plan.lags[face & 3, suit]:
                return False
    return True


@inline
def _score_without(plan: Record, layers: Array, slot: int, left: int, filled: int) -> int:
    """The score once a slot has only so many cards left, and perhaps a space is filled."""
    spaces = plan.spaces + (left == 0 and slot < plan.piles) - filled
    score = plan.score + plan.space_costs[spaces] - plan.space_costs[plan.spaces]
    return int(score + worth(plan, sums_of(layers[slot, left])) - plan.worth[slot])


@inline
def _offer_home(plan: Record, layers: Array, node: Array, slot: int) -> None:
    cards, count = height(plan, node, slot), 1
    face = layers[slot, cards].face
    if plan.goal == CARDS:
        fits = plan.wanted >> face & 1 != 0
    else:
        count = plan.ranks
        fits = slot < plan.piles and has_whole_run(plan, node, slot)
        fits &= plan.goal == WHOLE_RUNS or (plan.goal == WHOLE_PILES and count == cards)
    if fits:
        step = plan.steps[int(height(plan, node, plan.stock) > 0), BREAK, JOINED]
        score = _score_without(plan, layers, slot, cards - count, 0)
        _offer(plan, count | slot << 8 | HOME << 16, score, step)


@inline
def _offer_runs(plan: Record, layers: Array, node: Array, slot: int) -> None:
    """Each run on top of a slot, from the single card to the longest."""
    groups, most = 1, 1 << min(plan.spaces, 4) * plan.supermoves
    dealing = rows_to_come(plan, node)
    for level in range(height(plan, node, slot), 0, -1):
        face, link = layers[slot, level].face, layers[slot, level].link
        to_hosts = plan.hosts[face] & plan.top_faces != 0
        to_spaces = plan.spaces > 0 and plan.space_takes >> face & 1 != 0
        if groups > 1:
            to_hosts &= link != JOINED
            to_spaces &= link == BREAK and 2 * groups <= most
        if not dealing:
            to_spaces &= level > 1 or slot >= plan.piles
            if plan.twin_shifts and link == JOINED:
                to_hosts &= plan.wanted >> layers[slot, level - 1].face & 1 != 0
        for pile in range(plan.piles if to_hosts or to_spaces else 0):
            lower = face_of(plan, top(plan, node, pile))
            fits = to_hosts and plan.hosts[face] >> lower & 1 != 0 and pile != slot
            if to_spaces if lower == NO_FACE else fits:
                _offer_run(plan, layers, node, slot, level, pile, groups)
                to_spaces &= dealing or lower != NO_FACE
        groups += link == BUILT
        is_loose = plan.any_groups and link == BREAK and not layers[slot, level].tag & FACE_DOWN
        if (link > BUILT and not is_loose) or groups > most:
            break


@inner
def _offer_run(
    plan: Record, layers: Array, node: Array, slot: int, level: int, pile: int, groups: int
) -> None:
    cards, host = height(plan, node, slot), layers[pile, height(plan, node, pile)]
    first, fills = layers[slot, level], host.face == NO_FACE
    link = link_to(plan, first.face, host.face)
    sums = with_card(plan, sums_of(host), first.face, link)
    for above in range(level + 1, cards + 1):
        sums = with_card(plan, sums, layers[slot, above].face, layers[slot, above].link)
    score = _score_without(plan, layers, slot, level - 1, int(fills))
    score += worth(plan, sums) - plan.worth[pile]
    move = cards + 1 - level | slot << 8 | pile << 16 | 2 * (groups - 1) << DETOUR_SHIFT
    stock_left = height(plan, node, plan.stock) > 0
    _offer(plan, move, score, plan.steps[int(stock_left), first.link, link])
    if plan.needs_full_piles and stock_left and fills and plan.spaces == 1 and level > 1:
        score += plan.row_score - plan.row_costs[pile]
        score += row_cost(plan, pile, sums, layers[slot, cards].face)
        if slot < plan.piles:
            bared = layers[slot, level - 1]
            score += row_cost(plan, slot, sums_of(bared), bared.face) - plan.row_costs[slot]
        _offer(plan, move | THEN_DEAL, score, NEXT_PHASE)


@inline
def _offer_cell(plan: Record, layers: Array, node: Array, first: int) -> None:
    """Each top card to the first empty cell, if there is one."""
    cell, stock_left = plan.first_cell, height(plan, node, plan.stock) > 0
    while cell < plan.waste and height(plan, node, cell):
        cell += 1
    if cell == plan.waste or (plan.cells_wait and stock_left):
        return
    for slot in range(first, plan.piles if plan.cells_wait else plan.stock):
        cards = height(plan, node, slot)
        if cards and not plan.first_cell <= slot < plan.waste:
            card = layers[slot, cards]
            score = _score_without(plan, layers, slot, cards - 1, 0) + plan.costs[ASIDE, card.face]
            step = plan.steps[int(stock_left), card.link, ASIDE]
            _offer(plan, 1 | slot << 8 | cell << 16, score, step)


@inline
def _offer_stock(plan: Record, words: Array) -> None:
    node = as_bytes(words)
    waste = height(plan, node, plan.waste)
    if rows_to_come(plan, node):
        if not (plan.needs_full_piles and plan.spaces and plan.in_play >= plan.piles):
            filled = 0 if plan.skips_spaces else plan.spaces
            score = plan.score - plan.space_costs[filled] + plan.row_score
            _offer(plan, THEN_DEAL, score, NEXT_PHASE)
    elif height(plan, node, plan.stock):
        face, beneath = face_of(plan, top(plan, node, plan.stock)), faces_in_waste(plan, words)
        score = plan.score + cost_on_waste(plan, beneath, face, waste_link(words))
        _offer(plan, 1 | plan.stock << 8 | plan.waste << 16, score, NEXT_PHASE)
    elif waste and byte(node, REDEALS):
        _offer(plan, waste | plan.waste << 8 | plan.stock << 16, plan.score, NEXT_PHASE)

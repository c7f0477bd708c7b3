"""The engine of Pyramid, and of the games that pair the tops of columns.

The layout's cards are numbered from 0. The deck follows: the waste from its bottom, then the stock
from its top. The clock is PASS times the redeals made, plus the number in the deck from which the
stock starts.

Pruning, each under any of the family's rules:
- A free card that goes alone goes at once. It only covers cards, or keeps two apart in the deck.
  For the same reason the stock is never turned past one.
- With the same cards left, an earlier clock is no worse, as turning leads to the later one. So each
  discard is offered once, after the fewest turns that allow it, and a turn is no move of its own.
- A position is lost if the layout can't be cleared even with every card of the deck at hand.
"""

import numpy as np

from ulam.cards import Card, card
from ulam.deals.position import Position
from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.rules.families.columns import Columns
from ulam.rules.families.pairing import Pairing
from ulam.rules.families.pyramid import Pyramid
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.core.model import (
    ALONE,
    TAP,
    UNLIMITED,
    Model,
    move_of,
    new_plan,
    offer,
    only,
    pile_numbers,
    plan_type,
    rank_of,
    redeals_left,
    redraw,
)
from ulam.search.core.workspace import mixed
from ulam.search.games.families.covers import covers_of_places, list_unseen, uncovered

LEFT, DECK, CLOCK = range(3)  # A node: masks of the layout's and the deck's cards, and the clock.
PASS = 64
NONE = -1
LONE = -1  # In place of a partner's rank.
NO_PARTNER = 15
MEMO_ROWS = 1 << 12
MEMO_WORK = 20_000  # The most positions of the easier game to try for one node.
PLAN = plan_type(
    "places stock waste discards redeals hidden stock_hidden clear_deck pack epoch work",
    ("covers", np.int64, 64),
    ("pile", np.int64, 64),  # By card of the layout: its pile's number.
    ("partner", np.int64, 16),  # By rank.
    ("in_layout", np.int64, 16),  # By rank: a mask of cards.
    ("in_deck", np.int64, 16),
    ("memo", np.int64, (MEMO_ROWS, 3)),  # A layout, a deck, and 2 * epoch + whether it clears.
)


def encode(rules: Rules, position: Position, prunes: bool) -> tuple[Array, Array]:
    assert isinstance(rules.layout, Pairing)
    piles, numbers = position.piles, pile_numbers(position)
    waste, stock = piles.get(Kind.WASTE, []), piles.get(Kind.STOCK, [])
    layout, own_piles, covers, left = _layout_of(rules, position)
    wanted = [rules.layout.partner_rank(rank) for rank in range(1, rules.deck.ranks + 1)]
    plans = new_plan(
        PLAN,
        layout + waste + stock[::-1],
        key_words=2 if prunes else 3,
        node_words=3,
        prunes=prunes,
        places=len(layout),
        stock=numbers.get(Kind.STOCK, NONE),
        waste=numbers.get(Kind.WASTE, NONE),
        discards=numbers[Kind.DISCARD],
        redeals=redeals_left(rules, position),
        hidden=rules.pyramid.hidden,
        stock_hidden=position.passes == 1 and rules.stock.passes != "unlimited",
        clear_deck=rules.pyramid.clear_stock,
        pack=rules.deck.size,
        covers=covers,
        pile=own_piles,
        partner=[rank - 1 if 0 <= rank <= rules.deck.ranks else NO_PARTNER for rank in wanted],
    )
    return plans, np.array([left, (1 << len(waste + stock)) - 1, len(waste)])


def _layout_of(rules: Rules, position: Position) -> tuple[list[Card], list[int], list[int], int]:
    """The cards, their piles, what covers each, and the mask of those that are there."""
    if places := position.of_kind(Kind.PLACE):
        left = sum(1 << number for number, pile in enumerate(places) if pile)
        cards = [pile[0] if pile else card(1, 0) for pile in places]
        return cards, [*range(len(places))], covers_of_places(rules), left
    cards, piles, covers = [], [], []
    for number, (name, pile) in enumerate(position.piles.items()):
        for height, each in enumerate(pile if name != Kind.DISCARD else ()):
            covers.append(2 << len(cards) if height + 1 < len(pile) else 0)
            cards.append(each)
            piles.append(number)
    return cards, piles, covers, (1 << len(cards)) - 1


@inner
def _sort_by_rank(plan: Record) -> None:
    """Once for each new set of faces. A new epoch voids the memo."""
    for rank in range(16):
        plan.in_layout[rank] = plan.in_deck[rank] = 0
    for each in range(plan.cards):
        if each < plan.places:
            plan.in_layout[rank_of(plan, each)] |= 1 << each
        else:
            plan.in_deck[rank_of(plan, each)] |= 1 << each - plan.places
    plan.epoch += 1


@inline
def _partner_of(plan: Record, each: int) -> int:
    return int(plan.partner[rank_of(plan, each)])


@inline
def _stock_top(deck: int, start: int) -> int:
    return start + lowest_bit(deck >> start) if deck >> start else NONE


@inline
def _waste_top(deck: int, start: int) -> int:
    top = start - 1
    while top >= 0 and not deck >> top & 1:
        top -= 1
    return top


@inline
def _may_redeal(plan: Record, deck: int, clock: int) -> bool:
    return bool(deck != 0 and clock // PASS < plan.redeals)


@inline
def _tapped(plan: Record, deck: int, clock: int) -> int:
    top, start_of_pass = _stock_top(deck, clock % PASS), clock - clock % PASS
    if top != NONE:
        return start_of_pass + top + 1
    return int(start_of_pass + PASS * (plan.redeals != UNLIMITED))


@inner
def _list_moves(plan: Record, node: Array) -> int:
    if not plan.epoch:
        _sort_by_rank(plan)
    plan.listed, free = 0, uncovered(plan, node[LEFT])
    rest = free
    while rest:
        each = lowest_bit(rest)
        rest &= rest - 1
        if _partner_of(plan, each) == LONE and plan.prunes:
            return only(plan, move_of(plan.pile[each], plan.discards, ALONE, 0))
        _offer_discards(plan, each, plan.pile[each], rest, 0)
    deck, clock = node[DECK], node[CLOCK]
    waste = _waste_top(deck, clock % PASS)
    offered = 0
    if waste != NONE:
        _offer_discards(plan, plan.places + waste, plan.waste, free, 0)
        offered = 1 << waste
    for taps in range(count_bits(deck) + 1 if plan.prunes else 1):
        top = _stock_top(deck, clock % PASS)
        if top != NONE:
            wanted = _partner_of(plan, plan.places + top)
            if wanted == LONE and plan.prunes and taps == 0:
                return only(plan, move_of(plan.stock, plan.discards, ALONE, 0))
            if not offered >> top & 1:
                _offer_discards(plan, plan.places + top, plan.stock, free, taps)
            if waste != NONE and wanted == rank_of(plan, plan.places + waste):
                offer(plan, move_of(plan.stock, plan.discards, plan.waste, taps))
            if wanted == LONE and plan.prunes:
                break
        if top == NONE and not _may_redeal(plan, deck, clock):
            break
        if not plan.prunes:
            offer(plan, TAP)
        clock, waste = _tapped(plan, deck, clock), top
    return int(plan.listed)


@inner
def _offer_discards(plan: Record, each: int, pile: int, free: int, taps: int) -> None:
    """A card alone, or with any of these cards of the layout."""
    wanted = _partner_of(plan, each)
    if wanted == LONE:
        offer(plan, move_of(pile, plan.discards, ALONE, taps))
        return
    partners = free & plan.in_layout[wanted]
    while partners:
        other = plan.pile[lowest_bit(partners)]
        offer(plan, move_of(min(pile, other), plan.discards, max(pile, other), taps))
        partners &= partners - 1


@inner
def _play(plan: Record, node: Array, move: int) -> None:
    deck, clock = node[DECK], node[CLOCK]
    for _ in range(1 if move == TAP else move >> 24):
        clock = _tapped(plan, deck, clock)
    if move != TAP:
        _discard(plan, node, move & 255, clock % PASS)
        _discard(plan, node, move >> 16 & 255, clock % PASS)
    # The stock starts right after the waste's top card, so that equal positions have equal clocks.
    node[CLOCK] = clock - clock % PASS + _waste_top(node[DECK], clock % PASS) + 1


@inline
def _discard(plan: Record, node: Array, pile: int, start: int) -> None:
    if pile == plan.stock:
        node[DECK] ^= 1 << _stock_top(node[DECK], start)
    elif pile == plan.waste:
        node[DECK] ^= 1 << _waste_top(node[DECK], start)
    elif pile != ALONE:
        each = pile  # A place has one card. A column has several, numbered from its bottom.
        if plan.stock == NONE:
            each = plan.places - 1
            while plan.pile[each] != pile or not node[LEFT] >> each & 1:
                each -= 1
        node[LEFT] ^= 1 << each


@inner
def _may_clear(plan: Record, left: int, deck: int) -> bool:
    """The easier game, in which a deck card of the right rank is always at hand."""
    if left == 0 or plan.work <= 0:
        return True
    row = plan.memo[mixed(mixed(0, left), deck) >> 20 & MEMO_ROWS - 1]
    if row[0] == left and row[1] == deck and row[2] >> 1 == plan.epoch:
        return bool(row[2] & 1)
    plan.work -= 1
    free, clears = uncovered(plan, left), False
    while free and not clears:
        each = lowest_bit(free)
        free &= free - 1
        wanted, rest = _partner_of(plan, each), left ^ 1 << each
        if wanted == LONE:
            clears = _may_clear(plan, rest, deck)
            break
        partners, spares = free & plan.in_layout[wanted], deck & plan.in_deck[wanted]
        while partners and not clears:
            clears = _may_clear(plan, rest ^ partners & -partners, deck)
            partners &= partners - 1
        if spares and not clears:
            clears = _may_clear(plan, rest, deck ^ spares & -spares)
    row[0], row[1], row[2] = left, deck, 2 * plan.epoch + clears
    return clears


@inner
def _is_dead_end(plan: Record, node: Array) -> bool:
    if not plan.prunes or plan.stock == NONE:  # With no deck, the easier game is this one.
        return False
    deck = 0  # Of each rank as many cards, but the last ones, so that equal decks meet in the memo.
    for rank in range(13):
        spares = plan.in_deck[rank]
        for _ in range(count_bits(spares & ~node[DECK])):
            spares &= spares - 1
        deck |= spares
    plan.work = MEMO_WORK
    return not _may_clear(plan, node[LEFT], deck)


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return count_bits(node[LEFT]) + (count_bits(node[DECK]) if plan.clear_deck else 0)


@inline
def _cards_home(plan: Record, node: Array) -> int:
    return int(plan.pack - count_bits(node[LEFT]) - count_bits(node[DECK]))


@inline
def _level(plan: Record, node: Array) -> int:
    return 124 - _cards_out(plan, node)


@inline
def _score(plan: Record, node: Array) -> int:
    turned = count_bits(node[DECK] & (1 << node[CLOCK] % PASS) - 1)
    covered = node[LEFT] & ~uncovered(plan, node[LEFT])
    return int(count_bits(node[DECK]) * (node[CLOCK] // PASS) + turned + 3 * count_bits(covered))


@inline
def _stands_for(plan: Record, known: Array, node: Array) -> bool:
    in_time = known[CLOCK] == node[CLOCK]
    if plan.prunes:
        in_time = known[CLOCK] <= node[CLOCK] or plan.redeals == UNLIMITED
    return bool(known[LEFT] == node[LEFT] and known[DECK] == node[DECK] and in_time)


@inner
def _unseen(plan: Record, node: Array) -> int:
    face_down = node[LEFT] & ~uncovered(plan, node[LEFT]) if plan.hidden else 0
    count = list_unseen(plan, face_down, 0, 0)
    if plan.stock_hidden and node[CLOCK] < PASS:
        stock = node[DECK] >> node[CLOCK] << node[CLOCK]
        count = list_unseen(plan, stock & stock - 1, plan.places, count)
    return count


@inner
def _guess(plan: Record, node: Array, seed: int) -> None:
    redraw(plan, _unseen(plan, node), seed)
    _sort_by_rank(plan)


PAIRS = Model(
    sections=(Pyramid, Columns),
    encode=encode,
    list_moves=_list_moves,
    play=_play,
    cards_out=_cards_out,
    cards_home=_cards_home,
    level=_level,
    score=_score,
    unseen=_unseen,
    guess=_guess,
    is_dead_end=_is_dead_end,
    stands_for=_stands_for,
)

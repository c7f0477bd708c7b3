"""The engine of Gaps and Montana.

A card's number is 16 * its suit + its rank from 1 for a two, so its successor's is one more, and
0 is a gap. A node is a byte for each place, then the redeals made, and outside the key the moves
made. `plan.face` holds the order of each redeal in turn.

Pruning, once no redeal is left. Both rules rest on a generous picture of the future, in which a
card that can move stays where it was as well, and a gap once opened stays open.
- A position is lost if even there some row can't be sorted.
- Take a move, and picture the future without it. If the card left of its gap never moves, every win
  makes the move at some time: that card and its successor can't both be in place already. If also
  no gap ever opens to the right of the moving card, then no move before it needs the card where
  it lies. So the move can be made first, and no other is tried.
"""

import numpy as np

from ulam.cards import Card, rank, suit
from ulam.deals.position import Position
from ulam.deals.reshuffle import reshuffled
from ulam.deals.shuffle_kernels import hashed
from ulam.jit import Array, Record, as_bytes, inline, inner, lowest_bit
from ulam.rules.families.gaps import Gaps
from ulam.rules.schema import Rules
from ulam.rules.table import Kind
from ulam.search.model import ALONE, TAP, Model, move_of, new_plan, offer, only, plan_type, redraw

GAP = 0
WEIGHTS = {
    "home": 4,
    "dead_gap": 6,
    "pair": 1,
    "distance": 4,
    "too_far_left": 16,
    "after_king": 4,
    "early_gap": 4,
}
PLAN = plan_type(
    f"places width rows redeals deck starts gaps {' '.join(WEIGHTS)}",
    ("twos", np.int64, 64),  # By a row's first place: the cards that it takes.
    ("where", np.int64, 64),  # By card, in the node in hand.
    ("comers", np.int64, 64),  # By open place: the cards that can move there.
    ("sorted", np.int64, 4),
)


def _number(card: Card) -> int:
    return 16 * suit(card) + rank(card) - 1


def encode(rules: Rules, position: Position, prunes: bool) -> tuple[Array, Array]:
    deck, places = rules.deck, position.of_kind(Kind.PLACE)
    cards = [pile[0] for pile in places if pile]
    suits = [[each] for each in rules.gaps.row_suits()] or [[*range(deck.suits)]] * deck.suits
    redeals = range(position.passes, rules.gaps.deals)
    key_words = len(places) // 8 + 1
    plans = new_plan(
        PLAN,
        cards,
        face=[_number(c) for n in redeals for c in reshuffled(cards, position.reshuffle_seed, n)],
        key_words=key_words,
        node_words=key_words + 1,
        prunes=prunes,
        places=len(places),
        width=deck.ranks,
        rows=deck.suits,
        redeals=len(redeals),
        deck=sum(1 << _number(card) for card in cards),
        starts=sum(1 << row * deck.ranks for row in range(deck.suits)),
        twos=[sum(2 << 16 * each for each in row) for row in suits for _ in range(deck.ranks)],
        **WEIGHTS,
    )
    node = bytearray(_number(pile[0]) if pile else GAP for pile in places)
    return plans, np.frombuffer(node.ljust(8 * key_words + 8, b"\0"), np.int64)


@inline
def _at(node: Array, place: int) -> int:
    return int(np.int64(as_bytes(node)[np.uint64(place)]))


@inline
def _has_redeal(plan: Record, node: Array) -> bool:
    return bool(_at(node, plan.places) < plan.redeals)


@inline
def _survey(plan: Record, node: Array) -> None:
    gaps = 0
    for place in range(plan.places):
        plan.where[_at(node, place)] = place
        gaps |= (_at(node, place) == GAP) << place
    plan.gaps = gaps


@inline
def _wanted(plan: Record, place: int, on_its_left: int) -> int:
    """The cards that a place takes, after any of these."""
    return int(
        plan.twos[place] if plan.starts >> place & 1 else (on_its_left & ~1) << 1 & plan.deck
    )


@inline
def _may_hold(plan: Record, node: Array, place: int, opened: int) -> int:
    return int(1 << _at(node, place) | (plan.comers[place] if opened >> place & 1 else 0))


@inner
def _picture(plan: Record, node: Array, staying: int, enough: int) -> int:
    """The places that open if some cards stay put. It stops early at any place of `enough`.

    The lowest place that is due goes first, so the comers of its left neighbour are up to date.
    """
    opened, due, moved = plan.gaps, plan.gaps, 0
    while due and not opened & enough:
        place = lowest_bit(due)
        due &= due - 1
        left = _may_hold(plan, node, max(place - 1, 0), opened)
        comers = _wanted(plan, place, left) & ~staying & ~(1 << _at(node, place))
        plan.comers[place] = comers
        due |= opened & ~plan.starts & (comers != 0) << place + 1
        fresh, moved = comers & ~moved, moved | comers
        while fresh:
            source = 1 << plan.where[lowest_bit(fresh)]
            opened, due, fresh = opened | source, due | source, fresh & fresh - 1
    return int(opened)


@inner
def _is_dead_end(plan: Record, node: Array) -> bool:
    if not plan.prunes or _has_redeal(plan, node):
        return False
    _survey(plan, node)
    opened = _picture(plan, node, 0, 0)
    for start in range(0, plan.places, plan.width):
        cards = 0
        for place in range(start, start + plan.width - 1):
            cards = _wanted(plan, place, cards) & _may_hold(plan, node, place, opened)
        if not cards:
            return True
    return False


@inline
def _can_go_first(plan: Record, node: Array, card: int, gap: int) -> bool:
    if plan.starts >> gap & 1 and plan.twos[gap] != 1 << card:
        return False
    right = 2 << plan.where[card] & ~plan.starts if plan.deck >> card + 1 & 1 else 0
    clashes = right | (1 << gap & ~plan.starts) >> 1
    return not _picture(plan, node, 1 << card, clashes) & clashes


@inner
def _list_moves(plan: Record, node: Array) -> int:
    _survey(plan, node)
    plan.listed, gaps, has_redeal = 0, plan.gaps, _has_redeal(plan, node)
    while gaps:
        gap = lowest_bit(gaps)
        gaps &= gaps - 1
        cards = _wanted(plan, gap, 1 << _at(node, max(gap - 1, 0)))
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            move = move_of(plan.where[card], gap, ALONE, 0)
            if plan.prunes and not has_redeal and _can_go_first(plan, node, card, gap):
                return only(plan, move)
            offer(plan, move)
    if has_redeal:
        offer(plan, TAP)
    return int(plan.listed)


@inline
def _in_sequence(plan: Record, node: Array, start: int) -> int:
    first, count = _at(node, start), 0
    while plan.twos[start] >> first & 1 and _at(node, start + count) == first + count:
        count += 1
    return count


@inner
def _redeal(plan: Record, node: Array) -> None:
    places, settled, turn = as_bytes(node), 0, _at(node, plan.places) * plan.cards
    for row in range(plan.rows):
        plan.sorted[row] = _in_sequence(plan, node, row * plan.width)
        settled |= (1 << plan.sorted[row]) - 1 << _at(node, row * plan.width)
    for row in range(plan.rows):
        gap = row * plan.width + plan.sorted[row]
        places[gap] = GAP
        for place in range(gap + 1, (row + 1) * plan.width):
            while settled >> plan.face[turn] & 1:
                turn += 1
            places[place], turn = plan.face[turn], turn + 1
    places[plan.places] += 1


@inline
def _play(plan: Record, node: Array, move: int) -> None:
    if move == TAP:
        _redeal(plan, node)
        node[plan.key_words] = 0
    else:
        places = as_bytes(node)
        places[move >> 8 & 255], places[move & 255] = places[move & 255], GAP
        node[plan.key_words] += plan.prunes


@inner
def _cards_home(plan: Record, node: Array) -> int:
    home = 0
    for start in range(0, plan.places, plan.width):
        home += _in_sequence(plan, node, start)
    return home


@inline
def _cards_out(plan: Record, node: Array) -> int:
    return int(plan.cards - _cards_home(plan, node))


@inline
def _level(plan: Record, node: Array) -> int:
    if plan.redeals:
        return _cards_home(plan, node) + _at(node, plan.places) * (200 // plan.redeals)
    return int(node[plan.key_words])


@inner
def _score(plan: Record, node: Array) -> int:
    bad = 0
    for start in range(0, plan.places, plan.width):
        left = GAP
        for column in range(plan.width):
            card = _at(node, start + column)
            is_last = not plan.deck >> left + 1 & 1 and left != GAP
            if card == GAP:
                bad += 4 * plan.dead_gap * is_last - plan.early_gap * column
            else:
                off = (card & 15) - 1 - column
                bad += plan.distance * abs(off) + plan.too_far_left * max(off, 0)
                bad += 4 * (
                    plan.after_king * is_last - plan.pair * (card == left + 1 and left != GAP)
                )
            left = card
    return int(400 + (bad - 4 * plan.home * _cards_home(plan, node) >> 3))


@inline
def _unseen(plan: Record, node: Array) -> int:
    return int(plan.redeals - _at(node, plan.places))


@inner
def _guess(plan: Record, node: Array, seed: int) -> None:
    for redeal in range(_at(node, plan.places), plan.redeals):
        for turn in range(plan.cards):
            plan.unseen[turn] = redeal * plan.cards + turn
        redraw(plan, plan.cards, hashed(seed, -1 - redeal))


GAPS = Model(
    sections=(Gaps,),
    encode=encode,
    list_moves=_list_moves,
    play=_play,
    cards_out=_cards_out,
    cards_home=_cards_home,
    level=_level,
    score=_score,
    weights=WEIGHTS,
    unseen=_unseen,
    guess=_guess,
    is_dead_end=_is_dead_end,
)

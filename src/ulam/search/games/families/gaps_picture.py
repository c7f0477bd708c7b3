"""Pruning for Gaps, once no redeal is left.

Both rules rest on a generous picture of the future, in which a card that can move stays where it
was as well, and a gap once opened stays open.
- A position is lost if even there some row can't be sorted.
- Take a move, and picture the future without it. If the card left of its gap never moves, every win
  makes the move at some time: that card and its successor can't both be in place already. If also
  no gap ever opens to the right of the moving card, then no move before it needs the card where
  it lies. So the move can be made first, and no other is tried.
"""

from ulam.jit import Array, Record, count_bits, inline, inner, lowest_bit
from ulam.search.games.families.gaps_board import at, held, wanted

FLOOD = 44  # A picture with so many open places hardly ever prunes, and is not worth finishing.
UNFINISHED = -1  # As if every place opened.


@inline
def _may_hold(plan: Record, node: Array, place: int, opened: int) -> int:
    return int(held(plan, node, place) | (plan.comers[place] if opened >> place & 1 else 0))


@inner
def _picture(plan: Record, node: Array, staying: int, enough: int) -> int:
    """The places that open if some cards stay put. It stops early at any place of `enough`.

    The lowest place that is due goes first, so the comers of its left neighbour are up to date.
    """
    opened, due, moved = plan.gaps, plan.gaps, 0
    while due and not opened & enough and count_bits(opened) < FLOOD:
        place = lowest_bit(due)
        due &= due - 1
        left = _may_hold(plan, node, max(place - 1, 0), opened)
        comers = wanted(plan, place, left) & ~staying & ~(1 << at(node, place))
        plan.comers[place] = comers
        due |= opened & ~plan.starts & (comers != 0) << place + 1
        fresh, moved = comers & ~moved, moved | comers
        while fresh:
            source = 1 << plan.where[lowest_bit(fresh)]
            opened, due, fresh = opened | source, due | source, fresh & fresh - 1
    return UNFINISHED if due else int(opened)


@inner
def is_hopeless(plan: Record, node: Array) -> bool:
    opened = _picture(plan, node, 0, 0)
    if opened == UNFINISHED:
        return False
    for start in range(0, plan.places, plan.width):
        cards = 0
        for place in range(start, start + plan.width - 1):
            cards = wanted(plan, place, cards) & _may_hold(plan, node, place, opened)
        if not cards:
            return True
    return False


@inline
def can_go_first(plan: Record, node: Array, card: int, gap: int) -> bool:
    has_rivals = plan.starts >> gap & 1 and plan.twos[gap] != 1 << card
    if has_rivals or plan.loose << 1 >> gap & 1:
        return False
    right = 2 << plan.where[card] & ~plan.starts if plan.deck >> card + 1 & 1 else 0
    clashes = right | (1 << gap & ~plan.starts) >> 1
    return not _picture(plan, node, 1 << card, clashes) & clashes

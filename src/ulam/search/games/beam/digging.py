"""Show that a game of whole suits is lost once its stock is out, by an easier and far smaller game.

A pile's head is its highest card that lies on no host. Cards above a head are loose, and so is
each card that has moved. The easier game knows only how deep each pile is dug, and lets the loose
cards lie in whatever way suits the next move.

For each rank, `bare` is its heads and loose cards, less the loose cards of the rank below. Where
that is negative, so many cards must lie in the piles that are dug out. A head moves with a chain
of loose cards of its suit, which ends in a bare card, and it takes a bare host or a space. So both
ranks must have one to spare, or the dug-out piles must make up for it. Every real move of a head
passes this test, and no other real move changes the depths until a whole suit is uncovered. If
digging can never get that far, the position is lost.
"""

import numpy as np

from ulam.jit import Array, Record, inline, inner
from ulam.search.core.node_bytes import byte
from ulam.search.core.sets_by_rank import ONE_SUIT
from ulam.search.core.workspace import mixed
from ulam.search.games.beam.nodes import height
from ulam.search.games.beam.weights import BUILT, MAX_CARDS

MAX_PILES = 20
MAX_MEMO = 1 << 17
ROOMY = 2  # With so many free spaces, digging on would seldom show a loss.
_FRAME = np.dtype([(name, np.int64) for name in "depths loose pile level spaces".split()])
DIG = np.dtype(
    [
        # A new layout starts a new `era`, and the memo's older entries lapse.
        *[(name, np.int64) for name in ("budget", "work", "memo_mask", "era", "gone")],
        *[(name, np.int64, MAX_PILES) for name in ("deepest", "radix", "head")],
        ("tag", np.int16, (MAX_PILES, MAX_CARDS + 1)),
        ("face", np.uint8, (MAX_PILES, MAX_CARDS + 1)),
        ("next_head", np.uint8, (MAX_PILES, MAX_CARDS + 1)),
        ("bare", np.int64, 16),
        ("stack", _FRAME, MAX_CARDS + 1),
        ("memo", np.int64, (MAX_MEMO, 2)),  # The depths, and 2 * era + whether there is hope.
    ],
    align=True,
)


@inner
def reset(dig: Record) -> None:
    dig.era, dig.gone, dig.work = 0, -1, 0
    for entry in range(dig.memo_mask + 1):
        dig.memo[entry, 1] = 0


@inner
def is_hopeless(plan: Record, dig: Record, layers: Array, node: Array) -> bool:
    """For a node that has just been surveyed."""
    _find_heads(plan, dig, layers, node)
    frame = dig.stack[0]
    frame.depths = frame.loose = frame.pile = frame.spaces = 0
    for rank in range(16):
        dig.bare[rank] = 0
    for pile in range(plan.piles):
        head, cards = dig.head[pile], height(plan, node, pile)
        frame.depths += head * dig.radix[pile]
        frame.spaces += head == 0
        for level in range(head + 1, cards + 1):
            frame.loose |= 1 << layers[pile, level].face
        if cards:
            dig.bare[layers[pile, cards].face >> 2] += 1
            dig.bare[(layers[pile, 1].face >> 2) + 1] -= head == 0
    for rank in range(16):
        frame.spaces += min(dig.bare[rank], 0)
    return not _has_hope(plan, dig)


@inline
def _find_heads(plan: Record, dig: Record, layers: Array, node: Array) -> None:
    """Keep the layout in hand if this node can be dug from it."""
    gone, fits = 0, True
    for home in range(plan.suits * plan.copies):
        gone += (byte(node, plan.homes + home) > 0) << 8 * (home // plan.copies)
    for pile in range(plan.piles):
        head = height(plan, node, pile)
        while head > 1 and layers[pile, head].link <= BUILT:
            head -= 1
        dig.head[pile], same = head, head <= dig.deepest[pile]
        for level in range(1, head + 1):
            same &= dig.tag[pile, level] == layers[pile, level].tag
        fits &= same or head == 1
    if fits and gone == dig.gone:
        for pile in range(plan.piles):
            is_refilled = dig.deepest[pile] == 0 or dig.tag[pile, 1] != layers[pile, 1].tag
            dig.head[pile] *= not is_refilled
        return
    dig.era, dig.gone, radix = dig.era + 1, gone, 1
    for pile in range(plan.piles):
        dig.deepest[pile], dig.radix[pile], head = dig.head[pile], radix, 0
        radix *= dig.head[pile] + 1
        for level in range(1, dig.head[pile] + 1):
            layer = layers[pile, level]
            dig.tag[pile, level], dig.face[pile, level] = layer.tag, layer.face
            dig.next_head[pile, level], head = head, head if layer.link <= BUILT else level


@inline
def _entry(dig: Record, depths: int) -> int:
    return int(mixed(dig.era, depths) >> 16 & dig.memo_mask)


@inline
def _has_hope(plan: Record, dig: Record) -> bool:
    """Depth first. A frame's `spaces` are the free ones, and `pile` is the next to try."""
    depth, last_work = 0, dig.work + dig.budget
    while depth >= 0:
        frame = dig.stack[depth]
        entry = dig.memo[_entry(dig, frame.depths)]
        is_known = entry[0] == frame.depths and entry[1] >> 1 == dig.era
        if frame.pile == 0:
            dig.work += 1
            if entry[1] & 1 if is_known else dig.work > last_work or _is_far(plan, dig, frame):
                for each in range(depth + 1):
                    entry = dig.memo[_entry(dig, dig.stack[each].depths)]
                    entry[0], entry[1] = dig.stack[each].depths, 2 * dig.era + 1
                return True
        while frame.pile < plan.piles and not (is_known or _may_dig(dig, frame)):
            frame.pile += 1
        if frame.pile < plan.piles and not is_known:
            depth += 1
            _dig(dig, frame, dig.stack[depth])
            continue
        entry[0], entry[1], depth = frame.depths, 2 * dig.era, depth - 1
        if depth >= 0:
            _fill_in(dig, dig.stack[depth])
    return False


@inline
def _is_far(plan: Record, dig: Record, frame: Record) -> bool:
    uncovered, suit = frame.loose, ONE_SUIT & (1 << 4 * plan.ranks) - 1
    for pile in range(plan.piles):
        uncovered |= (dig.head[pile] > 0) << (dig.face[pile, dig.head[pile]] & 63)
    is_far = frame.spaces >= ROOMY or uncovered == 0
    for _ in range(plan.suits):
        is_far, uncovered = is_far or uncovered & suit == suit, uncovered >> 1
    return bool(is_far)


@inline
def _may_dig(dig: Record, frame: Record) -> bool:
    level = dig.head[frame.pile]
    if level == 0:
        return False
    face = byte(dig.face[frame.pile], level)
    spaces = frame.spaces - (dig.bare[(face >> 2) + 1] <= 0)
    if spaces != 0:
        return bool(spaces > 0)
    while dig.bare[face >> 2] <= 0:  # An uncovered ace is always bare.
        face -= 4
        if not frame.loose >> face & 1:
            return False
    return True


@inline
def _dig(dig: Record, frame: Record, after: Record) -> None:
    pile, level = frame.pile, dig.head[frame.pile]
    head, host = byte(dig.next_head[pile], level), (byte(dig.face[pile], level) >> 2) + 1
    frame.level, dig.head[pile] = level, head
    after.depths, after.pile = frame.depths - (level - head) * dig.radix[pile], 0
    after.loose, after.spaces = frame.loose, frame.spaces - (dig.bare[host] <= 0)
    for each in range(head + 1, level + 1):
        after.loose |= 1 << byte(dig.face[pile], each)
    dig.bare[host] -= 1
    if head:
        bared = byte(dig.face[pile], level - 1) >> 2
        after.spaces += dig.bare[bared] < 0
        dig.bare[bared] += 1
    else:
        after.spaces += 1


@inline
def _fill_in(dig: Record, frame: Record) -> None:
    pile, level = frame.pile, frame.level
    dig.bare[(byte(dig.face[pile], level) >> 2) + 1] += 1
    if level > 1:
        dig.bare[byte(dig.face[pile], level - 1) >> 2] -= 1
    dig.head[pile], frame.pile = level, pile + 1

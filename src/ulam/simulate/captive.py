"""How many passes a captive game needs when each card is played at once."""

from collections.abc import Iterable

import numpy as np

from ulam.deals.lanes import LANES, draw_swaps, lane_records
from ulam.deals.shuffle import Dealer
from ulam.deals.shuffle_kernels import STOP, at, deal_key, deck_blocks, swap_plan
from ulam.jit import Array, Record, inline, inner, kernel
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.traits import captive_piles

MASK_CARDS = 52  # The most cards whose masks fit in a float.
_TWO_TO_THE_52 = int(np.float64(2**52).view(np.int64))
NOWHERE = 63  # The place of the card that follows a pile's last.
_FIELDS = [
    *[(name, np.int64, LANES) for name in ("alive", "ready", "cursor", "passes")],
    *[(name, np.uint8, LANES) for name in ("carried", "played", "freed")],
    ("place_of", np.uint8, (64, LANES)),  # By a card's index in the pack.
    ("follower", np.uint8, (64, LANES)),  # By a card's place: the place of its pile's next card.
]


def passes_needed(rules: Rules, dealer: Dealer, first: int, count: int) -> Array:
    pack, piles = shape_of(rules).pack, captive_piles(rules)
    uncovers = rules.waste.uncovers
    if dealer.is_perfect and len(pack) <= MASK_CARDS:
        order = np.array([pack.index(card) for pile in piles for card in pile], np.int64)
        leads = np.array([i == 0 for pile in piles for i in range(len(pile))], np.bool_)
        passes = np.empty(-(-count // LANES) * LANES, np.int16)
        state, plan = lane_records(1, 64, np.uint8, *_FIELDS), swap_plan(len(pack))
        _play_in_lanes(passes, state, plan, order, leads, uncovers, dealer.seed, first)
        return passes[:count]
    return passes_of(rules, deck_blocks(dealer, pack, first, count), count)


def passes_of(rules: Rules, blocks: Iterable[tuple[int, Array]], count: int) -> Array:
    """For blocks of decks in the order of turning, each with its offset among all the decks."""
    piles = captive_piles(rules)
    pile_and_place = np.full((max(shape_of(rules).pack) + 1, 2), -1, np.int32)
    for index, pile in enumerate(piles):
        pile_and_place[pile] = [(index, place) for place in range(len(pile))]
    passes, heights = np.empty(count, np.int16), np.zeros(len(piles), np.int32)
    for offset, decks in blocks:
        _play_decks(passes[offset:], decks, pile_and_place, heights, rules.waste.uncovers)
    return passes


@kernel
def _play_decks(
    passes: Array, decks: Array, pile_and_place: Array, heights: Array, uncovers: bool
) -> None:
    """Any size and any shuffle. The waste grows in the front of the deck's own row."""
    for row in range(len(decks)):
        deck, left = decks[row], 0
        for pile in range(len(heights)):
            heights[pile] = 0
        for card in deck:
            deck[left] = card
            left += pile_and_place[card, 0] >= 0
        needed = 0
        while left or not needed:
            needed += 1
            stock, left = left, 0
            for turned in range(stock):
                deck[left] = deck[turned]
                left += 1
                while left:
                    top = at(deck[left - 1])
                    goal = at(pile_and_place[top, 0])
                    if pile_and_place[top, 1] != heights[goal]:
                        break
                    heights[goal] += 1
                    left -= 1
                    if not uncovers:
                        break
        passes[row] = needed


@kernel
def _play_in_lanes(
    passes: Array,
    state: Array,
    plan: Array,
    order: Array,
    leads: Array,
    uncovers: bool,
    seed: int,
    first: int,
) -> None:
    """`order` lists the pack's indexes pile by pile, and `leads` marks each pile's first.

    Cards never change their order, so a position is a cursor and two masks over the places in
    the stock: the cards still alive, and those ready to go home.
    """
    lanes, size = state[0], plan[-1, STOP]
    for start in range(0, len(passes), LANES):
        for lane in range(LANES):
            lanes.key[lane] = deal_key(seed, first + start + lane)
        draw_swaps(lanes, plan, len(plan), size)
        _find_places(lanes, size)
        _set_up(lanes, order, leads)
        for _ in range(len(order)):
            _play_one_card(lanes, -1 if uncovers else 0)
        for lane in range(LANES):
            passes[at(start + lane)] = lanes.passes[lane]


@inner
def _find_places(lanes: Record, size: int) -> None:
    """The swaps in reverse order give the inverse shuffle: the place of each card."""
    for place in range(size - 1, -1, -1):
        # A swap in three loops runs a third quicker than in one.
        for lane in range(LANES):
            lanes.carried[lane] = lanes.place_of[lanes.swaps[at(place), lane], lane]
        for lane in range(LANES):
            lanes.place_of[at(place), lane] = lanes.carried[lane]
        for lane in range(LANES):
            lanes.place_of[lanes.swaps[at(place), lane], lane] = place


@inner
def _set_up(lanes: Record, order: Array, leads: Array) -> None:
    for lane in range(LANES):
        lanes.alive[lane], lanes.ready[lane], lanes.cursor[lane], lanes.passes[lane] = 0, 0, 1, 1
        lanes.place_of[NOWHERE, lane] = NOWHERE
    for i in range(len(order)):
        is_last = i + 1 == len(order) or leads[i + 1]
        card, following = at(order[i]), at(NOWHERE if is_last else order[i + 1])
        for lane in range(LANES):
            lanes.follower[lanes.place_of[card, lane], lane] = lanes.place_of[following, lane]
        for lane in range(LANES):
            lanes.alive[lane] |= 1 << lanes.place_of[card, lane]
        if leads[i]:
            for lane in range(LANES):
                lanes.ready[lane] |= 1 << lanes.place_of[card, lane]


@inline
def _highest_bit(mask: int) -> int:
    """Read from a float's exponent, as few processors count leading zeros in vectors."""
    as_float = np.int64(mask | _TWO_TO_THE_52).view(np.float64) - 2.0**52
    return int((np.float64(as_float).view(np.uint64) >> np.uint64(52)) - np.uint64(1023)) & 63


@inline
def _play_one_card(lanes: Record, uncovered: int) -> None:
    """Exactly one card leaves in each lane, without a branch.

    It is the waste's top card if that is ready, else the next ready card in the stock, else the
    first ready card of a new pass.
    """
    for lane in range(LANES):
        alive, ready, cursor = lanes.alive[lane], lanes.ready[lane], lanes.cursor[lane]
        waste, ahead = alive & (cursor - 1), ready & -cursor
        behind = waste & ready & uncovered
        top_is_ready = behind > waste ^ behind
        lanes.passes[lane] += (ahead == 0) & (not top_is_ready)
        ahead = ahead if ahead else ready
        place = _highest_bit(behind if top_is_ready else ahead & -ahead)
        played = 1 << place
        lanes.alive[lane], lanes.ready[lane] = alive ^ played, ready ^ played
        lanes.cursor[lane], lanes.played[lane] = played, place
    for lane in range(LANES):
        lanes.freed[lane] = lanes.follower[lanes.played[lane], lane]
    for lane in range(LANES):
        lanes.ready[lane] |= (1 << lanes.freed[lane]) & lanes.alive[lane]

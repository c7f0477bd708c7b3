"""How many passes a captive game needs when each card is played at once."""

from collections.abc import Iterable

import numpy as np

from ulam.deals.blocks import deck_blocks
from ulam.deals.lanes import draw_swaps, find_keys, find_places, rows_of_lanes
from ulam.deals.shuffle import Dealer
from ulam.deals.shuffle_kernels import STOP, at, swap_plan
from ulam.jit import Array, inline, kernel
from ulam.jit.vectors import LANES, Vector, lanes_of_8, least, load, store, where
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.traits import captive_piles

LANE_CARDS = 64  # With more, the difference of two places could equal that from NOWHERE.
NOWHERE = 127  # The place of a card that has gone home.


def passes_needed(rules: Rules, dealer: Dealer, first: int, count: int) -> Array:
    pack, piles = shape_of(rules).pack, captive_piles(rules)
    if not dealer.is_perfect or len(pack) > LANE_CARDS:
        return passes_of(rules, deck_blocks(dealer, pack, first, count), count)
    order = np.array([pack.index(card) for pile in piles for card in pile], np.int64)
    ends = np.array([card == pile[-1] for pile in piles for card in pile], np.bool_)
    passes = np.empty(-(-count // LANES) * LANES, np.int16)
    scratch = rows_of_lanes(2, np.int64), *(rows_of_lanes(len(pack), np.uint8) for _ in range(3))
    game = order, ends, rules.waste.uncovers
    numbers = np.arange(LANES) + first
    _play_in_lanes(passes, scratch, swap_plan(len(pack)), game, dealer.seed, numbers)
    return passes[:count]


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
    scratch: tuple[Array, Array, Array, Array],
    plan: Array,
    game: tuple[Array, Array, bool],
    seed: int,
    numbers: Array,
) -> None:
    """`order` lists the pack's indexes pile by pile, and `ends` marks each pile's last."""
    (words, swaps, places, queues), (order, ends, uncovers) = scratch, game
    for start in range(0, len(passes), LANES):
        find_keys(words, seed, load(numbers, 0) + start)
        draw_swaps(swaps, words, plan, len(plan), plan[-1, STOP])
        find_places(places, swaps, plan[-1, STOP])
        for i in range(len(order)):
            store(queues, i, load(places, order[i]))
        store(passes, start // LANES, _play_out(queues[: len(order)], ends, uncovers))


@inline
def _play_out(queues: Array, ends: Array, uncovers: bool) -> Vector:
    """Each pile is a queue of the places in the stock of the cards that it still needs.

    In each step exactly one card leaves in every lane: the waste's top card if it heads a queue,
    else the next such card in the stock, else the first of a new pass. Differences of places wrap
    around, so one that is past the end of the stock or the waste comes out large. `blocker` is the
    distance back to the nearest card that heads no queue. Every pile has two cards or more.
    """
    played, passes = lanes_of_8(255), lanes_of_8(1)
    for _ in range(len(queues)):
        ahead = behind = first = blocker = lanes_of_8(255)
        i = 0
        while i < len(queues):
            head, place = load(queues, i), load(queues, i + 1)
            moves_up = head == played
            head = where(moves_up, place, head)
            store(queues, i, head)
            ahead, behind = least(ahead, head - played), least(behind, played - head)
            first, i = least(first, head), i + 1
            while not ends[at(i)]:
                following = load(queues, i + 1)
                place = where(moves_up, following, place)
                store(queues, i, place)
                blocker, place, i = least(blocker, played - place), following, i + 1
            place = where(moves_up, NOWHERE, place)
            store(queues, i, place)
            blocker, i = least(blocker, played - place), i + 1
        is_uncovered = behind < least(blocker, lanes_of_8(LANE_CARDS * uncovers))
        upcoming = played + ahead
        goes_on = (upcoming < LANE_CARDS) & (ahead < LANE_CARDS + 1)
        passes = where(is_uncovered | goes_on, passes, passes + 1)
        played = where(is_uncovered, played - behind, where(goes_on, upcoming, first))
    return passes

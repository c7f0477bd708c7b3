"""Whether a deal of the Klondike kind has no move."""

import numpy as np

from ulam import cards
from ulam.cards import Card
from ulam.deals.lanes import LANES, draw_swaps, lane_records
from ulam.deals.layout import places
from ulam.deals.shuffle import Dealer
from ulam.deals.shuffle_kernels import START, STOP, at, deal_key, deck_blocks, swap_plan
from ulam.jit import Array, Record, inline, kernel
from ulam.rules.schema import Rules
from ulam.rules.sections import MAX_TABLEAU_CARDS
from ulam.rules.shape import shape_of
from ulam.rules.traits import host_suits

ACES = 0b1111  # A card's bit is 4 * (rank - 1) + suit.
# For a card: its own bit, and the bits that fit on it.
# For a place: all ones if its card can be played, and if it can be built on.
PLAYS, HOSTS = 0, 1
# The rows of the pool of deals that are stuck so far.
ROW, SEEN, WANTED = range(3)
POOL = 32 * LANES


def stuck_deals(rules: Rules, dealer: Dealer, first: int, count: int) -> Array:
    pack, stuck = shape_of(rules).pack, np.empty(count, np.int8)
    masks, roles = _card_masks(rules, pack), _place_roles(rules, dealer.riffles is not None)
    if dealer.is_perfect:
        state = lane_records(1, MAX_TABLEAU_CARDS, np.uint16, ("card", np.uint16, LANES))
        pool = np.zeros((3, POOL), np.int64)
        plan = swap_plan(len(pack))
        plan = plan[plan[:, START] <= np.flatnonzero(roles[PLAYS])[-1]]
        by_index = np.ascontiguousarray(masks[:, pack])
        _sieve(stuck, state, pool, plan, by_index, roles, dealer.seed, first)
    else:
        for offset, decks in deck_blocks(dealer, pack, first, count):
            _look_at_decks(stuck[offset:], decks, masks, roles)
    return stuck


def _card_masks(rules: Rules, pack: tuple[Card, ...]) -> Array:
    masks, hosts = np.zeros((2, max(pack) + 1), np.int64), host_suits(rules)
    for card in set(pack):
        shift, suit = 4 * (cards.rank(card) - 1), cards.suit(card)
        fitting = sum(1 << upper for upper, lowers in enumerate(hosts) if suit in lowers)
        masks[:, card] = 1 << shift + suit, fitting << shift >> 4
    return masks


def _place_roles(rules: Rules, by_hand: bool) -> Array:
    shape = shape_of(rules)
    tops = {(name, depth - 1) for name, depth in zip(shape.names["T"], shape.depths, strict=True)}
    heights = [*range(shape.stock - rules.stock.draw, 0, -rules.stock.draw), 0]
    seen = tops | {("S", height) for height in heights if rules.stock.to == "waste"}
    order = places(rules, by_hand)
    return -np.array([[place in group for place in order] for group in (seen, tops)], np.int64)


@kernel
def _look_at_decks(stuck: Array, decks: Array, masks: Array, roles: Array) -> None:
    for row in range(len(decks)):
        seen, wanted = 0, ACES
        for place in range(decks.shape[1]):
            seen |= masks[PLAYS, at(decks[row, place])] & roles[PLAYS, place]
            wanted |= masks[HOSTS, at(decks[row, place])] & roles[HOSTS, place]
        stuck[row] = seen & wanted == 0


@kernel
def _sieve(
    stuck: Array,
    state: Array,
    pool: Array,
    plan: Array,
    masks: Array,
    roles: Array,
    seed: int,
    first: int,
) -> None:
    """Deal a few more cards in each round, and drop from the pool every deal that has a move."""
    lanes, size = state[0], masks.shape[1]
    for offset in range(0, len(stuck), POOL):
        left = min(POOL, len(stuck) - offset)
        for i in range(left):
            pool[ROW, i], pool[SEEN, i], pool[WANTED, i] = offset + i, 0, ACES
            stuck[at(offset + i)] = 0
        for group in range(len(plan)):
            for start in range(0, left, LANES):
                rows, seen, wanted = pool[ROW, start:], pool[SEEN, start:], pool[WANTED, start:]
                for lane in range(LANES):
                    lanes.key[lane] = deal_key(seed, first + rows[lane])
                draw_swaps(lanes, plan, group + 1, size)
                for place in range(plan[group, START], plan[group, STOP]):
                    if roles[PLAYS, place]:
                        _find_card(lanes, place)
                        for lane in range(LANES):
                            seen[lane] |= masks[PLAYS, lanes.card[lane]]
                    if roles[HOSTS, place]:
                        for lane in range(LANES):
                            wanted[lane] |= masks[HOSTS, lanes.card[lane]]
            left = _keep_the_stuck(pool, left)
        for i in range(left):
            stuck[pool[ROW, i]] = 1


@inline
def _find_card(lanes: Record, place: int) -> None:
    """Follow the swaps backward to the index in the pack of the card that ends in `place`."""
    for lane in range(LANES):
        lanes.card[lane] = lanes.swaps[at(place), lane]
    for earlier in range(place - 1, -1, -1):
        for lane in range(LANES):
            card = lanes.card[lane]
            swapped = card == lanes.swaps[at(earlier), lane]
            lanes.card[lane] = np.uint16(earlier) if swapped else card


@inline
def _keep_the_stuck(pool: Array, count: int) -> int:
    kept = 0
    for i in range(count):
        row, seen, wanted = pool[ROW, i], pool[SEEN, i], pool[WANTED, i]
        pool[ROW, at(kept)], pool[SEEN, at(kept)], pool[WANTED, at(kept)] = row, seen, wanted
        kept += seen & wanted == 0
    return kept

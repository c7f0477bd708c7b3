"""Whether a deal of the Klondike kind has no move."""

import numpy as np

from ulam import cards
from ulam.cards import Card
from ulam.deals.blocks import deck_blocks
from ulam.deals.lanes import MOST_CARDS, card_at, draw_swaps, find_keys, rows_of_lanes
from ulam.deals.layout import places
from ulam.deals.shuffle import Dealer
from ulam.deals.shuffle_kernels import START, STOP, at, swap_plan
from ulam.jit import Array, inline, kernel, lowest_bit
from ulam.jit.vectors import LANES, Vector, as_bits, lanes_of_8, least, load, store, where
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.traits import host_suits

ACES = 0b1111  # A card's bit is 4 * (rank - 1) + suit.
# For a card: its own bit, and the bits that fit on it.
# For a place: all ones if its card can be played, and if it can be built on.
PLAYS, HOSTS = 0, 1
POOL = 64 * LANES  # Deals that go through the sieve together.
RANK, SUIT_BITS = 16, 15  # In lanes, a card is RANK * its rank + a bit for its suit.
FROM_INDEX = 2  # The columns of `runs`: PLAYS, HOSTS and this.


def stuck_deals(rules: Rules, dealer: Dealer, first: int, count: int) -> Array:
    pack, stuck = shape_of(rules).pack, np.zeros(count, np.int8)
    roles = _place_roles(rules, dealer.riffles is not None)
    if dealer.is_perfect and len(pack) <= MOST_CARDS:
        scratch = rows_of_lanes(2, np.int64), *(rows_of_lanes(len(pack), np.uint8) for _ in "abc")
        pool, plan = rows_of_lanes(POOL // LANES, np.int64).reshape(-1), swap_plan(len(pack))
        plan = plan[plan[:, START] <= np.flatnonzero(roles[PLAYS])[-1]]
        _sieve(stuck, scratch, pool, plan, _runs(rules, pack), roles, dealer.seed, first)
    else:
        for offset, decks in deck_blocks(dealer, pack, first, count):
            _look_at_decks(stuck[offset:], decks, _card_masks(rules, pack), roles)
    return stuck


def _runs(rules: Rules, pack: tuple[Card, ...]) -> Array:
    """The pack as runs of one suit, so that lanes can work out a card from its index.

    Added to RANK * the index, a run's PLAYS gives the card, and its HOSTS the cards that fit on it.
    """
    hosts, runs = host_suits(rules), list[tuple[int, int, int]]()
    for index, card in enumerate(pack):
        rank, suit = RANK * (cards.rank(card) - index), cards.suit(card)
        fitting = sum(1 << upper for upper, lowers in enumerate(hosts) if suit in lowers)
        if not runs or runs[-1][PLAYS] != rank + (1 << suit):
            runs.append((rank + (1 << suit), rank - RANK + fitting, index))
    return np.array(runs, np.int64)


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
    scratch: tuple[Array, Array, Array, Array],
    pool: Array,
    plan: Array,
    runs: Array,
    roles: Array,
    seed: int,
    first: int,
) -> None:
    """Deal a few more cards in each round, and drop from the pool every deal that has a move."""
    words, swaps, seen, wanted = scratch
    for offset in range(0, len(stuck), POOL):
        left = min(POOL, len(stuck) - offset)
        for i in range(left):
            pool[i] = offset + i
        for group in range(len(plan)):
            kept = 0
            for start in range(0, left, LANES):
                find_keys(words, seed, load(pool, start // LANES) + first)
                draw_swaps(swaps, words, plan, group + 1, roles.shape[1])
                lanes = ~_with_a_move(swaps, seen, wanted, runs, roles, plan[group, STOP])
                lanes &= -1 if left - start >= LANES else (1 << left - start) - 1
                while lanes:
                    pool[at(kept)] = pool[at(start + lowest_bit(lanes))]
                    kept, lanes = kept + 1, lanes & lanes - 1
            left = kept
        for i in range(left):
            stuck[pool[i]] = 1


@inline
def _with_a_move(
    swaps: Array, seen: Array, wanted: Array, runs: Array, roles: Array, dealt: int
) -> int:
    """The lanes with a move among the first cards dealt."""
    players = hosts = 0
    for place in range(dealt):
        if roles[PLAYS, place]:
            card, fitting = _look_up(runs, card_at(swaps, place))
            store(seen, players, card)
            store(wanted, hosts, fitting)
            players, hosts = players + 1, hosts + (roles[HOSTS, place] != 0)
    misfit = lanes_of_8(255)  # Zero once any card fits.
    for player in range(players):
        card = load(seen, player)
        misfit = where(card < 2 * RANK, 0, misfit)  # An ace.
        for host in range(hosts):
            misfit = least(misfit, (load(wanted, host) ^ card) & (card | ~SUIT_BITS))
    return as_bits(misfit == 0)


@inline
def _look_up(runs: Array, index: Vector) -> tuple[Vector, Vector]:
    plays, hosts = lanes_of_8(runs[0, PLAYS]), lanes_of_8(runs[0, HOSTS])
    for run in range(1, len(runs)):
        is_earlier = index < runs[run, FROM_INDEX]
        plays = where(is_earlier, plays, runs[run, PLAYS])
        hosts = where(is_earlier, hosts, runs[run, HOSTS])
    return plays + index * RANK, hosts + index * RANK

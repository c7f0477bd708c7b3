"""PySolFC's deal numbers. Its shuffle is one, but each layout has its own order of dealing."""

from collections.abc import Iterable
from typing import Any

from pysol_cards.cards import ms_rearrange
from pysol_cards.random import LCRandom31, MTRandom
from pysol_cards.random_base import RandomBase

from ulam import cards
from ulam.cards import Card, rank
from ulam.deals.layout import (
    STARTER,
    by_suit,
    cell_places,
    has_klondike_layout,
    lay_out,
    places,
    reserve_places,
    stacked,
    stock_places,
)
from ulam.deals.position import Position
from ulam.deals.pysol_order import deal_as_labelled
from ulam.deals.rearranging import go_home, sink
from ulam.errors import UlamError
from ulam.rules.groups.family import Groups
from ulam.rules.plain_shape import face_down_of
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck
from ulam.rules.settings import changed
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind, Place

LAST_PLAIN_NUMBER = 2**31 - 1  # Later numbers change Microsoft's dice.
_LAST_BY_MICROSOFT = 31_999
_SPIDER_DEPTHS = (6,) * 4 + (5,) * 6
_FAN_DEPTHS = (3,) * 17 + (1,)
_CASTLE_DEPTHS = (7,) * 4 + (6,) * 4


def pysol_deal(rules: Rules, number: int, microsoft: bool = False) -> Position:
    size, packed = rules.deck, _pack(rules.deck)
    numbers = [*range(len(packed))]
    dice: RandomBase
    if microsoft or number <= _LAST_BY_MICROSOFT:
        dice, numbers = LCRandom31(number), ms_rearrange(numbers)
    else:
        dice = MTRandom(number)
    numbers = dice.shuffle(numbers)
    pack = [packed[each] for each in numbers]  # Most games deal from its end.
    if rules.pysol_deal or isinstance(rules.layout, Groups):
        return deal_as_labelled(rules, pack[::-1], numbers[::-1])
    if rules.columns.distinct:
        return _distinct_columns(rules, pack, dice)
    if rules.tableau.deal == "kings-sink":
        return _with_kings_sunk(rules, pack)
    if rules.layout:
        return _with_first_of_each_rank(rules, pack)
    if rules.hole.start == "any":  # It deals All in a Row like Black Hole, with that ace last.
        pack.sort(key=lambda card: card != cards.card(cards.ACE, size.suits - 1))
    return lay_out(rules, pack[::-1], _order(rules))


def _pack(deck: Deck) -> list[Card]:
    """Deck by deck, each with its jokers. With fewer suits, each comes two or four times over."""
    faces = {*deck.pack}
    suits = [suit for suit in "CSHD" if faces.intersection(by_suit(suit))]
    times = 4 // len(suits) if deck.copies * len(suits) % 4 == 0 and len(suits) < 3 else 1
    is_whole = deck.without or deck.size - deck.jokers == 4 * deck.ranks * (deck.copies // times)
    if deck.ranks > 13 or deck.suits > 4 or not is_whole:
        raise UlamError("the numberings ms and pysol deal only decks of 4 suits and up to 13 ranks")
    one = [card for card in by_suit("".join(suit * times for suit in suits)) if card in faces]
    each, more = divmod(deck.jokers, deck.copies // times)
    return (one + [cards.JOKER] * each) * (deck.copies // times) + [cards.JOKER] * more


def microsoft_packs(numbers: range) -> Any:
    """The shuffled packs of many of Microsoft's deals at once, as the rows of an array."""
    import numpy as np

    packs = np.tile(np.array(ms_rearrange(by_suit("CSHD")), np.int16), (len(numbers), 1))
    dice, rows = np.array(numbers, np.uint32), np.arange(len(numbers))
    for place in range(51, 0, -1):
        dice = dice * np.uint32(214013) + np.uint32(2531011)
        other = (dice >> 16 & 0x7FFF) % (place + 1)
        packs[rows, other], packs[:, place] = packs[:, place].copy(), packs[rows, other]
    return packs


def _order(rules: Rules) -> list[Place]:
    tableau = stacked(_receiving_piles(rules))
    starter, stock = [STARTER] * shape_of(rules).starter, stock_places(rules)
    if _is_like_canfield(rules):
        return starter + reserve_places(rules) + tableau + cell_places(rules) + stock
    return tableau + cell_places(rules) + reserve_places(rules) + starter + stock


def _is_like_canfield(rules: Rules) -> bool:
    return rules.reserve.stacked and rules.foundations.base == "dealt"


def _is_like_spiderette(rules: Rules) -> bool:
    return has_klondike_layout(rules) and rules.foundations.kind.startswith("whole")


def _is_like_canister(rules: Rules) -> bool:
    """Streets and Alleys, and FreeCell without cells, move single cards to any space."""
    tableau = rules.tableau
    return (
        shape_of(rules).depths == _CASTLE_DEPTHS
        and rules.deck.size == sum(_CASTLE_DEPTHS)
        and (tableau.groups == "runs" or tableau.spaces == "kings")
        and not rules.cells.count
    )


def edition_of(rules: Rules) -> int:
    """It rises when a layout's order of dealing is corrected, so that no saved run mixes two."""
    return 2 if _is_like_spiderette(rules) or _is_like_canister(rules) else 1


def _receiving_piles(rules: Rules) -> list[int]:
    """The tableau pile that gets each card."""
    depths, tableau = shape_of(rules).depths, rules.tableau
    every, under_tops = [*range(len(depths))], [depth - 1 for depth in depths]
    is_plain = rules.stock.to in ("none", "hole") and not rules.reserve.size
    is_stair = depths == tuple(range(1, len(depths) + 1))
    if tableau.deal == "kings-start-piles":
        return [pile for pile in every for _ in range(depths[pile])]
    if _is_like_canister(rules):
        return every * 6 + every[2:6]
    if _is_like_spiderette(rules):
        return _rows(under_tops, every) + every
    if has_klondike_layout(rules) or (is_stair and rules.foundations.base == "dealt"):
        return _rows(under_tops, every[::-1]) + every[::-1]
    if _is_like_canfield(rules):
        return _rows(depths, every[::-1])
    if tableau.depth == "reverse-stair" or (is_stair and not is_plain):
        return _rows(under_tops, every) + [pile for pile in every if depths[pile]]
    if depths == _SPIDER_DEPTHS and rules.stock.to == "tableau":
        return every * 4 + every[::3] + every
    if depths == _FAN_DEPTHS:
        return every[:-1] * 3 + every[-1:]
    if tableau.face_down and all(depths) and len(set(depths)) > 1:  # As in Yukon.
        hidden = face_down_of(rules)
        between = [under - down for under, down in zip(under_tops, hidden, strict=True)]
        return _rows(hidden, every) + _rows(between, every) + every
    return _rows(depths, every)


def _rows(counts: Iterable[int], piles: list[int]) -> list[int]:
    """Deal rows along `piles`, until each has had its count."""
    counts = list(counts)
    return [pile for row in range(max(counts, default=0)) for pile in piles if row < counts[pile]]


def _with_kings_sunk(rules: Rules, pack: list[Card]) -> Position:
    """From the pack's front. Kings sink before the last aces are put out, so some rise again."""
    count, shape = rules.tableau.piles, shape_of(rules)
    for first in range(count):
        pack[first::count] = sink(pack[first::count], rules.deck.ranks)
    aces = [at for at, card in enumerate(pack) if rank(card) == cards.ACE][::-1]
    put_out = [pack.pop(at) for at in aces[: len(shape.laid_out)]]
    plain = changed(rules, {"tableau.deal": "plain"})
    position = lay_out(plain, [*shape.laid_out, *pack], places(rules, by_hand=True))
    for pile in position.of_kind(Kind.FOUNDATION):
        pile.clear()
    for ace in put_out:
        go_home(rules, position, ace)
    return position


def _with_first_of_each_rank(rules: Rules, pack: list[Card]) -> Position:
    """Where one card of each of some ranks starts a pile of any suit, the pack's first does."""
    shape = shape_of(rules)
    ranks = [*map(rank, shape.laid_out)]
    if not (rules.ladders.parks and len(set(ranks)) == len(ranks)):
        return lay_out(rules, pack[::-1], shape.dealt)
    firsts = [next(card for card in pack if rank(card) == each) for each in ranks]
    for card in firsts:
        pack.remove(card)
    position = lay_out(rules, [*shape.laid_out, *pack[::-1]], shape.dealt)
    first_of = dict(zip(shape.laid_out, firsts, strict=True))
    for name in set(shape.laid_on):
        position.piles[name] = [first_of[card] for card in position.piles[name]]
    return position


def _distinct_columns(rules: Rules, pack: list[Card], dice: RandomBase) -> Position:
    """Column by column from the pack's front. Of two equal ranks, the first is swapped away."""
    order, end = [], 0
    for pile, depth in enumerate(shape_of(rules).depths):
        order += [pile] * depth
        start, end = end, end + depth
        for _ in range(1000 * (end < len(pack))):
            ranks = [*map(rank, pack[start:end])]
            twice = next((r for at, r in enumerate(ranks) if r in ranks[:at]), None)
            if twice is None:
                break
            one, other = start + ranks.index(twice), dice.choice(range(end, len(pack)))
            pack[one], pack[other] = pack[other], pack[one]
    return lay_out(rules, pack, stacked(order) + reserve_places(rules))

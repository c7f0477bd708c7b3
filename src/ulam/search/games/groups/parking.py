"""A timetable for a game in groups, whose stock is parked on heaps that take any card.

It makes only some of the legal moves: none but those home from the piles, and no redeal.
"""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache

from ulam.cards import Card, rank
from ulam.deals.position import Position
from ulam.referee.roster import referee_for
from ulam.rulebook import book
from ulam.rules.groups.building import Way, ways_of
from ulam.rules.groups.table import PileRule, PileTable, moves_freely
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import HOME_KINDS
from ulam.search.core.limits import Budget, Found
from ulam.search.core.stages import WIN, Share, Stage
from ulam.search.core.timetable import Parking, timetables
from ulam.search.games.groups import traits
from ulam.search.games.groups.traits import STOCK, WASTE


def covers(rules: Rules, start: Position) -> bool:
    return bool(_parking(rules) and start.base and not referee_for(rules).forced_move(start))


@lru_cache(maxsize=256)
def _parking(rules: Rules) -> Parking | None:
    """The game as a timetable sees it, but for what the homes want. None if it can't be one."""
    table = table_of(rules) if book.covers(rules) else None
    if not (table and traits.has_a_plain_stock(table) and (hand := _hand_of(table))):
        return None
    # A hand that waits for the stock could park nothing, so its rule stands.
    piles = {n: pile if n == hand else _once_all_is_parked(pile) for n, pile in table.piles.items()}
    homes = {name: pile for name, pile in piles.items() if pile.kind in HOME_KINDS}
    others = {name: pile for name, pile in piles.items() if name not in homes}
    heaps = [name for name, pile in others.items() if _is_a_heap(table, pile, hand)]
    refills = {others[name].refill for name in heaps}
    holds = (
        traits.must_all_go_home(table)
        and traits.has_plain_homes(table)
        and refills in ({()}, {(STOCK,) if hand == STOCK else (WASTE, STOCK)})
        and all(n in heaps or not (p.refill or p.taking.build.steps) for n, p in others.items())
        and all(_gives_its_top(pile) for pile in others.values())
        and all(len(home.taking.build.steps) == 1 and home.ends == "any" for home in homes.values())
        and all(moves_freely(home, {*others, hand}) for home in homes.values())
    )
    reserves = [name for name in others if name not in (*heaps, hand)]
    game = Parking({}, heaps, reserves, hand, refills != {()}, piles != table.piles)
    return game if holds else None


def _once_all_is_parked(pile: PileRule) -> PileRule:
    """Without its waiting for the stock to run out."""
    taking, giving = pile.taking, pile.giving
    if pile.kind in HOME_KINDS and taking.after == (STOCK,):
        taking = replace(taking, after=())
    return replace(
        pile,
        taking=taking,
        giving=replace(giving, after=()) if giving.after == (STOCK,) else giving,
    )


def _hand_of(table: PileTable) -> str | None:
    """The pile that offers the stock's cards, each of which must be placed before the next."""
    if not (stock := table.stock):
        return None
    if stock.plays:
        return None if traits.turned_to(table) else STOCK
    is_singly = stock.onto == ((WASTE,),) and stock.draws == (1,)
    return WASTE if is_singly and table.piles[WASTE].taking.limit == 1 else None


def _is_a_heap(table: PileTable, pile: PileRule, hand: str) -> bool:
    taking = pile.taking
    is_started = taking.starts.from_base is None and taking.starts.cards >= {*table.pack}
    return (
        taking.build.steps == (("any-suit", "any"),)
        and moves_freely(pile, {hand})
        and taking.only >= {*table.pack}
        and not taking.limit
        and (pile.refill_cards == 1 if pile.refill else is_started)
    )


def _gives_its_top(pile: PileRule) -> bool:
    return pile.giving.cards in ("top", "runs") and moves_freely(pile, set())


def _wants(table: PileTable, start: Position) -> dict[str, list[set[Card]]]:
    """The homes take the cards in turns. Each place then wants any that would do just as well."""
    homes = {name: pile for name, pile in table.piles.items() if pile.kind in HOME_KINDS}
    tops = {name: start.piles[name][-1:] for name in homes}
    left = Counter(table.pack) - Counter(card for name in homes for card in start.piles[name])
    wants: dict[str, list[set[Card]]] = {name: [] for name in homes}
    for _ in table.pack:
        for name, home in homes.items() if left else ():
            taking, height = home.taking, len(start.piles[name]) + len(wants[name])
            (way,) = ways_of(taking.build, start.base)
            starters = taking.starts.at_base(start.base, table.ranks)
            fitting = _riders(way, tops[name][0], table.pack) if tops[name] else starters
            cards = sorted(fitting & taking.only & left.keys())
            if cards and height < (taking.limit or len(table.pack)):
                tops[name], later = cards[:1], _riders(way, cards[0], table.pack)
                alike = (each for each in fitting & taking.only if rank(each) == rank(cards[0]))
                wants[name].append(
                    {each for each in alike if _riders(way, each, table.pack) == later}
                )
                left -= Counter(cards[:1])
    return wants


@lru_cache(maxsize=4096)
def _riders(way: Way, host: Card, pack: tuple[Card, ...]) -> frozenset[Card]:
    return frozenset(card for card in pack if way.fits(card, host))


def _runs(rules: Rules, start: Position, budget: Budget, moves: bool) -> Iterator[Found]:
    game = _parking(rules)
    assert game
    return timetables(rules, start, game._replace(wants=_wants(table_of(rules), start)), moves)


PARKING = Stage("timetable", covers, _runs, WIN, Share(10_000, growth=2))

"""The rules under which the game by counts is the real game."""

from collections import Counter
from functools import lru_cache
from itertools import pairwise
from typing import NamedTuple

from ulam.cards import Card, card, rank, suit
from ulam.deals.position import Position
from ulam.rulebook import book
from ulam.rules.groups.building import suits_fit, ways_of
from ulam.rules.groups.table import Names, PileRule, PileTable, moves_freely
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import HOME_KINDS
from ulam.search.games.groups import traits
from ulam.search.games.groups.traits import STOCK, WASTE

MOST_COPIES, MOST_RANKS, MOST_DRAWS = 4, 14, 7
CLASSES = {"any-suit": 1, "red-black": 2, "same-colour": 2, "same-suit": 4}  # In a rank.


class Form(NamedTuple):
    order: tuple[int, ...]  # The ranks as they go home. Each is built on the next.
    suits: str
    wraps: bool  # The last rank is built on the first. The counts then allow some moves too many.
    homes: dict[str, frozenset[Card]]  # With the cards that start each.
    recalls: bool  # They give cards back.
    builders: Names
    spaces: Names  # The builders that can be started again.
    takes_any: bool  # Or else a space takes only the last rank.
    parking: set[str]  # The piles whose cards may go to a builder.

    def fits(self, upper: Card, lower: Card) -> bool:
        step = self.order.index(rank(lower)) - self.order.index(rank(upper))
        is_next = step == 1 or (self.wraps and step == 1 - len(self.order))
        return is_next and suits_fit(self.suits, upper, lower)

    def may_start(self, card: Card) -> bool:
        return self.takes_any or rank(card) == self.order[-1]


def form_at(rules: Rules, start: Position) -> Form | None:
    """None unless the rules have the form, and each home is in order so far."""
    form = _form_of(rules, start.base)
    if not form or start.dealing or not start.base:  # Choosing the base would change the form.
        return None
    for name, starters in form.homes.items():
        if pile := start.piles[name]:
            in_order = [card(each, suit(pile[0])) for each in form.order[: len(pile)]]
            if pile != in_order or pile[0] not in starters:
                return None
    return form


@lru_cache(maxsize=256)
def _form_of(rules: Rules, base: int) -> Form | None:
    if not book.covers(rules):
        return None
    table = table_of(rules)
    homes = {name: pile for name, pile in table.piles.items() if pile.kind in HOME_KINDS}
    builders = {n: pile for n, pile in table.piles.items() if pile.takes_cards and n not in homes}
    starters = {n: p.taking.starts.at_base(base, table.ranks) for n, p in table.piles.items()}
    orders = {_order_of(home, starters[name], base) for name, home in homes.items()}
    builds = {ways_of(pile.taking.build, base) for pile in builders.values()}
    if not (len(orders) == len(builds) == 1 and traits.must_all_go_home(table)):
        return None
    (order,), (ways,) = orders, builds
    if not (1 < len(order) == len(table.ranks) <= MOST_RANKS and len(ways) == 1):
        return None
    steps, corner = {*pairwise(order)}, (order[-1], order[0])
    if ways[0].suits not in CLASSES or ways[0].ranks not in (steps, {*steps, corner}):
        return None
    form = Form(
        order,
        ways[0].suits,
        ways[0].ranks != steps,
        {name: starters[name] for name in homes},
        any(home.giving.cards != "none" for home in homes.values()),
        (*builders,),
        tuple(name for name in builders if starters[name]),
        any(rank(each) != order[-1] for name in builders for each in starters[name]),
        traits.parking_sources(table),
    )
    starts_alike = all(starters[n] == {*filter(form.may_start, table.pack)} for n in form.spaces)
    is_plain = _has_a_home_for_each_suit(table, form) and _has_a_fixed_talon(table)
    holds = starts_alike and is_plain and all(_is_plain(table, form, n) for n in table.piles)
    return form if holds else None


def _order_of(home: PileRule, starters: frozenset[Card], base: int) -> tuple[int, ...]:
    """Empty unless it takes cards in suit, in just one order."""
    order, ways = [*{*map(rank, starters)}], ways_of(home.taking.build, base)
    if len(order) != 1 or len(ways) != 1 or ways[0].suits != "same-suit" or not ways[0].ranks:
        return ()
    after = {lower: upper for upper, lower in ways[0].ranks}
    while order[-1] in after and after[order[-1]] not in order:
        order.append(after[order[-1]])
    return (*order,) if len(after) == len(ways[0].ranks) else ()


def _has_a_home_for_each_suit(table: PileTable, form: Form) -> bool:
    """Is the pack made of whole suits, and does none keep another from a home?"""
    copies, firsts = Counter(table.pack), Counter(form.homes.values())
    most, suits = max(copies.values()), {*map(suit, copies)}
    is_whole = len(table.pack) == most * len(suits) * len(form.order) and most <= MOST_COPIES
    is_shared_out = sum(map(len, firsts)) == len(frozenset().union(*firsts)) == len(suits)
    return is_whole and is_shared_out and all(n == most * len(each) for each, n in firsts.items())


def _has_a_fixed_talon(table: PileTable) -> bool:
    """Has each of its cards one pile that it can be played from, in an order that never changes?"""
    stock = table.stock
    if not stock:
        return True
    if not traits.has_a_plain_stock(table):
        return False
    if not traits.turned_to(table):
        return stock.plays and not stock.redeal
    is_turned_over = stock.turns_the_waste_over and stock.onto == ((WASTE,),)
    is_in_order = len(stock.onto) == 1 and (is_turned_over or not stock.redeal)
    return is_in_order and not stock.plays and len(stock.draws) <= MOST_DRAWS


def _is_plain(table: PileTable, form: Form, name: str) -> bool:
    """Does no rule of this pile forbid what the counts allow, or move a card unasked?"""
    pile, cards, givers = table.piles[name], {*table.pack}, {*table.piles} - {*form.homes}
    taking, giving = pile.taking, pile.giving
    givers |= {STOCK} if table.stock and table.stock.plays else set()
    if name in form.homes:
        cards = {each for each in cards if suit(each) in map(suit, form.homes[name])}
        holds = taking.at_once == "one" and taking.limit == len(form.order)
        holds &= pile.ends in ("any", "full")
        holds &= giving.cards == ("top" if form.recalls else "none")
    elif name in form.builders:
        givers = givers & form.parking | {*form.builders, *(form.homes if form.recalls else ())}
        holds = giving.cards == "runs" and giving.runs in ("built", form.suits)
        holds &= taking.at_once == "any" and not (taking.limit or pile.top_only)
    else:
        holds = giving.cards == "top" and not (name in table.dealt_to and taking.limit)
        return holds and not pile.refill and moves_freely(pile, set())
    holds &= not (pile.refill or name in table.dealt_to | table.dealt_from)
    return holds and cards <= taking.only and moves_freely(pile, givers)

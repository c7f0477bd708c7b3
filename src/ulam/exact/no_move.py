"""The exact chance that a deal of the Klondike kind has no move.

The deal is stuck when no ace is seen, and no seen card fits on a pile's top card. Only
neighbouring ranks interact, so walk up the ranks and count the ways to choose the seen cards,
carrying how many tops and stock cards are chosen, and which suits may not be tops at the next
rank. Suits that take the same cards form a class. Where each class fits on only one class, the
classes form chains that are walked one after another, which is much quicker.
"""

from collections import Counter, defaultdict
from fractions import Fraction
from functools import cache
from itertools import product
from math import comb

from ulam.rules.schema import Rules
from ulam.rules.traits import host_suits, seen_cards

Suits = frozenset[int]
Ways = dict[tuple[int, int], int]  # By the number of tops and of stock cards chosen so far.
NONE: Suits = frozenset()


def no_move_odds(rules: Rules) -> Fraction:
    limits = tops, reachable = seen_cards(rules)
    deck, hosts = rules.deck, host_suits(rules)
    ways: Ways = {(0, 0): 1}
    for classes in _chains(hosts):
        by_barred = {NONE: ways}  # The aces are all unseen, so they bar nothing.
        for _ in range(deck.ranks - 1):
            classes = _above(classes, hosts)
            by_barred = _next_rank(by_barred, classes, hosts, deck.copies, limits)
        ways = sum(map(Counter, by_barred.values()), Counter())
    deals = comb(deck.size, tops) * comb(deck.size - tops, reachable)
    return Fraction(ways.get(limits, 0), deals)


def _chains(hosts: list[Suits]) -> list[list[Suits]]:
    """The classes at the foot of each chain."""
    classes = [frozenset(s for s, own in enumerate(hosts) if own == each) for each in set(hosts)]
    if all(each in classes for each in hosts):
        return [[each] for each in classes]
    return [classes]


def _above(classes: list[Suits], hosts: list[Suits]) -> list[Suits]:
    return [hosts[min(classes[0])] or classes[0]] if len(classes) == 1 else classes


def _next_rank(
    by_barred: dict[Suits, Ways],
    classes: list[Suits],
    hosts: list[Suits],
    copies: int,
    limits: tuple[int, int],
) -> dict[Suits, Ways]:
    after: dict[Suits, Ways] = defaultdict(lambda: defaultdict(int))
    for barred, ways in by_barred.items():
        options = _options(tuple(classes), barred, tuple(hosts), copies)
        for (now_barred, new_tops, new_stock), choices in options.items():
            counts = after[now_barred]
            for (tops, stock), count in ways.items():
                if tops + new_tops <= limits[0] and stock + new_stock <= limits[1]:
                    counts[tops + new_tops, stock + new_stock] += count * choices
    return after


@cache
def _options(
    classes: tuple[Suits, ...], barred: Suits, hosts: tuple[Suits, ...], copies: int
) -> dict[tuple[Suits, int, int], int]:
    """The ways to choose one rank's seen cards, by the suits they bar and their numbers."""
    options = {(NONE, 0, 0): 1}
    for each in classes:
        size, grown = len(each) * copies, defaultdict[tuple[Suits, int, int], int](int)
        for tops, stock in product(range(1 if each & barred else size + 1), range(size + 1)):
            if tops + stock <= size:
                bars = hosts[min(each)] if tops + stock else NONE
                choices = comb(size, tops) * comb(size - tops, stock)
                for (old_bars, old_tops, old_stock), count in options.items():
                    grown[old_bars | bars, old_tops + tops, old_stock + stock] += count * choices
        options = grown
    return options

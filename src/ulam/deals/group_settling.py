"""Make a sketch a position of a game in groups of piles."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

from ulam.cards import UNKNOWN, Card
from ulam.deals import group_homes, group_outline, homes, outline
from ulam.deals.board_lines import Slot
from ulam.deals.group_homes import EACH_IN_FULL
from ulam.deals.position import Position
from ulam.deals.sketch import Sketch
from ulam.errors import UlamError
from ulam.rules.groups.table import PileTable
from ulam.rules.schema import Rules
from ulam.rules.table import Kind

_TITLES = {Kind.WASTE: "wastes", Kind.CELL: "cells", Kind.RESERVE: "reserves", Kind.HOLE: "holes"}


def complete_groups(rules: Rules, table: PileTable, position: Position, sketch: Sketch) -> None:
    names = position.shape.names
    marks = dict(zip(names[Kind.TABLEAU], sketch.face_down, strict=True))
    if sketch.home and not names[Kind.FOUNDATION]:
        if not names[Kind.HOLE] or sketch.cards(Kind.HOLE):
            raise UlamError(f"foundations, but {rules.name} has none")
        in_holes = {Kind.HOLE: [[Slot(card)] for card in sketch.home]}
        sketch = replace(sketch, home=[], home_piles=[], others=sketch.others | in_holes)
    for kind in _TITLES:
        for name, pile in _by_name(rules, names[kind], kind, sketch.others.get(kind, [])):
            position.piles[name] = [slot.card for slot in pile if slot.card]
            marks[name] = [slot.face_down for slot in pile if slot.card]
    position.dealing, position.parked = sketch.dealing, sketch.parked
    listed = sketch.home_piles or [[card] for card in sketch.home]
    group_homes.fill_foundations(table, position, listed, sketch.base)
    if names[Kind.HOLE] == (Kind.HOLE,):
        _fill_the_hole(rules, table, position)
        marks.pop(Kind.HOLE, None)
    try:
        homes.check_cards(table.pack, homes.cards_in(position))
    except UlamError as error:
        may_be_tops = max(map(len, listed), default=0) == 1
        if may_be_tops and re.search("missing|no deck", str(error)):
            raise UlamError(f"{error}. {EACH_IN_FULL}") from None
        raise
    group_homes.check_homes(table, position)
    group_outline.check_sizes(rules.name, table, position)
    if group_outline.is_opening(table, position):
        outline.check_piles(rules, position)
    group_outline.hide(table, position, marks)


def _by_name(
    rules: Rules, names: tuple[str, ...], kind: Kind, piles: list[list[Slot]]
) -> Iterator[tuple[str, list[Slot]]]:
    if len(names) == 1:
        piles = [[*chain(*piles)]]
    elif any(piles[len(names) :]):
        piles = [pile for pile in piles if pile]
        if len(piles) > len(names):
            advice = f". Give each its own line, as {kind.name.title()} 1: AC 2D, or its list."
            raise UlamError(
                f"cards for {len(piles)} {_TITLES[kind]}, but {rules.name} has "
                + (f"{len(names)}{advice}" if names else "none")
            )
    return zip(names, piles, strict=False)


def _fill_the_hole(rules: Rules, table: PileTable, position: Position) -> None:
    """Its deeper cards may be left out, unless they may come back."""
    rule, listed = table.piles[Kind.HOLE], position.piles[Kind.HOLE]
    is_gathered = Kind.HOLE in table.dealt_from and position.passes != rules.stock.passes
    if not (is_gathered or rule.giving.cards != "none" or rule.taking.bound_by):
        position.piles[Kind.HOLE] = []
        laid_out = [min(each.cards) for each in rule.dealing.laid_out if len(each.cards) == 1]
        homes.fill_hole(position, listed, laid_out)


def needs_ranks(rules: Rules) -> UlamError:
    return UlamError(
        f"{rules.name} lays cards out by their ranks, so in a deck order they can't be "
        "unknown. Give the board."
    )


def whole_deck(rules: Rules, table: PileTable, deck: list[Card]) -> list[Card]:
    """For a game in groups, with any laid-out cards that were left out in front."""
    wanted = [each for rule in table.piles.values() for each in rule.dealing.laid_out]
    may_be_laid_out = {card for each in wanted for card in each.cards}
    unnamed, first = Counter(table.pack) - Counter(deck), list[Card]()
    if len(deck) + len(wanted) == len(table.pack) and all(w.from_base is None for w in wanted):
        for each in wanted:
            first += sorted(each.cards & {*unnamed})[:1]
            unnamed = Counter(table.pack) - Counter(deck + first)
    deck = first + deck
    homes.check_cards(table.pack, deck)
    if may_be_laid_out & {*unnamed}:
        raise UlamError("the cards that are laid out before the deal can't be unknown")
    is_sorted = any(rule.dealing.how != "plain" for rule in table.piles.values())
    in_stock = table.stock.size if table.stock and not table.deals_in_turn else 0
    dealt = deck[: len(deck) - in_stock]
    if (is_sorted or table.base == "dealt") and UNKNOWN in dealt:
        raise needs_ranks(rules)
    return deck

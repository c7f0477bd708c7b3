"""What "My game" starts from, and the position that it comes to."""

from itertools import takewhile
from typing import TypedDict

from ulam import cards
from ulam.cards import UNKNOWN, Card, rank, suit
from ulam.deals import layout
from ulam.deals.groups import fits, follows_on
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.deals.unknown import completed, unknown_places, unnamed_cards
from ulam.errors import UlamError, clip
from ulam.rules.families.ladders import Ladders
from ulam.rules.groups.family import Groups
from ulam.rules.groups.table import PileTable
from ulam.rules.schema import Rules
from ulam.rules.shape import has_piles, shape_of, table_of
from ulam.rules.table import HOME_KINDS, Kind, Shows
from ulam.rules.traits import reads_suits
from ulam.web.page.bodies import PositionBody


class Order(TypedDict):
    """A foundation's ranks from the bottom, by which its top card tells the others."""

    ranks: list[int]
    in_suit: bool


def blank(rules: Rules) -> Position:
    """A new deal, with every card that the shuffle decides unknown."""
    position = layout.deal(rules, Dealer(), 1)
    shape = position.shape
    for name, pile in position.piles.items():
        if isinstance(rules.layout, Groups) and name != Kind.STOCK:
            wanted = table_of(rules).piles[name].dealing.laid_out
            fixed = len([*takewhile(lambda each: len(each.cards) == 1, wanted)])
            pile[fixed:] = [UNKNOWN] * len(pile[fixed:])
        elif shape.piles[name].kind not in HOME_KINDS or not set(pile) <= set(shape.laid_out):
            pile[:] = [UNKNOWN] * len(pile) * (name != Kind.DISCARD)
    for name, _ in shape.dealt if shape.taken_out else ():  # Its card may have been taken out.
        position.piles[name] = position.piles[name] or [UNKNOWN]
    return position


def orders(rules: Rules, name: str) -> dict[int, list[Order]]:
    """The ways in which a pile may be built, for each base. Empty if its top doesn't tell."""
    shape = shape_of(rules)
    if shape.piles[name].kind != Kind.FOUNDATION:
        return {}
    if isinstance(rules.layout, Ladders):
        run = rules.layout.each_run()[shape.names[Kind.FOUNDATION].index(name)]
        return {1: [Order(ranks=[*run.ranks], in_suit=run.suit is not None)]}
    return _orders_in_groups(table_of(rules), name) if has_piles(rules) else {}


def _orders_in_groups(table: PileTable, name: str) -> dict[int, list[Order]]:
    rule, ranks = table.piles[name], table.ranks
    starts = (*rule.dealing.laid_out, rule.taking.starts)[0]
    is_dealt_the_base = name in table.base_piles[:1] and starts.from_base == 0
    if name in table.dealt_to or rule.dealing.depth > is_dealt_the_base:
        return {}
    found: list[Order] = []
    for first in {rank(card): card for card in starts.at_base(ranks[0], ranks)}.values():
        order = _order_from(table, name, first)
        if not order or any({*order["ranks"]} & {*other["ranks"]} for other in found):
            return {}
        found.append(order)
    if not found or starts.from_base is None:
        return dict.fromkeys(ranks if table.base != "none" else [1], found) if found else {}

    def shifted(order: Order, by: int) -> Order:
        """A later base moves every rank along."""
        places = (ranks.index(each) + by for each in order["ranks"])
        return {**order, "ranks": [ranks[place % len(ranks)] for place in places]}

    return {base: [shifted(order, by) for order in found] for by, base in enumerate(ranks)}


def _order_from(table: PileTable, name: str, first: Card) -> Order | None:
    pile, in_suit, faces = [first], True, {*table.pack} - {cards.JOKER}
    while len(pile) < len(table.pack):
        fitting = [card for card in faces if fits(table, name, pile, card, table.ranks[0])]
        if not fitting:
            break
        if len({*map(rank, fitting)}) > 1:
            return None
        in_suit &= {*map(suit, fitting)} == {suit(first)}
        pile.append(fitting[0])
    return None if first == cards.JOKER else Order(ranks=[*map(rank, pile)], in_suit=in_suit)


def edited(rules: Rules, body: PositionBody) -> Position:
    """The editor's piles. Cards that are out of play are named where it can't matter how."""
    position = Position.empty(rules)
    position.base, position.passes = min(body.base, rules.deck.ranks), body.passes
    position.is_seed_assumed = position.shape.reshuffles
    for name, pile in body.piles.items():
        if name not in position.piles:
            raise UlamError(f"this game has no pile {clip(name)}")
        position.piles[name] = [*map(cards.parse, pile.cards)]
        if pile.down and position.shape.piles[name].shows in (Shows.SPREAD, Shows.SQUARED):
            position.hidden[name] = pile.down
    homes = position.shape.names[Kind.FOUNDATION]
    if not reads_suits(rules) or all(name in homes for name, _ in unknown_places(position)):
        for name in homes:
            _name_those_beneath(rules, position, name)
    for name in homes:
        if UNKNOWN in position.piles[name][:-1] and orders(rules, name):
            raise UlamError(
                f"the top of {name} doesn't tell the cards beneath it, so name those too"
            )
    left = unnamed_cards(position)
    is_whole = len(left) == sum(pile.count(UNKNOWN) for pile in position.piles.values())
    return completed(position, left) if is_whole and not unknown_places(position) else position


def _name_those_beneath(rules: Rules, position: Position, name: str) -> None:
    """From the top down, as a card's suit may depend on the one above it."""
    pile = position.piles[name]
    if UNKNOWN not in pile or pile[-1] == UNKNOWN:
        return
    table = table_of(rules) if isinstance(rules.layout, Groups) else None
    ways = (order["ranks"] for order in orders(rules, name).get(position.base, []))
    ranks = next((each for each in ways if each[len(pile) - 1 :][:1] == [rank(pile[-1])]), None)
    for at in reversed(range(len(pile) - 1)):
        fitting = (
            card
            for card in unnamed_cards(position)
            if ranks and rank(card) == ranks[at]
            if not table or follows_on(table, name, pile[at + 1], card, position.base)
        )
        if pile[at] == UNKNOWN and pile[at + 1] != UNKNOWN:
            pile[at] = next(fitting, UNKNOWN)

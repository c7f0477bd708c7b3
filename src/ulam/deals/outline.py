"""Does a position have the outline of its game, and which of its cards lie face down?"""

from operator import itemgetter

from ulam import cards
from ulam.cards import UNKNOWN, Card
from ulam.deals import group_outline
from ulam.deals.position import Position
from ulam.errors import UlamError
from ulam.rules.groups.building import suits_fit
from ulam.rules.groups.family import Groups
from ulam.rules.plain_shape import face_down_of
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import Kind, Takes
from ulam.rules.traits import keeps_its_outline


def _undealt(position: Position) -> int:
    return sum(map(len, position.of_kind(Kind.STOCK) + position.of_kind(Kind.WASTE)))


def most_passes(rules: Rules) -> int | None:
    """Through the stock, or deals of the layout. None if there is no limit."""
    passes = rules.gaps.deals or rules.stock.passes
    return passes if isinstance(passes, int) else None


def may_reshuffle(rules: Rules, position: Position) -> bool:
    """Is a shuffled redeal still to come?"""
    return position.shape.reshuffles and position.passes != most_passes(rules)


def check_opening(rules: Rules, position: Position) -> None:
    """While no card has gone home, a layout must still have this game's outline."""
    shape, in_stock = position.shape, _undealt(position)
    if in_stock > shape.stock:
        raise UlamError(f"a stock of {in_stock} cards, but {rules.name} has {shape.stock}")
    if rules.reserve.stacked and len(position.of_kind(Kind.RESERVE)[0]) > rules.reserve.size:
        raise UlamError(f"a longer reserve than the {rules.reserve.size} cards of {rules.name}")
    check_piles(rules, position)


def check_piles(rules: Rules, position: Position) -> None:
    if not can_arise(rules, position):
        sizes = " ".join(str(len(pile)) for pile in position.of_kind(Kind.TABLEAU))
        raise UlamError(
            f"piles of {sizes} cards can't arise in {rules.name}, "
            f"which deals {' '.join(map(str, position.shape.depths))}"
        )


def can_arise(rules: Rules, position: Position) -> bool:
    """Beneath what is built on it, does no pile hold more cards than were dealt to it?"""
    if isinstance(rules.layout, Groups):
        return group_outline.can_arise(table_of(rules), position)
    shape, piles = position.shape, position.of_kind(Kind.TABLEAU)
    if rules.stock.to == "tableau" and _undealt(position) < shape.stock:
        return True  # Dealt rows may cover anything.
    if not rules.layout and keeps_its_outline(rules):
        dealt = sorted(_unbuilt(rules, position.base, pile) for pile in piles)
    elif all(shape.piles[name].takes == Takes.NOTHING for name in shape.names[Kind.TABLEAU]):
        dealt = sorted(map(len, piles))
    else:
        return True
    return all(n <= max(1, most) for n, most in zip(dealt, sorted(shape.depths), strict=True))


def _unbuilt(rules: Rules, base: int, pile: list[Card]) -> int:
    """How many cards of a pile remain when those that may have been built on top are taken off."""
    height, ranks = len(pile), rules.deck.ranks
    while height > 1:
        upper, lower = pile[height - 1], pile[height - 2]
        descends = cards.rank(upper) % ranks + 1 == cards.rank(lower) != base
        fits = descends and suits_fit(rules.tableau.build, upper, lower)
        if not fits and (rules.tableau.hidden or UNKNOWN not in (upper, lower)):
            break
        height -= 1
    return height


def _hide_as_dealt(rules: Rules, position: Position) -> None:
    """The piles may be in another order than the game's."""
    names = sorted(position.shape.names[Kind.TABLEAU], key=lambda name: len(position.piles[name]))
    dealt = sorted(zip(position.shape.depths, face_down_of(rules), strict=True), key=itemgetter(0))
    counts = {name: min(down, depth - 1) for name, (depth, down) in zip(names, dealt, strict=True)}
    position.hidden = {name: counts[name] for name in position.piles if counts.get(name, 0) > 0}


def hide(rules: Rules, position: Position, face_down: list[list[bool]]) -> None:
    """Turn down the marked cards, and the unknown ones with all beneath them."""
    shape, piles = position.shape, position.of_kind(Kind.TABLEAU)
    marks = {mark for pile in face_down for mark in pile}
    sizes, depths = [*map(len, piles)], [*shape.depths]
    has_unknown = any(UNKNOWN in pile for pile in piles)
    as_dealt = sizes == depths if has_unknown else sorted(sizes) == sorted(depths)
    if len(marks) == 1 and as_dealt and len(position.piles.get(Kind.STOCK, ())) == shape.stock:
        _hide_as_dealt(rules, position)  # A new deal in one letter case, or in suit symbols.
        return
    for name, pile, flags in zip(shape.names[Kind.TABLEAU], piles, face_down, strict=True):
        if down := group_outline.marked(pile, flags, frozenset()):
            position.hidden[name] = down

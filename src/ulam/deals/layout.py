"""From a shuffled deck to the opening position."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache

from ulam import cards
from ulam.cards import Card
from ulam.deals.groups import lay_out_groups
from ulam.deals.position import Position, home_piles
from ulam.deals.rearranging import put_out_the_beaks_equals, rearrange
from ulam.deals.reshuffle import reshuffled, seed_from
from ulam.deals.shuffle import Dealer
from ulam.rules.groups.family import Groups, places_in_rows
from ulam.rules.plain_shape import face_down_of
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck
from ulam.rules.shape import shape_of, table_of
from ulam.rules.table import Kind, Place

STARTER: Place = ("starter", 0)


def by_suit(order: str) -> list[Card]:
    """A pack with these suits in turn, each from ace to king."""
    return [cards.card(rank, cards.parse_suit(suit)) for suit in order for rank in range(1, 14)]


def has_klondike_layout(rules: Rules) -> bool:
    shape = shape_of(rules)
    return shape.depths == (1, 2, 3, 4, 5, 6, 7) and shape.stock == 24 and rules.deck == Deck()


def stacked(piles: Iterable[int]) -> list[Place]:
    """The places that result when cards go to these tableau piles in turn."""
    heights: Counter[int] = Counter()
    found = []
    for pile in piles:
        found.append((f"T{pile + 1}", heights[pile]))
        heights[pile] += 1
    return found


def stock_places(rules: Rules) -> list[Place]:
    """In the order in which they are turned."""
    return [("S", height) for height in reversed(range(shape_of(rules).stock))]


def cell_places(rules: Rules) -> list[Place]:
    return [(name, 0) for name in shape_of(rules).names["C"][: rules.cells.filled]]


def reserve_places(rules: Rules) -> list[Place]:
    if rules.reserve.stacked:
        return [("R1", height) for height in range(rules.reserve.size)]
    return [(name, 0) for name in shape_of(rules).names["R"]]


@lru_cache(maxsize=256)
def places(rules: Rules, by_hand: bool) -> tuple[Place, ...]:
    """Where each card of the deck goes. Deal numbers rest on this, so it never changes.

    A perfect shuffle gives the piles' top cards first and the stock next, so that a kernel can
    stop dealing early. A poor shuffle is dealt by hand, in rows, as then the order matters.
    """
    shape = shape_of(rules)
    if isinstance(rules.layout, Groups) and by_hand:
        return places_in_rows(table_of(rules))
    if rules.layout:
        return shape.dealt
    piles = list(zip(shape.names["T"], shape.depths, strict=True))
    heights = range(max(shape.depths, default=0))
    rows = [(name, height) for height in heights for name, depth in piles if height < depth]
    others = cell_places(rules) + reserve_places(rules) + [STARTER] * shape.starter
    if by_hand:
        return (*rows, *others, *stock_places(rules))
    tops = [(name, depth - 1) for name, depth in piles if depth]
    return (*tops, *stock_places(rules), *(place for place in rows if place not in tops), *others)


@lru_cache(maxsize=256)
def _from_the_bottom(order: tuple[Place, ...]) -> list[tuple[str, int]]:
    """Each place's pile and turn in the deal, with lower places first."""
    return [(name, turn) for (name, _), turn in sorted((p, turn) for turn, p in enumerate(order))]


def pile_laid_on(rules: Rules, position: Position, index: int) -> str:
    """Where a laid-out card goes, once the earlier ones are in place."""
    shape = shape_of(rules)
    if shape.laid_on:
        return shape.laid_on[index]
    return next(n for n in home_piles(rules, shape.laid_out[index]) if not position.piles[n])


def lay_out(rules: Rules, deck: Sequence[Card], order: Sequence[Place]) -> Position:
    """Put out the laid-out cards, and deal the others to their places."""
    if isinstance(rules.layout, Groups):
        return lay_out_groups(rules, deck, order, range(len(deck)))
    shape, position, deck = shape_of(rules), Position.empty(rules), list(deck)
    piles = position.piles
    for index, card in enumerate(shape.laid_out):
        deck.remove(card)
        piles[pile_laid_on(rules, position, index)].append(card)
    if rules.foundations.beak:
        put_out_the_beaks_equals(rules, position, deck, order.index(("T1", 0)))
    for name, index in _from_the_bottom(tuple(order)):
        card = deck[index]
        if name == STARTER[0]:
            name = home_piles(rules, card)[0]
            position.base = cards.ACE if name == "H" else cards.rank(card)
        elif shape.taken_out and cards.rank(card) in shape.taken_out and name != Kind.STOCK:
            name = Kind.DISCARD
        piles[name].append(card)
    rearrange(rules, position)
    if rules.tableau.hidden:
        hide_as_dealt(rules, position)
    hide_covered_places(position)
    if shape.reshuffles:
        position.reshuffle_seed = seed_from(position)
    return position


def hide_covered_places(position: Position) -> None:
    for place in position.shape.piles.values():
        if place.face_down and any(map(position.piles.get, place.covered_by)):
            position.hidden[place.name] = 1
        elif place.face_down and place.kind == Kind.TABLEAU and len(position.piles[place.name]) > 1:
            position.hidden[place.name] = len(position.piles[place.name]) - 1


def hide_as_dealt(rules: Rules, position: Position) -> None:
    limits = zip(position.shape.names[Kind.TABLEAU], face_down_of(rules), strict=True)
    counts = {name: min(most, len(position.piles[name]) - 1) for name, most in limits}
    position.hidden = {name: count for name, count in counts.items() if count > 0}


def leaves_a_choice(rules: Rules) -> bool:
    """Are only some of the cards that fit laid out? A deck's order then doesn't fix the deal."""
    if not isinstance(rules.layout, Groups):
        return False
    table = table_of(rules)
    wanted = [each for pile in table.piles.values() for each in pile.dealing.laid_out]
    by_base = [each for each in wanted if each.from_base is not None]
    fitting = {card for each in wanted if each not in by_base for card in each.cards}
    is_spare = sum(card in fitting for card in table.pack) > len(wanted) - len(by_base)
    return is_spare or 0 < len(by_base) < rules.deck.suits * rules.deck.copies - 1


def deal(rules: Rules, dealer: Dealer, number: int) -> Position:
    pack, order = shape_of(rules).pack, places(rules, by_hand=dealer.riffles is not None)
    if isinstance(rules.layout, Groups) and not dealer.every_order:
        # Laying out the first of two equal cards would leave its twin deep in the deck too often.
        # So the choice is made apart from the shuffle: a face by lot, and then its first copy.
        numbers = dealer.deck(range(len(pack)), number)
        lots = {face: at for at, face in enumerate(reshuffled({*pack}, number, 0))}
        searched = sorted(range(len(pack)), key=lambda at: (lots[pack[numbers[at]]], numbers[at]))
        return lay_out_groups(rules, [pack[each] for each in numbers], order, searched)
    deck = dealer.deck(pack, number)
    if rules.layout:
        deck = rules.layout.arranged(rules, list(deck))
    return lay_out(rules, deck, order)

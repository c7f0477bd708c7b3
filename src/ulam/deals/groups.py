"""Deal a game whose piles are in groups. Deal numbers rest on this."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from ulam.cards import JOKER, Card, rank
from ulam.deals.position import Position
from ulam.deals.rearranging import sink
from ulam.deals.reshuffle import seed_from
from ulam.errors import UlamError
from ulam.rules.groups.building import ways_of
from ulam.rules.groups.table import PileTable
from ulam.rules.schema import Rules
from ulam.rules.shape import table_of
from ulam.rules.table import Kind, Place


def lay_out_groups(
    rules: Rules, deck: Sequence[Card], order: Sequence[Place], searched: Iterable[int]
) -> Position:
    """Put out the laid-out cards, and deal the others to the places of `order`.

    `searched` has the deck's indexes, in the order in which a card to lay out is looked for.
    """
    table, position = table_of(rules), Position.empty(rules)
    hand = _Hand(table, position, deck, searched)
    hand.lay_out(by_base=False)
    if table.base == "dealt":
        order = hand.put_out_the_base(order)
        hand.lay_out(by_base=True)
    elif table.base != "none":
        position.base = 0
    if table.deals_in_turn:
        hand.deal_in_turn(order)
    else:
        for (name, _), card in sorted(zip(order, hand.cards.values(), strict=True)):
            position.piles[name].append(card)
    for name, rule in table.piles.items():
        if rule.dealing.how == "kings-sink":
            sink(position.piles[name], table.ranks[-1])
    hide(table, position, table.piles)
    if position.shape.reshuffles:
        position.reshuffle_seed = seed_from(position)
    return position


def hide(table: PileTable, position: Position, names: Iterable[str]) -> None:
    """Turn down what these piles have face down when they are dealt."""
    for name in names:
        rule, size = table.piles[name], len(position.piles[name])
        down = [height + 1 for height in rule.dealing.face_down if height < size - 1]
        if rule.dealing.down_while_covered and any(map(position.piles.get, rule.covered_by)):
            down = [size] if size else []
        position.hidden.pop(name, None)
        if down:
            position.hidden[name] = max(down)


def fits(table: PileTable, name: str, pile: Sequence[Card], card: Card, base: int) -> bool:
    """Does the card go on these cards, by the rule of the pile with this name?"""
    taking = table.piles[name].taking
    if not pile:
        return card in taking.starts.at_base(base, table.ranks)
    is_next = not taking.sequence or taking.sequence[len(pile) :][:1] == (rank(card),)
    return is_next and len(pile) != taking.limit and follows_on(table, name, card, pile[-1], base)


def follows_on(table: PileTable, name: str, upper: Card, lower: Card, base: int) -> bool:
    return any(way.fits(upper, lower) for way in ways_of(table.piles[name].taking.build, base))


class _Hand:
    """The cards still to be dealt, by their index in the deck."""

    def __init__(
        self, table: PileTable, position: Position, deck: Sequence[Card], searched: Iterable[int]
    ) -> None:
        self.table, self.position, self.piles = table, position, position.piles
        self.cards, self.searched = dict(enumerate(deck)), list(searched)

    def lay_out(self, by_base: bool) -> None:
        for name, rule in self.table.piles.items():
            for wanted in rule.dealing.laid_out:
                if (wanted.from_base is not None) != by_base:
                    continue
                fitting = wanted.at_base(self.position.base, self.table.ranks)
                index = next((i for i in self.searched if self.cards.get(i) in fitting), None)
                if index is not None:
                    card = self.cards.pop(index)
                    self.piles[self._home(card, name) if by_base else name].append(card)
                elif not by_base:  # The base card itself may be the one that is wanted.
                    raise UlamError(f"the deck has too few cards of those laid out on {name}")

    def put_out_the_base(self, order: Sequence[Place]) -> list[Place]:
        """The card for the first place of the base's piles sets it. Gives the places left."""
        name, height = min((p for p in order if p[0] in self.table.base_piles), key=_from_the_first)
        takes_equals = any(
            wanted.from_base is not None
            for rule in self.table.piles.values()
            for wanted in rule.dealing.laid_out
        )
        # Where cards are laid out by the base, it must be known before any other is dealt.
        turn = 0 if takes_equals else order.index((name, height))
        indexes = [*self.cards][turn:] + [*self.cards][:turn]
        card = self.cards.pop(next(i for i in indexes if self.cards[i] != JOKER))
        self.position.base = rank(card)
        self.piles[self._home(card, name)].append(card)
        return [place for place in order if place != (name, height)]

    def _home(self, card: Card, name: str) -> str:
        """In place of a foundation, the one that this card starts and that plays the same."""
        if self.table.piles[name].kind != Kind.FOUNDATION:
            return name
        own, rules = self.table.piles[name].taking, self.table.piles
        homes = self.table.homes_for(card)
        alike = (n for n in homes if replace(rules[n].taking, starts=own.starts) == own)
        return next((n for n in alike if not self.piles[n] and self._fits(card, n)), name)

    def _fits(self, card: Card, name: str) -> bool:
        return fits(self.table, name, self.piles[name], card, self.position.base)

    def deal_in_turn(self, order: Sequence[Place]) -> None:
        """A card that goes home as it starts a pile is replaced, so places may stay empty."""
        cards = [*self.cards.values()][::-1]
        for name in [name for name, _ in order if name != Kind.STOCK]:
            how = self.table.piles[name].dealing.how
            while cards:
                card = cards.pop()
                homes = [n for n in self.table.homes_for(card) if self._fits(card, n)]
                homes = [n for n in homes if how == "home-if-able" or not self.piles[n]]
                is_home = bool(homes) and how.startswith("home")
                self.piles[homes[0] if is_home else name].append(card)
                if not is_home or how != "home-if-it-starts":
                    break
        if cards:
            self.piles[Kind.STOCK] = cards


def _from_the_first(place: Place) -> tuple[int, int]:
    name, height = place
    return height, int(name[1:] or 0)

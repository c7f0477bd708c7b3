"""The foundations of a game in groups, which a file may list in full or by their top cards."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice, pairwise

from ulam.cards import UNKNOWN, Card, code, rank
from ulam.deals.groups import fits, follows_on
from ulam.deals.position import Position
from ulam.deals.unknown import unnamed_cards
from ulam.errors import UlamError
from ulam.rules.groups.table import PileTable
from ulam.rules.table import Kind

Piles = dict[str, list[Card]]
EACH_IN_FULL = "List each foundation in full: as Foundation 1: AC 2D, or in JSON as a list."
_MOST_STEPS = 5000  # Of the search for the cards beneath the tops.


def free_cards(table: PileTable, name: str) -> int:
    """How many cards at the bottom of a pile may have come there whatever its rule says."""
    rule = table.piles[name]
    if name in table.dealt_to:
        return len(table.pack)
    return max(rule.dealing.size, rule.refill_cards * bool(rule.refill))


def misfit(table: PileTable, name: str, pile: Sequence[Card], base: int) -> Card | None:
    """The first card of a foundation or a hole that can't have been played to it."""
    if table.piles[name].taking.at_once == "any":
        return None  # A run keeps the order of the pile that it came from.
    if pile and _starts_at_the_base(table, name) and pile[0] != UNKNOWN and rank(pile[0]) != base:
        return pile[0]
    heights = range(free_cards(table, name), len(pile))
    known = (at for at in heights if UNKNOWN not in pile[max(0, at - 1) : at + 1])
    strays = (pile[at] for at in known if not fits(table, name, pile[:at], pile[at], base))
    return next(strays, None)


def _starts_at_the_base(table: PileTable, name: str) -> bool:
    """Is its bottom card the dealt base, or else one that started it at that rank?"""
    rule = table.piles[name]
    is_dealt_the_base = table.base == "dealt" and name == table.base_piles[0]
    is_only_one = rule.dealing.depth == free_cards(table, name) == 1 and not rule.refill
    return is_dealt_the_base and is_only_one and rule.taking.starts.from_base == 0


def fill_foundations(
    table: PileTable, position: Position, piles: list[list[Card]], base: int | None
) -> None:
    """Set them and the base. Every other pile is filled, but for the cards deep in a hole."""
    readings = []
    for each in _bases(table, position, base):
        position.base = each
        if (found := _reading(table, position, piles)) is not None:
            readings.append((each, found))
    if not readings:
        # The caller's checks name the fault.
        position.piles |= _as_listed(position, piles)
        position.base = base or _first_rank(table, position.piles) or position.base
        return
    if len(readings) > 1:
        raise UlamError("the foundations don't show their first rank, so give the base rank")
    position.base = readings[0][0]
    position.piles |= readings[0][1]


def _bases(table: PileTable, position: Position, given: int | None) -> Sequence[int]:
    if table.base == "none":
        return [position.base]
    if given:
        if given not in table.ranks:
            raise UlamError("the base is no rank of this deck")
        return [given]
    name = table.base_piles[0]
    rule, pile = table.piles[name], position.piles[name]
    if rule.kind == Kind.FOUNDATION:
        return table.ranks if table.base == "dealt" else (0, *table.ranks)
    if table.base != "dealt":
        return [_first_rank(table, position.piles)]
    height = len(rule.dealing.laid_out)
    stays = rule.giving.cards == "none" or rule.giving.keeps > height
    return [rank(pile[height])] if stays and len(pile) > height else table.ranks


def _first_rank(table: PileTable, piles: Piles) -> int:
    return next((rank(piles[name][0]) for name in table.base_piles if piles[name]), 0)


def _as_listed(position: Position, piles: list[list[Card]]) -> Piles:
    names = position.shape.names[Kind.FOUNDATION]
    if len(piles) > len(names):
        piles = [pile for pile in piles if pile]
    if len(piles) > len(names):
        raise UlamError(f"these cards make no {len(names)} foundations. {EACH_IN_FULL}")
    return dict(zip(names, piles, strict=False))


def _reading(table: PileTable, position: Position, piles: list[list[Card]]) -> Piles | None:
    """At the position's base: pile by pile, as all their cards, or as their tops."""
    names, listed = position.shape.names[Kind.FOUNDATION], [*chain(*piles)]
    room = len(table.pack) - sum(map(len, position.piles.values()))
    is_whole = len(listed) >= room or (position.shape.names[Kind.HOLE] and len(piles) == len(names))
    found: Piles | None = None
    if is_whole and len(piles) == len(names):
        found = dict(zip(names, piles, strict=True))
        if any(misfit(table, name, found[name], position.base) for name in names):
            found = None
    if found is None and len(listed) >= room:
        found = _sorted_out(table, position, listed)
    elif found is None and max(map(len, piles), default=0) <= 1:
        found = _Beneath(table, position, piles, room).find()
    return found if found is not None and _shows_the_base(table, position, found) else None


def _shows_the_base(table: PileTable, position: Position, found: Piles) -> bool:
    """Where it is set on the foundations, one of them starts with it."""
    piles = [found.get(name, []) for name in table.base_piles if name[0] == Kind.FOUNDATION]
    if not piles or any(table.piles[name].giving.cards != "none" for name in table.base_piles):
        return True
    if not position.base:
        return not any(piles)
    return any(rank(card) == position.base for pile in piles for card in pile[:1]) or any(
        table.piles[name].dealing.laid_out for name in table.base_piles
    )


def _sorted_out(table: PileTable, position: Position, cards: list[Card]) -> Piles | None:
    """Each card goes on the one before it if it fits there, and else wherever it does."""
    found: Piles = {name: [] for name in position.shape.names[Kind.FOUNDATION]}
    waiting, last = list(cards), list[str]()
    while waiting:
        before, waiting = waiting, []
        for card in before:
            homes = [name for name in (*last, *table.homes_for(card)) if name in found]
            last = [n for n in homes if fits(table, n, found[n], card, position.base)][:1]
            (found[last[0]] if last else waiting).append(card)
        if len(waiting) == len(before):
            return None
    return found


class _Beneath:
    """A search for the cards under each top, among those that the file leaves out."""

    def __init__(
        self, table: PileTable, position: Position, tops: list[list[Card]], room: int
    ) -> None:
        self.table, self.base, self.room = table, position.base, room
        self.names = position.shape.names[Kind.FOUNDATION]
        self.own = self.names if len(tops) == len(self.names) else ()
        self.tops = [(index, pile[0]) for index, pile in enumerate(tops) if pile]
        self.left = Counter(unnamed_cards(position)) - Counter(top for _, top in self.tops)
        self.is_exact = self.left.total() + len(self.tops) == room
        self.has_hole = bool(position.shape.names[Kind.HOLE])
        self.steps = 0

    def find(self) -> Piles | None:
        """With unknown cards in play, the tops must leave no doubt about which are home."""
        if not self.tops:
            return self._laid_out()
        if any(self.table.takes_any_order(name) for name in self.names) and self.room > len(
            self.tops
        ):
            return None
        found = [*islice(self._ways({}, self.tops), 1 if self.is_exact else 20)]
        if len({tuple(sorted(chain(*way.values()))) for way in found}) > 1:
            raise UlamError(f"these tops don't show which cards are home. {EACH_IN_FULL}")
        return found[0] if found else None

    def _laid_out(self) -> Piles | None:
        found: Piles = {name: [] for name in self.names}
        for name in self.names:
            for wanted in self.table.piles[name].dealing.laid_out:
                fitting = wanted.at_base(self.base, self.table.ranks) & {*+self.left}
                found[name] += sorted(fitting)[:1]
                self.left.subtract(sorted(fitting)[:1])
        return found if self._fills_the_room(found) else None

    def _fills_the_room(self, found: Piles) -> bool:
        return self.has_hole or sum(map(len, found.values())) == self.room

    def _ways(self, found: Piles, tops: list[tuple[int, Card]]) -> Iterator[Piles]:
        if not tops:
            yield from [found] * self._fills_the_room(found)
            return
        (index, top), tried = tops[0], set()
        for name in (*self.own[index : index + 1], *self.table.homes_for(top)):
            if name in self.names and name not in found and self.table.peers[name] not in tried:
                tried.add(self.table.peers[name])
                for pile in self._piles(name, [top]):
                    yield from self._ways(found | {name: pile}, tops[1:])

    def _piles(self, name: str, pile: list[Card]) -> Iterator[list[Card]]:
        """Those that end in these cards. While one is in use, its cards are not `left`."""
        self.steps += 1
        table, limit = self.table, self.table.piles[name].taking.limit
        if self.steps > _MOST_STEPS or 0 < limit < len(pile):
            return
        if self._may_start(name, pile[0]) and not misfit(table, name, pile, self.base):
            yield pile
        for card in self._beneath(name, pile[0]):
            self.left[card] -= 1
            yield from self._piles(name, [card, *pile])
            self.left[card] += 1

    def _may_start(self, name: str, card: Card) -> bool:
        table, dealing = self.table, self.table.piles[name].dealing
        if dealing.laid_out and card in dealing.laid_out[0].at_base(self.base, table.ranks):
            return True
        is_any = dealing.depth > 0 and name not in table.base_piles
        return is_any or fits(table, name, [], card, self.base)

    def _beneath(self, name: str, upper: Card) -> list[Card]:
        """Where suits don't matter and every card is named, one card of a rank is enough."""
        taking = self.table.piles[name].taking
        steps = {*pairwise(taking.sequence)}
        found = [
            card
            for card in +self.left
            if follows_on(self.table, name, upper, card, self.base)
            and (not steps or (rank(card), rank(upper)) in steps)
        ]
        if self.is_exact and all(suits == "any-suit" for suits, _ in taking.build.steps):
            return [*{rank(card): card for card in found}.values()]
        return found


def check_homes(table: PileTable, position: Position) -> None:
    for name in position.shape.names[Kind.FOUNDATION]:
        rule, pile = table.piles[name], position.piles[name]
        may_hide = rule.top_only or rule.dealing.face_down or rule.dealing.down_while_covered
        if UNKNOWN in pile and not may_hide:
            raise UlamError("a card on a foundation can't be unknown")
        if card := misfit(table, name, pile, position.base):
            raise UlamError(f"{code(card)} can't be on {name} with the cards before it")
        if rule.taking.at_once in ("all", "whole-pile") and 0 < len(pile) < rule.taking.limit:
            raise UlamError(f"{name} takes only a complete run, of {rule.taking.limit} cards")

"""The table of a game with piles, which the referee and the compiled rulebook both read.

Rules that play alike have equal tables, however they were written.
"""

from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Literal

from ulam.cards import JOKER, Card, rank, suit
from ulam.rules.card_sets import CardSet
from ulam.rules.groups.building import Build
from ulam.rules.table import HOME_KINDS, Kind

Names = tuple[str, ...]


@dataclass(frozen=True)
class Dealing:
    laid_out: tuple[CardSet, ...]  # One card of each, from the bottom.
    depth: int  # Cards dealt on those.
    face_down: frozenset[int]  # The heights dealt so. A top card turns up.
    down_while_covered: bool
    how: str  # The key `deal`.

    @property
    def size(self) -> int:
        return len(self.laid_out) + self.depth

    @cached_property
    def face_up_between(self) -> frozenset[int]:
        """The heights that show, though a face-down card lies above them."""
        return frozenset(range(max(self.face_down, default=0))) - self.face_down


@dataclass(frozen=True)
class Taking:
    starts: CardSet
    starts_from: frozenset[str]
    starts_after: Names
    starts_beside: Names
    starts_singly: bool
    build: Build
    # Of the ways to build, only the one that the first of these with two cards began with.
    bound_by: Names
    sequence: tuple[int, ...]  # The rank at each height. A pile that strays from it takes nothing.
    follows: Names
    only: frozenset[Card]
    limit: int  # Or 0 for none.
    at_once: Literal["any", "one", "all", "whole-pile"]
    sources: frozenset[str]
    first_pass_sources: frozenset[str] | None  # In place of `sources` and `starts_from`.
    after: Names


@dataclass(frozen=True)
class Giving:
    cards: Literal["top", "runs", "whole-pile", "top-or-whole-pile", "none"]
    runs: str  # A run is built in one of the pile's own ways, and its suits also fit this.
    keeps: int
    after: Names


@dataclass(frozen=True)
class PileRule:
    kind: Kind
    dealing: Dealing
    taking: Taking
    giving: Giving
    top_only: bool  # All but its top card are face down, however many there are.
    shows_backs: bool  # So is its top card.
    covered_by: Names
    refill: Names
    refill_cards: int
    ends: Literal["empty", "full", "in-order", "any"]
    complete: int  # The cards in a pile that is full or in order.

    @property
    def takes_cards(self) -> bool:
        """From the player."""
        return bool(self.taking.build.steps or self.taking.starts.cards)


@dataclass(frozen=True)
class Redeal:
    """What a tap does once the stock is empty."""

    gathers: Names  # In the order in which their cards come out again.
    how: Literal["turned-over", "in-order", "shuffled", "rotated"]
    lays: Names  # The pile that gets each card. Those left over make the stock.
    in_packets: bool  # The first card that a pile gets stays on top.


@dataclass(frozen=True)
class StockRule:
    size: int
    onto: tuple[Names, ...]  # By pass, the last for all later ones: the piles that a tap deals to.
    draws: tuple[int, ...]  # By pass, likewise: the cards that each of them gets.
    passes: int | None  # None for any number.
    plays: bool
    batch: int
    needs_full_piles: bool
    skips_spaces: bool
    uncovers: bool
    may_remain: bool
    redeal: Redeal | None

    def onto_in(self, passes: int) -> Names:
        return self.onto[min(passes, len(self.onto)) - 1]

    def draw_in(self, passes: int) -> int:
        return self.draws[min(passes, len(self.draws)) - 1]

    @property
    def turns_the_waste_over(self) -> bool:
        """Is the redeal one move, from the waste to the stock?"""
        return self.redeal == Redeal((Kind.WASTE,), "turned-over", (), False)


@dataclass(frozen=True)
class PileTable:
    pack: tuple[Card, ...]
    ranks: tuple[int, ...]  # Those in the pack, from the ace.
    piles: dict[str, PileRule]  # All but the stock.
    stock: StockRule | None
    base: Literal["none", "dealt", "chosen", "chosen-first"]
    base_piles: Names  # The first card that is dealt or played to one of these sets the base.

    @property
    def deals_in_turn(self) -> bool:
        """Does a card's place depend on those dealt before it?"""
        return any(pile.dealing.how.startswith("home") for pile in self.piles.values())

    @cached_property
    def dealt_to(self) -> frozenset[str]:
        """The piles that get cards from a tap or a redeal, whatever they hold."""
        redeal = self.stock and self.stock.redeal
        again = (redeal.gathers if redeal.how == "rotated" else redeal.lays) if redeal else ()
        return frozenset(again).union(*(self.stock.onto if self.stock else ()))

    @cached_property
    def dealt_from(self) -> frozenset[str]:
        """The piles that lose cards to a refill or a redeal."""
        gathered = self.stock.redeal.gathers if self.stock and self.stock.redeal else ()
        return frozenset(gathered).union(*(pile.refill for pile in self.piles.values()))

    @cached_property
    def waited_for(self) -> frozenset[str]:
        """The piles whose being empty allows some move."""
        return frozenset().union(
            *(
                pile.taking.after + pile.taking.starts_after + pile.giving.after + pile.covered_by
                for pile in self.piles.values()
            )
        )

    @cached_property
    def looked_at(self) -> frozenset[str]:
        """The piles whose cards allow some move."""
        takings = [pile.taking for pile in self.piles.values()]
        return frozenset().union(*(t.starts_beside + t.follows + t.bound_by for t in takings))

    @cached_property
    def counted_passes(self) -> int:
        """Any pass after this one is just like it."""
        if not (stock := self.stock):
            return 1
        firsts = any(pile.taking.first_pass_sources is not None for pile in self.piles.values())
        return stock.passes or max(len(stock.onto), len(stock.draws), 1 + firsts)

    @cached_property
    def turns_freely(self) -> bool:
        """May the stock be turned to one waste at any time, and does that change nothing else?"""
        stock, piles, both = self.stock, self.piles.values(), {Kind.WASTE, Kind.STOCK}
        if not stock or stock.onto != ((Kind.WASTE,),) or len(stock.draws) > 1 or stock.batch:
            return False
        waste = self.piles[Kind.WASTE]
        return not (
            (stock.redeal and not stock.turns_the_waste_over)
            or (waste.taking.limit or waste.refill or waste.top_only)
            or self.base == "chosen-first"
            or both & (self.waited_for | self.looked_at)
            or any(pile.taking.first_pass_sources is not None for pile in piles)
            or any(len(both.intersection(pile.refill)) == 1 for pile in piles)
        )

    @cached_property
    def peers(self) -> dict[str, int]:
        """Equal numbers for piles that play alike, and that no pile's rule tells apart.

        The stock may still deal to them, and gather them, in an order.
        """
        lists = {frozenset(names) for pile in self.piles.values() for names in _lists_in(pile)}
        lists.add(frozenset(self.base_piles if self.base != "dealt" else ()))
        in_order = {name for pile in self.piles.values() for name in pile.refill}
        numbers: dict[object, int] = {}
        return {
            name: numbers.setdefault(
                (
                    _in_play(name, pile),
                    name * (name in in_order),
                    *(name in each for each in lists),
                ),
                len(numbers),
            )
            for name, pile in self.piles.items()
        }

    def is_single(self, name: str) -> bool:
        """Does the pile never hold a second card?"""
        rule, taking = self.piles[name], self.piles[name].taking
        takes_more = taking.limit != 1 and (taking.build.steps or taking.starts.cards)
        is_dealt_more = rule.dealing.size > 1 or rule.refill_cards > 1 or name in self.dealt_to
        return not (takes_more or is_dealt_more)

    def takes_any_order(self, name: str) -> bool:
        """Does the pile's top card say nothing of those beneath it?"""
        taking = self.piles[name].taking
        return not taking.sequence and any(step == "any" for _, step in taking.build.steps)

    @cached_property
    def equals(self) -> dict[str, int]:
        """As `peers`, but a pile that the stock deals to or gathers has a number of its own."""
        dealt, count = self.dealt_to | self.dealt_from, len(self.piles)
        peers = enumerate(self.peers.items())
        return {name: count + i if name in dealt else number for i, (name, number) in peers}

    def homes_for(self, card: Card) -> Names:
        """Every foundation and hole, but first the place that is kept for this card's suit."""
        homes = [name for name, pile in self.piles.items() if pile.kind in HOME_KINDS]
        if card == JOKER or not homes:
            return tuple(homes)
        suits, order = self._suits, self.piles[homes[0]].taking.build.order
        row = next((i for i, ranks in enumerate(order) if rank(card) in ranks), 0)
        in_row = len(homes) // max(len(order), 1)
        own = homes[row * in_row : (row + 1) * in_row][suits.index(suit(card)) :: len(suits)]
        return tuple(dict.fromkeys(own + homes))

    @cached_property
    def _suits(self) -> list[int]:
        return sorted({suit(card) for card in self.pack if card != JOKER})


def has_only(rule: PileRule | Taking | Giving | StockRule, names: str) -> bool:
    """Are all its other fields unset? So a search declines any rule that it doesn't know."""
    return not any(
        getattr(rule, each.name) for each in fields(rule) if each.name not in names.split()
    )


def moves_freely(pile: PileRule, givers: set[str]) -> bool:
    """Does it give and take by its own cards alone, and take from all of these piles?"""
    taking = pile.taking
    return (
        has_only(pile, "kind dealing taking giving top_only refill refill_cards ends complete")
        and has_only(pile.giving, "cards runs")
        and has_only(taking, "starts starts_from build only limit at_once sources")
        and taking.first_pass_sources is None
        and givers <= taking.sources & (givers if pile.refill else taking.starts_from)
    )


def _lists_in(pile: PileRule) -> list[Names | frozenset[str]]:
    taking = pile.taking
    waits = taking.starts_after, taking.starts_beside, taking.after, pile.giving.after
    sources = taking.sources, taking.starts_from, taking.first_pass_sources or ()
    bound_by = taking.bound_by if len(taking.bound_by) > 1 else ()
    return [*waits, *sources, bound_by, taking.follows, pile.covered_by]


def _in_play(name: str, pile: PileRule) -> object:
    """All of its rule that still matters once the cards are dealt."""
    is_bound_alone = pile.taking.bound_by == (name,)
    taking = replace(pile.taking, bound_by=("",)) if is_bound_alone else pile.taking
    dealing = pile.dealing.face_up_between, pile.dealing.down_while_covered
    return replace(pile, dealing=dealing, taking=taking)  # type: ignore[arg-type]

"""The referee of games with piles. It reads nothing of the rules but their table."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import pairwise

from ulam.cards import JOKER, Card, pretty, rank
from ulam.deals.position import Position
from ulam.referee.moves import Move
from ulam.referee.stock import StockReferee
from ulam.rules.groups.building import Way, suits_fit, ways_of
from ulam.rules.groups.phrases import RUNS
from ulam.rules.groups.table import Names
from ulam.rules.schema import Rules
from ulam.rules.table import HOME_KINDS, Gives, Kind


class PileReferee(StockReferee):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._takers = [
            name
            for name, rule in self.rule.items()
            if rule.kind not in HOME_KINDS and rule.takes_cards
        ]
        self._builder = next((n for n in self._takers if self.rule[n].taking.build.steps), None)
        self._starters = cache(self._starters)  # type: ignore[method-assign]
        self._ranks_on = cache(self._ranks_on)  # type: ignore[method-assign]
        self._homes_for = cache(self.piles.homes_for)

    def is_won(self, position: Position) -> bool:
        if self.stock and not self.stock.may_remain and _holds_more_than_jokers(position, "S"):
            return False
        return all(self._is_done(position, name) for name in self.rule)

    def _is_done(self, position: Position, name: str) -> bool:
        ends = self.rule[name].ends
        if ends == "any" or (ends != "full" and not _holds_more_than_jokers(position, name)):
            return True
        return ends != "empty" and self._is_complete(position, name)

    def _is_complete(self, position: Position, name: str) -> bool:
        rule, pile = self.rule[name], position.piles[name]
        if len(pile) != rule.complete or not self._keeps_to_its_sequence(position, name):
            return False
        is_open = name not in position.hidden
        is_in_order = self._is_built(position, name, pile) and self.is_run(position, name, pile)
        return rule.ends == "full" or (is_open and is_in_order)

    def cards_home(self, position: Position) -> int:
        """Those of the foundations and of complete piles. A win counts every card."""
        if self.is_won(position):
            return len(self.shape.pack)
        return sum(len(position.piles[n]) for n in self.rule if self._lies_home(position, n))

    def _lies_home(self, position: Position, name: str) -> bool:
        if not (rule := self.rule.get(name)):
            return False
        if rule.kind in HOME_KINDS and self._keeps_to_its_sequence(position, name):
            return True
        return rule.ends in ("full", "in-order") and self._is_complete(position, name)

    def apply(self, position: Position, move: Move) -> None:
        super().apply(position, move)
        if not position.base and move.target in self.piles.base_piles:
            position.base = rank(move.cards[0])

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        return self._why_not_give(position, move) or self._why_not_take(position, move)

    def _why_not_give(self, position: Position, move: Move) -> str | None:
        cards, source, target, _ = move
        if self.waits_for_a_base(position) and target not in self.piles.base_piles:
            return "the first move must choose the base"
        if source == Kind.STOCK:
            return None
        if self.is_in_a_batch(position):
            return "the stock's cards must first be placed"
        giving, pile = self.rule[source].giving, position.piles[source]
        if waiting := _first_full(position, giving.after):
            return f"{source} gives no card until {waiting} is empty"
        if len(pile) - len(cards) < giving.keeps:
            return f"{pretty(cards[0])} stays on {source}"
        at_once = self.rule[target].taking.at_once
        if at_once != "any" or (len(cards) == 1 and giving.cards != "whole-pile"):
            return None  # The taker's own rule says how many, and in what order.
        if giving.cards == "top":
            return "cards move one at a time"
        if giving.cards.endswith("whole-pile") and len(cards) < len(pile):
            return "only a whole pile moves as one"
        if self.is_run(position, source, cards):
            return None
        if self._is_built(position, source, cards):
            return f"only a run {RUNS[giving.runs]} moves as one"
        return "the cards are not a built run"

    def is_run(self, position: Position, name: str, cards: Sequence[Card]) -> bool:
        runs = self.rule[name].giving.runs
        if runs == "loose":
            return True
        pairs = (pair for pair in pairwise(cards) if JOKER not in pair)
        suits = runs == "built" or all(suits_fit(runs, upper, lower) for lower, upper in pairs)
        return suits and self._is_built(position, name, cards)

    def _is_built(self, position: Position, name: str, cards: Sequence[Card]) -> bool:
        """In any one of the pile's ways."""
        return len(cards) < 2 or any(
            all(way.fits(upper, lower) for lower, upper in pairwise(cards))
            for way in ways_of(self.rule[name].taking.build, position.base)
        )

    def _why_not_take(self, position: Position, move: Move) -> str | None:
        cards, source, target, _ = move
        taking, pile = self.rule[target].taking, position.piles[target]
        sources = taking.sources if pile else taking.starts_from
        if position.passes == 1 and taking.first_pass_sources is not None:
            sources = taking.first_pass_sources
        if waiting := _first_full(position, taking.after + self.rule[target].covered_by):
            return f"{target} takes no card until {waiting} is empty"
        if source not in sources:
            is_space = not pile and source in taking.sources
            return (
                f"no card from {source} {'fills the space at' if is_space else 'goes to'} {target}"
            )
        if reason := self._why_not_so_many(position, move):
            return reason
        if stray := [card for card in cards if card not in taking.only]:
            return f"{target} never takes {pretty(stray[0])}"
        for name in taking.follows:
            if rank(cards[0]) not in map(rank, position.piles[name]):
                return f"{pretty(cards[0])} must wait for its rank to reach {name}"
        if taking.sequence and not self._is_in_sequence(position, target, [*pile, *cards]):
            return f"{pretty(cards[0])} can't go on {target}"
        if not pile:
            return self._why_not_start(position, move)
        if self._goes_on(position, cards[0], target):
            return None
        is_home = self.rule[target].kind in HOME_KINDS
        return f"{pretty(cards[0])} can't go on {target if is_home else pretty(pile[-1])}"

    def _why_not_so_many(self, position: Position, move: Move) -> str | None:
        cards, source, target, _ = move
        taking, pile = self.rule[target].taking, position.piles[target]
        if taking.at_once in ("all", "whole-pile"):
            if pile or len(cards) != taking.limit or not self._is_built(position, target, cards):
                return f"{target} takes only a complete run, while it is empty"
            if taking.at_once == "whole-pile" and len(position.piles[source]) > len(cards):
                return "a complete run leaves only when it is the whole pile"
        if len(cards) > 1 and (taking.at_once == "one" or (taking.starts_singly and not pile)):
            return f"{target} takes one card at a time"
        if 0 < taking.limit < len(pile) + len(cards):
            is_full = len(pile) >= taking.limit
            return f"{target} is full" if is_full else f"a pile holds at most {taking.limit} cards"
        return None

    def _why_not_start(self, position: Position, move: Move) -> str | None:
        card, target = move.cards[0], move.target
        taking = self.rule[target].taking
        if not taking.starts.cards:
            return "a space is never filled" if taking.build.steps else f"no card moves to {target}"
        if card not in self._starters(target, position.base):
            is_home = self.rule[target].kind in HOME_KINDS
            return f"{pretty(card)} can't {f'go on {target}' if is_home else 'fill a space'}"
        if waiting := _first_full(position, taking.starts_after):
            return f"{target} is not started until {waiting} is empty"
        if missing := [name for name in taking.starts_beside if not position.piles[name]]:
            return f"{target} is not started before {missing[0]}"
        return None

    def _starters(self, name: str, base: int) -> frozenset[Card]:
        if not base and name not in self.piles.base_piles:
            starts = self.rule[name].taking.starts
            return starts.cards if starts.from_base is None else frozenset()
        return self.rule[name].taking.starts.at_base(base, self.piles.ranks)

    def _goes_on(self, position: Position, card: Card, name: str) -> bool:
        top = position.piles[name][-1]
        return any(way.fits(card, top) for way in self._ways_left(position, name))

    def _ways_left(self, position: Position, name: str) -> Sequence[Way]:
        taking = self.rule[name].taking
        ways = ways_of(taking.build, position.base)
        for pile in map(position.piles.__getitem__, taking.bound_by):
            if len(pile) > 1:
                return [way for way in ways if way.fits(pile[1], pile[0])]
        return ways

    def _keeps_to_its_sequence(self, position: Position, name: str) -> bool:
        pile = position.piles[name]
        return not self.rule[name].taking.sequence or self._is_in_sequence(position, name, pile)

    def _is_in_sequence(self, position: Position, name: str, cards: Sequence[Card]) -> bool:
        ranks = self.rule[name].taking.sequence[: len(cards)]
        return tuple(map(rank, cards)) == ranks and self._is_built(position, name, cards)

    def builds_on(self, position: Position, upper: Card, lower: Card) -> bool:
        """On the first pile in play that is built on."""
        return bool(self._builder and self._is_built(position, self._builder, (lower, upper)))

    def goes_singly(self, source: str, target: str) -> bool:
        return (
            source != target
            and self.table[source].kind == self.table[target].kind == Kind.TABLEAU
            and self.rule[source].giving.cards == "top"
            and self.rule[target].taking.at_once in ("any", "one")
        )

    def is_a_space(self, position: Position, name: str) -> bool:
        rule = self.rule[name]
        is_open = not (position.piles[name] or rule.refill or rule.taking.after)
        return is_open and self._starters(name, position.base).issuperset(self.shape.pack)

    def foundation_for(self, position: Position, card: Card) -> str:
        """The foundation that takes this card if any does, by preference one of its own suit."""
        homes = self._homes_for(card)
        fitting = (name for name in homes if self._may_take(position, card, name))
        return next(fitting, homes[0] if homes else Kind.FOUNDATION)

    def would_take(self, position: Position, name: str, card: Card) -> bool:
        taking, piles = self.rule[name].taking, position.piles
        return (
            self._may_take(position, card, name)
            and card in taking.only
            and all(rank(card) in map(rank, piles[each]) for each in taking.follows)
            and (not taking.sequence or self._is_in_sequence(position, name, [*piles[name], card]))
        )

    def _may_take(self, position: Position, card: Card, name: str) -> bool:
        """By its top card or its space, whatever else the rules ask."""
        pile, taking = position.piles[name], self.rule[name].taking
        if not pile:
            return card in self._starters(name, position.base)
        return len(pile) != taking.limit and self._goes_on(position, card, name)

    def _plays(self, position: Position) -> Iterator[Move]:
        """Equal foundations count as one."""
        takers: defaultdict[int, list[str]] = defaultdict(list)
        for name in self._homes + self._takers:
            for each in self._ranks_wanted(position, name):
                takers[each].append(name)
        for source in self.free_tops(position):
            pile, face_up = position.piles[source], 1
            if self.table[source].gives == Gives.GROUPS:
                face_up = len(pile) - position.hidden.get(source, 0)
            for count in range(1, face_up + 1):
                card, homes = pile[-count], dict[object, str]()
                fitting = [n for n in takers[rank(card)] if self._may_take(position, card, n)]
                for name in self._homes_for(card) if fitting else ():
                    if name in fitting and name != source:
                        homes.setdefault((self.piles.equals[name], *position.piles[name]), name)
                for name in (*homes.values(), *(n for n in fitting if n[0] not in HOME_KINDS)):
                    yield Move(tuple(pile[-count:]), source, name)

    def _ranks_wanted(self, position: Position, name: str) -> frozenset[int]:
        """At least those that it may take, which spares asking about each card."""
        pile = position.piles[name]
        return self._ranks_on(name, position.base, pile[-1] if pile else None)

    def _ranks_on(self, name: str, base: int, top: Card | None) -> frozenset[int]:
        if top is None:
            return frozenset(map(rank, self._starters(name, base)))
        ranks = {rank(JOKER)}
        for way in ways_of(self.rule[name].taking.build, base):
            is_open = way.ranks is None or top == JOKER
            ranks |= {r for r in self.piles.ranks if is_open or (r, rank(top)) in (way.ranks or ())}
        return frozenset(ranks)


def _first_full(position: Position, names: Names) -> str | None:
    return next((name for name in names if position.piles[name]), None)


def _holds_more_than_jokers(position: Position, name: str) -> bool:
    pile = position.piles[name]
    return len(pile) > pile.count(JOKER)

"""The test of whether a file's deals were shuffled fairly."""

from array import array
from collections import Counter
from collections.abc import Sequence
from typing import Any

from ulam import cards
from ulam.cards import Card
from ulam.deals.layout import STARTER, lay_out, places
from ulam.deals.position import Position
from ulam.deals.shuffle import Dealer
from ulam.rules.catalogue import Game
from ulam.rules.function import GameFunction
from ulam.rules.groups.family import Groups
from ulam.rules.shape import has_piles, shape_of, table_of
from ulam.rules.table import Kind

GAP = 0  # Stands for a card that was taken out as it was dealt.
_TRIAL_DEALS = 50


class Orders:
    """Each deal as the order in which its cards were dealt, while they all have one."""

    def __init__(self, game: Game) -> None:
        self._game, self._cards, self._deals = game, array("i"), 0
        self._pack: list[Card] = []
        self._as_decks = True
        self._obstacle: str | None = None

    def add(self, position: Position | None, deck: Sequence[Card] | None) -> None:
        self._deals += 1
        if self._deals == 1:
            self._as_decks = bool(deck)
            self._pack = sorted(deck or self._fair_pack())
        if self._obstacle:
            return
        order = deck if self._as_decks or not position else self._order_of(position)
        if order and sorted(order) == self._pack:
            self._cards.extend(order)
        elif self._as_decks:
            self._obstacle = f"deal {self._deals:,} is not a deck order like the first"
        else:
            self._obstacle = f"deal {self._deals:,} is not an opening position"

    def _fair_pack(self) -> list[Card]:
        """The cards of an opening, if each lies where the shuffle put it."""
        rules = self._game
        assert not isinstance(rules, GameFunction)
        shape, packs = shape_of(rules), set[tuple[Card, ...]]()
        for number in range(1, _TRIAL_DEALS):
            deck = list(Dealer().deck(shape.pack, number))
            dealt = rules.layout.arranged(rules, list(deck)) if rules.layout else deck
            order = self._order_of(lay_out(rules, dealt, places(rules, by_hand=True)))
            in_groups = (Counter(deck) - Counter(order)).elements()
            for card in in_groups if isinstance(rules.layout, Groups) else shape.laid_out:
                deck.remove(card)
            packs.add(tuple(sorted(order)))
            if order != [*map(self._or_gap, deck)] or len(packs) > 1:
                self._obstacle = (
                    f"{rules.name} moves some cards as they are dealt. Give the deals as deck "
                    "orders, one to a line."
                )
        return order

    def _or_gap(self, card: Card) -> Card:
        assert not isinstance(self._game, GameFunction)
        return GAP if cards.rank(card) in shape_of(self._game).taken_out else card

    def _order_of(self, position: Position) -> list[Card]:
        assert not isinstance(self._game, GameFunction)
        piles, order = position.piles, []
        base_piles = table_of(self._game).base_piles if has_piles(self._game) else ()
        for name, height in places(self._game, by_hand=True):
            if name == STARTER[0]:
                homes = position.of_kind(Kind.FOUNDATION) + position.of_kind(Kind.HOLE)
                order.append(next((pile[0] for pile in homes if pile), GAP))
            elif name in base_piles and sum(len(piles[each]) for each in base_piles) == 1:
                order.append(next(card for each in base_piles for card in piles[each]))
            else:
                order.append(piles[name][height] if height < len(piles[name]) else GAP)
        return [*map(self._or_gap, order)] if position.shape.taken_out else order

    def verdict(self) -> dict[str, Any]:
        import numpy as np

        from ulam.stats import fairness

        found = {"verdict": "untested", "p_value": None, "level": fairness.LEVEL}
        found |= {"deals": self._deals, "tests": None}
        if self._obstacle:
            return found | {"reason": self._obstacle}
        if self._deals < fairness.LEAST_DEALS:
            return found | {"reason": f"the test needs {fairness.LEAST_DEALS} deals or more"}
        if not fairness.LEAST_CARDS <= len(self._pack) <= fairness.MOST_CARDS:
            sizes = f"{fairness.LEAST_CARDS} to {fairness.MOST_CARDS:,}"
            return found | {"reason": f"the test is for decks of {sizes} cards"}
        findings = fairness.examine(np.asarray(self._cards).reshape(self._deals, -1))
        p_value = fairness.p_value_of(findings)
        worst = min(findings, key=lambda name: findings[name].p_value)
        is_unfair = p_value < fairness.LEVEL
        return found | {
            "verdict": "unfair" if is_unfair else "consistent",
            "p_value": p_value,
            "tests": {name: each.p_value for name, each in findings.items()},
            "reason": self._in_words(worst, *findings[worst][1:]) if is_unfair else None,
        }

    def _in_words(self, test: str, seen: int, expected: float, cell: tuple[int, int]) -> str:
        def named(card: Card) -> str:
            return "a gap" if card == GAP else cards.pretty(card)

        if test == "repeats":
            return f"{seen:,} of the deals {'repeat' if seen > 1 else 'repeats'} an earlier one"
        times = f"in {seen:,} of the deals, where a fair shuffle gives about {expected:,.0f}"
        if test == "neighbours":
            return (
                f"cards keep their neighbours. {named(cell[1])} follows {named(cell[0])} {times}."
            )
        place = f"card {cell[1] + 1}" + " of the layout" * (not self._as_decks)
        return f"cards favour some places. {named(cell[0])} is {place} {times}."

"""Which moves are legal, and what they do."""

from collections.abc import Iterable, Iterator
from functools import cache, lru_cache, partial
from itertools import pairwise
from typing import Any, NamedTuple

from ulam.cards import Card, code, pretty, rank, suit
from ulam.deals.position import Position, home_piles
from ulam.errors import IllegalMove
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of, suits_fit


class Move(NamedTuple):
    cards: tuple[Card, ...]  # Bottom first, as they lie after the move.
    source: str
    target: str

    def to_dict(self) -> dict[str, Any]:
        return {"cards": [*map(code, self.cards)], "from": self.source, "to": self.target}


class Referee:
    def __init__(self, rules: Rules) -> None:
        self.rules = rules
        shape = shape_of(rules)
        self.names = shape.names
        self._first_ranks = {ranks[0] for ranks in shape.sequences}
        self._rank_before = {s[i]: s[i - 1] for s in shape.sequences for i in range(len(s))}
        self._homes = cache(partial(home_piles, rules))
        self._may_force = rules.stock.to == "tableau" or "then" in rules.tableau.spaces

    def is_won(self, position: Position) -> bool:
        return not any(pile for name, pile in position.piles.items() if name[0] not in "FH")

    def play(self, position: Position, move: Move) -> None:
        """Make a move, or raise IllegalMove with the reason."""
        if reason := self.why_not(position, move):
            raise IllegalMove(reason)
        self.apply(position, move)

    def apply(self, position: Position, move: Move) -> None:
        """Make a move without judging it."""
        cards, source, target = move
        left = position.piles[source]
        del left[-len(cards) :]
        position.piles[target] += cards
        if source == "S":
            if target == "W":
                position.covered = False
            elif self.rules.stock.to == "tableau":
                position.dealing = (position.dealing + 1) % len(self.names["T"]) if left else 0
        elif source == "W":
            position.covered = bool(left) and not self.rules.waste.uncovers
            position.passes += target == "S"
        elif position.hidden.get(source) == len(left):
            position.hidden[source] -= 1
            if not position.hidden[source]:
                del position.hidden[source]

    def replay(self, start: Position, moves: Iterable[Move]) -> Position:
        position = start.copy()
        for move in moves:
            self.play(position, move)
        return position

    def legal_moves(self, position: Position) -> list[Move]:
        return [move for move in self._candidates(position) if not self.why_not(position, move)]

    def stock_move(self, position: Position) -> Move | None:
        """What a tap on the stock does, whether or not the rules allow it now."""
        stock, to = position.piles.get("S"), self.rules.stock.to
        if stock and to == "waste":
            return Move(tuple(stock[: -self.rules.stock.draw - 1 : -1]), "S", "W")
        if stock:
            return Move((stock[-1],), "S", "H" if to == "hole" else f"T{position.dealing + 1}")
        waste = position.piles.get("W")
        return Move(tuple(waste[::-1]), "W", "S") if waste else None

    def forced_move(self, position: Position) -> Move | None:
        """The rest of a row being dealt, or the refill of a space, comes before all else."""
        if position.dealing:
            return self.stock_move(position)
        spaces, piles = self.rules.tableau.spaces, position.piles
        refills = "WS" if spaces == "waste-then-stock" else ["R1"] * spaces.startswith("reserve")
        source = next((name for name in refills if piles[name]), None)
        space = source and next((name for name in self.names["T"] if not piles[name]), None)
        return Move((piles[source][-1],), source, space) if source and space else None

    def why_not(self, position: Position, move: Move) -> str | None:
        """The rule that forbids a move, or None if it is legal."""
        cards, source, target = move
        piles = position.piles
        if source not in piles or target not in piles:
            return f"this game has no pile {target if source in piles else source}"
        if source == target or not cards:
            return "nothing moves"
        if self._may_force and (forced := self.forced_move(position)):
            any_space = not position.dealing and target[0] == "T" and not piles[target]
            if move == forced or (any_space and move[:2] == forced[:2]):
                return None
            return (
                f"{pretty(forced.cards[0])} must first go from {forced.source} to {forced.target}"
            )
        if source == "S" or target == "S":
            return self._why_not_stock(position, move)
        return self._why_not_lift(position, move) or self._why_not_place(position, move)

    def _why_not_stock(self, position: Position, move: Move) -> str | None:
        stock, expected = self.rules.stock, self.stock_move(position)
        if expected is None:
            return "the stock is empty"
        if move != expected:
            shown = " ".join(map(pretty, expected.cards))
            return f"the stock's next move is {shown} from {expected.source} to {expected.target}"
        if move.target == "S" and stock.passes != "unlimited" and position.passes >= stock.passes:
            return "no pass through the stock is left"
        piles = position.of_kind("T") if stock.needs_full_piles else []
        # With fewer cards than piles the rule could never be met, so it lapses.
        if not all(piles) and sum(map(len, piles)) >= len(piles):
            return "no row is dealt while a pile is empty"
        return None

    def _why_not_lift(self, position: Position, move: Move) -> str | None:
        cards, source, target = move
        pile, kind = position.piles[source], source[0]
        if tuple(pile[-len(cards) :]) != cards:
            return f"{' '.join(map(pretty, cards))} is not on top of {source}"
        if kind == "H" or (kind == "F" and not self.rules.foundations.removable):
            return "no card comes back into play"
        if kind == "F" and target[0] == "F":
            return "no card moves between foundations"
        if kind == "W" and position.covered:
            return "a covered card waits for the next pass"
        if len(cards) > 1 and kind != "T":
            return f"cards leave {source} one at a time"
        if len(cards) > len(pile) - position.hidden.get(source, 0):
            return f"{pretty(cards[0])} is face down"
        return None

    def _why_not_place(self, position: Position, move: Move) -> str | None:
        cards, _, target = move
        pile, kind = position.piles[target], target[0]
        if kind == "T":
            return self._why_not_group(position, move) or self._why_not_build(position, move)
        if kind == "F" and self.rules.foundations.kind != "cards":
            return self._why_not_whole_suit(position, move)
        if kind in "RW":
            return f"no card moves to {target} from there"
        if len(cards) > 1:
            return f"{target} takes one card at a time"
        if kind == "C":
            return f"{target} is full" if pile else None
        fits = self._fits_hole if kind == "H" else self._fits_foundation
        return (
            None if fits(position, cards[0], pile) else f"{pretty(cards[0])} can't go on {target}"
        )

    def _fits_hole(self, position: Position, card: Card, hole: list[Card]) -> bool:
        gap = abs(rank(card) - rank(hole[-1]))
        return gap == 1 or (self.rules.hole.wraps and gap == self.rules.deck.ranks - 1)

    def _fits_foundation(self, position: Position, card: Card, pile: list[Card]) -> bool:
        dealt = self.rules.foundations.base == "dealt"
        if rank(card) == position.base if dealt else rank(card) in self._first_ranks:
            return not pile
        top = pile[-1] if pile else 0
        return rank(top) == self._rank_before[rank(card)] and suit(top) == suit(card)

    def _why_not_whole_suit(self, position: Position, move: Move) -> str | None:
        cards, source, target = move
        in_order = [rank(card) for card in cards] == list(range(self.rules.deck.ranks, 0, -1))
        if not in_order or len(set(map(suit, cards))) > 1 or position.piles[target]:
            return "only a complete suit goes to an empty foundation"
        if self.rules.foundations.kind == "whole-piles" and len(position.piles[source]) > len(
            cards
        ):
            return "a complete suit leaves only when it is the whole pile"
        return None

    def builds_on(self, position: Position, upper: Card, lower: Card) -> bool:
        """Ranks wrap from ace to king, and nothing is built on the base rank."""
        descends = rank(upper) % self.rules.deck.ranks + 1 == rank(lower) != position.base
        return descends and suits_fit(self.rules.tableau.build, upper, lower)

    def _why_not_group(self, position: Position, move: Move) -> str | None:
        cards, source, _ = move
        groups = self.rules.tableau.groups
        if source[0] != "T" or (len(cards) == 1 and groups != "whole-pile"):
            return None
        if groups == "none":
            return "cards move one at a time"
        if groups.endswith("whole-pile") and len(cards) < len(position.piles[source]):
            return "only a whole pile moves as one"
        if not all(self.builds_on(position, up, low) for low, up in pairwise(cards)):
            return "the cards are not a built run"
        if groups == "same-suit" and len(set(map(suit, cards))) > 1:
            return "only a run in one suit moves as one"
        return None

    def _why_not_build(self, position: Position, move: Move) -> str | None:
        card, pile, spaces = move.cards[0], position.piles[move.target], self.rules.tableau.spaces
        if pile:
            fits = self.builds_on(position, card, pile[-1])
            return None if fits else f"{pretty(card)} can't go on {pretty(pile[-1])}"
        if spaces == "none":
            return "a space is never filled"
        if spaces == "kings" and rank(card) % self.rules.deck.ranks + 1 != position.base:
            return "only the highest rank fills a space"
        if spaces == "reserve-then-waste" and move.source != "W":
            return "only the waste fills a space"
        return None

    def foundation_for(self, position: Position, card: Card) -> str:
        """The foundation that takes this card if any does, by preference one of its own suit."""
        own, piles = self._homes(card), position.piles
        if own[0] == "H":
            return "H"
        whole = self.rules.foundations.kind != "cards"
        for name in (*own, *self.names["F"]):
            if not piles[name] if whole else self._fits_foundation(position, card, piles[name]):
                return name
        return own[0]

    def _candidates(self, position: Position) -> Iterator[Move]:
        """Every move worth asking about. Equal foundations count as one."""
        forced, from_stock = self.forced_move(position), self.stock_move(position)
        if forced:
            yield forced
            return
        for source, pile in position.piles.items():
            if not pile or source in "SH":
                continue
            face_up = len(pile) - position.hidden.get(source, 0) if source[0] == "T" else 1
            for count in range(1, face_up + 1):
                cards = tuple(pile[-count:])
                if count > 1 and not self.builds_on(position, cards[1], cards[0]):
                    break
                yield Move(cards, source, self.foundation_for(position, cards[0]))
                for target in self.names["T"] + self.names["C"]:
                    yield Move(cards, source, target)
        if from_stock:
            yield from_stock


@lru_cache(maxsize=64)
def referee_for(rules: Rules) -> Referee:
    return Referee(rules)

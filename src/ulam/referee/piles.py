"""The referee of games that are built on piles."""

from collections.abc import Iterator
from functools import cache, partial
from itertools import pairwise

from ulam.cards import Card, pretty, rank, suit
from ulam.deals.position import Position, home_piles
from ulam.deals.redeal import redeal
from ulam.referee.base import Referee
from ulam.referee.moves import REDEAL, Move
from ulam.rules.schema import Rules
from ulam.rules.shape import suits_fit
from ulam.rules.table import Gives, Kind, Takes


class PileReferee(Referee):
    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        sequences, spaces = self.shape.sequences, rules.tableau.spaces
        self._first_ranks = {ranks[0] for ranks in sequences}
        self._rank_before = {s[i]: s[i - 1] for s in sequences for i in range(len(s))}
        self._own_homes = cache(partial(home_piles, rules))
        self._refills = ["W", "S"] if spaces == "waste-then-stock" else []
        self._refills += ["R1"] * spaces.startswith("reserve")
        if rules.stock.to == "hole":
            self._in_play.remove(Kind.STOCK)

    def cards_home(self, position: Position) -> int:
        """A win counts them all, with any that Golf has left in the stock."""
        is_cleared = self.rules.stock.to == "hole" and self.is_won(position)
        return self.rules.deck.size if is_cleared else super().cards_home(position)

    def forced_move(self, position: Position) -> Move | None:
        """The rest of a row being dealt, or the refill of a space, comes before all else."""
        if position.dealing or not self._refills:
            return super().forced_move(position)
        piles = position.piles
        if all(map(piles.__getitem__, self.names["T"])):
            return None
        source = next((name for name in self._refills if piles[name]), None)
        space = next(name for name in self.names["T"] if not piles[name])
        return Move((piles[source][-1],), source, space) if source else None

    def stock_move(self, position: Position) -> Move | None:
        stock = self.rules.stock
        if stock.redeal != "none":
            is_left = stock.passes == "unlimited" or position.passes < stock.passes
            return REDEAL if is_left and not self.is_won(position) else None
        move = super().stock_move(position)
        if move and stock.skips_spaces:  # On an empty table, the first pile gets the card.
            pile = self._next_full_pile(position, position.dealing)
            return move._replace(target=self.names["T"][pile])
        return move

    def _next_full_pile(self, position: Position, start: int) -> int:
        piles = position.of_kind("T")
        return next((index for index in range(start, len(piles)) if piles[index]), 0)

    def apply(self, position: Position, move: Move) -> None:
        if move == REDEAL:
            return redeal(self.rules, position)
        super().apply(position, move)
        if self.rules.stock.skips_spaces and move.source == Kind.STOCK and position.piles["S"]:
            after = self.names["T"].index(move.target) + 1
            position.dealing = self._next_full_pile(position, after)

    def _stands_for(self, position: Position, move: Move, forced: Move) -> bool:
        """A refill may go to any of the spaces."""
        is_space = self.table[move.target].kind == Kind.TABLEAU and not position.piles[move.target]
        any_space = is_space and not position.dealing
        return move == (forced._replace(target=move.target) if any_space else forced)

    def _why_not_play(self, position: Position, move: Move) -> str | None:
        cards, source, target, _ = move
        pile, takes = position.piles[target], self.table[target].takes
        if takes == Takes.BUILDS:
            is_cell = self.table[target].kind == Kind.CELL
            why_not_put = self._why_not_waive if is_cell else self._why_not_build
            return self._why_not_group(position, move) or why_not_put(position, move)
        if self.table[source].kind == self.table[target].kind == Kind.FOUNDATION:
            return "no card moves between foundations"
        if takes == Takes.WHOLE_SUIT:
            return self._why_not_whole_suit(position, move)
        if takes == Takes.NOTHING:
            return f"no card moves to {target} from there"
        if len(cards) > 1:
            return f"{target} takes one card at a time"
        if takes == Takes.ONE_CARD:
            return f"{target} is full" if pile else None
        fits = self._fits_hole if takes == Takes.NEIGHBOUR else self._fits_foundation
        return (
            None if fits(position, cards[0], pile) else f"{pretty(cards[0])} can't go on {target}"
        )

    def _fits_hole(self, position: Position, card: Card, hole: list[Card]) -> bool:
        return not hole or super()._fits_hole(position, card, hole)

    def _fits_foundation(self, position: Position, card: Card, pile: list[Card]) -> bool:
        dealt = self.rules.foundations.base == "dealt"
        if rank(card) == position.base if dealt else rank(card) in self._first_ranks:
            return not pile
        top = pile[-1] if pile else 0
        return rank(top) == self._rank_before[rank(card)] and suit(top) == suit(card)

    def _why_not_whole_suit(self, position: Position, move: Move) -> str | None:
        cards, source, target, _ = move
        steps = (self._is_below(position, upper, lower) for lower, upper in pairwise(cards))
        in_order = len(cards) == self.rules.deck.ranks and all(steps)
        if not in_order or len(set(map(suit, cards))) > 1 or position.piles[target]:
            return "only a complete suit goes to an empty foundation"
        is_alone = len(position.piles[source]) == len(cards)
        if self.rules.foundations.kind == "whole-piles" and not is_alone:
            return "a complete suit leaves only when it is the whole pile"
        return None

    def builds_on(self, position: Position, upper: Card, lower: Card) -> bool:
        tableau = self.rules.tableau
        ranks_fit = self._is_below(position, upper, lower) or (
            tableau.direction == "up-or-down" and self._is_below(position, lower, upper)
        )
        return ranks_fit and suits_fit(tableau.build, upper, lower)

    def _is_below(self, position: Position, card: Card, other: Card) -> bool:
        """By one rank. A king is below an ace, but nothing is below the base unless ranks wrap."""
        is_next = rank(card) % self.rules.deck.ranks + 1 == rank(other)
        return is_next and (rank(other) != position.base or self.rules.tableau.wraps)

    def _why_not_group(self, position: Position, move: Move) -> str | None:
        cards, source = move.cards, move.source
        groups = self.rules.tableau.groups
        if self.table[source].gives != Gives.GROUPS or (len(cards) == 1 and groups != "whole-pile"):
            return None
        if groups == "any":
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

    def _why_not_waive(self, position: Position, move: Move) -> str | None:
        if position.piles["S"]:
            return f"{move.target} opens only once the stock is dealt"
        if self.table[move.source].kind != Kind.TABLEAU:
            return f"{move.target} takes cards only from the tableau"
        return f"{move.target} is full" if position.piles[move.target] else None

    def _why_not_build(self, position: Position, move: Move) -> str | None:
        card, pile, spaces = move.cards[0], position.piles[move.target], self.rules.tableau.spaces
        if 0 < self.rules.tableau.limit < len(pile) + len(move.cards):
            return f"a pile holds at most {self.rules.tableau.limit} cards"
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
        own, piles = self._own_homes(card), position.piles
        if own[0] == "H":
            return "H"
        whole = self.rules.foundations.kind != "cards"
        for name in (*own, *self.names["F"]):
            if not piles[name] if whole else self._fits_foundation(position, card, piles[name]):
                return name
        return own[0]

    def _plays(self, position: Position) -> Iterator[Move]:
        """Equal foundations count as one."""
        in_runs = self.rules.tableau.groups != "any"
        for source in self.free_tops(position):
            pile, face_up = position.piles[source], 1
            if self.table[source].gives == Gives.GROUPS:
                face_up = len(pile) - position.hidden.get(source, 0)
            for count in range(1, face_up + 1):
                cards = tuple(pile[-count:])
                if count > 1 and in_runs and not self.builds_on(position, cards[1], cards[0]):
                    break
                yield Move(cards, source, self.foundation_for(position, cards[0]))
                for target in self.names[Kind.TABLEAU] + self.names[Kind.CELL]:
                    under = position.piles[target]
                    if not under or self.builds_on(position, cards[0], under[-1]):
                        yield Move(cards, source, target)

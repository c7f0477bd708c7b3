"""Exact best play without peeking, by the referee alone. It suits only small decks."""

from collections import Counter

from ulam.cards import UNKNOWN
from ulam.deals.unknown import unknown_places, unnamed_cards
from ulam.players.view import unseen
from ulam.referee.roster import referee_for


class BestPlay:
    def __init__(self, rules):
        self.rules, self.referee = rules, referee_for(rules)
        self._values, self._children = {}, {}

    def view(self, whole):
        """What a player knows."""
        seen = whole.copy()
        for name, count in unseen(self.rules, whole).items():
            seen.piles[name][:count] = [UNKNOWN] * count
        return seen

    def chance(self, seen):
        """Of a win. Cards that have just come to light are averaged over."""
        key = self._key(seen)
        if key not in self._values:
            shown = self._shown(seen)
            self._values[key] = self._by_luck(seen, *shown[0]) if shown else self._by_choice(seen)
        return self._values[key]

    def after(self, seen, move):
        position, tap = seen.copy(), self.referee.stock_move(seen)
        self.referee.apply(position, tap if tap and tap[1:] == move[1:] else move)
        return position

    def regret(self, start, moves):
        """The chance that these moves give away. Its mean is best play's lead over the player."""
        whole, lost = start.copy(), 0
        for move in moves:
            seen = self.view(whole)
            lost += self.chance(seen) - self.chance(self.after(seen, move))
            self.referee.play(whole, move)
        return lost + (0 if self.referee.is_won(whole) else self.chance(self.view(whole)))

    def _key(self, seen):
        passes = seen.passes * (self.rules.stock.passes != "unlimited")
        piles = tuple(map(tuple, seen.piles.values()))
        return piles, tuple(seen.hidden.items()), passes, seen.covered, seen.dealing

    def _shown(self, seen):
        counts = unseen(self.rules, seen)
        return [(name, i) for name, i in unknown_places(seen) if i >= counts.get(name, 0)]

    def _by_luck(self, seen, name, height):
        cards, total = Counter(unnamed_cards(seen)), 0
        for card, copies in cards.items():
            named = seen.copy()
            named.piles[name][height] = card
            total += copies * self.chance(named)
        return total / cards.total()

    def _by_choice(self, seen):
        """The best of all that can be reached before anything is learned."""
        met, stack, best = {self._key(seen)}, [(self._key(seen), seen)], 0
        while stack and best < 1:
            key, position = stack.pop()
            if self.referee.is_won(position):
                return 1
            if key not in self._children:
                found = [self.after(position, move) for move in self.referee.legal_moves(position)]
                self._children[key] = [(self._key(p), p, bool(self._shown(p))) for p in found]
            for child_key, child, shows in self._children[key]:
                if shows or child_key in self._values:
                    best = max(best, self.chance(child))
                elif child_key not in met:
                    met.add(child_key)
                    stack.append((child_key, child))
        return best

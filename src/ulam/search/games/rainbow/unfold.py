"""From the Rainbow search's moves to every real move."""

from ulam.cards import Card
from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.core.face_sets import face_in
from ulam.search.games.rainbow.moves import in_full
from ulam.search.games.rainbow.plan import NOT_IN_STOCK, TO_HOME


def unfold(rules: Rules, start: Position, plans: Array, root: Array, path: Array) -> Line:
    """Add the safe moves, turns, refills, joins and crossings that the path leaves out."""
    line = Line(rules, start, is_draft=True)
    piles = line.position.piles
    card_at = {face_in(rules, start, card): card for pile in piles.values() for card in pile}
    for move in in_full(plans, root, path):
        card = card_at[move & 63]
        while move >> 8 != NOT_IN_STOCK and piles["W"][-1:] != [card]:
            line.turn()
        if not move & TO_HOME:
            _place(line, card)
        else:
            pile = piles[_pile_of(line, card)]
            if pile[-1] != card:
                _place(line, pile[pile.index(card) + 1])
            line.move(_pile_of(line, card), "F")
        line.play_forced()
    return line


def _pile_of(line: Line, card: Card) -> str:
    return next(name for name, pile in line.position.piles.items() if card in pile)


def _place(line: Line, card: Card) -> None:
    """Move a card with its run: to a host, or else to a space, for which two piles may join."""
    piles, names = line.position.piles, line.referee.names["T"]
    target = line.host_for(card) or next((name for name in names if not piles[name]), None)
    if target is None:
        target = next(name for name in names if line.host_for(piles[name][0]))
        _place(line, piles[target][0])
    source = _pile_of(line, card)
    line.move(source, target, len(piles[source]) - piles[source].index(card))

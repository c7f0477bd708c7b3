"""From the Canfield search's moves to every real move."""

from ulam.deals.position import Position
from ulam.jit import Array
from ulam.referee.line import Line
from ulam.rules.schema import Rules
from ulam.search.games.canfield.moves import in_full
from ulam.search.games.canfield.plan import (
    NOT_IN_STOCK,
    TO_CROSSED_HOST,
    TO_HOME,
    TO_SPACE,
    bit_from_base,
)


def unfold(rules: Rules, start: Position, plans: Array, root: list[int], path: Array) -> Line:
    """Add the safe moves, turns, refills and crossings between twins that the path leaves out."""
    line = Line(rules, start, is_draft=True)
    piles = line.position.piles
    card_at = {bit_from_base(rules, start, card): card for pile in piles.values() for card in pile}
    for move in in_full(plans, root, path):
        card, target = card_at[move & 63], move >> 8 & 3
        if move >> 16 != NOT_IN_STOCK:
            line.turn_to((piles["W"] + piles["S"][::-1]).index(card) + 1)
        source = next(name for name, pile in piles.items() if card in pile)
        riders = len(piles[source]) - 1 - piles[source].index(card)
        if target == TO_HOME:
            if riders:
                _build(line, source, riders)
            line.move(source, "F")
        elif target == TO_SPACE:
            space = next(name for name in line.referee.names["T"] if not piles[name])
            line.move(source, space, riders + 1)
        elif plans["is_strict"][0]:
            host = card_at[((move & 63) + 17 + 32 * (target == TO_CROSSED_HOST)) % 64]
            line.move(source, next(name for name in piles if host in piles[name]), riders + 1)
        else:
            _build(line, source, riders + 1)
        line.play_forced()
    return line


def _build(line: Line, source: str, count: int) -> None:
    host = line.host_for(line.position.piles[source][-count])
    assert host
    line.move(source, host, count)

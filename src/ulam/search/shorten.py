"""Shorten a solution: cards that move twice go straight to their second place."""

from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.referee.moves import Move, referee_for
from ulam.rules.schema import Rules


def shorten(rules: Rules, start: Position, moves: list[Move]) -> list[Move]:
    shorter = moves
    while len(merged := _merge_once(shorter)) < len(shorter):
        shorter = merged
    if len(shorter) < len(moves):
        try:
            referee_for(rules).replay(start, shorter)
        except IllegalMove:  # Forced moves and the rules for spaces can forbid a direct move.
            return moves
    return shorter


def _merge_once(moves: list[Move]) -> list[Move]:
    """Two moves become one if the place between, and one of the ends, lay untouched meanwhile."""
    kept: list[Move | None] = []
    last_touch: dict[str, int] = {}
    for move in moves:
        cards, middle, target = move
        when = last_touch.get(middle, -1)
        first = kept[when] if when >= 0 and middle not in "SW" else None
        if first and first.cards == cards and first.target == middle and first.source != "S":
            source_rests = last_touch[first.source] == when
            if source_rests and first.source == target:
                kept[when] = None
                continue
            if first.source[0] != "F" or target[0] != "F":
                direct = Move(cards, first.source, target)
                if last_touch.get(target, -1) < when:
                    kept[when], last_touch[target] = direct, when
                    continue
                if source_rests:
                    kept[when], move = None, direct
        last_touch[move.source] = last_touch[move.target] = len(kept)
        kept.append(move)
    return [move for move in kept if move]

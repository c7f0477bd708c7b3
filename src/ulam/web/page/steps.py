"""A step is what a person counts as one move. Links hold steps, so their spelling never changes.

    S         tap the stock: a turn, a dealt row or a redeal
    T3T5      a card from one pile to another
    T3T5x4    four cards, which go one by one through cells and spaces if they must
    P22WD     a pair: from P22, with W, to D
    T3-2-9H   the unknown card at height 2 of T3, counted from 0, is the nine of hearts

Each includes the moves that it forces.
"""

import re
from collections.abc import Iterator
from contextlib import suppress

from ulam import cards
from ulam.deals.position import Position
from ulam.deals.unknown import with_card
from ulam.errors import IllegalMove, clip
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.rules.schema import Rules
from ulam.rules.table import Gives, Kind, Takes

TAP = "S"
_PILE = "[A-Z][0-9]{0,3}"
_MOVE = re.compile(f"({_PILE})({_PILE})?({_PILE})(?:x([1-9][0-9]{{0,2}}))?")
_NAMING = re.compile(f"({_PILE})-([0-9]{{1,3}})-(.+)")


def step_of(line: Line, move: Move) -> str:
    if move == line.referee.stock_move(line.position):
        return TAP
    is_run = len(move.cards) > 1 and not move.partner
    return move.source + move.partner + move.target + f"x{len(move.cards)}" * is_run


def move_of(line: Line, step: str) -> Move:
    """The move that a step attempts, legal or not."""
    position = line.position
    if step == TAP:
        if tap := line.referee.stock_move(position):
            return tap
        raise IllegalMove("the stock is empty")
    if not (parts := _MOVE.fullmatch(step)):
        raise IllegalMove(f"{clip(step)} is no move")
    source, partner, target, count = parts[1], parts[2] or "", parts[3], int(parts[4] or 1)
    givers = [position.piles.get(name, []) for name in (source, partner) if name]
    if target not in position.piles or any(len(pile) < count for pile in givers):
        raise IllegalMove("there are no such cards to move")
    return Move(tuple(card for pile in givers for card in pile[-count:]), source, target, partner)


def after(line: Line, step: str) -> Line:
    """A new line that holds just this step's moves. Raises IllegalMove with the reason."""
    new = Line(line.referee.rules, line.position)
    if naming := _NAMING.fullmatch(step):
        new.position = _named(new.position, naming[1], int(naming[2]), cards.parse(naming[3]))
    elif _goes_singly(line, move := move_of(line, step)):
        _check_run(line, move)
        new.move(move.source, move.target, len(move.cards))
    else:
        new.play(move)
    new.play_forced()
    return new


def is_naming(step: str) -> bool:
    return bool(_NAMING.fullmatch(step))


def _named(position: Position, pile: str, height: int, card: cards.Card) -> Position:
    if position.piles.get(pile, [])[height : height + 1] != [cards.UNKNOWN]:
        raise IllegalMove("no unknown card lies there")
    return with_card(position, (pile, height), card)


def _goes_singly(line: Line, move: Move) -> bool:
    return len(move.cards) > 1 and line.referee.goes_singly(move.source, move.target)


def _check_run(line: Line, move: Move) -> None:
    """Give the reason that the person would give, not that of some card on its way."""
    position, builds_on = line.position, line.referee.builds_on
    if len(move.cards) > len(position.piles[move.source]) - position.hidden.get(move.source, 0):
        raise IllegalMove("a face-down card can't move")
    for lower, upper in zip(move.cards, move.cards[1:], strict=False):
        if not builds_on(position, upper, lower):
            raise IllegalMove("the cards are not a built run")
    for host in position.piles[move.target][-1:]:
        if not builds_on(position, move.cards[0], host):
            raise IllegalMove(f"{cards.pretty(move.cards[0])} can't go on {cards.pretty(host)}")


def offers(line: Line) -> Iterator[tuple[str, Move, Line]]:
    """Each legal step, with its move and the line that it makes."""
    runs = (move for source in line.referee.names[Kind.TABLEAU] for move in _runs(line, source))
    for move in (*line.referee.legal_moves(line.position), *runs):
        with suppress(IllegalMove):
            step = step_of(line, move)
            yield step, move, after(line, step)


def _runs(line: Line, source: str) -> Iterator[Move]:
    """The runs of a pile that might go card by card, the longest first."""
    referee, position = line.referee, line.position
    if referee.table[source].gives != Gives.GROUPS:
        return
    pile, length = position.piles[source][position.hidden.get(source, 0) :], 1
    while length < len(pile) and referee.builds_on(position, pile[-length], pile[-length - 1]):
        length += 1
    for count in range(length, 1, -1):
        for target in referee.table.values():
            move = Move(tuple(pile[-count:]), source, target.name)
            if target.takes == Takes.BUILDS and _goes_singly(line, move):
                yield move


def steps_for(rules: Rules, start: Position, moves: list[Move]) -> list[str]:
    """A solution's moves as steps."""
    line, steps, done = Line(rules, start), [], 0
    while done < len(moves):
        first = moves[done]
        for move in (*_runs(line, first.source), first):
            with suppress(IllegalMove):
                made = after(line, step := step_of(line, move))
                if made.moves == moves[done : done + len(made.moves)]:
                    break
        else:  # The game was won before the moves that this one forces.
            made = after(line, step)
        steps.append(step)
        line, done = made, done + len(made.moves)
    return steps

"""Deals, solutions and hints in words."""

from collections.abc import Iterator
from typing import NamedTuple

from ulam import cards
from ulam.deals.position import Position
from ulam.errors import IllegalMove
from ulam.questions.play_results import Deal, Hint, MoveData, Solution, Verification
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.notation import PILE_WORDS
from ulam.referee.roster import referee_for
from ulam.report.board import card_row, draw
from ulam.report.digits import counted, duration
from ulam.report.odds_text import labelled
from ulam.rules.schema import Rules


class Step(NamedTuple):
    """What a person counts as one move: a run through the cells, a dealt row, or some turns."""

    words: str
    moves: int


def _pile(name: str) -> str:
    return f"{PILE_WORDS[name[0]]} {name[1:]}".strip()


def move_words(move: Move) -> str:
    shown = " ".join(map(cards.pretty, move.cards))
    if move.target == "S":
        return "turn the waste over"
    if (move.source, move.target) == ("S", "W"):
        return f"turn the stock to {cards.pretty(move.cards[-1])}"
    return f"{shown} from {_pile(move.source)} to {_pile(move.target)}"


def data_words(move: MoveData) -> str:
    return move_words(Move(tuple(map(cards.parse, move["cards"])), move["from"], move["to"]))


def steps_of(rules: Rules, start: Position, moves: list[Move]) -> Iterator[tuple[Step, Position]]:
    """Each step, with the position after it."""
    referee, position, done = referee_for(rules), start, 0
    while done < len(moves):
        step = _next_step(rules, position, moves[done:])
        position = referee.replay(position, moves[done : done + step.moves])
        done += step.moves
        yield step, position


def _next_step(rules: Rules, position: Position, moves: list[Move]) -> Step:
    first = moves[0]
    if {first.source, first.target} == {"S", "W"}:
        turns = next((i for i, m in enumerate(moves) if {*m[1:3]} != {"S", "W"}), len(moves))
        return Step(move_words(moves[turns - 1]) + f" ({turns} turns)" * (turns > 1), turns)
    if first.source == "S" and rules.stock.to == "tableau":
        row = moves[: min(rules.tableau.piles - position.dealing, len(position.piles["S"]))]
        return Step(f"deal a row: {' '.join(cards.pretty(m.cards[0]) for m in row)}", len(row))
    return _supermove(rules, position, moves) or Step(move_words(first), 1)


def _supermove(rules: Rules, position: Position, moves: list[Move]) -> Step | None:
    """The longest run whose move through cells and spaces is just what these moves start with."""
    source, pile = moves[0].source, position.piles[moves[0].source]
    if rules.tableau.groups != "none" or source[0] != "T" or position.piles[moves[0].target]:
        return None
    referee, length = referee_for(rules), 1
    while length < len(pile) and referee.builds_on(position, pile[-length], pile[-length - 1]):
        length += 1
    for count in range(length, 1, -1):
        target = next((move.target for move in moves if move.cards == (pile[-count],)), "")
        if target.startswith("T") and target != source:
            line = Line(rules, position)
            try:
                line.move(source, target, count)
            except IllegalMove:
                continue
            if line.moves == moves[: len(line.moves)]:
                return Step(move_words(Move(tuple(pile[-count:]), source, target)), len(line.moves))
    return None


def solution_text(solution: Solution, title: str = "Deal", show: bool = False) -> str:
    rules, start, moves = solution.played
    effort = f"{counted(solution.states, 'position')}, {duration(solution.seconds)}"
    table = f"\n\n{draw(rules, start)}\n" if show else ""
    if solution.verdict != "winnable":
        why = (
            "the search was complete"
            if solution.verdict == "unwinnable"
            else "it ran out of time or memory"
        )
        return f"{title}: {solution.verdict}; {why} ({effort}){table}"
    steps = list(steps_of(rules, start, moves))
    length = counted(len(moves), "move")
    if len(steps) < len(moves):
        length += f", told in {counted(len(steps), 'step')}"
    lines = [f"{title}: winnable in {length} ({effort}){table}"]
    for number, (step, position) in enumerate(steps, 1):
        lines.append(
            f"{number:>4}. {step.words}" + (f"\n\n{draw(rules, position)}\n" if show else "")
        )
    return "\n".join(lines)


def hint_text(hint: Hint) -> str:
    title = {
        "winnable": "This position can still be won.",
        "unwinnable": "This position can't be won.",
        "undecided": "The search ran out of time or memory, so it is undecided.",
    }[hint.verdict]
    if hint.verdict == "unwinnable":
        return title
    labels = {"winnable": "Keeps the win", "unwinnable": "Loses", "undecided": "Undecided"}
    rows = [("Play", data_words(hint.best) if hint.best else "")]
    for verdict, label in labels.items():
        rows += [(label, data_words(o["move"])) for o in hint.options if o["verdict"] == verdict]
    return labelled(title, rows)


def verification_text(found: Verification) -> str:
    if found.valid:
        return f"Valid: the game is won in {counted(found.legal_moves, 'move')}."
    where = f"move {found.illegal_move} is illegal. " if found.illegal_move else ""
    return f"Rejected: {where}{found.reason}"


def deal_title(number: int, seed: int | None, numbering: str | None) -> str:
    return f"Deal {number} of " + (f"the numbering {numbering}" if numbering else f"seed {seed}")


def deal_text(deal: Deal) -> str:
    game, dealt = deal.dealt
    title = f"{deal.game}: {deal_title(deal.number, deal.seed, deal.numbering).lower()}"
    if isinstance(dealt, Position):
        assert isinstance(game, Rules)
        return f"{title}\n\n{draw(game, dealt)}"
    return f"{title}\n\n{card_row('Deck', map(cards.pretty, dealt))}"

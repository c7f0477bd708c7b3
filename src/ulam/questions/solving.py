"""Solve a deal, ask for a hint, or check a solution."""

import io
import os
import threading
import time
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ulam import inputs
from ulam.deals.position import Position
from ulam.deals.reader import from_data, read_deals
from ulam.errors import IllegalMove, UlamError, unreadable
from ulam.inputs import Number
from ulam.questions.dealing import deal_number, dealer_for, position_of
from ulam.questions.play_results import Deal, Hint, Solution, Verification
from ulam.referee.line import Line
from ulam.referee.notation import play_written, read_moves
from ulam.referee.plain_play import play_at_once
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Changes, GameLike, load
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.rules.traits import require_no_choices

if TYPE_CHECKING:
    from ulam.search.workspace import Limits

DealLike = Deal | Mapping[str, Any] | str | os.PathLike[str]
SOLVE_SECONDS = 60
VERDICTS = {True: "winnable", False: "unwinnable", None: "undecided"}


def solve(
    game: GameLike,
    deal: DealLike | None = None,
    *,
    set: Changes = None,
    number: Number | None = None,
    seed: Number = 0,
    numbering: str | None = None,
    seconds: Number = SOLVE_SECONDS,
    memory: Number | None = None,
) -> Solution:
    """Can a position be won with every card known, and how?

    `deal` is a layout as a mapping, the text of a deal file, a path, or a `Deal`. Without it,
    deal `number` of the seed or numbering is solved.
    """
    rules = rules_of(game, set)
    start = find_position(rules, deal, number, seed, numbering)
    return Solver(rules, seconds, memory).solve(start)


def hint(
    game: GameLike,
    deal: DealLike | None = None,
    *,
    set: Changes = None,
    number: Number | None = None,
    seed: Number = 0,
    numbering: str | None = None,
    seconds: Number = SOLVE_SECONDS,
    memory: Number | None = None,
) -> Hint:
    """Can a position still be won, and which legal moves keep it so? Arguments as for `solve`."""
    rules = rules_of(game, set)
    start = find_position(rules, deal, number, seed, numbering)
    return Solver(rules, seconds, memory).hint(start)


def verify(
    game: GameLike, deal: DealLike, moves: Iterable[Any] | Solution | str, *, set: Changes = None
) -> Verification:
    """Replay moves: a `Solution`, its `moves`, or the text of a solution file."""
    rules = rules_of(game, set)
    line = Line(rules, find_position(rules, deal))
    written = read_moves(moves.to_dict() if isinstance(moves, Solution) else moves)
    for index, move in enumerate(written):
        try:
            play_written(line, move)
        except IllegalMove as error:
            reason = f"{move.text}: {error}"
            return Verification(
                valid=False, legal_moves=index, illegal_move=index + 1, reason=reason
            )
    won = line.referee.is_won(line.position)
    shortfall = None if won else "every move is legal, but the game is not won"
    return Verification(valid=won, legal_moves=len(written), illegal_move=None, reason=shortfall)


def rules_of(game: GameLike, changes: Changes) -> Rules:
    found = load(game, changes)
    if not isinstance(found, Rules):
        raise UlamError(f"{found.name} is a game function, which has no moves. Try: ulam odds")
    return found


def positions_in(rules: Rules, path: Path) -> Iterator[Position]:
    try:
        with path.open(encoding="utf-8-sig") as file:
            yield from read_deals(rules, file, str(path))
    except OSError as error:
        raise unreadable(path, error) from None


def find_position(
    rules: Rules,
    deal: DealLike | None,
    number: Number | None = None,
    seed: Number = 0,
    numbering: str | None = None,
) -> Position:
    if deal is None:
        dealer = dealer_for(seed, "perfect", numbering)
        return position_of(rules, dealer, deal_number(number, numbering), numbering)
    if number is not None or numbering is not None:
        raise UlamError("give a deal or a number, not both")
    if isinstance(deal, str):  # Never a path, so that text from a web page reads no file.
        found = read_deals(rules, io.StringIO(deal, newline=None), "the deal's text")
    elif isinstance(deal, os.PathLike):
        found = positions_in(rules, Path(deal))
    else:
        return from_data(rules, deal.deal if isinstance(deal, Deal) else deal)
    first = next(found)
    if next(found, None):
        raise UlamError("expected one deal, but there are several")
    return first


class Solver:
    """Solves positions of one game, from any thread."""

    def __init__(
        self,
        rules: Rules,
        seconds: Number,
        memory: Number | None,
        workers: int = 1,
        stop: threading.Event | None = None,
    ) -> None:
        from ulam.search.workspace import Limits

        self.rules = rules
        self.limits = Limits(
            inputs.seconds("seconds", seconds), inputs.memory(memory, workers), stop
        )
        if is_captive(rules):
            require_no_choices(rules)

    def solve(
        self, start: Position, limits: "Limits | None" = None, moves: bool = True
    ) -> Solution:
        from ulam.search.solver import solve_position, warm_up

        rules = self.rules
        if is_captive(rules):
            began = time.perf_counter()
            line, end = play_at_once(referee_for(rules), start)
            won: bool | None = referee_for(rules).is_won(end)
            states = len(line)
        else:
            warm_up(rules, start)
            began = time.perf_counter()
            won, states, found = solve_position(rules, start, limits or self.limits, moves)
            line = found.moves if found else []
        return Solution(
            verdict=VERDICTS[won],
            moves=tuple([move.to_dict() for move in line]) if won else None,
            states=states,
            seconds=round(time.perf_counter() - began, 6),
            played=(rules, start, line),
        )

    def hint(self, start: Position) -> Hint:
        """The position gets half of the time, and the moves share what is left."""
        referee, seconds = referee_for(self.rules), self.limits.seconds
        here = self.solve(start, replace(self.limits, seconds=seconds / 2))
        legal, spent = referee.legal_moves(start), here.seconds
        best = here.played[2][0] if here.moves else None
        options = []
        for index, move in enumerate(legal):
            verdict = here.verdict
            if move != best and verdict != "unwinnable":
                share = replace(self.limits, seconds=(seconds - spent) / (len(legal) - index))
                line = Line(self.rules, start)
                line.play_through(move)
                after = self.solve(line.position, share, moves=False)
                verdict, spent = after.verdict, spent + after.seconds
            options.append({"move": move.to_dict(), "verdict": verdict})
        winning = [
            move for move, each in zip(legal, options, strict=True) if each["verdict"] == "winnable"
        ]
        best = best or next(iter(winning), None)
        return Hint(
            verdict="winnable" if best else here.verdict,
            best=best.to_dict() if best else None,
            options=tuple(options),
            seconds=spent,
        )

"""Solutions and hints for the positions of one game."""

import threading
from typing import TYPE_CHECKING

from ulam import clock, inputs
from ulam.deals.outline import may_reshuffle
from ulam.deals.position import Position
from ulam.deals.suits import move_data
from ulam.deals.unknown import unknown_places
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.questions.play_results import Hint, Solution
from ulam.questions.solve.steering import leading_move
from ulam.referee.line import Line
from ulam.referee.moves import Move
from ulam.referee.plain_play import play_at_once
from ulam.referee.roster import referee_for
from ulam.rules.schema import Rules
from ulam.rules.shape import is_captive
from ulam.rules.traits import require_no_choices

if TYPE_CHECKING:
    from ulam.search.core.limits import Budget, Limits

SOLVE_SECONDS = 60
UNTIMED = 10**8  # Seconds, for a search that only a number of positions limits.
VERDICTS = {True: "winnable", False: "unwinnable", None: "undecided"}


def require_known(position: Position) -> None:
    if count := len(unknown_places(position)):
        raise UlamError(
            f"{count} {'cards are' if count > 1 else 'card is'} unknown, and this needs them all. "
            "For the best move, try ulam advise; for the chance of a win, ulam odds --from."
        )


def assumption(rules: Rules, start: Position) -> str | None:
    if not (start.is_seed_assumed and may_reshuffle(rules, start)):
        return None
    return (
        f"The reshuffles to come are unknown, so this takes those of reshuffle seed "
        f"{start.reshuffle_seed}. For the chance over all of them, try ulam odds --from."
    )


class Solver:
    """It may be used from any thread."""

    def __init__(
        self,
        rules: Rules,
        seconds: Number,
        memory: Number | None,
        workers: int = 1,
        stop: threading.Event | None = None,
    ) -> None:
        from ulam.search.core.limits import Limits

        self.rules, self.referee = rules, referee_for(rules)
        self.limits = Limits(
            inputs.seconds("seconds", seconds), inputs.memory(memory, workers), stop
        )
        if is_captive(rules):
            require_no_choices(rules)

    def solve(
        self, start: Position, limits: "Limits | None" = None, moves: bool = True
    ) -> Solution:
        from ulam.search.solver import solve_position

        require_known(start)
        rules, limits, ran_out = self.rules, limits or self.limits, None
        began = clock.now()
        if is_captive(rules):
            line, end = play_at_once(self.referee, start)
            won: bool | None = self.referee.is_won(end)
            states = len(line)
        else:
            found = solve_position(rules, start, limits, moves)
            won, states, line = found.won, found.states, found.line.moves if found.line else []
            ran_out = found.ran_out
        return Solution(
            verdict=VERDICTS[won],
            moves=tuple([move_data(start, move) for move in line]) if won else None,
            states=states,
            seconds=round(clock.now() - began, 6),
            ran_out=ran_out,
            limits={"seconds": limits.seconds, "memory": limits.memory} if won is None else None,
            assumed=assumption(rules, start),
            played=(rules, start, line),
        )

    def hint(self, start: Position, limits: "Limits | None" = None) -> Hint:
        """The position gets half of the limits, the choice of a move half of the rest."""
        from ulam.search.core.limits import Budget

        if self.referee.is_won(start):
            return Hint(verdict="winnable", best=None, options=(), seconds=0.0, won=True)
        budget = Budget(limits or self.limits)
        here = self.solve(start, budget.share(2))
        budget.states += here.states
        choosing = Budget(budget.share(2))
        best = self._leading_move(start, here.played[2], choosing) if here.moves else None
        budget.states += choosing.states
        legal, verdicts = self.referee.legal_moves(start), dict[Move, str]()
        for index, move in enumerate(legal):
            verdicts[move] = here.verdict
            if move != best and here.verdict != "unwinnable":
                line = Line(self.rules, start)
                line.play_through(move)
                after = self.solve(line.position, budget.share(len(legal) - index), moves=False)
                verdicts[move] = after.verdict
                budget.states += after.states
        best = best or next((move for move in legal if verdicts[move] == "winnable"), None)
        return Hint(
            verdict="winnable" if best else here.verdict,
            best=move_data(start, best) if best else None,
            options=tuple({"move": move_data(start, m), "verdict": verdicts[m]} for m in legal),
            seconds=round(budget.seconds(), 6),
            ran_out=None if best else here.ran_out,
            assumed=here.assumed,
        )

    def _leading_move(self, start: Position, line: list[Move], budget: "Budget") -> Move:
        def line_from(position: Position) -> list[Move] | None:
            if budget.ran_out():
                return None
            found = self.solve(position, budget.left())
            budget.states += found.states
            return found.played[2] if found.moves else None

        return leading_move(self.referee, start, line, line_from)

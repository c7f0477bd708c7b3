"""A worker's job."""

from typing import NamedTuple

from ulam import clock
from ulam.engines.outcomes import Outcomes
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.engines.tally import Tally, fold
from ulam.engines.trials import trial_for


class Batch(NamedTuple):
    first: int
    tally: Tally
    seconds: float
    outcomes: Outcomes | None = None

    @property
    def numbers(self) -> range:
        return range(self.first, self.first + self.tally.dealt)


def run_batch(question: Question, first: int, count: int, effort: Effort) -> Batch:
    trial, start = trial_for(question), clock.now()
    outcomes = trial.outcomes(first, count, effort, None)
    tally = fold(outcomes, first, effort.deal_seconds)
    return Batch(first, tally, clock.now() - start, outcomes if question.keeps_rows else None)

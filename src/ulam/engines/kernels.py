"""The engines that deal and play whole batches in one kernel."""

from ulam.engines.outcomes import Array, Outcomes
from ulam.engines.protocol import Effort, Trial
from ulam.engines.question import Question
from ulam.engines.sources import Listed
from ulam.rules.traits import opens_like_klondike


class StuckOpenings:
    def covers(self, question: Question) -> bool:
        is_asked = question.of == "no-move" and question.source is None
        return is_asked and opens_like_klondike(question.rules)

    def trial(self, question: Question) -> Trial:
        from ulam.simulate.no_move import stuck_deals

        def outcomes(first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
            return Outcomes(stuck_deals(question.rules, question.dealer, first, count))

        return Trial(outcomes)


class CaptivePasses:
    """Shuffled deals of a captive game, or a file's if none of them has been begun."""

    def covers(self, question: Question) -> bool:
        source = question.source
        is_unplayed = source is None or (isinstance(source, Listed) and source.is_unplayed)
        return question.pass_limit is not None and is_unplayed

    def trial(self, question: Question) -> Trial:
        import numpy as np

        from ulam.simulate.captive import passes_needed, passes_of

        def outcomes(first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
            if question.source is None:
                passes = passes_needed(question.rules, question.dealer, first, count)
            else:
                starts = map(question.start, range(first, first + count))
                stocks = (np.array([start.piles["S"][::-1]], np.int64) for start in starts)
                passes = passes_of(question.rules, enumerate(stocks), count)
            return Outcomes(question.is_hit(passes).view("int8"), passes=passes)

        return Trial(outcomes)

"""The engine for the most cards that a deal can bring home, with every card known."""

from ulam import clock
from ulam.engines.outcomes import SCORED, UNDECIDED, Outcome, verdict
from ulam.engines.protocol import Effort, Trial, deal_by_deal
from ulam.engines.question import SCORES, Question


class MostCards:
    def covers(self, question: Question) -> bool:
        return question.has_choices and question.of in SCORES and question.player is None

    def trial(self, question: Question) -> Trial:
        from ulam.players.most_cards import most_cards
        from ulam.search.core.limits import Limits

        rules = question.rules

        def judge(number: int, effort: Effort) -> Outcome:
            start, began = question.start(number), clock.now()
            limits = Limits(effort.seconds_for_a_deal(), question.memory, effort.stop)
            found = most_cards(rules, start, limits, question.keeps_rows)
            result = SCORED if found.won is None else verdict(found.won)
            return Outcome(
                result if found.cards == found.bound else UNDECIDED,
                found.cards,
                moves=len(found.line.moves) if found.line else 0,
                states=found.states,
                seconds=round(clock.now() - began, 6),
                most=found.bound,
            )

        return deal_by_deal(judge, "solve", "score")

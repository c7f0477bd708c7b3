"""The engines for games with choices: a player makes them, or a search that sees every card."""

import time

from ulam.engines.outcomes import Outcome, verdict
from ulam.engines.protocol import Effort, Trial, deal_by_deal
from ulam.engines.question import SCORES, Question
from ulam.players.roster import play


class Players:
    def covers(self, question: Question) -> bool:
        return question.player is not None

    def trial(self, question: Question) -> Trial:
        rules, player, seed = question.rules, question.player, question.dealer.seed
        assert player is not None

        def judge(number: int, effort: Effort) -> Outcome:
            won, moves = play(rules, question.start(number), player, seed, number)
            if question.of not in SCORES and not question.keeps_rows:
                return Outcome(verdict(won))
            line = moves()
            cards = line.referee.cards_home(line.position) if question.of in SCORES else None
            return Outcome(verdict(won), cards, moves=len(line.moves))

        return deal_by_deal(judge, kind="score" if question.of in SCORES else "chance")


class Searches:
    """Each position goes to the first of search/roster.py that covers it."""

    def covers(self, question: Question) -> bool:
        return question.has_choices and question.of == "win" and question.player is None

    def trial(self, question: Question) -> Trial:
        from ulam.search.solver import solve_position, warm_up
        from ulam.search.workspace import Limits

        rules = question.rules
        warm_up(rules, question.start(1))

        def judge(number: int, effort: Effort) -> Outcome:
            start, began = question.start(number), time.perf_counter()
            limits = Limits(effort.seconds_for_a_deal(), question.memory, effort.stop)
            found = solve_position(rules, start, limits, question.keeps_rows)
            moves = len(found.line.moves) if found.line else 0
            seconds = round(time.perf_counter() - began, 6)
            return Outcome(verdict(found.won), moves=moves, states=found.states, seconds=seconds)

        return deal_by_deal(judge, "solve")

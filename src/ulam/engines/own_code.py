"""The engines that run a user's code, always under the watchdog."""

from collections.abc import Callable

from ulam.engines.outcomes import SCORED, SKIPPED, Array, Kind, Outcome, Outcomes
from ulam.engines.protocol import Effort, Trial, deal_by_deal
from ulam.engines.question import Question
from ulam.engines.watchdog import supervised
from ulam.functions.watch import DEAL
from ulam.rules.function import GameFunction


def _name_of(question: Question) -> str:
    return question.asked.__name__ if question.asked else question.game.name


class LongShots:
    """Each "deal" is one independent estimate of a rare chance, as its score."""

    def covers(self, question: Question) -> bool:
        return question.rare

    def trial(self, question: Question) -> Trial:
        from ulam.functions.rare import Rare

        def prepare(watch: Array) -> Rare:
            return Rare(question.game, question.asked, question.dealer, watch)

        rare = supervised(prepare, _name_of(question), question, Effort())
        assert rare

        def judge(number: int, watch: Array) -> Outcome:
            return Outcome(SCORED, rare.repeat(number, watch))

        return one_by_one(judge, _name_of(question), question, "rare", "score")


def one_by_one(
    judge: Callable[[int, Array], Outcome], name: str, question: Question, method: str, kind: Kind
) -> Trial:
    """Like `deal_by_deal`, under the watchdog. `judge` takes a deal's number, and the watch."""

    def outcomes(first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
        def work(watch: Array) -> Outcomes:
            def watched(number: int, effort: Effort) -> Outcome:
                watch[DEAL] = number
                return judge(number, watch)

            return deal_by_deal(watched).outcomes(first, count, effort, wanted)

        found = supervised(work, name, question, effort)
        return Outcomes.of([]) if found is None else found

    return Trial(outcomes, method, False, kind)


class InSteps:
    def covers(self, question: Question) -> bool:
        return question.in_steps

    def trial(self, question: Question) -> Trial:
        from ulam.engines.in_steps import trial_of

        return trial_of(question)


class Functions:
    """A game function, or a function that is asked of any game's deals."""

    def covers(self, question: Question) -> bool:
        is_game = isinstance(question.game, GameFunction) and question.of == "win"
        return is_game or question.of == "function"

    def trial(self, question: Question) -> Trial:
        import numpy as np

        from ulam.functions.evaluator import Evaluator

        def prepare(watch: Array) -> Evaluator:
            return Evaluator(question.game, question.asked, question.dealer, watch, question.source)

        name = _name_of(question)
        evaluator = supervised(prepare, name, question, Effort())
        assert evaluator

        def outcomes(first: int, count: int, effort: Effort, wanted: Array) -> Outcomes:
            def work(watch: Array) -> tuple[Array, Array]:
                return evaluator.values(first, count, watch, wanted)

            found = supervised(work, name, question, effort) if count else None
            values, counted = found or (np.zeros(0, bool), None)
            is_chance = evaluator.kind == "chance"
            result = values.astype(np.int8) if is_chance else np.full(len(values), SCORED, np.int8)
            if counted is not None:
                result[~counted] = SKIPPED
            return Outcomes(result, None if is_chance else values)

        is_fast, is_random = evaluator.is_compiled, evaluator.is_random
        return Trial(outcomes, "simulate", is_fast, evaluator.kind, is_random, not is_fast)

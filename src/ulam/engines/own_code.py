"""The engines that run a user's code, always under the watchdog."""

from ulam.engines.outcomes import SCORED, SKIPPED, Array, Outcomes
from ulam.engines.protocol import Effort, Trial
from ulam.engines.question import Question
from ulam.engines.watchdog import supervised
from ulam.rules.function import GameFunction, function_name


class Functions:
    """A game function, or a function that is asked of any game's deals."""

    def covers(self, question: Question) -> bool:
        is_game = isinstance(question.game, GameFunction) and question.of == "win"
        return (is_game or question.of == "function") and not question.rare

    def trial(self, question: Question) -> Trial:
        import numpy as np

        from ulam.functions.evaluator import Evaluator

        def prepare(watch: Array) -> Evaluator:
            return Evaluator(question.game, question.asked, question.dealer, watch, question.source)

        name = function_name(question.asked) if question.asked else question.game.name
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

"""The odds over a grid of rules."""

import itertools
import math
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from ulam import inputs
from ulam.engines.trials import Question
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.questions.odds import METHODS, Progress, ask, choose_exact, estimate, exact_answer
from ulam.questions.results import Answer, Interrupted, Sweep
from ulam.rules.catalogue import Changes, GameLike, load
from ulam.rules.function import Function, GameFunction
from ulam.rules.schema import value_of
from ulam.rules.settings import flatten, plain_key
from ulam.running.run import Budget, opened

DEFAULT_BUDGET = Budget(deals=10**7, seconds=5)
MAX_CELLS = 2500


def sweep(
    game: GameLike,
    grid: Mapping[str, Iterable[Any]],
    *,
    of: str = "win",
    set: Changes = None,
    method: str = "auto",
    deals: Number | None = None,
    precision: Number | None = None,
    seconds: Number | None = None,
    seed: Number = 0,
    workers: int | None = None,
    confidence: Number = 0.95,
    shuffle: str = "perfect",
    player: str | Function | None = None,
    deal_seconds: Number | None = None,
    memory: Number | None = None,
    progress: Progress | None = None,
) -> Sweep:
    """The odds for each value of one key, or each pair of two. A budget is for each cell."""
    axes = {
        plain_key(key): list(itertools.islice(values, MAX_CELLS + 1))
        for key, values in grid.items()
    }
    if not 1 <= len(axes) <= 2 or not all(axes.values()):
        raise UlamError("a sweep takes one or two keys with their values, as in stock.draw=1,2,3")
    if math.prod(map(len, axes.values())) > MAX_CELLS:
        raise UlamError(f"a sweep has a limit of {MAX_CELLS:,} cells")
    count, base, fixed = inputs.worker_count(workers), load(game), flatten(set or {})
    budget = Budget.parse(deals, precision, seconds, deal_seconds, confidence, DEFAULT_BUDGET)
    method, space = inputs.choice("method", method, METHODS), inputs.memory(memory, count)
    cells = []
    for values in itertools.product(*axes.values()):  # Every cell is checked before any runs.
        cell = dict(zip(axes, values, strict=True))
        try:
            question = ask(base, fixed | cell, of, seed, shuffle, player, space)
            cells.append((question, choose_exact(question, method, count)))
        except UlamError as error:
            where = ", ".join(f"{key}={value}" for key, value in cell.items())
            raise UlamError(f"at {where}: {error}") from None
    rows: list[dict[str, Any]] = []

    def add(question: Question, answer: Any) -> None:
        assert isinstance(answer, Answer)
        cell = {key: _value(question, key) for key in axes}
        rows.append({"set": cell, "answer": replace(answer, changes=fixed)})

    try:
        for question, exact in cells:
            if exact:
                add(question, exact_answer(question, exact))
            else:
                with opened(question, count) as run:
                    add(question, estimate(run, budget, None, None, progress))
    except KeyboardInterrupt as stop:
        if isinstance(stop, Interrupted):
            add(question, stop.result)
        if not rows:
            raise
        raise Interrupted(Sweep(game=base.name, keys=tuple(axes), rows=tuple(rows))) from None
    return Sweep(game=base.name, keys=tuple(axes), rows=tuple(rows))


def _value(question: Question, key: str) -> Any:
    """A key's value as the rules hold it, and not as it was typed."""
    game = question.game
    if not isinstance(game, GameFunction):
        return value_of(game, key)
    parameters = flatten(game.to_dict()["parameters"])
    return parameters[key] if key in parameters else getattr(game.deck, key.removeprefix("deck."))

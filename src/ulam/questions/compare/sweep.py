"""The odds over a grid of rules."""

import itertools
import json
import math
import os
from collections.abc import Iterable, Mapping
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any

from ulam import inputs
from ulam.engines.question import Question
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.questions.odds import answering
from ulam.questions.odds.answering import METHODS, Progress, Tick, choose_exact
from ulam.questions.odds.answers import blank_for
from ulam.questions.odds.asking import Own, ask, command, spent
from ulam.questions.results import Answer, Interrupted, Sweep
from ulam.rules.catalogue import Changes, Game, GameLike, load
from ulam.rules.function import Function, GameFunction
from ulam.rules.schema import KEYS
from ulam.rules.settings import checked_value, flatten, full_key, plain_key
from ulam.running.budget import Budget
from ulam.running.pools import Pool
from ulam.running.run import Run, pool_for
from ulam.storage.ledger import Ledger
from ulam.storage.rows import label_text
from ulam.storage.saved import SavedLedger, claimed

DEFAULT_BUDGET = Budget(deals=10**7, seconds=5)
MAX_CELLS = 2500


def sweep(
    game: GameLike,
    grid: Mapping[str, Iterable[Any]],
    *,
    of: Own = "win",
    given: Own | None = None,
    by: Own | None = None,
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
    effort: Number | None = None,
    deal_seconds: Number | None = None,
    memory: Number | None = None,
    save: str | os.PathLike[str] | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
    tick: Tick | None = None,
) -> Sweep:
    """The odds for each value of one key, or each pair of two. A budget is for each cell."""
    count, base, fixed = inputs.worker_count(workers), load(game), flatten(set or {})
    axes = _axes(base, grid)
    budget = Budget.parse(deals, precision, seconds, deal_seconds, confidence, DEFAULT_BUDGET)
    method, space = inputs.choice("method", method, METHODS), inputs.memory(memory, count)
    has_no_budget = (deals, precision, seconds) == (None,) * 3
    questions: list[Question] = []
    exact_methods, cells = [], []
    asked = of, seed, shuffle, player, space, given, by, budget.patience, effort
    for values in itertools.product(*axes.values()):  # Every cell is checked before any runs.
        cell = dict(zip(axes, values, strict=True))
        try:
            rules = load(base, fixed | cell)
            first = questions[0] if questions else ask(rules, None, *asked)  # It runs users' files.
            questions.append(replace(first, game=rules, rare=method == "rare").check())
            cells.append({key: _value(rules, key, value) for key, value in cell.items()})
            exact_methods.append(choose_exact(questions[-1], method, count, has_no_budget))
        except UlamError as error:
            where = ", ".join(f"{key}={value}" for key, value in cell.items())
            raise UlamError(f"at {where}: {error}") from None
    options: dict[str, Any] = {"set": fixed, "of": of, "given": given, "by": by, "shuffle": shuffle}
    options |= {"player": player, "effort": effort, "seed": seed}
    stops = {"deals": deals, "precision": precision, "seconds": seconds, "confidence": confidence}
    stops |= {
        "deal_seconds": deal_seconds,
        "memory": memory,
        "method": None if method == "auto" else method,
    }
    lists = [f"{key}={','.join(map(label_text, values))}" for key, values in axes.items()]
    repeat = command("sweep", [game, *lists], options | stops)
    rows: list[dict[str, Any]] = []

    def table() -> Sweep:
        return Sweep(game=base.name, keys=tuple(axes), rows=tuple(rows), command=repeat)

    def cited(answer: Answer) -> Answer:
        how = {"set": fixed | cell, "method": answer.method.replace("solve", "simulate")}
        counted = spent(budget, answer.dealt, answer.limits) if answer.dealt else {}
        return replace(answer, command=command("odds", [game], options | how | counted))

    with ExitStack() as stack:
        file = None
        if save:
            file, questions = stack.enter_context(claimed(Path(save), questions, list(axes)))
            repeat = None if file.closed_by else repeat

        @cache
        def pool() -> Pool:
            return stack.enter_context(closing(pool_for(count, cluster)))

        try:
            for question, exact, cell in zip(questions, exact_methods, cells, strict=True):
                blank = blank_for(question, changes=fixed)
                limit = answering.exact_seconds(budget, seconds)
                if answer := exact and answering.count(blank, exact, method, limit, tick):
                    rows.append({"set": cell, "answer": cited(answer)})
                    continue
                ledger = SavedLedger(file, json.dumps(cell, default=repr)) if file else Ledger()
                if ledger.closed_by and not ledger.tally.deals:
                    continue
                run = Run(question, pool(), ledger)
                run.is_complete |= ledger.finished == repr(budget)
                answer = answering.estimate(run, budget, blank, cited, progress, tick)
                rows.append({"set": cell, "answer": answer})
                if not run.is_complete:
                    break
                ledger.finish(repr(budget))
                if file and answer.limits:
                    file.note({"limits": answer.limits})
        except KeyboardInterrupt as stop:
            if isinstance(stop, Interrupted):
                rows.append({"set": cell, "answer": stop.result})
            if not rows:
                raise
            raise Interrupted(table()) from None
    return table()


def _axes(game: Game, grid: Mapping[str, Iterable[Any]]) -> dict[str, list[Any]]:
    """A group's key is spelt in full."""
    keys = [plain_key(key) for key in grid]
    keys = keys if isinstance(game, GameFunction) else [full_key(game, key) for key in keys]
    lists = (list(itertools.islice(values, MAX_CELLS + 1)) for values in grid.values())
    if len(axes := dict(zip(keys, lists, strict=True))) < len(keys):
        raise UlamError("a sweep takes each key once")
    if not 1 <= len(axes) <= 2:
        raise UlamError("a sweep takes one or two keys with their values, as in stock.draw=1,2,3")
    if empty := [key for key, values in axes.items() if not values]:
        raise UlamError(f"{empty[0]} has no values to sweep. Give some, as in {empty[0]}=1,2,3")
    if math.prod(map(len, axes.values())) > MAX_CELLS:
        raise UlamError(f"a sweep has a limit of {MAX_CELLS:,} cells")
    return axes


def _value(game: Game, key: str, typed: Any) -> Any:
    """A key's value as the rules hold it, and not as it was typed."""
    if not isinstance(game, GameFunction):
        value = checked_value(key, typed)
        return int(value) if key not in KEYS and str(value).isdecimal() else value
    parameters = flatten(game.to_dict()["parameters"])
    return parameters[key] if key in parameters else getattr(game.deck, key.removeprefix("deck."))

"""Two games on the same deals."""

from collections import Counter
from collections.abc import Callable
from dataclasses import replace
from fractions import Fraction
from typing import Any

from ulam import inputs
from ulam.deals.shuffle import Dealer, count_orders
from ulam.engines.trials import Effort, Question, trial_for, unpair
from ulam.errors import UlamError
from ulam.inputs import Number
from ulam.questions.dealing import deal_of
from ulam.questions.exact_methods import exact_method
from ulam.questions.odds import ask, from_tally
from ulam.questions.results import Answer, Comparison, Interrupted
from ulam.referee.plain_play import play_at_once
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import Changes, GameLike, load
from ulam.rules.function import Function
from ulam.rules.schema import Rules
from ulam.rules.settings import flatten
from ulam.rules.shape import shape_of
from ulam.running.run import Budget, Run, opened
from ulam.stats import intervals
from ulam.storage.ledger import Tally

DEFAULT_BUDGET = Budget(deals=10**7, seconds=20)
SMALLEST_DECK_CARDS = 10


def compare(
    game: GameLike,
    other: GameLike | None = None,
    *,
    changes: Changes = None,
    of: str = "win",
    set: Changes = None,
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
    progress: Callable[[Comparison], None] | None = None,
) -> Comparison:
    """Play `game` and `other`, or `game` with `changes`, on the same deals. `set` changes both."""
    if other is None and not changes:
        raise UlamError("compare needs a second game, or a changed rule: --with KEY=VALUE")
    count = inputs.worker_count(workers)
    budget = Budget.parse(deals, precision, seconds, deal_seconds, confidence, DEFAULT_BUDGET)
    settings = flatten(set or {}), flatten(set or {}) | flatten(changes or {})
    first, second = (
        ask(each, changed, of, seed, shuffle, player, inputs.memory(memory, count))
        for each, changed in zip((game, game if other is None else other), settings, strict=True)
    )
    with opened(replace(first, against=second), count) as run:
        if progress:
            run.on_progress = lambda: progress(_comparison(run, (first, second), settings, budget))
        try:
            run.spend(budget, lambda tally: _interval(tally, run.trial.is_score, budget.error))
        except KeyboardInterrupt:
            if not run.tally.deals:
                raise
            raise Interrupted(_comparison(run, (first, second), settings, budget)) from None
    found = _comparison(run, (first, second), settings, budget)
    if first.pass_limit is not None and second.pass_limit is not None and found.same_cards:
        found = replace(found, smallest_disagreement=_smallest_disagreement(first, second, count))
    methods = [exact_method(each, count, quick=True) for each in (first, second)]
    if methods[0] and methods[1] and not run.trial.is_score:
        before, after = (method().chance or Fraction(0) for method in (methods[0], methods[1]))
        found = replace(found, exact=after - before)
    return found


def _differences(tally: Tally, is_score: bool) -> Counter[int]:
    differences: Counter[int] = Counter()
    for outcome, deals in tally.counts.items():
        one, other = unpair(outcome, is_score)
        differences[other - one] += deals
    return differences


def _interval(tally: Tally, is_score: bool, error: float) -> intervals.Interval:
    by = _differences(tally, is_score)
    if is_score:
        return intervals.mean_interval(by, error)
    return intervals.paired_difference(by[1], by[-1], len(tally.undecided), tally.deals, error)


def _comparison(
    run: Run, pair: tuple[Question, Question], settings: tuple[dict, dict], budget: Budget
) -> Comparison:
    tally, is_score = run.tally, run.trial.is_score
    interval = _interval(tally, is_score, budget.error)
    done = budget.share_spent(tally.deals, run.seconds, interval)

    def side(index: int) -> Answer:
        counts: Counter[int] = Counter()
        for outcome, deals in tally.counts.items():
            counts[unpair(outcome, is_score)[index]] += deals
        question, own = pair[index], replace(tally, counts=counts)
        method = trial_for(question).method
        answer = from_tally(question, own, budget, method, is_score, hits=counts[1])
        return replace(answer, changes=settings[index], seconds=run.seconds, done=done)

    by = _differences(tally, is_score)
    return Comparison(
        first=side(0),
        second=side(1),
        difference=sum(value * deals for value, deals in by.items()) / tally.deals,
        interval=interval,
        exact=None,
        confidence=budget.confidence,
        deals=tally.deals,
        only_first=sum(deals for value, deals in by.items() if value < 0),
        only_second=sum(deals for value, deals in by.items() if value > 0),
        undecided=len(tally.undecided),
        seed=pair[0].dealer.seed,
        same_cards=pair[0].game.deck == pair[1].game.deck,
        first_disagreement=_disagreement(run, pair),
        smallest_disagreement=None,
        seconds=run.seconds,
    )


def _disagreement(run: Run, pair: tuple[Question, Question]) -> dict[str, Any] | None:
    """The lowest deal whose outcomes differ. For captive games, with the waste after each pass."""
    is_score = run.trial.is_score
    split = [(n, unpair(outcome, is_score)) for outcome, n in run.tally.first_with.items()]
    differing = [(number, outcomes) for number, outcomes in split if outcomes[0] != outcomes[1]]
    if not differing:
        return None
    number, outcomes = min(differing)
    dealt = [deal_of(each.game, each.dealer, number) for each in pair]
    found: dict[str, Any] = {"number": number, "deal": dealt[0].deal}
    for key, outcome, question, each in zip(
        ("first", "second"), outcomes, pair, dealt, strict=True
    ):
        found[key] = outcome if is_score else bool(outcome)
        if question.pass_limit is not None:
            found[f"{key}_left_after_pass"] = _left_after_each_pass(*each.dealt)
    return found


def _left_after_each_pass(rules: Any, start: Any) -> list[int]:
    moves, end = play_at_once(referee_for(rules), start)
    return [len(move.cards) for move in moves if move.target == "S"] + [len(end.piles["W"])]


def _smallest_disagreement(
    first: Question, second: Question, workers: int
) -> dict[str, Any] | None:
    """Try every order of ever larger plain decks, under the two games' other rules."""
    for size in range(1, SMALLEST_DECK_CARDS + 1):
        for suits in (suits for suits in range(1, size + 1) if size % suits == 0):
            pair = tuple(_shrunk(each, suits, size // suits) for each in (first, second))
            if pair[0].game.to_dict() == pair[1].game.to_dict() | {"name": pair[0].game.name}:
                continue
            assert isinstance(pair[0].game, Rules)
            with opened(replace(pair[0], against=pair[1]), workers) as run:
                orders = count_orders(shape_of(pair[0].game).pack)
                run.extend(orders, Effort(), until=lambda: bool({1, 2} & run.tally.counts.keys()))
            if found := _disagreement(run, (pair[0], pair[1])):
                del found["number"]
                return {"suits": suits, "ranks": size // suits, **found}
    return None


def _shrunk(question: Question, suits: int, ranks: int) -> Question:
    assert isinstance(question.game, Rules)
    laid_out = "A" if question.game.foundations.laid_out else ""
    plain = {
        "deck": {"suits": suits, "ranks": ranks},
        "foundations": {"sequences": "", "laid_out": laid_out},
        "stock": {"size": "rest"},
    }
    return replace(question, game=load(question.game, plain), dealer=Dealer(every_order=True))

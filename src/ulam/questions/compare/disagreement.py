"""The first deal, and the smallest deck, on which two games differ."""

from dataclasses import replace
from typing import Any

from ulam.deals.shuffle import Dealer, count_orders
from ulam.engines.protocol import Effort
from ulam.engines.question import Question
from ulam.questions.dealing import deal_of
from ulam.referee.plain_play import play_at_once
from ulam.referee.roster import referee_for
from ulam.rules.catalogue import load
from ulam.rules.shape import shape_of
from ulam.running.run import Run, opened

SMALLEST_DECK_CARDS = 10


def first_disagreement(run: Run, pair: tuple[Question, Question]) -> dict[str, Any] | None:
    """The lowest deal whose outcomes differ. For captive games, with the waste after each pass."""
    if not run.tally.disagreement:
        return None
    number, *outcomes = run.tally.disagreement
    dealt = [deal_of(each.game, each.dealer, number) for each in pair]
    found: dict[str, Any] = {"number": number, "deal": dealt[0].deal}
    for key, outcome, question, each in zip(
        ("first", "second"), outcomes, pair, dealt, strict=True
    ):
        found[key] = outcome if run.trial.is_score else bool(outcome)
        if question.pass_limit is not None:
            found[f"{key}_left_after_pass"] = _left_after_each_pass(*each.dealt)
    return found


def _left_after_each_pass(rules: Any, start: Any) -> list[int]:
    moves, end = play_at_once(referee_for(rules), start)
    return [len(move.cards) for move in moves if move.target == "S"] + [len(end.piles["W"])]


def smallest_disagreement(first: Question, second: Question, workers: int) -> dict[str, Any] | None:
    """Try every order of ever larger plain decks, under the two games' other rules."""
    for size in range(1, SMALLEST_DECK_CARDS + 1):
        for suits in (suits for suits in range(1, size + 1) if size % suits == 0):
            pair = tuple(_shrunk(each, suits, size // suits) for each in (first, second))
            if pair[0].game.to_dict() == pair[1].game.to_dict() | {"name": pair[0].game.name}:
                continue
            with opened(replace(pair[0], against=pair[1]), workers) as run:
                orders = count_orders(shape_of(pair[0].rules).pack)
                run.extend(orders, Effort(), until=lambda: bool(run.tally.disagreement))
            if found := first_disagreement(run, (pair[0], pair[1])):
                del found["number"]
                return {"suits": suits, "ranks": size // suits, **found}
    return None


def _shrunk(question: Question, suits: int, ranks: int) -> Question:
    laid_out = "A" if question.rules.foundations.laid_out else ""
    plain = {
        "deck": {"suits": suits, "ranks": ranks},
        "foundations": {"sequences": "", "laid_out": laid_out},
        "stock": {"size": "rest"},
    }
    return replace(question, game=load(question.game, plain), dealer=Dealer(every_order=True))

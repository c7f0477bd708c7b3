"""Ask about deals that are not a seed's."""

from dataclasses import replace
from typing import Any

from ulam.engines.question import Question
from ulam.engines.sources import Numbered
from ulam.errors import UlamError
from ulam.questions.dealing import dealer_for
from ulam.rules.function import GameFunction
from ulam.rules.settings import slug


def with_other_deals(question: Question, numbering: str | None) -> tuple[Question, dict[str, Any]]:
    """Also the fields of an answer that say which deals they are."""
    if numbering is None:
        return question, {}
    if isinstance(question.game, GameFunction):
        raise UlamError("a numbering needs a rules file, not a game function")
    dealer_for(question.dealer.seed, question.dealer.name, numbering)
    source = Numbered(question.rules, slug(numbering))
    source(1)  # An unknown numbering is refused before any file is made.
    return replace(question, source=source), {"numbering": source.numbering, "seed": None}

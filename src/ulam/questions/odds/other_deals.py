"""Ask about deals that are not a seed's."""

import os
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from ulam.deals.shuffle import Dealer
from ulam.deals.unknown import unknown_places
from ulam.engines.question import Question
from ulam.engines.sources import Listed, Numbered
from ulam.errors import UlamError
from ulam.questions.numbers import dealer_for
from ulam.questions.odds.fairness import Orders
from ulam.rules.catalogue import Game
from ulam.rules.function import GameFunction
from ulam.rules.own_deck import labels_of
from ulam.rules.settings import slug

MAX_LISTED = 5_000_000


def with_other_deals(
    question: Question, numbering: str | None, deals_from: str | os.PathLike[str] | None
) -> tuple[Question, dict[str, Any]]:
    """Also the fields of an answer that say which deals they are."""
    if deals_from is not None:
        if numbering is not None or question.dealer != Dealer():
            raise UlamError("a file has its own deals, so it takes no seed, shuffle or numbering")
        if labels_of(question.game.deck):
            raise UlamError("a file of deals needs playing cards, not labels")
        orders, path = Orders(question.game), os.fspath(deals_from)
        listed = Listed.of(question.game, _deals_in(question.game, path, orders))
        name = "standard input" if path == "-" else path
        about = {"deals_from": name, "seed": None, "fairness": orders.verdict()}
        return replace(question, source=listed), about
    if numbering is None:
        return question, {}
    if isinstance(question.game, GameFunction):
        raise UlamError("a numbering needs a rules file, not a game function")
    dealer_for(question.dealer.seed, question.dealer.name, numbering)
    source = Numbered(question.rules, slug(numbering))
    source(1)  # An unknown numbering is refused before any file is made.
    return replace(question, source=source), {"numbering": source.numbering, "seed": None}


def _deals_in(game: Game, path: str, orders: Orders) -> Iterator[Any]:
    from ulam.deals.reader import decks_in, entries_in

    deals: Iterator[tuple[Any, Any]]
    if isinstance(game, GameFunction):
        pack = game.deck.pack
        deals = ((None, deck) for deck in decks_in(pack, path))
    else:
        deals = ((entry.position, entry.deck) for entry in entries_in(game, path))
    number = 0
    for number, (position, deck) in enumerate(deals, 1):
        if number > MAX_LISTED:
            raise UlamError(f"{path}: more than the limit of {MAX_LISTED:,} deals")
        if position and unknown_places(position):
            raise UlamError(
                f"{path}: deal {number:,} has unknown cards. For one such position, use --from."
            )
        orders.add(position, deck)
        yield position or deck
    if not number:
        raise UlamError(f"{path}: there is no deal in it")

"""A game's rules in words."""

from typing import Any

from ulam import cards
from ulam.report.digits import counted
from ulam.report.odds_text import setting
from ulam.rules.catalogue import Changes, Game, GameLike, games, load
from ulam.rules.function import GameFunction
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of

_MOST_PLAYED = "Klondike", "Spider", "FreeCell", "Pairing", "Golf", "Yukon", "Forty Thieves"
_WITHOUT_CHOICES = "Captive", "Counting"
_BUILD = {
    "red-black": "Build down in alternating colours.",
    "same-suit": "Build down in suit.",
    "any-suit": "Build down in any suit.",
    "same-colour": "Build down in the same colour.",
    "other-suit": "Build down in any suit but the same.",
    "none": "Nothing is built on them.",
}
_GROUPS = {
    "none": "Cards move one at a time.",
    "runs": "Any face-up run moves as one.",
    "same-suit": "A run in one suit moves as one.",
    "whole-pile": "A pile moves to another only whole, when it is one run.",
    "top-or-whole-pile": "The top card moves, or a whole pile that is one run.",
}
_SPACES = {
    "any": "Any card fills a space.",
    "kings": "Only the highest rank fills a space.",
    "none": "A space is never filled.",
    "reserve-then-any": "The reserve fills a space at once; when it is gone, any card may.",
    "reserve-then-waste": "The reserve fills a space at once; when it is gone, the waste may.",
    "waste-then-stock": "The waste or else the stock fills a space at once; after them, any card.",
}


def summary(game: Game) -> str:
    """One line. A function's is the first sentence of its docstring."""
    about = " ".join(game.about.split())
    return about.partition(". ")[0].rstrip(".") + "." if isinstance(game, GameFunction) else about


def labels(game: Game) -> dict[str, Any]:
    """A game as a list of games shows it."""
    if isinstance(game, Rules):
        title, aliases, family = game.title, game.aliases, game.family
    else:
        title, aliases, family = "", (), "Counting"
    return {
        "name": game.name,
        "about": summary(game),
        "title": title or game.name.replace("-", " ").title().replace(" Or ", " or "),
        "aliases": list(aliases),
        "family": family,
    }


def listing() -> list[dict[str, Any]]:
    return [labels(load(name)) for name in games()]


def by_family() -> dict[str, list[dict[str, Any]]]:
    """The listing in groups, the most played families first."""
    families: dict[str, list[dict[str, Any]]] = {family: [] for family in _MOST_PLAYED}
    for each in listing():
        families.setdefault(each["family"], []).append(each)
    last = {family: families.pop(family) for family in _WITHOUT_CHOICES}
    return {family: members for family, members in (families | last).items() if members}


def describe(game: GameLike, set: Changes = None) -> dict[str, str]:
    """The rules in words, by topic."""
    found = load(game, set)
    deck = found.deck
    size = f"{counted(deck.suits, 'suit')} of {counted(deck.ranks, 'rank')}"
    topics = {
        "Deck": f"{deck.size:,} cards: {f'{deck.copies} decks, each ' * (deck.copies > 1)}{size}."
    }
    if isinstance(found, GameFunction):
        parameters = ", ".join(f"{key}={setting(v)}" for key, v in found.parameters.items())
        topics |= {"Play": " ".join(found.about.split()), "Parameters": parameters}
    elif found.layout:
        topics |= found.layout.words(found)
    else:
        topics |= {
            "Tableau": _tableau(found),
            "Cells": _cells(found),
            "Reserve": _reserve(found),
            "Stock": _stock(found),
            "Goal": _goal(found),
        }
    return {topic: text for topic, text in topics.items() if text}


def _tableau(rules: Rules) -> str:
    tableau, depths = rules.tableau, shape_of(rules).depths
    if not depths:
        return ""
    sizes = (
        counted(depths[0], "card")
        if len({*depths}) == 1
        else f"{', '.join(map(str, depths))} cards"
    )
    faces = "only the top ones face up" if tableau.hidden else "all face up"
    moves = "" if tableau.build == "none" else f"{_GROUPS[tableau.groups]} "
    layout = f"{counted(len(depths), 'pile')} of {sizes}, {faces}."
    return f"{layout} {_BUILD[tableau.build]} {moves}{_SPACES[tableau.spaces]}"


def _cells(rules: Rules) -> str:
    filled = f", {rules.cells.filled} filled by the deal" * bool(rules.cells.filled)
    return f"{counted(rules.cells.count, 'cell')} for any one card{filled}." * bool(
        rules.cells.count
    )


def _reserve(rules: Rules) -> str:
    how = "in a pile, whose top card plays" if rules.reserve.stacked else "that can all be played"
    return f"{counted(rules.reserve.size, 'card')} {how}." * bool(rules.reserve.size)


def _stock(rules: Rules) -> str:
    stock, size = rules.stock, counted(shape_of(rules).stock, "card")
    if stock.to == "tableau":
        waits = " No row is dealt while a pile is empty." * stock.needs_full_piles
        return f"{size}, dealt in rows, one to each pile.{waits}"
    if stock.to != "waste":
        return f"{size}, turned one at a time into the hole." * (stock.to == "hole")
    passes = "unlimited passes" if stock.passes == "unlimited" else counted(stock.passes, "pass")
    beneath = (
        "frees the one beneath" if rules.waste.uncovers else "leaves the rest for the next pass"
    )
    return (
        f"{size}, turned {stock.draw} at a time onto the waste, with {passes}. "
        f"Playing the waste's top card {beneath}."
    )


def _goal(rules: Rules) -> str:
    foundations, shape = rules.foundations, shape_of(rules)
    if foundations.kind == "hole":
        start = "a dealt card" if shape.starter else cards.pretty(shape.laid_out[0])
        return (
            f"Move every card to the hole, which starts with {start} and takes a rank above or "
            f"below its top card. King and ace are {'' if rules.hole.wraps else 'not '}neighbours."
        )
    if foundations.kind != "cards":
        alone = " once it is a whole pile" * (foundations.kind == "whole-piles")
        return f"Clear the table. A complete run in one suit, highest to ace, leaves{alone}."
    order = "up in suit from the rank of one dealt card, turning the corner"
    if foundations.sequences:
        piles = ("-".join(map(cards.rank_name, ranks)) for ranks in shape.sequences)
        order = f"in suit, as {'; '.join(piles)}"
    elif not shape.starter:
        order = "up in suit from the ace"
    out = f" These ranks are laid out first: {foundations.laid_out}." * bool(shape.laid_out)
    back = " A card may come back into play." * foundations.removable
    return f"Move every card to the foundations, built {order}.{out}{back}"

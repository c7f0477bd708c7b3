"""A game's rules in words."""

from ulam import cards
from ulam.report.digits import counted
from ulam.report.odds_text import setting
from ulam.rules.card_sets import parse_cards
from ulam.rules.catalogue import Changes, GameLike, load
from ulam.rules.function import GameFunction
from ulam.rules.groups.phrases import SUITS_FIT, cards_words, each_of
from ulam.rules.plain_shape import face_down_of
from ulam.rules.schema import Rules
from ulam.rules.sections import Deck
from ulam.rules.shape import shape_of

_DEAL = {
    "plain": "",
    "kings-sink": "Cards of the highest rank sink to the bottom of their piles.",
    "kings-start-piles": "Each card of the highest rank starts a pile as it is dealt.",
    "home-if-able": "A card that fits a foundation goes there as it is dealt.",
}
_REDEAL = {
    "shuffled": "shuffled and dealt again. The shuffles belong to the deal, so they count among "
    "the cards that a solver knows.",
    "in-order": "gathered from the left, each from its top card, and dealt again pile by pile "
    "without a shuffle.",
    "zigzag": "gathered from the left, each from its top card, and dealt again without a shuffle: "
    "to and fro up to each pile's first face-up card, then in rows.",
}
_GROUPS = {
    "none": "Cards move one at a time.",
    "runs": "Any face-up run moves as one.",
    "same-suit": "A run in one suit moves as one.",
    "whole-pile": "A pile moves to another only whole, when it is one run.",
    "top-or-whole-pile": "The top card moves, or a whole pile that is one run.",
    "any": "Any face-up card moves with all that lies on it.",
}
_SPACES = {
    "any": "Any card fills a space.",
    "kings": "Only the highest rank fills a space.",
    "none": "A space is never filled.",
    "reserve-then-any": "The reserve fills a space at once; when it is gone, any card may.",
    "reserve-then-waste": "The reserve fills a space at once; when it is gone, the waste may.",
    "waste-then-stock": "The waste or else the stock fills a space at once; after them, any card.",
}


def describe(game: GameLike, set: Changes = None) -> dict[str, str]:
    """The rules in words, by topic."""
    found = load(game, set)
    topics = {"Deck": _deck(found.deck)}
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
            "Redeal": _redeal(found),
            "Goal": _goal(found),
        }
    return {topic: text for topic, text in topics.items() if text}


def _deck(deck: Deck) -> str:
    size = f"{counted(deck.suits, 'suit')} of {counted(deck.ranks, 'rank')}"
    size = f"{deck.copies} decks, each " * (deck.copies > 1) + size
    if deck.without:
        whole = cards.pack(deck.suits, deck.ranks)
        left_out = cards_words(parse_cards(deck.without, whole), whole)
        size += f", with no card that is {left_out.replace('any ', 'a ')}"
    jokers = f", and {counted(deck.jokers, 'joker')}" * bool(deck.jokers)
    return f"{deck.size:,} cards: {size}{jokers}."


def _tableau(rules: Rules) -> str:
    tableau = rules.tableau
    if not tableau.piles:
        return ""
    builds = tableau.build != "none"
    sentences = [
        _layout(rules),
        _DEAL[tableau.deal],
        f"Build {tableau.direction.replace('-', ' ')} {SUITS_FIT[tableau.build]}."
        if builds
        else "Nothing is built on them.",
        _corner(rules) * builds,
        _GROUPS[tableau.groups] * (builds or tableau.groups == "any"),
        f"A pile holds at most {counted(tableau.limit, 'card')}." * bool(tableau.limit),
        _SPACES[tableau.spaces],
    ]
    return " ".join(filter(None, sentences))


def _corner(rules: Rules) -> str:
    if rules.foundations.base != "dealt":
        return "The highest rank goes on the lowest." * rules.tableau.wraps
    if rules.tableau.wraps:
        return "A king goes on an ace, and the foundations' first rank is built on like any other."
    return "A king goes on an ace, but nothing is built down on the foundations' first rank."


def _layout(rules: Rules) -> str:
    tableau = rules.tableau
    faces = "only the top ones face up" if tableau.hidden else "all face up"
    if tableau.face_down:
        faces = f"with {each_of(face_down_of(rules), 'card')} face down"
    sizes = f" of {each_of(shape_of(rules).depths, 'card')}" * (tableau.deal != "kings-start-piles")
    return f"{counted(tableau.piles, 'pile')}{sizes}, {faces}."


def _cells(rules: Rules) -> str:
    cells = rules.cells
    if cells.waiving:
        return "Once the stock is dealt, one card or run from the tableau may be held aside."
    filled = f", {cells.filled} filled by the deal" * bool(cells.filled)
    return f"{counted(cells.count, 'cell')} for any one card{filled}." * bool(cells.count)


def _reserve(rules: Rules) -> str:
    how = "in a pile, whose top card plays" if rules.reserve.stacked else "that can all be played"
    return f"{counted(rules.reserve.size, 'card')} {how}." * bool(rules.reserve.size)


def _stock(rules: Rules) -> str:
    stock, size = rules.stock, counted(shape_of(rules).stock, "card")
    if stock.to == "tableau":
        skips = " that holds cards" * stock.skips_spaces
        waits = " No row is dealt while a pile is empty." * stock.needs_full_piles
        return f"{size}, dealt in rows, one to each pile{skips}.{waits}"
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


def _redeal(rules: Rules) -> str:
    passes = rules.stock.passes
    if rules.stock.redeal == "none" or passes == 1:
        return ""
    times = (
        "Any number of times" if passes == "unlimited" else f"Up to {counted(passes - 1, 'time')}"
    )
    return f"{times}, the piles may be {_REDEAL[rules.stock.redeal]}"


def _goal(rules: Rules) -> str:
    foundations, shape = rules.foundations, shape_of(rules)
    if foundations.kind == "hole":
        start = {"dealt": "a dealt card", "any": "any card"}.get(rules.hole.start)
        start = start or cards.pretty(shape.laid_out[0])
        which = "every card" + " but the stock's" * (rules.stock.to == "hole")
        return (
            f"Move {which} to the hole, which starts with {start} and takes a rank above or "
            f"below its top card. King and ace are {'' if rules.hole.wraps else 'not '}neighbours."
        )
    if foundations.kind != "cards":
        alone = " once it is a whole pile" * (foundations.kind == "whole-piles")
        ends = "from any rank" if rules.tableau.wraps else "highest to ace"
        return f"Clear the table. A complete run in one suit, {ends}, leaves{alone}."
    order = "up in suit from the rank of one dealt card, turning the corner"
    if foundations.sequences:
        piles = ("-".join(map(cards.rank_name, ranks)) for ranks in shape.sequences)
        order = f"in suit, as {'; '.join(piles)}"
    elif foundations.base == "ace":
        order = "up in suit from the ace"
    out = f" These are laid out first: {foundations.laid_out}." * bool(shape.laid_out)
    out += " That card lies under the first pile, and its equals are laid out." * foundations.beak
    back = " A card may come back into play." * foundations.removable
    return f"Move every card to the foundations, built {order}.{out}{back}"

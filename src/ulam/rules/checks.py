"""Refuse rules that contradict each other, pass a limit, or would be ignored."""

from ulam.errors import UlamError
from ulam.rules.families.family import Family
from ulam.rules.schema import KEYS, SECTIONS, Rules, value_of
from ulam.rules.sections import MAX_CARDS, MAX_REDEALT_PASSES, MAX_TABLEAU_CARDS, Deck
from ulam.rules.shape import face_down_of, is_captive, shape_of


def check_deck(deck: Deck) -> None:
    if deck.size > MAX_CARDS:
        raise UlamError(f"a deck of {deck.size:,} cards is past the limit of {MAX_CARDS:,}")


def check(rules: Rules) -> Rules:
    deck = rules.deck
    check_deck(deck)
    if not is_captive(rules) and (
        deck.suits > 4 or deck.ranks > 13 or deck.size > MAX_TABLEAU_CARDS
    ):
        raise UlamError(
            f"a game with a tableau has a limit of 4 suits, 13 ranks and {MAX_TABLEAU_CARDS} cards"
        )
    if rules.layout:
        _refuse_unborrowed_keys(rules, rules.layout)
        shape_of(rules)
        return rules
    for keys, holds, condition in _preconditions(rules):
        for key in keys.split():
            if not holds and value_of(rules, key) != KEYS[key].default:
                raise UlamError(f"{_setting(rules, key)} needs {condition}")
    if rules.cells.filled > rules.cells.count:
        raise UlamError(
            f"cells.filled ({rules.cells.filled}) is more than cells.count ({rules.cells.count})"
        )
    if not rules.tableau.piles and rules.stock.to != "waste":
        raise UlamError("a game needs tableau.piles, or a stock with stock.to = waste")
    face_down_of(rules)
    return rules


def _setting(rules: Rules, key: str) -> str:
    value = value_of(rules, key)
    return f"{key} = {str(value).lower() if isinstance(value, bool) else value}"


def _section_of(layout: Family) -> str:
    return next(each.name for each in SECTIONS if each.type is type(layout))


def keys_of(rules: Rules) -> list[str]:
    """The keys that games of this kind honour."""
    if layout := rules.layout:
        own, borrowed = {_section_of(layout), "deck", "scoring"}, layout.borrows.split()
    else:
        own, borrowed = {s.name for s in SECTIONS if not isinstance(s.default, Family)}, []
    return [key for key in KEYS if key.partition(".")[0] in own or key in borrowed]


def _refuse_unborrowed_keys(rules: Rules, layout: Family) -> None:
    honoured = keys_of(rules)
    for key, field in KEYS.items():
        if key not in honoured and value_of(rules, key) != field.default:
            raise UlamError(
                f"{_setting(rules, key)} has no meaning in a game with [{_section_of(layout)}]"
            )


def _preconditions(rules: Rules) -> list[tuple[str, bool, str]]:
    """Keys that may leave their default only if a condition holds."""
    return [
        *_for_the_tableau(rules),
        *_for_the_foundations(rules),
        *_for_the_stock(rules),
        *_for_redeals(rules),
    ]


def _for_the_tableau(rules: Rules) -> list[tuple[str, bool, str]]:
    tableau, deck, to = rules.tableau, rules.deck, rules.stock.to
    own_keys = " ".join(key for key in KEYS if key.startswith("tableau."))
    from_aces = (rules.foundations.kind, rules.foundations.base) == ("cards", "ace")
    return [
        (
            f"{own_keys} foundations.kind foundations.base foundations.removable",
            tableau.piles > 0,
            "a tableau (tableau.piles)",
        ),
        ("tableau.depth", not tableau.depths, "tableau.depths left empty"),
        ("tableau.face_down", tableau.hidden, "tableau.hidden = true"),
        ("tableau.direction", tableau.build != "none", "building (tableau.build)"),
        (
            "tableau.deal",
            tableau.deal == "plain" or from_aces,
            "foundations that are built card by card from the ace",
        ),
        (
            "tableau.deal",
            tableau.deal != "kings-start-piles"
            or (tableau.piles == deck.suits * deck.copies and _tableau_gets_all(rules)),
            f"a pile for each of the {deck.suits * deck.copies} kings, and every card on them",
        ),
        ("reserve.stacked", rules.reserve.size > 0, "a reserve (reserve.size)"),
        (
            "tableau.spaces",
            not tableau.spaces.startswith("reserve") or rules.reserve.stacked,
            "reserve.stacked = true",
        ),
        ("tableau.spaces", "waste" not in tableau.spaces or to == "waste", "stock.to = waste"),
        (
            "cells.waiving",
            (rules.cells.count, rules.cells.filled, tableau.groups, to)
            == (1, 0, "runs", "tableau"),
            "one empty cell, tableau.groups = runs and stock.to = tableau",
        ),
    ]


def _tableau_gets_all(rules: Rules) -> bool:
    elsewhere = rules.cells.filled or rules.reserve.size or rules.foundations.laid_out
    return rules.stock.to == "none" and not elsewhere


def _for_the_foundations(rules: Rules) -> list[tuple[str, bool, str]]:
    kind, base = rules.foundations.kind, rules.foundations.base
    return [
        ("foundations.sequences", is_captive(rules), "a game without tableau, cells or reserve"),
        (
            "foundations.base foundations.laid_out foundations.removable",
            kind == "cards",
            "foundations.kind = cards",
        ),
        ("foundations.laid_out", base == "ace", "foundations.base = ace"),
        ("foundations.beak", base == "dealt", "foundations.base = dealt"),
        (
            "foundations.kind",
            not kind.startswith("whole") or rules.deck.ranks > 1,
            "two ranks or more",
        ),
        ("hole.start hole.wraps", kind == "hole", "foundations.kind = hole"),
    ]


def _for_the_stock(rules: Rules) -> list[tuple[str, bool, str]]:
    stock, to = rules.stock, rules.stock.to
    return [
        ("stock.to", to != "hole" or rules.foundations.kind == "hole", "foundations.kind = hole"),
        ("stock.size", to != "none", "a stock (stock.to)"),
        ("stock.draw waste.uncovers", to == "waste", "stock.to = waste"),
        (
            "stock.passes",
            to == "waste" or stock.redeal != "none",
            "stock.to = waste, or a stock.redeal",
        ),
        ("stock.needs_full_piles stock.skips_spaces", to == "tableau", "stock.to = tableau"),
    ]


def _for_redeals(rules: Rules) -> list[tuple[str, bool, str]]:
    redeal, passes = rules.stock.redeal, rules.stock.passes
    has_more = rules.cells.count or rules.reserve.size or rules.foundations.removable
    is_endless = passes == "unlimited"
    return [
        (
            "stock.redeal",
            rules.stock.to == "none" and not has_more,
            "a game without stock, cells, reserve or removable foundations",
        ),
        (
            "stock.redeal",
            redeal != "shuffled"
            or not (is_endless or rules.deck.copies > 1 or rules.tableau.hidden),
            "one deck, no hidden cards, and a number in stock.passes",
        ),
        (
            "stock.redeal",
            is_endless or int(passes) <= MAX_REDEALT_PASSES,
            f"at most {MAX_REDEALT_PASSES} in stock.passes, if they are counted",
        ),
    ]

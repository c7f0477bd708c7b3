"""Refuse rules that contradict each other, pass a limit, or would be ignored."""

from ulam.errors import UlamError
from ulam.rules.families.family import Family
from ulam.rules.schema import KEYS, SECTIONS, Rules, value_of
from ulam.rules.sections import MAX_CARDS, MAX_TABLEAU_CARDS, Deck
from ulam.rules.shape import is_captive, shape_of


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
    shape_of(rules)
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
    tableau, kind, to = rules.tableau, rules.foundations.kind, rules.stock.to
    has_piles = tableau.piles > 0
    return [
        (
            "tableau.depth tableau.hidden tableau.build tableau.groups tableau.spaces "
            "foundations.kind foundations.base foundations.removable",
            has_piles,
            "a tableau (tableau.piles)",
        ),
        ("foundations.sequences", is_captive(rules), "a game without tableau, cells or reserve"),
        (
            "foundations.base foundations.laid_out foundations.removable",
            kind == "cards",
            "foundations.kind = cards",
        ),
        ("foundations.laid_out", rules.foundations.base == "ace", "foundations.base = ace"),
        (
            "foundations.kind",
            not kind.startswith("whole") or rules.deck.ranks > 1,
            "two ranks or more",
        ),
        ("hole.start hole.wraps", kind == "hole", "foundations.kind = hole"),
        ("stock.to", to != "hole" or kind == "hole", "foundations.kind = hole"),
        ("stock.size", to != "none", "a stock (stock.to)"),
        ("stock.draw stock.passes waste.uncovers", to == "waste", "stock.to = waste"),
        ("stock.needs_full_piles", to == "tableau", "stock.to = tableau"),
        ("reserve.stacked", rules.reserve.size > 0, "a reserve (reserve.size)"),
        (
            "tableau.spaces",
            not tableau.spaces.startswith("reserve") or rules.reserve.stacked,
            "reserve.stacked = true",
        ),
        ("tableau.spaces", "waste" not in tableau.spaces or to == "waste", "stock.to = waste"),
    ]

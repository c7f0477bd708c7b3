"""The sections [tableau], [foundations], [hole], [cells] and [reserve], as groups of piles."""

from collections.abc import Iterator
from typing import Any

from ulam import cards
from ulam.rules.groups.keys import Group
from ulam.rules.plain_shape import face_down_of, plain_shape
from ulam.rules.sections import CommonRules, Deck, Stock
from ulam.rules.table import Shape

SECTIONS = "tableau", "foundations", "hole", "cells", "reserve"
GIVES: dict[str, dict[str, str]] = {
    "none": {},
    "runs": {"gives": "runs"},
    "same-suit": {"gives": "runs", "runs": "same-suit"},
    "any": {"gives": "runs", "runs": "loose"},
    "whole-pile": {"gives": "whole-pile"},
    "top-or-whole-pile": {"gives": "top-or-whole-pile"},
}
_SPACES: dict[str, dict[str, str]] = {
    "any": {},
    "kings": {"starts": "last"},
    "none": {"starts": "none"},
    "reserve-then-any": {"refill": "reserve"},
    "reserve-then-waste": {"refill": "reserve", "starts_from": "waste"},
    "waste-then-stock": {"refill": "waste stock"},
}


def needs_groups(rules: CommonRules) -> bool:
    """Does the deck or the stock ask for more than the engines of the shorthand honour?"""
    deck, stock, to = rules.deck, rules.stock, rules.stock.to
    plain = Stock(
        to=to,
        size=stock.size,
        draw=stock.draw if to in ("waste", "none") else 1,
        passes=stock.passes if to in ("waste", "none") else 1,
        needs_full_piles=stock.needs_full_piles,
        skips_spaces=stock.skips_spaces,
        redeal=stock.redeal,
        at=stock.at,
    )
    if deck != Deck(deck.suits, deck.ranks, deck.copies) or stock != plain:
        return True
    has_more = (
        to != "none" or rules.cells.count or rules.reserve.size or rules.foundations.removable
    )
    mixes_more = stock.redeal == "shuffled" and (deck.copies > 1 or rules.tableau.hidden)
    return stock.redeal != "none" and bool(has_more or mixes_more or stock.redeal == "rotated")


def groups_of(rules: CommonRules) -> tuple[Group, ...]:
    return tuple(group for group in _groups(rules, plain_shape(rules)) if group.count)


def _groups(rules: CommonRules, shape: Shape) -> Iterator[Group]:
    yield _tableau(rules, shape)
    yield _cells(rules)
    size = rules.reserve.size
    if rules.reserve.stacked:
        yield Group.of_kind("reserve", "reserve", depth=str(size), shows="top-card")
    else:
        yield Group.of_kind("reserve", "reserve", count=size, depth="1")
    yield _hole(rules, shape) if rules.foundations.kind == "hole" else _foundations(rules, shape)
    yield Group.of_kind("waste", "waste", count=int(rules.stock.to == "waste"))


def _each(values: Any, between: str = " ") -> str:
    words = [*map(str, values)]
    return between.join(words[:1] if len({*words}) == 1 else words)


def _building(rules: CommonRules) -> dict[str, Any]:
    tableau = rules.tableau
    from_base = rules.foundations.base == "dealt" and not tableau.wraps
    keys = {"build": tableau.build, "step": tableau.direction, "wraps": tableau.wraps}
    return keys | {"from_base": from_base} | GIVES[tableau.groups]


def _tableau(rules: CommonRules, shape: Shape) -> Group:
    tableau = rules.tableau
    keys = _building(rules) | _SPACES[tableau.spaces]
    if tableau.spaces == "kings" and rules.foundations.base == "dealt":
        keys["starts"] = "base-1"
    if tableau.hidden:
        keys["face_down"] = _each(face_down_of(rules)) if tableau.face_down else "all"
    return Group.of_kind(
        "tableau",
        "tableau",
        count=tableau.piles,
        depth=_each(shape.depths),
        deal="plain" if tableau.deal == "kings-start-piles" else tableau.deal,
        base="dealt" if rules.foundations.beak else "none",
        limit=str(tableau.limit or "none"),
        **keys,
    )


def _cells(rules: CommonRules) -> Group:
    count, filled = rules.cells.count, rules.cells.filled
    if not rules.cells.waiving:
        depth = _each(int(cell < filled) for cell in range(count))
        return Group.of_kind("cell", "cells", count=count, depth=depth)
    waits = {"sources": "none", "starts_from": "tableau", "takes_after": "stock"}
    holds_a_run = {"shows": "spread", "limit": "none", "at_once": "any"}
    return Group.of_kind("cell", "cells", **waits | holds_a_run | _building(rules))


def _hole(rules: CommonRules, shape: Shape) -> Group:
    is_emptied = rules.stock.to == "hole" and rules.stock.passes != 1
    return Group.of_kind(
        "hole",
        "hole",
        wraps=rules.hole.wraps,
        laid_out=_each(map(cards.code, shape.laid_out)),
        depth=str(int(shape.starter)),
        starts="none" if is_emptied and rules.hole.start != "any" else "any",
    )


def _foundations(rules: CommonRules, shape: Shape) -> Group:
    foundations, count = rules.foundations, len(shape.names["F"])
    keys: dict[str, Any] = {"gives": "top"} if foundations.removable else {}
    if foundations.kind != "cards":
        wraps = rules.tableau.wraps
        keys = {"step": "down", "wraps": wraps, "starts": "any" if wraps else "last"}
        keys["at_once"] = "all" if foundations.kind == "whole-suits" else "whole-pile"
    elif foundations.base == "dealt":
        keys |= {"starts": "base", "wraps": True}
        if foundations.beak:
            keys["laid_out"] = " / ".join(["base"] * (count - 1) + ["none"])
        else:
            keys |= {"base": "dealt", "depth": _each([1] + [0] * (count - 1))}
    elif shape.laid_out:
        keys["laid_out"] = _each(_laid_out(rules, shape), " / ")
    if foundations.sequences:
        keys["ranks"] = " | ".join(" ".join(map(cards.rank_name, s)) for s in shape.sequences)
    return Group.of_kind("foundation", "foundations", count=count, **keys)


def _laid_out(rules: CommonRules, shape: Shape) -> list[str]:
    suits, laid_out = range(rules.deck.suits), {*shape.laid_out}
    firsts = [
        cards.card(ranks[0], suit)
        for ranks in shape.sequences
        for _ in range(rules.deck.copies)
        for suit in suits
    ]
    spell = cards.code if rules.deck.without else _of_its_own_suit  # A suit may be missing.
    return [spell(card) if card in laid_out else "none" for card in firsts]


def _of_its_own_suit(card: cards.Card) -> str:
    return f"{cards.rank_name(cards.rank(card))} own-suit"

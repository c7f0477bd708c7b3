"""Solvitaire's deal JSON, with keys added for positions in mid-game."""

from collections.abc import Mapping
from typing import Any

from ulam import cards
from ulam.cards import Card
from ulam.deals.position import Position
from ulam.deals.reshuffle import MAX_SEED
from ulam.deals.sketch import Sketch
from ulam.errors import UlamError, clip, unknown
from ulam.rules.schema import Rules
from ulam.rules.settings import slug

_KEYS = ["tableau piles", "stock", "waste", "cells", "reserve", "foundations", "hole"]
_KEYS += ["base", "pass", "waste covered", "rows", "reshuffle seed"]
_OTHER_SPELLINGS = {"foundation": "foundations", "tableau": "tableau piles"}


def read_json(data: Any) -> Sketch:
    if isinstance(data, Mapping) and "deal" in data:  # A row of a bank, or of `ulam deal --json`.
        data = data["deal"]
    if not isinstance(data, Mapping):
        raise UlamError(f'a deal is an object with "tableau piles", not {clip(data)}')
    fields: dict[str, Any] = {}
    for given, value in data.items():
        key = slug(str(given)).replace("-", " ")
        key = _OTHER_SPELLINGS.get(key, key)
        if key not in _KEYS:
            raise unknown("key", given, _KEYS)
        if key in fields:
            raise UlamError(f'"{key}" is given twice')
        if value is not None:
            fields[key] = value
    piles = [
        _list(pile, "a pile") for pile in _list(fields.get("tableau piles", []), "the tableau")
    ]
    passes, covered = fields.get("pass", 1), fields.get("waste covered", False)
    if type(passes) is not int or passes < 1 or not isinstance(covered, bool):
        raise UlamError('"pass" is a whole number from 1, and "waste covered" is true or false')
    seed, homes = fields.get("reshuffle seed"), fields.get("foundations", [])
    if seed is not None and (type(seed) is not int or not 0 <= seed <= MAX_SEED):
        raise UlamError(f'"reshuffle seed" is a whole number from 0 to {MAX_SEED}')
    one_by_one = isinstance(homes, list) and all(isinstance(pile, list) for pile in homes)
    return Sketch(
        rows=[_slots({"rows": row}, "rows") for row in _list(fields.get("rows", []), '"rows"')],
        home_piles=[_cards({"foundations": pile}, "foundations") for pile in homes]
        if one_by_one
        else [],
        reshuffle_seed=seed,
        tableau=[[_card(text) for text in pile] for pile in piles],
        face_down=[[text.strip()[-1] in "cdhs" for text in pile] for pile in piles],
        stock=_cards(fields, "stock"),
        waste=_cards(fields, "waste"),
        cells=_slots(fields, "cells"),
        reserve=_slots(fields, "reserve"),
        home=_cards(fields, "foundations") + _cards(fields, "hole"),
        base=cards.parse_rank(str(fields["base"])) if "base" in fields else None,
        passes=passes,
        covered=covered,
    )


def _list(value: Any, title: str) -> list[Any]:
    if not isinstance(value, list | tuple):
        raise UlamError(f"{title} must be a list, not {clip(value)}")
    return list(value)


def _card(text: Any) -> Card:
    if not isinstance(text, str):
        raise UlamError(f"unknown card {clip(text)}")
    return cards.parse(text)


def _slots(fields: dict[str, Any], key: str) -> list[Card | None]:
    value = fields.get(key, [])
    items = [value] if key == "hole" and isinstance(value, str) else _list(value, f'"{key}"')
    flat = [each for item in items for each in (item or [""] if isinstance(item, list) else [item])]
    return [None if text in ("", "-", "--", None) else _card(text) for text in flat]


def _cards(fields: dict[str, Any], key: str) -> list[Card]:
    return [card for card in _slots(fields, key) if card]


def _spell(card: Card, face_down: bool = False) -> str:
    text = cards.code(card).replace("T", "10")
    return text[:-1] + text[-1].lower() if face_down else text


def write_json(rules: Rules, position: Position) -> dict[str, Any]:
    piles, data = position.piles, dict[str, Any]()
    names, rows = position.shape.names, position.shape.rows

    def spelt(name: str) -> list[str]:
        down = position.hidden.get(name, 0)
        return [_spell(card, height < down) for height, card in enumerate(piles[name])]

    if rows:
        data["rows"] = [[next(iter(spelt(name)), None) for name in row] for row in rows]
    if names["T"] or not rules.layout:
        data["tableau piles"] = [*map(spelt, names["T"])]
    for key, letter in (("foundations", "F"), ("stock", "S"), ("waste", "W"), ("hole", "H")):
        if found := [_spell(card) for pile in position.of_kind(letter) for card in pile]:
            data[key] = found[0] if key == "hole" and len(found) == 1 else found
    if rules.layout and names["F"]:
        data["foundations"] = [*map(spelt, names["F"])]
    for key, letter in (("cells", "C"), ("reserve", "R")):
        slots = [text for pile in position.of_kind(letter) for text in [*map(_spell, pile)] or [""]]
        while slots and not slots[-1]:
            slots.pop()
        if slots:
            data[key] = slots
    if rules.foundations.base == "dealt" and len(data.get("foundations", ())) != 1:
        data["base"] = cards.rank_name(position.base)
    if position.passes > 1:
        data["pass"] = position.passes
    if position.covered:
        data["waste covered"] = True
    if position.shape.reshuffles:
        data["reshuffle seed"] = position.reshuffle_seed
    return data

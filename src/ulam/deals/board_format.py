"""The text boards of fc-solve and PySol: labelled lines, then one line to a pile."""

import re
from collections.abc import Iterable

from ulam import cards
from ulam.cards import Card, code
from ulam.deals.position import Position
from ulam.deals.sketch import Sketch
from ulam.errors import UlamError, unknown
from ulam.rules.schema import Rules

_LABELS = {
    **dict.fromkeys(("foundations", "foundation", "founds", "hole"), "foundations"),
    **dict.fromkeys(("freecells", "fc", "cells"), "cells"),
    **dict.fromkeys(("talon", "stock"), "stock"),
    **{label: label for label in ("waste", "reserve", "base", "pass", "covered")},
}


def _words(text: str) -> list[str]:
    return re.sub("==>|<==|[,;|\"']", " ", text).split()


def _card(word: str) -> Card:
    return cards.parse(word[1:-1] if word[0] == "<" and word[-1] == ">" else word)


def is_title(line: str) -> bool:
    """Is this a line of prose, with no label and no card?"""
    label = re.sub(r"\s", "", line.partition(":")[0]).lower()
    if not label or label in _LABELS:
        return False
    for word in _words(line):
        try:
            _card(word)
            return False
        except UlamError:
            pass
    return True


def read_board(lines: Iterable[tuple[int, str]]) -> Sketch:
    """`lines` are a board's lines that are not blank, each with its number."""
    sketch, seen = Sketch(), set[str]()
    for number, line in lines:
        label, _, rest = line.rpartition(":")
        label, words = re.sub(r"\s", "", label).lower(), _words(rest)
        try:
            if not label:
                sketch.tableau.append([_card(word) for word in words])
                sketch.face_down.append([word[0] == "<" for word in words])
            elif label not in _LABELS:
                raise unknown("label", label, _LABELS)
            elif _LABELS[label] in seen:
                raise UlamError(f"a second line of {_LABELS[label]}")
            else:
                seen.add(_LABELS[label])
                _read_labelled(sketch, _LABELS[label], words)
        except UlamError as error:
            raise UlamError(f"line {number}: {error}") from None
    return sketch


def _read_labelled(sketch: Sketch, label: str, words: list[str]) -> None:
    if label == "base":
        sketch.base = cards.parse_rank(" ".join(words))
    elif label == "pass":
        if not re.fullmatch("[1-9][0-9]{0,8}", " ".join(words)):
            raise UlamError("the pass is a whole number from 1")
        sketch.passes = int(words[0])
    elif label == "covered":
        sketch.covered = " ".join(words).lower() == "yes"
    elif label == "foundations":
        for word in words:
            suit, dash, rank = word.partition("-")
            if not dash:
                sketch.home_tops.append(_card(word))
            elif word != "-" and rank != "0":
                sketch.home_tops.append(cards.card(cards.parse_rank(rank), cards.parse_suit(suit)))
    else:
        slots = [None if word == "-" else _card(word) for word in words]
        if label in ("stock", "waste"):
            slots = [card for card in slots if card]
        setattr(sketch, label, slots[::-1] if label == "stock" else slots)


def write_board(rules: Rules, position: Position) -> str:
    piles, lines = position.piles, []

    def add(label: str, words: Iterable[str]) -> None:
        if text := " ".join(words):
            lines.append(f"{label}: {text}")

    end = -1 if rules.foundations.kind == "cards" else 0  # A whole suit has its king at the bottom.
    tops = [code(pile[end]) for pile in position.of_kind("F") if pile]
    add("Talon", map(code, reversed(piles.get("S", []))))
    add("Waste", map(code, piles.get("W", [])))
    add("Foundations", (top if "/" in top else f"{top[1]}-{top[0]}" for top in tops))
    add("Foundations", map(code, piles.get("H", [])))
    for label, letter in (("Freecells", "C"), ("Reserve", "R")):
        if any(position.of_kind(letter)):
            add(label, (" ".join(map(code, pile)) or "-" for pile in position.of_kind(letter)))
    add("Base", [cards.rank_name(position.base)] * (rules.foundations.base == "dealt"))
    add("Pass", [str(position.passes)] * (position.passes > 1))
    add("Covered", ["yes"] * position.covered)
    for name, pile in piles.items():
        if name[0] == "T":
            down = position.hidden.get(name, 0)
            words = [f"<{code(card)}>" if i < down else code(card) for i, card in enumerate(pile)]
            lines.append(" ".join(words) or ":")
    return "\n".join(lines)

"""Draw a position in text."""

import textwrap
from collections.abc import Iterable

from ulam.cards import Card, pretty, rank_name
from ulam.deals.position import Position
from ulam.rules.schema import Rules

_WIDTH = 80
_EMPTY = "·"


def card_row(title: str, words: Iterable[str]) -> str:
    text = " ".join(words) or _EMPTY
    return textwrap.fill(text, _WIDTH, initial_indent=f"{title:<13}", subsequent_indent=" " * 13)


def draw(rules: Rules, position: Position) -> str:
    """Face-down cards are in brackets. The stock reads in the order in which it is turned."""
    piles, rows = position.piles, []
    for title, letter in (("Foundations", "F"), ("Hole", "H"), ("Cells", "C"), ("Reserve", "R")):
        if found := position.of_kind(letter):
            stacked = letter == "R" and rules.reserve.stacked
            tops = (pretty(pile[-1]) if pile else _EMPTY for pile in found)
            rows.append(card_row(title, _spelt(found[0], len(found[0]) - 1) if stacked else tops))
    if rules.foundations.base == "dealt":
        rows.append(card_row("Base rank", [rank_name(position.base)]))
    if "S" in piles:
        rows.append(card_row("Stock", map(pretty, reversed(piles["S"]))))
    if piles.get("W"):
        rows.append(card_row("Waste", map(pretty, piles["W"])))
    if position.passes > 1 and rules.stock.passes != "unlimited":
        rows.append(card_row("Pass", [f"{position.passes} of {rules.stock.passes}"]))
    columns = [
        [name[1:], *_spelt(pile, position.hidden.get(name, 0))]
        for name, pile in piles.items()
        if name[0] == "T"
    ]
    per_row = _WIDTH // 6 if len(columns) <= _WIDTH // 6 else 10
    for start in range(0, len(columns), per_row):
        rows += ["", *_side_by_side(columns[start : start + per_row])]
    return "\n".join(rows).lstrip("\n")


def _spelt(pile: list[Card], face_down: int) -> list[str]:
    return [f"[{pretty(card)}]" if i < face_down else pretty(card) for i, card in enumerate(pile)]


def _side_by_side(columns: list[list[str]]) -> list[str]:
    def cell(column: list[str], row: int) -> str:
        text = column[row] if row < len(column) else ""
        return text.rjust(5) if text.endswith("]") else text.rjust(4) + " "

    height = max(map(len, columns))
    return [" ".join(cell(each, row) for each in columns).rstrip() for row in range(height)]

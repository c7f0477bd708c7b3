"""Draw a position in text."""

import textwrap
from collections.abc import Iterable, Iterator
from itertools import groupby

from ulam.cards import Card, pretty, rank_name
from ulam.deals.outline import most_passes
from ulam.deals.position import Position
from ulam.rules.schema import Rules
from ulam.rules.table import Kind

_WIDTH = 80
_PLACE_WIDTH = 6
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
            if stacked or (letter == "C" and rules.cells.waiving):
                rows.append(card_row(title, _spelt(found[0], (len(found[0]) - 1) * stacked)))
            else:
                rows += _tops(title, position, position.shape.names[letter])
    if rules.foundations.base == "dealt":
        rows.append(card_row("Base rank", [rank_name(position.base)]))
    if position.shape.stock:
        rows.append(card_row("Stock", map(pretty, reversed(piles["S"]))))
    if piles.get("W"):
        rows.append(card_row("Waste", map(pretty, piles["W"])))
    if position.passes > 1 and (most := most_passes(rules)):
        rows.append(card_row("Pass", [f"{position.passes}" + f" of {most}" * (most > 1)]))
    if position.shape.rows:
        rows += ["", *_places(position)]
    columns = [
        [str(number), *_spelt(piles[name], position.hidden.get(name, 0))]
        for number, name in enumerate(position.shape.names[Kind.TABLEAU], 1)
    ]
    per_row = _WIDTH // 6 if len(columns) <= _WIDTH // 6 else 10
    for start in range(0, len(columns), per_row):
        rows += ["", *_side_by_side(columns[start : start + per_row])]
    return "\n".join(rows).lstrip("\n")


def _tops(title: str, position: Position, names: tuple[str, ...]) -> Iterator[str]:
    """Foundations that lie in several rows are drawn so."""
    table, piles = position.shape.piles, position.piles
    for _, row in groupby(names, lambda name: table[name].y * (table[name].kind == "F")):
        yield card_row(title, (pretty(piles[name][-1]) if piles[name] else _EMPTY for name in row))
        title = ""


def _spelt(pile: list[Card], face_down: int) -> list[str]:
    return [f"[{pretty(card)}]" if i < face_down else pretty(card) for i, card in enumerate(pile)]


def _places(position: Position) -> Iterator[str]:
    """Each row starts with the number of its first place."""
    places = [position.shape.piles[name] for name in position.shape.names[Kind.PLACE]]
    for _, group in groupby(places, lambda place: place.y):
        row = list(group)
        line = f"{row[0].name:<4}"
        for place in row:
            shown = _spelt(position.piles[place.name], position.hidden.get(place.name, 0))
            line = line.ljust(4 + round(_PLACE_WIDTH * place.x)) + _aligned((shown or [_EMPTY])[-1])
        yield line.rstrip()


def _aligned(text: str) -> str:
    return text.rjust(5) if text.endswith("]") else text.rjust(4) + " "


def _side_by_side(columns: list[list[str]]) -> list[str]:
    def cell(column: list[str], row: int) -> str:
        return _aligned(column[row] if row < len(column) else "")

    height = max(map(len, columns))
    return [" ".join(cell(each, row) for each in columns).rstrip() for row in range(height)]

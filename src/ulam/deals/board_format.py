"""Text boards: labelled lines, then the tableau. The format of fc-solve and PySol is one."""

import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass, field, replace

from ulam import cards
from ulam.cards import Card, code
from ulam.deals import board_lines
from ulam.deals.board_lines import LABELS, CardLine, Slot, card_line, slot_of, words_in
from ulam.deals.outline import can_arise
from ulam.deals.position import Position, has_a_base
from ulam.deals.readings import Piles, Rows, as_columns, as_rows
from ulam.deals.reshuffle import MAX_SEED
from ulam.deals.settling import settle
from ulam.deals.sketch import Sketch
from ulam.deals.suits import written_card, written_piles
from ulam.errors import UlamError, naming, unknown
from ulam.rules.groups.family import Groups
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.table import Kind

Line = tuple[int, str]  # With its number.
_KINDS = {"waste": Kind.WASTE, "hole": Kind.HOLE, "cells": Kind.CELL, "reserve": Kind.RESERVE}


class TwoReadings(UlamError):
    pass


@dataclass
class _Board:
    sketch: Sketch = field(default_factory=Sketch)  # All but the tableau and the rows.
    lines: list[CardLine] = field(default_factory=list)
    foundations: list[CardLine] = field(default_factory=list)
    labels: set[str] = field(default_factory=set)


def read_board(rules: Rules, lines: Iterable[Line]) -> Position:
    board, shape = _parse(lines), shape_of(rules)
    if board.foundations:
        piles = as_columns(board.foundations, 0)
        board.sketch.home_piles = [[slot.card for slot in pile if slot.card] for pile in piles]
        board.sketch.home += [card for pile in board.sketch.home_piles for card in pile]
    if shape.rows:
        filled = [line for line in board.lines if not line.is_blank]
        rows = filled[: len(shape.rows)] if shape.depths else filled
        board.lines = filled[len(rows) :]
        if len(shape.rows) == 1:  # A long row may be broken into lines.
            rows = [CardLine(0, [slot for line in rows for slot in line.slots])]
        board.sketch.rows = [_row(line, len(max(shape.rows, key=len))) for line in rows]
    elif shape.is_stepped and _has_rows(board.lines, len(shape.depths)):
        slots = [slot for line in board.lines for slot in line.slots]
        board.lines = [CardLine(0, [slot], n, "column") for n, slot in enumerate(slots, 1)]
        board.labels.discard("rows")
    return _with_tableau(rules, board)


def _has_rows(lines: list[CardLine], count: int) -> bool:
    """Do fewer lines than piles give a card or a mark for each?"""
    filled = [line for line in lines if not line.is_blank]
    is_in_rows = len(filled) < count and not any(line.heads for line in filled)
    return is_in_rows and sum(len(line.slots) for line in filled) == count


def _row(line: CardLine, widest: int) -> list[Card | None]:
    row = [slot.card for slot in line.slots]
    return row if any(row[widest:]) else row[:widest]


def _with_tableau(rules: Rules, board: _Board) -> Position:
    """Read the lines as columns or as rows, whichever they say, show or alone can be."""
    lines, depths = board.lines, shape_of(rules).depths
    filled = [line for line in lines if not line.is_blank]
    said = {line.is_a for line in filled} | {label.removesuffix("s") for label in board.labels}
    if len(filled) == len(depths) and all(line.number is not None for line in filled):
        said |= {"column"} - ({"column"} if "row" in said else set())

    def settled(piles: Piles) -> Position:
        tableau = [[slot.card for slot in pile if slot.card] for pile in piles]
        face_down = [[slot.face_down for slot in pile] for pile in piles]
        return settle(rules, replace(board.sketch, tableau=tableau, face_down=face_down))

    def in_rows(rows: Rows | None) -> Position:
        if rows is None or not rows.piles or rows.doubt:
            raise UlamError((rows and rows.doubt) or _NO_ROWS)
        return settled(rows.piles)

    rows = as_rows(lines, depths) if depths and "column" not in said else None
    if ("row" in said and depths and not shape_of(rules).rows) or (rows and rows.is_plain):
        return in_rows(rows)
    try:
        in_columns = settled(as_columns(lines, len(depths)))
    except UlamError as error:
        if rows and len(filled) != len(depths):
            return in_rows(rows)
        with suppress(UlamError):
            return in_rows(rows)
        advice = f". {_FEW_PILES}" * (0 < len(filled) < len(depths) and "piles, but" in str(error))
        raise UlamError(f"{error}{advice}") from None
    other = None
    with suppress(UlamError):
        other = settled(rows.piles) if rows else None
    is_likelier = other and can_arise(rules, in_columns) and not can_arise(rules, other)
    if other and other != in_columns and not is_likelier:
        raise TwoReadings(
            "two readings fit: each line may be a pile, or a row as on screen. "
            "Put the line Columns: or the line Rows: above the cards."
        )
    return in_columns


_NO_ROWS = "the rows don't make piles, as a card lies on none. Write -- where a pile has no card."
_FEW_PILES = "Write : for an empty pile, or in rows --."


def _parse(lines: Iterable[Line]) -> _Board:
    board = _Board()
    for number, line in _unwrapped(lines):
        with naming(f"line {number}"):
            if labelled := board_lines.split_label(line):
                _read_labelled(board, *labelled)
                if all(each.is_blank for each in board.lines):
                    board.lines.clear()
            else:
                found = card_line(number, line)
                (board.foundations if found.is_a == "foundation" else board.lines).append(found)
    return board


def _unwrapped(lines: Iterable[Line]) -> list[Line]:
    """A drawing's labels have no colon, and a long stock goes on beneath its first card."""
    joined, indent = list[Line](), None
    for number, line in lines:
        line = board_lines.tidied(line)
        if line.strip() and len(line) - len(line.lstrip(" ")) == indent:
            joined[-1] = joined[-1][0], joined[-1][1] + line
            continue
        labelled = ":" not in line and board_lines.split_label(line)
        indent = len(line) - len(labelled[1].lstrip()) if labelled else None
        joined.append((number, line))
    return joined


def _read_labelled(board: _Board, given: str, text: str) -> None:
    if not (meaning := board_lines.meaning_of(given)):
        raise unknown("label", given, LABELS)
    (label, numbers), sketch, words = meaning, board.sketch, words_in(text)
    names, earlier = [f"{label} {n}" for n in numbers] or [label], {*board.labels}
    earlier |= set() if numbers else {each.rstrip(" 0123456789") for each in board.labels}
    if (again := earlier & {label, *names}) and given != "foundation":
        raise UlamError(f"a second line of {min(again)}")
    board.labels.update(names)
    if numbers:
        _read_numbered(board, label, numbers, [*map(slot_of, words)])
    elif label in ("columns", "rows", "tableau"):
        if words:
            raise UlamError(f"{given.title()}: stands on a line of its own, above the cards")
    elif label == "base":
        sketch.base = cards.parse_rank(" ".join(words))
    elif label == "pass":
        if not re.fullmatch("[1-9][0-9]{0,8}( of [0-9]+)?", " ".join(words)):
            raise UlamError("the pass is a whole number from 1")
        sketch.passes = int(words[0])
    elif label == "reshuffle seed":
        if not re.fullmatch("[0-9]{1,15}( assumed)?", " ".join(words)) or int(words[0]) > MAX_SEED:
            raise UlamError(f"the reshuffle seed is a whole number from 0 to {MAX_SEED}")
        sketch.reshuffle_seed, sketch.is_seed_assumed = int(words[0]), len(words) > 1
    elif label == "covered":
        sketch.covered = " ".join(words).lower() == "yes"
    elif label == "foundations":
        tops = [_home_slot(word).card for word in words]
        sketch.home += filter(None, tops)
        sketch.home_piles += [[top] if top else [] for top in tops]
    elif label in ("dealing", "parked"):
        if not re.fullmatch("[0-9]{1,3}", " ".join(words)):
            raise UlamError(f"{label.title()}: takes a whole number")
        setattr(sketch, label, int(words[0]))
    elif label == "stock":
        sketch.stock = [slot.card for slot in map(slot_of, words[::-1]) if slot.card]
    else:
        is_spaced = label in ("cells", "reserve")
        slots = board_lines.spaced_cards(text) if is_spaced else map(_home_slot, words)
        sketch.others[_KINDS[label]] = [[slot] if slot.card else [] for slot in slots]


def _read_numbered(board: _Board, label: str, numbers: range, slots: list[Slot]) -> None:
    """One pile, or several with a card or a mark for each."""
    if len(numbers) > 1 and len(slots) != len(numbers):
        raise UlamError(f"{len(slots)} cards for {len(numbers)} piles. Write - for an empty one.")
    for index, number in enumerate(numbers):
        pile = [
            slot for slot in (slots[index : index + 1] if len(numbers) > 1 else slots) if slot.card
        ]
        if label == "columns":
            board.lines.append(CardLine(0, pile, number, "column"))
        else:
            piles = board.sketch.others.setdefault(_KINDS[label], [])
            piles += [[] for _ in range(number - len(piles))]
            piles[number - 1] = pile


def _home_slot(word: str) -> Slot:
    """A card, or a foundation's top card as `H-5`."""
    suit, _, rank = word.partition("-")
    if not (suit and rank):
        return slot_of(word)
    return Slot(None if rank == "0" else cards.card(cards.parse_rank(rank), cards.parse_suit(suit)))


def write_board(rules: Rules, position: Position) -> str:
    piles, names, lines = written_piles(position), position.shape.names, []

    def add(label: str, words: Iterable[str]) -> None:
        if text := " ".join(words):
            lines.append(f"{label}: {text}")

    def spelt(name: str) -> str:
        codes = ((code(written_card(position, c)), down) for c, down in position.with_faces(name))
        return " ".join(f"<{text}>" if down and text != "??" else text for text, down in codes)

    def add_piles(label: str, kind: Kind) -> None:
        """Several piles share a line only while it can't be taken for one."""
        found = position.of_kind(kind)
        if len(found) > 1 and max(map(len, found)) > 1:
            title = kind.name.title()
            lines.extend(f"{title} {name[1:]}: {spelt(name) or '-'}" for name in names[kind])
        elif any(found):
            add(label, (spelt(name) or "-" for name in names[kind]))

    add("Talon", map(code, reversed(piles.get(Kind.STOCK, []))))
    add_piles("Waste", Kind.WASTE)
    if rules.layout:
        lines += [f"Foundation {name[1:]}: {spelt(name) or '-'}" for name in names[Kind.FOUNDATION]]
    else:
        end = -1 if rules.foundations.kind == "cards" else 0  # A whole suit's king lies lowest.
        tops = [code(piles[name][end]) for name in names[Kind.FOUNDATION] if piles[name]]
        add("Foundations", (top if "/" in top else f"{top[1]}-{top[0]}" for top in tops))
    add_piles("Hole" if rules.layout else "Foundations", Kind.HOLE)
    add_piles("Freecells", Kind.CELL)
    add_piles("Reserve", Kind.RESERVE)
    if has_a_base(rules, position):
        add("Base", [cards.rank_name(position.base)])
    add("Pass", [str(position.passes)] * (position.passes > 1))
    add("Covered", ["yes"] * position.covered)
    if isinstance(rules.layout, Groups):
        add("Dealing", [str(position.dealing)] * bool(position.dealing))
        add("Parked", [str(position.parked)] * bool(position.parked))
    seed = f"{position.reshuffle_seed}{' assumed' * position.is_seed_assumed}"
    add("Reshuffle seed", [seed] * position.shape.reshuffles)
    lines += [" ".join(spelt(name) or "--" for name in row) for row in position.shape.rows]
    columns = [spelt(name) for name in names[Kind.TABLEAU]]
    plain = lines + [text or ":" for text in columns]
    if all(columns) and not _reads_as_columns(rules, position, plain):
        return "\n".join(lines + [f": {text}" for text in columns])
    return "\n".join(plain)


def _reads_as_columns(rules: Rules, position: Position, lines: list[str]) -> bool:
    sizes = [*map(len, position.of_kind(Kind.TABLEAU))]
    if sizes == sorted(sizes, reverse=True):
        try:
            read_board(rules, enumerate(lines))
        except UlamError as error:
            return not isinstance(error, TwoReadings)
    return True

"""The two ways to type a tableau: a line for each pile, or rows as on screen."""

from itertools import pairwise
from typing import NamedTuple

from ulam.deals.board_lines import CardLine, Slot
from ulam.errors import UlamError

Piles = list[list[Slot]]
Grid = list[dict[int, Slot]]  # For each row, its cards by pile.
_CARD_WIDTH = 3  # With its space.


class TwoReadings(UlamError):
    """The board doesn't say enough, and the message asks for a label."""


def as_columns(lines: list[CardLine], count: int) -> Piles:
    """Blank lines are empty piles where piles are lacking."""
    filled = [line for line in lines if not line.is_blank]
    if any(line.number is not None for line in filled):
        filled = _by_number(filled)
    elif len(filled) < count:
        filled = _with_blanks(lines, count - len(filled)) or filled
    return [[slot for slot in line.slots if slot.card] for line in filled]


def _by_number(lines: list[CardLine]) -> list[CardLine]:
    numbers = {line.number for line in lines}
    first = int(0 not in numbers)
    if numbers != set(range(first, first + len(lines))):
        given = " ".join("none" if line.number is None else str(line.number) for line in lines)
        raise UlamError(f"the piles' numbers are {given}, where each from 1 is needed once")
    return sorted(lines, key=lambda line: line.number or 0)


def _with_blanks(lines: list[CardLine], lacking: int) -> list[CardLine] | None:
    filled = [index for index, line in enumerate(lines) if not line.is_blank] or [0, -1]
    first, end = filled[0], filled[-1] + 1
    outer = lacking - sum(line.is_blank for line in lines[first:end])
    before = range(max(0, outer - (len(lines) - end)), min(first, outer) + 1)
    if len(before) > 1:
        raise UlamError(
            f"line {lines[first - 1].line} is blank, and may or may not be an empty pile. "
            "Write : for each empty pile."
        )
    return lines[first - before[0] : end + outer - before[0]] if before else None


class Rows(NamedTuple):
    piles: Piles
    is_plain: bool  # Numbers above them, gaps or indents show that these are rows.
    doubt: str | None = None  # Why a card's pile is only a guess.


def as_rows(lines: list[CardLine], depths: tuple[int, ...]) -> Rows | None:
    """None if the lines look nothing like rows. A line of piles' numbers starts a block of them."""
    lines = [line for line in lines if line.heads or any(slot.card for slot in line.slots)]
    if not lines:
        return None
    if not lines[0].heads:
        return _block(lines, None, depths)
    starts = [index for index, line in enumerate(lines) if line.heads]
    piles, doubt = Piles(), None
    for start, end in pairwise([*starts, len(lines)]):
        own = depths[len(piles) : len(piles) + len(lines[start].heads)]
        if block := _block(lines[start + 1 : end], lines[start].slots, own):
            piles, doubt = piles + block.piles, doubt or block.doubt
        else:
            doubt = f"line {lines[start].line}: the rows below it don't make piles"
    return Rows(piles, True, doubt)


def _block(lines: list[CardLine], heads: list[Slot] | None, depths: tuple[int, ...]) -> Rows | None:
    rows = [_without_padding(line.slots, len(depths)) for line in lines]
    anchors = heads or rows[0]
    counted = [{pile: slot for pile, slot in enumerate(row) if slot.card} for row in rows]
    if any(len(upper) < len(lower) for upper, lower in pairwise(counted)):
        return None
    aligned, is_staggered = _aligned(rows, anchors), _is_staggered(rows)
    is_plain = bool(heads) or is_staggered
    for grid in (aligned, None if is_staggered else counted):
        if grid and _has_gaps(grid) and (piles := _stacked(grid, len(anchors))):
            may_skip_a_space = 0 in depths and len(piles) < len(depths)
            return Rows(piles, True, _doubt(lines[0]) if may_skip_a_space else None)
    if all(len(row) == len(depths) for row in rows) or (heads and not rows):
        return Rows(piles, bool(heads)) if (piles := _stacked(counted, len(anchors))) else None
    as_dealt = [[p for p, depth in enumerate(depths) if depth > h] for h in range(max(depths))]
    if [*map(len, as_dealt)] == [*map(len, counted)]:
        pairs = zip(as_dealt, counted, strict=True)
        grid = [dict(zip(piles, row.values(), strict=True)) for piles, row in pairs]
        return Rows(_stacked(grid, len(depths)), is_plain and not aligned)
    if heads and aligned:
        return Rows(_stacked(aligned, len(anchors)), True)
    if len(anchors) != len(depths) and not (is_plain and not aligned):
        return None
    short = next(line for line, row in zip(lines, rows, strict=True) if len(row) != len(depths))
    return Rows(_stacked(counted, len(anchors)), is_plain and not aligned, _doubt(short))


def _doubt(short: CardLine) -> str:
    return (
        f"line {short.line}: as a row, it doesn't show which pile each card is in. "
        "Write -- wherever a pile has no card in a row."
    )


def _without_padding(row: list[Slot], count: int) -> list[Slot]:
    return row if any(slot.card for slot in row[count:]) else row[:count]


def _edges(slot: Slot) -> set[int]:
    """Where a card starts and, negated, where it ends, with its brackets and without."""
    return {slot.start, slot.start + slot.face_down, -slot.end, slot.face_down - slot.end}


def _aligned(rows: list[list[Slot]], anchors: list[Slot]) -> Grid | None:
    """Each card goes to the pile with whose first card, or number, it starts or ends."""
    under = {edge: pile for pile, anchor in enumerate(anchors) for edge in _edges(anchor)}
    grid = []
    for row in rows:
        piles = [next((under[e] for e in sorted(_edges(s)) if e in under), -1) for s in row]
        if len(row) == len(anchors):
            piles = list(range(len(row)))
        if any(left >= right for left, right in pairwise([-1, *piles])):
            return None
        grid.append({pile: slot for pile, slot in zip(piles, row, strict=True) if slot.card})
    return grid


def _is_staggered(rows: list[list[Slot]]) -> bool:
    """Do the indents, or the spaces between cards, differ by the width of a card?"""
    indents = [row[0].start + row[0].face_down for row in rows[1:]]
    spaces = [right.start - left.end for row in rows for left, right in pairwise(row)]
    return any(max(each) - min(each) >= _CARD_WIDTH for each in (indents, spaces) if each)


def _has_gaps(grid: Grid) -> bool:
    """Does a pile end while one to its right goes on?"""
    return any(pile not in row and pile < max(row) for row in grid for pile in grid[0])


def _stacked(grid: Grid, count: int) -> Piles:
    """Nothing, if a card lies on no card."""
    if any(not lower.keys() <= upper.keys() for upper, lower in pairwise(grid)):
        return []
    return [[row[pile] for row in grid if pile in row] for pile in range(count)]

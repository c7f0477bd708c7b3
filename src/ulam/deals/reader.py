"""Read the deals in a file, whichever format it has, one at a time."""

import json
import re
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import Any, TextIO

from ulam.deals.board_format import is_title, read_board
from ulam.deals.json_format import read_json
from ulam.deals.position import Position
from ulam.deals.sketch import Sketch, settle
from ulam.errors import MAX_FILE_BYTES, UlamError, unreadable
from ulam.rules.schema import Rules

Lines = Iterator[tuple[int, str]]


def from_data(rules: Rules, data: Any) -> Position:
    return settle(rules, read_json(data))


def read_deals(rules: Rules, file: TextIO, source: str) -> Iterator[Position]:
    """JSON, JSON Lines or boards. Errors name the source, and the line or card."""
    try:
        lines, title = _numbered_lines(file), None
        for first in lines:
            if first[1][0] in "{[":
                yield from _json_deals(rules, first, lines)
                return
            if title or not is_title(first[1]):
                yield from _boards(rules, chain([first], lines))
                return
            title = first
        raise UlamError("there is no deal in it" if title else "it is empty")
    except UlamError as error:
        raise UlamError(f"{source}: {error}") from None
    except (OSError, UnicodeError) as error:
        raise unreadable(source, error) from None


def _numbered_lines(file: TextIO) -> Lines:
    for number, line in enumerate(iter(lambda: file.readline(MAX_FILE_BYTES + 1), ""), 1):
        if len(line) > MAX_FILE_BYTES:
            raise UlamError(f"line {number}: longer than the limit of 1 MB")
        text = line.lstrip("\ufeff").strip()
        if text.strip(",;\t ") and not text.startswith(("#", "//", "```")):
            yield number, text


def _json_deals(rules: Rules, first: tuple[int, str], rest: Lines) -> Iterator[Position]:
    for number, data in _json_values(chain([first], rest)):
        several = isinstance(data, list) and data
        for index, each in enumerate(data if several else [data], 1):
            try:
                yield from_data(rules, each)
            except UlamError as error:
                where = f"deal {index}" if several else f"line {number}"
                raise UlamError(f"{where}: {error}") from None


def _json_values(lines: Iterable[tuple[int, str]]) -> Iterator[tuple[int, Any]]:
    """Values on one line each or spread over many, with the line on which each starts."""
    held: list[tuple[int, str]] = []
    depth = size = 0
    for number, text in lines:
        if held and text.startswith("{") and held[0][1].startswith('{"') and len(held) == 1:
            break  # A line of a batch was cut short, and this is the next.
        held.append((number, text))
        depth += len(re.findall(r"[{\[]", text)) - len(re.findall(r"[}\]]", text))
        size += len(text)
        if size > MAX_FILE_BYTES:
            raise UlamError(f"line {held[0][0]}: past the limit of 1 MB. Use one line to a deal.")
        if depth <= 0:
            yield held[0][0], _decode(held)
            held, depth, size = [], 0, 0
    if held:
        yield held[0][0], _decode(held)


def _decode(held: list[tuple[int, str]]) -> Any:
    try:
        return json.loads("\n".join(text for _, text in held))
    except json.JSONDecodeError as error:
        raise UlamError(f"line {held[error.lineno - 1][0]}: not JSON: {error.msg}") from None
    except (RecursionError, ValueError):
        raise UlamError(f"line {held[0][0]}: not a deal") from None


def _boards(rules: Rules, lines: Lines) -> Iterator[Position]:
    """One board, or several with a line of dashes between them."""
    held: list[tuple[int, str]] = []
    parted = False
    for number, text in lines:
        if re.fullmatch("-{3,}", text):
            parted = True
            if held:
                yield _board(rules, held, parted)
            held = []
        elif len(held) > 200:
            raise UlamError(f"line {number}: too many piles. Put --- between boards.")
        else:
            held.append((number, text))
    if held:
        yield _board(rules, held, parted)


def _board(rules: Rules, held: list[tuple[int, str]], parted: bool) -> Position:
    sketch: Sketch = read_board(held)
    try:
        return settle(rules, sketch)
    except UlamError as error:
        raise UlamError(f"board at line {held[0][0]}: {error}" if parted else error) from None

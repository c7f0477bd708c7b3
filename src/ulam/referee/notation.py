"""Read written moves: ulam's JSON, its words, and fc-solve's standard notation."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ulam import cards
from ulam.cards import Card
from ulam.errors import IllegalMove, UlamError, clip
from ulam.referee.line import Line
from ulam.referee.moves import Move

PILE_WORDS = {"T": "column", "C": "cell", "R": "reserve", "F": "foundation"}
PILE_WORDS |= {"S": "the stock", "W": "the waste", "H": "the hole"}
_PILE = "|".join(PILE_WORDS.values())
_IN_WORDS = re.compile(
    rf"(?:[0-9]+\. *)?(.*?) *from ({_PILE}) ?([0-9]*) to ({_PILE}) ?([0-9]*)\.?", re.IGNORECASE
)
_STANDARD = re.compile("(1[0-2]|[1-9a-gk-n])(1[0-2]|[1-9a-hk-n])(?:v([1-9a-f]))?")
_CELL_LETTERS = "abcdefgklmn"
_DEALING = re.compile(r"(?:[0-9]+\. *)?(turn|deal) .*?(?: \(([0-9]{1,5}) turns\))?", re.IGNORECASE)


class Written(NamedTuple):
    text: str
    cards: tuple[Card, ...] | None  # None if they follow from the position.
    source: str
    target: str  # `F` is any foundation. From the stock, no target means: tap it.
    length: int = 0  # Of a run, or of a series of turns.
    strict: bool = False  # JSON spells out every move, so a run is never taken for a supermove.


def read_moves(given: Any) -> list[Written]:
    if isinstance(given, str):
        text = re.sub("(?m)^(#|//|```).*", "", given).strip()
        if not text:
            raise UlamError("there are no moves in it")
        if text[0] not in "{[":
            return _read_text(text)
        try:
            given = json.loads(text)
        except json.JSONDecodeError as error:
            raise UlamError(f"line {error.lineno}: not one JSON value: {error.msg}") from None
        except (RecursionError, ValueError):
            raise UlamError("not a list of moves") from None
    moves = given.get("moves") if isinstance(given, Mapping) else given
    if not isinstance(moves, Iterable) or isinstance(moves, str | Mapping):
        raise UlamError('expected a list of moves, or a solution with "moves"')
    found = []
    for number, move in enumerate(moves, 1):
        try:
            found.append(read_move(move))
        except UlamError as error:
            raise UlamError(f"move {number}: {error}") from None
    return found


def read_move(data: Any) -> Written:
    fields = {str(k).lower(): v for k, v in data.items()} if isinstance(data, Mapping) else {}
    source, target, named = fields.get("from"), fields.get("to"), fields.get("cards")
    named_well = named is None or (isinstance(named, list) and all(type(c) is str for c in named))
    if not (isinstance(source, str) and isinstance(target, str) and named_well):
        raise UlamError(f'expected "cards", "from" and "to", not {clip(data)}')
    moved = tuple(map(cards.parse, named)) if named else None
    source, target = source.strip().upper()[:8], target.strip().upper()[:8]
    text = " ".join([*map(cards.pretty, moved or ()), f"from {source} to {target}"])
    return Written(text, moved, source, target, strict=True)


def _read_text(text: str) -> list[Written]:
    letters = {word: letter for letter, word in PILE_WORDS.items()}
    found: list[Written] = []
    for number, line in enumerate(text.lower().splitlines(), 1):
        line = " ".join(line.split())
        standard = [_STANDARD.fullmatch(word) for word in line.split()]
        if len(line) < 1000 and (words := _IN_WORDS.fullmatch(line)):
            try:
                moved = tuple(map(cards.parse, words[1].split())) or None
            except UlamError as error:
                raise UlamError(f"line {number}: {error}") from None
            piles = letters[words[2]] + words[3], letters[words[4]] + words[5]
            found.append(Written(line, moved, *piles))
        elif (
            len(line) < 1000 and (dealing := _DEALING.fullmatch(line)) and ": winnable" not in line
        ):
            found.append(Written(line, None, "S", "", int(dealing[2] or 1)))
        elif all(standard):
            found += [_standard(each) for each in standard if each]
        elif found or number > 3:  # The first lines may be a title.
            raise UlamError(f"line {number}: not a move: {clip(line)}")
    if not found:
        raise UlamError("there are no moves in it")
    return found


def _standard(move: re.Match[str]) -> Written:
    def pile(mark: str) -> str:
        if mark.isdigit():
            return f"T{mark}"
        return "F" if mark == "h" else f"C{_CELL_LETTERS.index(mark) + 1}"

    return Written(move[0], None, pile(move[1]), pile(move[2]), int(move[3] or "0", 16))


def play_written(line: Line, written: Written) -> None:
    position, referee = line.position, line.referee
    _, moved, source, target, count, strict = written
    if not target:
        for _ in range(count):
            line.turn()
        while position.dealing:
            line.turn()
        return
    pile = position.piles.get(source)
    if not pile:
        raise IllegalMove(
            f"this game has no pile {source}" if pile is None else f"{source} is empty"
        )
    tap = referee.stock_move(position)
    if tap and (tap.source, tap.target) == (source, target) and moved in (None, tap.cards[::-1]):
        moved = tap.cards  # Turned cards may be listed in either order.
    if moved is None:
        host = position.piles.get(target) if target[0] == source[0] == "T" else None
        runs = range(1, len(pile) + 1) if host and not count else ()
        fitting = (n for n in runs if host and referee.builds_on(position, pile[-n], host[-1]))
        moved = tuple(pile[-(count or next(fitting, 1)) :])
    if target == "F":
        target = referee.foundation_for(position, moved[0])
    between_piles = source[0] == target[0] == "T" and target in position.piles
    if between_piles and not strict and tuple(pile[-len(moved) :]) == moved:
        line.move(source, target, len(moved))
    else:
        line.play(Move(moved, source, target))

"""Read written moves: ulam's JSON, its words, and fc-solve's standard notation."""

import json
import re
from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple

from ulam import cards
from ulam.cards import UNKNOWN, Card
from ulam.deals.suits import in_written_suits, read_card
from ulam.deals.text_lines import json_fault
from ulam.errors import IllegalMove, UlamError, clip, naming
from ulam.referee.line import Line
from ulam.referee.moves import REDEAL, Move
from ulam.rules.table import Kind

PILE_WORDS: dict[str, str] = {
    Kind.TABLEAU: "column",
    Kind.CELL: "cell",
    Kind.RESERVE: "reserve",
    Kind.FOUNDATION: "foundation",
    Kind.PLACE: "place",
    Kind.STOCK: "the stock",
    Kind.WASTE: "the waste",
    Kind.HOLE: "the hole",
    Kind.DISCARD: "the discards",
}
_LETTERS = {word.removeprefix("the "): str(kind) for kind, word in PILE_WORDS.items()}
_PILE = f"(?:the )?(?:{'|'.join(_LETTERS)}) ?[0-9]*"
_IN_WORDS = re.compile(
    rf"(?:[0-9]+\. *)?(?P<cards>.*?) *from (?P<source>{_PILE})"
    rf"(?: and (?P<other>\S*) *from (?P<partner>{_PILE}))? to (?P<target>{_PILE})\.?"
)
_STANDARD = re.compile("(1[0-2]|[1-9a-gk-n])(1[0-2]|[1-9a-hk-n])(?:v([1-9a-f]))?")
_CELL_LETTERS = "abcdefgklmn"
_TITLE = re.compile(r"deal(?::| #?[0-9]+(?: of |:| \(id |$))")
_DEALING = re.compile(r"(?:[0-9]+\. *)?(?:turn|deal|redeal)\b.*?(?: \(([0-9]{1,5}) turns\))?")


class Written(NamedTuple):
    text: str
    cards: tuple[Card, ...] | None  # None if they follow from the position.
    source: str
    target: str  # `F` is any foundation. From the stock, no target means: tap it.
    length: int = 0  # Of a run, or of a series of turns.
    partner: str = ""


def pile_words(name: str) -> str:
    """`column 3`, `the waste`, or `waste 2` where there are several."""
    words, number = PILE_WORDS[name[0]], name[1:]
    return f"{words.removeprefix('the ')} {number}" if number else words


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
            raise UlamError(f"line {error.lineno}: {json_fault(error)}") from None
        except (RecursionError, ValueError):
            raise UlamError("not a list of moves") from None
    moves = given.get("moves") if isinstance(given, Mapping) else given
    if not isinstance(moves, Iterable) or isinstance(moves, str | Mapping):
        raise UlamError('expected a list of moves, or a solution with "moves"')
    found = []
    for number, move in enumerate(moves, 1):
        with naming(f"move {number}"):
            found.append(read_move(move))
    return found


def read_move(data: Any) -> Written:
    fields = {str(k).lower(): v for k, v in data.items()} if isinstance(data, Mapping) else {}
    source, target, named = fields.get("from"), fields.get("to"), fields.get("cards")
    partner = fields.get("with") or ""
    named_well = named is None or (isinstance(named, list) and all(type(c) is str for c in named))
    if not (isinstance(source, str) and isinstance(target, str) and named_well):
        raise UlamError(f'expected "cards", "from" and "to", not {clip(data)}')
    moved = tuple(map(cards.parse, named)) if named else None
    source, target, partner = (str(name).strip().upper()[:8] for name in (source, target, partner))
    piles = f"from {source}{f' and {partner}' * bool(partner)} to {target}"
    text = " ".join([*map(cards.pretty, moved or ()), piles])
    return Written(text, moved, source, target, partner=partner)


def _read_text(text: str) -> list[Written]:
    found: list[Written] = []
    for number, line in enumerate(text.lower().splitlines(), 1):
        line = " ".join(line.split())
        standard = [_STANDARD.fullmatch(word) for word in line.split()]
        is_short = len(line) < 1000
        if is_short and (words := _IN_WORDS.fullmatch(line)):
            with naming(f"line {number}"):
                found.append(_in_words(words))
        elif is_short and (dealing := _DEALING.fullmatch(line)) and not _TITLE.match(line):
            found.append(Written(line, None, Kind.STOCK, "", int(dealing[1] or 1)))
        elif all(standard):
            found += [_standard(each) for each in standard if each]
        elif found or number > 3:  # The first lines may be a title.
            raise UlamError(f"line {number}: not a move: {clip(line)}")
    if not found:
        raise UlamError("there are no moves in it")
    return found


def _in_words(move: re.Match[str]) -> Written:
    def pile(words: str | None) -> str:
        words = (words or "").removeprefix("the ")
        kind = words.rstrip("0123456789")
        return _LETTERS[kind.strip()] + words.removeprefix(kind) if words else ""

    moved = tuple(map(cards.parse, f"{move['cards']} {move['other'] or ''}".split())) or None
    source, target, partner = map(pile, move.group("source", "target", "partner"))
    return Written(move[0], moved, source, target, partner=partner)


def _standard(move: re.Match[str]) -> Written:
    def pile(mark: str) -> str:
        if mark.isdigit():
            return f"T{mark}"
        return "F" if mark == "h" else f"C{_CELL_LETTERS.index(mark) + 1}"

    return Written(move[0], None, pile(move[1]), pile(move[2]), int(move[3] or "0", 16))


def play_written(line: Line, written: Written) -> None:
    """The move, and any reason against it, are in the suits in which the deal was written."""
    position = line.position
    if written.cards and position.suits:
        written = written._replace(cards=tuple(read_card(position, c) for c in written.cards))
    try:
        _play(line, written)
    except IllegalMove as error:
        raise IllegalMove(in_written_suits(position, str(error))) from None


def _play(line: Line, written: Written) -> None:
    position, referee = line.position, line.referee
    if not written.target:
        for _ in range(written.length):
            line.turn()
        while position.dealing:
            line.turn()
        return
    if (written.source, written.target) == (REDEAL.source, REDEAL.target):
        line.play(REDEAL)
        return
    move = _spelt_out(line, written)
    touched = (*move.cards, *position.piles.get(move.target, [])[-1:])
    if UNKNOWN in touched and move not in (
        referee.stock_move(position),
        referee.forced_move(position),
    ):
        raise IllegalMove("an unknown card must be named before it is played, or played on")
    kinds = {referee.table[name].kind if name in referee.table else None for name in move[1:3]}
    is_on_top = tuple(position.piles[move.source][-len(move.cards) :]) == move.cards
    if kinds == {Kind.TABLEAU} and is_on_top and not move.partner:
        line.move(move.source, move.target, len(move.cards))
    else:
        line.play(move)


def _may_be(written: tuple[Card, ...], turned: tuple[Card, ...]) -> bool:
    """Turned cards may be listed in either order, with `??` for any that the writer didn't see."""
    return len(written) == len(turned) and any(
        all(card in (UNKNOWN, true) for card, true in zip(written, order, strict=True))
        for order in (turned, turned[::-1])
    )


def _spelt_out(line: Line, written: Written) -> Move:
    """With the cards and the foundation that the position implies."""
    position, referee = line.position, line.referee
    _, moved, source, target, count, partner = written
    for name in filter(None, (source or "?", partner)):
        if not position.piles.get(name):
            is_there = name in position.piles
            raise IllegalMove(f"{name} is empty" if is_there else f"this game has no pile {name}")
    pile, tap = (
        position.piles[source],
        referee.forced_move(position) or referee.stock_move(position),
    )
    if partner:
        tops = pile[-1], position.piles[partner][-1]
        moved = tops if moved in (None, tops[::-1]) else moved
    elif tap and tap[1:3] == (source, target) and (not moved or _may_be(moved, tap.cards)):
        moved = tap.cards
    if moved is None:
        columns = referee.names[Kind.TABLEAU]
        host = position.piles[target] if source in columns and target in columns else None
        runs = range(1, len(pile) + 1) if host and not count else ()
        fitting = (n for n in runs if host and referee.builds_on(position, pile[-n], host[-1]))
        moved = tuple(pile[-(count or next(fitting, 1)) :])
    if target == Kind.FOUNDATION and UNKNOWN not in moved:
        homes = referee.foundation_for(position, moved[0]), *referee.names[Kind.FOUNDATION]
        legal = (name for name in homes if not referee.why_not(position, Move(moved, source, name)))
        target = next(legal, homes[0])
    return Move(moved, source, target, partner)

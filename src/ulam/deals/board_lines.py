"""The single lines of a text board: titles, labelled lines, and lines of cards."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from ulam import cards
from ulam.cards import Card

LABELS = {
    **dict.fromkeys(("foundations", "foundation", "founds"), "foundations"),
    **dict.fromkeys(("freecells", "fc", "cells"), "cells"),
    **dict.fromkeys(("talon", "stock"), "stock"),
    **dict.fromkeys(("base", "baserank"), "base"),
    **dict.fromkeys(("columns", "piles"), "columns"),
    "reshuffleseed": "reshuffle seed",
    **{label: label.removesuffix("s") for label in ("wastes", "reserves", "holes")},
    **{label: label for label in ("waste", "reserve", "hole", "rows", "tableau")},
    **{label: label for label in ("pass", "covered", "dealing", "parked")},
}
_SOME_PILES = re.compile(
    "(waste|reserve|hole|cell|freecell)([1-9][0-9]{0,2})()"
    "|(waste|reserve|hole|cell|freecell|column)s([1-9][0-9]{0,2})-([1-9][0-9]{0,2})"
)
_BARE_LABEL = re.compile(
    r"\W*((?:waste|reserve|hole|cell) [0-9]+(?=\s)|[a-z]+s [0-9]+-[0-9]+(?=\s)"
    r"|foundations|hole|free ?cells|cells|talon|stock|waste|reserve|base rank|pass)\b=?",
    re.I,
)
_NUMBERED = re.compile(
    r"[^\w♠-♧]*(?:(?P<word>col|column|pile|stack|tableau|t|row|p|foundation|f)[ .#]*)?"
    r"(?P<number>[0-9]{1,3})(?:[\"' ]*[:.)]|(?![^\s,;|\"']))",
    re.I,
)
_WORD = re.compile(r"[^\s,;|\"']+")
_FIELD_END = "[\t,;|]"
_EMPTY = re.compile(r"[-_.·–—]+|\[\]|<>|\(?empty\)?", re.I)
_ROUGHLY_A_CARD = re.compile(r"(?![0-9]+$|#)(?:(?=.*[0-9♣♦♥♠]).{2,3}|[A-Z]{2})")
_ENGLISH = ("as", "ad", "ah", "As")
_CELL_WIDTH = 4


class Slot(NamedTuple):
    """A card, or a mark for none."""

    card: Card | None
    face_down: bool = False
    start: int = 0  # In its line.
    end: int = 0


@dataclass
class CardLine:
    """A pile or a row. A blank line has no slots, and nothing else."""

    line: int
    slots: list[Slot] = field(default_factory=list)
    number: int | None = None
    is_a: str = ""  # "column" or "row", if the line says so.
    heads: list[int] = field(default_factory=list)  # The piles' numbers, in a line of only those.

    @property
    def is_blank(self) -> bool:
        return not (self.slots or self.is_a) and self.number is None


def tidied(line: str) -> str:
    return re.sub("[\ufe0e\ufe0f]", "", re.sub("==>|<==", "   ", line))


def words_in(text: str) -> list[str]:
    return _WORD.findall(text)


def _bare(word: str) -> str:
    return word[1:-1] if word[0] + word[-1] in ("<>", "[]") else word


def is_card(word: str) -> bool:
    return cards.find(_bare(word)) is not None


def slot_of(word: str, start: int = 0) -> Slot:
    card = None if _EMPTY.fullmatch(word) else cards.parse(_bare(word))
    return Slot(card, word != _bare(word), start, start + len(word))


def split_label(line: str) -> tuple[str, str] | None:
    """The label, as typed but for case and spaces, and the rest of the line."""
    label, colon, rest = line.partition(":")
    if colon and not _NUMBERED.fullmatch(label + colon):
        label = re.sub(r"[\s,;|\"']", "", label).lower()
        return (label, rest) if label else None
    bare = _BARE_LABEL.match(line)
    if (
        bare
        and meaning_of(bare[1].replace(" ", "").lower())
        and not re.search("[a-z]{4}", line[bare.end() :], re.I)
    ):
        return bare[1].replace(" ", "").lower(), line[bare.end() :]
    return None


def meaning_of(label: str) -> tuple[str, range] | None:
    """What a label stands for, and the numbers of its piles, as in `reserve2` or `columns4-6`."""
    if some := _SOME_PILES.fullmatch(label):
        word, first, last = (part for part in some.groups() if part is not None)
        return LABELS[word + "s"], range(int(first), int(last or first) + 1)
    return (LABELS[label], range(0)) if label in LABELS else None


def is_title(line: str) -> bool:
    """Is this a line of prose, with no label and nothing like a card?"""
    line = tidied(line)
    words, labelled = words_in(line.replace(":", " ")), split_label(line)
    numbered = _NUMBERED.match(line)
    if labelled and meaning_of(labelled[0]):
        return labelled[1].lstrip().startswith("deal ")  # A game may be named like a label.
    if numbered and numbered[0][-1] in ":.)" and not re.search(r"\w", line[numbered.end() :]):
        return False
    if _heads(words) or all(_EMPTY.fullmatch(word) for word in words):
        return False
    is_prose = any(len(word) > 3 and word.isalpha() for word in words)
    if any(is_card(word) and not (is_prose and word in _ENGLISH) for word in words):
        return False
    return 2 * sum(bool(_ROUGHLY_A_CARD.fullmatch(word)) for word in words) <= len(words)


def _heads(words: list[str]) -> list[int]:
    numbers = [int(word.lstrip("Tt")) for word in words if re.fullmatch("[Tt]?[0-9]{1,2}", word)]
    counts_up = len(numbers) == len(words) > 1 and numbers[-1] - numbers[0] == len(words) - 1
    return numbers if counts_up and numbers == sorted(set(numbers)) else []


def card_line(number: int, line: str) -> CardLine:
    found = CardLine(number, heads=_heads(words_in(line)))
    if found.heads:
        found.slots = [Slot(None, False, at, at + len(word)) for at, word in _placed(line) if word]
        return found
    if numbered := _NUMBERED.match(line):
        word = (numbered["word"] or "").lower()
        found.number, line = int(numbered["number"]), line[numbered.end() :]
        found.is_a = {"": "", "row": "row", "p": "row", "f": "foundation"}.get(word, "column")
        found.is_a = word if word == "foundation" else found.is_a
        line = re.sub(f"^{_FIELD_END}", "", line)
    elif ":" in line:
        found.is_a, line = "column", line.partition(":")[2]
    found.slots = [slot_of(word or "-", at) for at, word in _placed(line)]
    return found


def _placed(line: str) -> list[tuple[int, str]]:
    """Each word and where it starts. Where a separator parts them all, an empty field counts."""
    inner = re.sub(r"^\s*\||\|\s*$", "", line)
    fields = [words_in(each) for each in re.split(_FIELD_END, inner)]
    if len(fields) > 1 and max(map(len, fields)) == 1:
        return [(8 * index, "".join(words)) for index, words in enumerate(fields)]
    return [(word.start(), word[0]) for word in _WORD.finditer(line.expandtabs())]


def spaced_cards(text: str) -> list[Slot]:
    """Cells or reserve cards, where a gap may be a mark, an empty field or fc-solve's spaces."""
    if re.search("[,;|]", text):
        return [slot_of(word or "-") for _, word in _placed(re.sub("^[,;|]", "", text))]
    slots = [slot_of(word[0], word.start()) for word in _WORD.finditer(text)]
    in_step = {slot.end % _CELL_WIDTH for slot in slots} in ({0}, {_CELL_WIDTH - 1})
    is_spaced = in_step and "\t" not in text and all(slot.card for slot in slots)
    if not is_spaced:
        return slots
    cells = {(slot.end - 1) // _CELL_WIDTH: slot for slot in slots}
    return [cells.get(index, Slot(None)) for index in range(max(cells) + 1)]

"""Spellings of cards whose meaning only the whole board or deck shows, such as `0C` or `Q`."""

import re
from collections import Counter
from collections.abc import Callable, Iterable
from functools import cache
from itertools import dropwhile

from ulam import cards
from ulam.deals.board_lines import (
    RANK_ALONE,
    WORD,
    ZERO_RANK,
    Line,
    bare,
    is_lone_rank,
    meaning_of,
    split_label,
    tidied,
    words_in,
)
from ulam.errors import UlamError, warn
from ulam.rules.schema import Rules
from ulam.rules.shape import shape_of
from ulam.rules.traits import reads_suits

_WITHOUT_CARDS = ("base", "pass", "covered", "dealing", "parked", "reshuffle seed", "draw")
_NUMBER = re.compile("[0-9]+")


def respelt(rules: Rules, lines: Iterable[Line]) -> list[Line]:
    """With every card spelt so that it can be read on its own."""
    lines = [(number, tidied(text)) for number, text in lines]
    if not any(cards.find(word) not in (None, cards.UNKNOWN) for word in _words(lines)):
        return _with_suits(rules, lines)
    lines = [*dropwhile(lambda line: is_lone_rank(line[1]), lines)]  # It was a title.
    words = _words(lines)
    if any(map(ZERO_RANK.fullmatch, words)):
        lines = _changed(lines, _ranks_from_one if _counts_from_zero(words) else _zero_as_ten)
    if any("0" in words_in(_parted(text)[1])[1:] for _, text in lines):  # Not a pile's number.
        lines = _changed(lines, lambda word: "??" if word == "0" else word)
    return lines


def _parted(text: str) -> tuple[str, str]:
    """A line's label or number, and its cards."""
    if labelled := split_label(text):
        meaning = meaning_of(labelled[0])
        rest = "" if meaning and meaning[0] in _WITHOUT_CARDS else labelled[1]
    else:
        rest = re.sub("^[^:]*:", "", text)
    rest = "" if re.search("cards?\\W*$", rest, re.I) else rest
    return text.removesuffix(rest), rest


def _words(lines: list[Line]) -> list[str]:
    return [bare(word) for _, text in lines for word in words_in(_parted(text)[1])]


def _changed(lines: list[Line], change: Callable[[str], str]) -> list[Line]:
    def in_place(word: re.Match[str]) -> str:
        return word[0].replace(bare(word[0]), change(bare(word[0])))

    parts = ((number, *_parted(text)) for number, text in lines)
    return [(number, label + WORD.sub(in_place, rest)) for number, label, rest in parts]


def _counts_from_zero(words: list[str]) -> bool:
    """Are the ranks numbers from 0 to 12? With no 10 among them, 0 is the ten."""
    named = [word for word in words if cards.find(word) not in (None, cards.UNKNOWN)]
    ranks = {found and found[0] for found in map(_NUMBER.search, named)}
    return "10" in ranks and not ranks & {None, "13"}


def _ranks_from_one(word: str) -> str:
    is_card = cards.find(word) or ZERO_RANK.fullmatch(word)
    return _NUMBER.sub(lambda rank: cards.rank_name(int(rank[0]) + 1), word) if is_card else word


def _zero_as_ten(word: str) -> str:
    return word.replace("0", "T") if ZERO_RANK.fullmatch(word) else word


def _with_suits(rules: Rules, lines: list[Line]) -> list[Line]:
    """Ranks alone get the suits in turn, in a game where no rule reads one."""
    words, pack = _words(lines), shape_of(rules).pack
    ranks = [word.upper() for word in words if RANK_ALONE.fullmatch(word)]
    if len(ranks) < 2:
        return lines
    if reads_suits(rules):
        raise UlamError(
            f"the cards have no suits, which {rules.name} needs. Write them as TH, 10h or 10♥."
        )
    for number, text in lines:
        labelled = split_label(text)
        is_stock = labelled and (meaning_of(labelled[0]) or ("",))[0] == "stock"
        if is_stock and re.fullmatch(r"\s*([1-9]|1[0-3])\W*", count := _parted(text)[1]):
            raise UlamError(
                f"line {number}: {count.strip()} may be a rank or a count. "
                "Add a suit to every card, or the word cards to the count."
            )
    tens = sum(cards.rank(card) == 10 for card in pack)
    is_zero_ten = (
        len(ranks) == len(pack) and ranks.count("0") == tens and not {"T", "10"} & {*ranks}
    )
    used = Counter[int]()

    def suited(word: str) -> str:
        if not RANK_ALONE.fullmatch(word):
            return word
        if word == "0" and not is_zero_ten:
            return "??"
        rank = cards.parse_rank(word.replace("0", "T") if word == "0" else word)
        used[rank] += 1
        own = [card for card in pack if cards.rank(card) == rank]
        if used[rank] > len(own):
            raise UlamError(
                f"more cards of rank {cards.rank_name(rank)} than the deck's {len(own)}"
            )
        return cards.code(own[used[rank] - 1])

    lines = _changed(lines, suited)
    if rules.deck.suits > 1:
        _say_that_suits_are_chosen(rules.name)
    return lines


@cache
def _say_that_suits_are_chosen(game: str) -> None:
    warn(
        "The cards have no suits, and %s needs none. Go by the ranks and places: "
        "the suits that are shown are made up.",
        game,
    )

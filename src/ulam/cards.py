"""Ranks, suits, decks and their spelling. A card is the int `rank << 8 | suit`."""

import re
from functools import cache
from numbers import Integral

from ulam.errors import UlamError, clip

Card = int

RANKS = "A23456789TJQK"
SUITS = "CDHS"
SYMBOLS = "♣♦♥♠"
ACE = 1
UNKNOWN = 255  # Written `??`. It has no rank, and no deck has its suit.
JOKER = 252  # Written `JK`. It has no rank or suit, and is not red.

_SUIT_OF = {mark: i % 4 for i, mark in enumerate(SUITS + SYMBOLS + "♧♢♡♤")}
_EMOJI_SELECTORS = dict.fromkeys(map(ord, "\ufe0e\ufe0f"))


def card(rank: int, suit: int) -> Card:
    return rank << 8 | suit


def rank(card: Card) -> int:
    """A card's rank, from 1 for an ace."""
    return card >> 8


def suit(card: Card) -> int:
    """A card's suit, from 0: clubs, diamonds, hearts, spades."""
    return card & 255


def is_red(card: Card) -> bool:
    return bool((card + 1) & 2)  # Not NumPy's bool, whose sum is its `or`.


@cache
def pack(suits: int, ranks: int, copies: int = 1) -> tuple[Card, ...]:
    """The sorted deck that every shuffle starts from: suit by suit, each from its ace."""
    return tuple(card(r, s) for s in range(suits) for r in range(1, ranks + 1)) * copies


def rank_name(rank: int) -> str:
    return RANKS[rank - 1] if rank <= len(RANKS) and rank != 10 else str(rank)


@cache
def code(card: Card) -> str:
    """`TH` for the ten of hearts. A card beyond the usual deck is `rank/suit`, both from 1."""
    if card in (UNKNOWN, JOKER):
        return "??" if card == UNKNOWN else "JK"
    if rank(card) > len(RANKS) or suit(card) >= len(SUITS):
        return f"{rank(card)}/{suit(card) + 1}"
    return RANKS[rank(card) - 1] + SUITS[suit(card)]


def pretty(card: Card) -> str:
    """`10♥` for the ten of hearts."""
    is_usual = code(card)[-1] in SUITS
    return rank_name(rank(card)) + SYMBOLS[suit(card)] if is_usual else code(card)


def parse_rank(text: str) -> int:
    if len(text) == 1 and text.upper() in RANKS:
        return RANKS.index(text.upper()) + 1
    if re.fullmatch("[1-9][0-9]{0,3}", text):
        return int(text)
    raise UlamError(f"unknown rank {clip(text)}")


def parse_suit(text: str) -> int:
    mark = text.translate(_EMOJI_SELECTORS).upper()
    if mark not in _SUIT_OF:
        raise UlamError(f"unknown suit {clip(text)}")
    return _SUIT_OF[mark]


_SPELLINGS = {"??": UNKNOWN, "JK": JOKER, "JOKER": JOKER, "🃏": JOKER} | {
    spelling: card(r, s)
    for r, name in [*enumerate(RANKS, 1), *((r, str(r)) for r in range(1, len(RANKS) + 1))]
    for mark, s in _SUIT_OF.items()
    for spelling in (name + mark, mark + name)
}


def find(text: str) -> Card | None:
    """The card written `TH`, `10h`, `10♥`, `♥10`, `10/3` or `??`."""
    if text in _SPELLINGS:
        return _SPELLINGS[text]
    plain = text.strip().translate(_EMOJI_SELECTORS).upper()
    if numbered := re.fullmatch("([1-9][0-9]{0,3})/([1-9][0-9]?|100)", plain):
        return card(int(numbered[1]), int(numbered[2]) - 1)
    return _SPELLINGS.get(plain)


def parse(text: str) -> Card:
    if found := find(text):
        return found
    raise UlamError(f"unknown card {clip(text)}")


def named(name: str) -> Card:
    """The card with a name such as `AS`, `10h` or `Q♦`."""
    if not isinstance(name, str) or (found := parse(name)) == UNKNOWN:
        raise UlamError(f"a card's name is a text such as 'AS', not {clip(name)}")
    return found


def name_of(card: Card) -> str:
    """A card's name, such as `AS` or `TH`."""
    if not isinstance(card, Integral) or (rank(card) < ACE and card != JOKER):
        raise UlamError(f"{clip(card)} is not a card")
    return code(int(card))

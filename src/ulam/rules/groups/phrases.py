"""English for the values of a table: sets of cards, lists of piles and ways to build."""

from collections.abc import Iterable, Sequence
from itertools import groupby

from ulam import cards
from ulam.cards import JOKER, Card
from ulam.rules.card_sets import CardSet
from ulam.rules.groups.table import Names
from ulam.rules.table import Kind

_RANKS = {1: "ace", 11: "jack", 12: "queen", 13: "king"}
_SUITS = "clubs", "diamonds", "hearts", "spades"
_COLOURS = {frozenset({1, 2}): "red", frozenset({0, 3}): "black"}
SUITS_FIT = {
    "red-black": "in alternating colours",
    "same-suit": "in suit",
    "any-suit": "in any suit",
    "same-colour": "in the same colour",
    "other-suit": "in any suit but the same",
    "next-suit": "with the suits in the order ♣ ♥ ♠ ♦",
}
_STEPS = {
    "equal": "the same rank",
    "lower": "any lower rank",
    "higher": "any higher rank",
    "any": "any rank",
}
RUNS = {
    "same-suit": "in one suit",
    "same-colour": "in one colour",
    "red-black": "in alternating colours",
    "other-suit": "with no suit twice in a row",
}


def counted(count: int, noun: str) -> str:
    plural = noun + ("es" if noun.endswith("s") else "s")
    return f"{count:,} {noun if count == 1 else plural}"


def joined(words: Iterable[object], last: str = "and") -> str:
    *most, final = map(str, words)
    return f"{', '.join(most)} {last} {final}" if most else final


def each_of(counts: Sequence[int], noun: str) -> str:
    """`3 cards` if they are all the same, and else `1, 2, 3 cards`."""
    listed = f"{', '.join(map(str, counts))} {noun}s"
    return counted(counts[0], noun) if len({*counts}) == 1 else listed


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def rank_words(rank: int) -> str:
    return _RANKS.get(rank, str(rank))


def _a(noun: str) -> str:
    return f"{'an' if noun[0] in 'a8' else 'a'} {noun}"


def cards_words(found: CardSet, pack: Sequence[Card], is_own_suit: bool = False) -> str:
    """`an ace or a king`, `a red card`, `a card of the base rank`. Jokers are told elsewhere."""
    faces, chosen = {*pack} - {JOKER}, found.cards - {JOKER}
    if not chosen:
        return "a joker" if found.cards else "no card"
    ranks, suits = ({*map(part, chosen)} for part in (cards.rank, cards.suit))
    if chosen != {c for c in faces if cards.rank(c) in ranks and cards.suit(c) in suits}:
        return joined(map(cards.pretty, sorted(chosen)), "or")
    colour, of_suit = "", ""
    if suits != {*map(cards.suit, faces)}:
        colour = _COLOURS.get(frozenset(suits), "")
        if is_own_suit:
            of_suit = " of its own suit"
        elif not colour:
            of_suit = f" of {joined((_SUITS[suit] for suit in sorted(suits)), 'or')}"
    card = f"{colour} card".strip()
    if (gap := found.from_base) is not None:
        away = f"{counted(abs(gap), 'rank')} {'above' if gap > 0 else 'below'} the base"
        return f"a {card} {away if gap else 'of the base rank'}{of_suit.replace(' of', ', in')}"
    if not (others := {*map(cards.rank, faces)} - ranks):
        return f"any {card}{of_suit}"
    if len(others) < len(ranks) > 3:
        return (
            f"any {card}{of_suit} but {joined((_a(rank_words(r)) for r in sorted(others)), 'or')}"
        )
    return joined((_a(f"{colour} {rank_words(r)}".strip()) for r in sorted(ranks)), "or") + of_suit


def way_words(suits: str, step: str) -> str:
    """What follows `Build`."""
    if step in _STEPS:
        return f"{SUITS_FIT[suits]}, with {_STEPS[step]}"
    direction, _, by = step.rpartition("-") if step[-1].isdigit() else (step, "", "")
    return f"{direction.replace('-', ' ')}{f' by {by}' * bool(by)} {SUITS_FIT[suits]}"


def numbered(names: Iterable[str], last: str = "and") -> str:
    """`columns 1 to 4 and 7`, of piles of one kind."""
    names = list(names)
    noun = "column" if names[0][0] == Kind.TABLEAU else Kind(names[0][0]).name.lower()
    numbers, parts = sorted(int(name[1:] or 1) for name in names), list[object]()
    for _, stretch in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]):
        run = [number for _, number in stretch]
        parts += [f"{run[0]} to {run[-1]}"] if len(run) > 2 else run
    return f"{noun}{'s' * (len(numbers) > 1)} {joined(parts, last)}"


class PileNames:
    """Piles by their kind or their group's title where they are all of it, and else by number."""

    def __init__(self, titled: dict[str, Names], every: Iterable[str]) -> None:
        every, self._wholes = [*every], dict[frozenset[str], str]()
        for kind in Kind:
            if names := frozenset(name for name in every if name[0] == kind):
                is_plural = len(names) > 1 and kind != Kind.TABLEAU
                self._wholes[names] = f"the {kind.name.lower()}{'s' * is_plural}"
        own = {frozenset(names): f"the {title}" for title, names in titled.items()}
        self._wholes |= own

    def __call__(self, names: Iterable[str], last: str = "and") -> str:
        left, parts = list(dict.fromkeys(names)), []
        while left:
            wholes = (whole for whole in self._wholes if left[0] in whole and whole <= {*left})
            whole = max(wholes, key=len, default=None)
            told = whole or [name for name in left if name[0] == left[0][0]]
            parts.append(self._wholes[whole] if whole else numbered(told, last))
            left = [name for name in left if name not in told]
        return joined(parts, last) if parts else "no pile"

    def in_order(self, names: Names) -> str:
        """Where the order matters, and a pile may come twice."""
        stretches = [(name, len([*same])) for name, same in groupby(names)]
        if len(sizes := {size for _, size in stretches}) == 1 and (size := sizes.pop()) > 1:
            return f"{self.in_order(tuple(name for name, _ in stretches))}, {size} at a time"
        once = tuple(dict.fromkeys(names))
        if len(once) < len(names):
            rounds, rest = divmod(len(names), len(once))
            if not rest and once * rounds == names:
                return f"{self.in_order(once)}, in {rounds} rounds"
            return joined(self([name]) for name in names)
        by_kind = [tuple(same) for _, same in groupby(names, lambda name: name[0])]
        numbers = [[int(name[1:] or 0) for name in same] for same in by_kind]
        if all(each == sorted(each) for each in numbers):
            return self(names)
        if all(each == sorted(each, reverse=True) for each in numbers):
            return f"{self(names)}, from the last to the first"
        return joined(self([name]) for name in names)

    def are(self, names: Names, state: str) -> str:
        """`the reserve is empty`."""
        words = self(names)
        is_plural = " and " in words or words.split()[words.startswith("the ") * -1].endswith("s")
        return f"{words} {'are' if is_plural else 'is'} {state}"

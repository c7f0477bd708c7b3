"""A `[piles.NAME]` section of a rules file: piles that share their rules.

A key that takes text may give each pile a value of its own, with slashes between. Too few values
are repeated. A key's default is part of the format, and never changes.
"""

from typing import Annotated, Any, Literal

from msgspec import Meta, structs

from ulam.errors import UlamError
from ulam.rules.sections import Section, about

MAX_GROUPS = 40
MAX_PILES = 120
MAX_CARDS = 216  # Four decks and their jokers.

GroupKind = Literal["tableau", "cell", "reserve", "foundation", "hole", "waste"]
Suits = Literal[
    "red-black", "same-suit", "any-suit", "same-colour", "other-suit", "next-suit", "none"
]
Text = Annotated[str, Meta(max_length=2000)]


class Group(Section, frozen=True):
    """The defaults are the tableau's. `of_kind` gives those of the other kinds."""

    name: str = "tableau"
    kind: Annotated[
        GroupKind, about("What the piles are for, which sets their names and defaults")
    ] = "tableau"
    count: Annotated[int, Meta(ge=0, le=MAX_PILES), about("Piles in the group")] = 1
    at: Annotated[Text, about("Where the first pile lies, or each: across and down, in cards")] = ""
    across: Annotated[
        int, Meta(ge=0, le=MAX_PILES), about("Piles in a row, or 0 for as many as fit")
    ] = 0
    shows: Annotated[
        Literal["spread", "squared", "top-card", "backs"],
        about("How a pile lies; with top-card the others are face down, and with backs all"),
    ] = "spread"

    laid_out: Annotated[
        Text, about("Cards that each pile is given before the deal, such as A own-suit")
    ] = ""
    depth: Annotated[Text, about("Cards dealt to each pile, or to each in turn, such as 1 2 3")] = (
        "0"
    )
    face_down: Annotated[
        Text, about("Those dealt face down: a number, all but the top, odd, even, or while covered")
    ] = "0"
    deal: Annotated[
        Literal[
            "plain",
            "kings-sink",
            "home-if-able",
            "home-if-it-starts",
            "home-if-it-starts-unreplaced",
        ],
        about("What becomes of certain cards as they are dealt"),
    ] = "plain"
    base: Annotated[
        Literal["none", "dealt", "chosen", "chosen-first"],
        about("The first card dealt or played to this group sets the base rank"),
    ] = "none"

    starts: Annotated[Text, about("The cards that start an empty pile, such as K or base")] = "any"
    starts_from: Annotated[Text, about("The piles that they may come from, if not the same")] = ""
    starts_after: Annotated[Text, about("A pile is started only while these are empty")] = ""
    starts_beside: Annotated[Text, about("A pile is started only while these hold cards")] = ""
    starts_singly: Annotated[bool, about("Only a single card starts a pile")] = False

    build: Annotated[Suits, about("The suits that go on a card")] = "red-black"
    step: Annotated[
        Text, about("The ranks that go on a card: down, up, up-or-down, up-2, equal, lower, any")
    ] = "down"
    or_build: Annotated[Suits, about("The suits of a second way to build")] = "none"
    or_step: Annotated[Text, about("The ranks of that second way")] = "equal"
    direction: Annotated[
        Literal["free", "by-pile", "by-group"],
        about("With up-or-down, whether the first step binds its pile or the whole group"),
    ] = "free"
    ranks: Annotated[Text, about("The order of ranks, if not the deck's; a bar breaks it")] = ""
    wraps: Annotated[bool, about("The first rank follows the last")] = False
    from_base: Annotated[bool, about("The order of ranks starts at the base")] = False
    stops: Annotated[Text, about("Ranks on which nothing is built")] = ""
    sequence: Annotated[Text, about("In place of a step, each rank of a pile from the bottom")] = ""
    follows: Annotated[Text, about("A rank goes only once it is in these piles")] = ""
    only: Annotated[Text, about("The only cards that it ever takes")] = "any"
    wild: Annotated[bool, about("A joker goes on any card, and any card on a joker")] = True
    limit: Annotated[
        Text, about("The most cards in a pile: a number, none, or round for one of each rank")
    ] = "none"
    at_once: Annotated[
        Literal["any", "one", "all", "whole-pile"],
        about("How many cards it takes in a move; all is a full pile's worth, in order"),
    ] = "any"
    sources: Annotated[Text, about("The piles that its cards may come from")] = "any"
    first_pass_sources: Annotated[Text, about("Those in the first pass, if not the same")] = ""
    takes_after: Annotated[Text, about("It takes cards only while these piles are empty")] = ""

    gives: Annotated[
        Literal["top", "runs", "whole-pile", "top-or-whole-pile", "none"],
        about("The cards that may leave a pile"),
    ] = "top"
    runs: Annotated[
        Literal["built", "same-suit", "same-colour", "red-black", "other-suit", "loose"],
        about("The order that cards need to move as one; loose needs none"),
    ] = "built"
    keeps: Annotated[int, Meta(ge=0, le=MAX_CARDS), about("Cards that never leave a pile")] = 0
    gives_after: Annotated[Text, about("It gives cards only while these piles are empty")] = ""
    covered_by: Annotated[Text, about("It neither takes nor gives until these are empty")] = ""

    refill: Annotated[Text, about("The first of these piles with cards fills a space at once")] = ""
    refill_cards: Annotated[int, Meta(ge=1, le=52), about("Cards in such a refill")] = 1
    ends: Annotated[
        Literal["empty", "full", "in-order", "any"],
        about("How a win leaves each pile; in-order is empty, or one complete run"),
    ] = "empty"

    @classmethod
    def of_kind(cls, kind: GroupKind, name: str, **keys: Any) -> "Group":
        return cls(name=name, kind=kind, **_DEFAULTS[kind] | keys)

    def to_dict(self) -> dict[str, Any]:
        """Its kind, its count, and the keys that leave that kind's defaults."""
        usual = Group.of_kind(self.kind, self.name)
        return {
            key: getattr(self, key)
            for key in GROUP_KEYS
            if key in ("kind", "count") or getattr(self, key) != getattr(usual, key)
        }


GROUP_KEYS = {field.name: field for field in structs.fields(Group) if field.name != "name"}
_RESERVED = "stock", "any", "none", "but"  # Words in lists of piles.
_ASIDE = {"shows": "squared", "build": "none", "at_once": "one"}
_HOME = {"shows": "squared", "at_once": "one", "gives": "none", "ends": "any"}
_BY_SUIT = {"starts": "first", "build": "same-suit", "step": "up", "limit": "round", "wild": False}
_DEFAULTS: dict[str, dict[str, Any]] = {
    "tableau": {},
    "cell": _ASIDE | {"limit": "1"},
    "reserve": _ASIDE | {"starts": "none"},
    "waste": _ASIDE | {"starts": "none"},
    "foundation": _HOME | _BY_SUIT,
    "hole": _HOME | {"build": "any-suit", "step": "up-or-down"},
}


def with_keys(groups: tuple[Group, ...], changes: dict[str, dict[str, Any]]) -> tuple[Group, ...]:
    """A new name adds a group. It needs a kind, unless the name is one."""
    by_name = {group.name: group for group in groups}
    for name, keys in changes.items():
        if name in _RESERVED:
            raise UlamError(f"a group of piles can't be named {name}")
        keys = (by_name[name].to_dict() if name in by_name else {}) | keys
        if (kind := keys.pop("kind", name.removesuffix("s"))) not in _DEFAULTS:
            known = f" This game's groups are {', '.join(by_name)}." * bool(groups)
            raise UlamError(f"piles.{name} needs a kind: {', '.join(_DEFAULTS)}.{known}")
        by_name[name] = Group.of_kind(kind, name, **keys)
    if len(by_name) > MAX_GROUPS:
        raise UlamError(f"a game has a limit of {MAX_GROUPS} groups of piles")
    if sum(group.count for group in by_name.values()) > MAX_PILES:
        raise UlamError(f"a game has a limit of {MAX_PILES} piles")
    return tuple(by_name.values())

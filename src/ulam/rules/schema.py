"""The keys of a rules file. Their defaults are part of format version 1 and never change."""

from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta

FORMAT_VERSION = 1
MAX_CARDS = 10_000
MAX_TABLEAU_CARDS = 416


def _about(text: str) -> Meta:
    return Meta(description=text)


class Section(msgspec.Struct, frozen=True, forbid_unknown_fields=True):
    pass


class Deck(Section, frozen=True):
    suits: Annotated[int, Meta(ge=1, le=100), _about("Suits in a deck")] = 4
    ranks: Annotated[int, Meta(ge=1, le=1000), _about("Ranks in a suit")] = 13
    copies: Annotated[int, Meta(ge=1, le=100), _about("Decks shuffled together")] = 1

    @property
    def size(self) -> int:
        return self.suits * self.ranks * self.copies


class Tableau(Section, frozen=True):
    piles: Annotated[int, Meta(ge=0, le=52), _about("Piles in the tableau")] = 0
    depth: Annotated[
        Annotated[int, Meta(ge=0, le=MAX_TABLEAU_CARDS)]
        | Literal["rest", "stair", "reverse-stair"],
        _about("Cards dealt to each pile; a stair has 1, 2, 3 and so on"),
    ] = "rest"
    hidden: Annotated[bool, _about("Only each pile's top card is dealt face up")] = False
    build: Annotated[
        Literal["red-black", "same-suit", "any-suit", "same-colour", "other-suit", "none"],
        _about("Which card goes on one a rank higher"),
    ] = "red-black"
    groups: Annotated[
        Literal["none", "runs", "same-suit", "whole-pile", "top-or-whole-pile"],
        _about("Which built cards move as one"),
    ] = "none"
    spaces: Annotated[
        Literal[
            "any", "kings", "none", "reserve-then-any", "reserve-then-waste", "waste-then-stock"
        ],
        _about("What fills an empty pile"),
    ] = "any"


class Foundations(Section, frozen=True):
    kind: Annotated[
        Literal["cards", "whole-suits", "whole-piles", "hole"],
        _about("Built card by card, filled by complete suits, or one hole"),
    ] = "cards"
    base: Annotated[
        Literal["ace", "dealt"], _about("The first rank: aces, or that of one dealt card")
    ] = "ace"
    laid_out: Annotated[
        str, Meta(max_length=200), _about("First ranks put out before the deal, such as A")
    ] = ""
    sequences: Annotated[
        str,
        Meta(max_length=5000),
        _about("Each suit's piles if not ace to king, such as 3 2 A / 4 5 6"),
    ] = ""
    removable: Annotated[bool, _about("A card may come back from a foundation")] = False


class Hole(Section, frozen=True):
    start: Annotated[Literal["ace", "dealt"], _about("The hole's first card")] = "ace"
    wraps: Annotated[bool, _about("King and ace are neighbours")] = False


class Stock(Section, frozen=True):
    to: Annotated[
        Literal["none", "waste", "tableau", "hole"], _about("Where the stock is turned")
    ] = "none"
    size: Annotated[
        Annotated[int, Meta(ge=0, le=MAX_CARDS)] | Literal["rest"], _about("Cards in the stock")
    ] = "rest"
    draw: Annotated[int, Meta(ge=1, le=MAX_CARDS), _about("Cards turned at a time")] = 1
    passes: Annotated[
        Annotated[int, Meta(ge=1, le=1000)] | Literal["unlimited"],
        _about("Times through the stock"),
    ] = 1
    needs_full_piles: Annotated[bool, _about("No row is dealt while a pile is empty")] = False


class Waste(Section, frozen=True):
    uncovers: Annotated[bool, _about("Playing the top card frees the one beneath")] = True


class Cells(Section, frozen=True):
    count: Annotated[int, Meta(ge=0, le=52), _about("Cells, each for any one card")] = 0
    filled: Annotated[int, Meta(ge=0, le=52), _about("Cells that are dealt a card")] = 0


class Reserve(Section, frozen=True):
    size: Annotated[int, Meta(ge=0, le=52), _about("Cards in the reserve")] = 0
    stacked: Annotated[bool, _about("Only the reserve's top card shows and plays")] = False


class Rules(msgspec.Struct, frozen=True, cache_hash=True):
    """A game. `name` and `about` are labels: no engine reads them."""

    name: str = "game"
    about: str = ""
    deck: Deck = Deck()
    tableau: Tableau = Tableau()
    foundations: Foundations = Foundations()
    hole: Hole = Hole()
    stock: Stock = Stock()
    waste: Waste = Waste()
    cells: Cells = Cells()
    reserve: Reserve = Reserve()

    def to_dict(self) -> dict[str, Any]:
        """The rules in full, shaped like a rules file."""
        return {"version": FORMAT_VERSION, **msgspec.to_builtins(self)}


SECTIONS = [field for field in msgspec.structs.fields(Rules) if field.type is not str]
KEYS = {
    f"{section.name}.{field.name}": field
    for section in SECTIONS
    for field in msgspec.structs.fields(section.type)
}


def value_of(rules: Rules, key: str) -> Any:
    section, name = key.split(".")
    return getattr(getattr(rules, section), name)


def describe_key(key: str) -> dict[str, Any]:
    """What a key means and takes: enough to build a form field or an error message."""
    schema = msgspec.json.schema(KEYS[key].type)
    options = schema.get("anyOf", [schema])
    numbers = [[o["minimum"], o["maximum"]] for o in options if o.get("type") == "integer"]
    return {
        "key": key,
        "about": schema["description"],
        "default": KEYS[key].default,
        "range": numbers[0] if numbers else None,
        "choices": [word for option in options for word in option.get("enum", [])],
    }

"""Parts of a table that several families use."""

from collections import Counter
from collections.abc import Iterable
from itertools import groupby
from typing import Any

from ulam import cards
from ulam.errors import UlamError, require
from ulam.rules.families.family import Piles
from ulam.rules.sections import CommonRules
from ulam.rules.table import Gives, Kind, Pile, Place, Shape, Shows, Takes, by_name, row_of

MOST_CARDS = 156
MOST_IN_A_MASK = 62  # The engines keep a set of cards in one word.


def place(number: int, x: float, y: float, **facts: Any) -> Pile:
    takes = facts.pop("takes", Takes.NOTHING)
    return Pile(f"P{number}", Kind.PLACE, takes, Gives.TOP_CARD, Shows.SQUARED, x, y, **facts)


def grid_of(count: int, width: int, takes: Takes, y: float = 0) -> list[Pile]:
    return [place(i + 1, i % width, y + i // width, takes=takes) for i in range(count)]


def peaks_of(peaks: int, rows: int, hidden: bool) -> list[Pile]:
    """Triangles side by side, which share their bottom row. Two cards below cover each card."""
    base = peaks * (rows - 1) + 1
    spots = [
        (peak * (rows - 1) + (rows - 1 - row) / 2 + i, row)
        for row in range(rows - 1)
        for peak in range(peaks)
        for i in range(row + 1)
    ] + [(float(i), rows - 1) for i in range(base)]
    names = {spot: f"P{number}" for number, spot in enumerate(spots, 1)}
    below = [[(x - 0.5, row + 1), (x + 0.5, row + 1)] * (row < rows - 1) for x, row in spots]
    return [
        place(number, x, row / 2, covered_by=tuple(names[s] for s in covers), face_down=hidden)
        for number, ((x, row), covers) in enumerate(zip(spots, below, strict=True), 1)
    ]


def stock_at(x: float, y: float, top_plays: bool = False) -> list[Pile]:
    gives, shows = (Gives.TOP_CARD, Shows.TOP_CARD) if top_plays else (Gives.TURNS, Shows.BACKS)
    return row_of(Kind.STOCK, 1, Takes.NOTHING, gives, shows, x, y)


def waste_at(x: float, y: float) -> list[Pile]:
    return row_of(Kind.WASTE, 1, Takes.NOTHING, Gives.TOP_CARD, Shows.SQUARED, x, y)


def discards_at(x: float, y: float) -> list[Pile]:
    return row_of(Kind.DISCARD, 1, Takes.DISCARDS, Gives.NOTHING, Shows.SQUARED, x, y)


def columns_at(count: int, takes: Takes, y: float) -> list[Pile]:
    return row_of(Kind.TABLEAU, count, takes, Gives.TOP_CARD, Shows.SPREAD, 0, y)


def in_rows(rules: CommonRules, columns: list[Pile], left: int) -> list[str]:
    """The pile that gets each card, when `tableau.depth` rows are dealt from so many cards."""
    depth = rules.tableau.depth
    if not isinstance(depth, int) and depth != "rest":
        raise UlamError(f"tableau.depth = {depth} has no meaning here: give a number, or rest")
    count = 0 if not columns else left if depth == "rest" else depth * len(columns)
    return [columns[i % len(columns)].name for i in range(count)]


def laid(rules: CommonRules, piles: Iterable[Pile], order: list[str], **facts: Any) -> Shape:
    """The table on which cards go to these piles in turn, and the rest make the stock."""
    deck, table = rules.deck, by_name(piles)
    if deck.size > MOST_CARDS:
        raise UlamError(f"this family of games has a limit of {MOST_CARDS} cards")
    stock = deck.size - len(order) - len(facts.get("laid_out", ()))
    if stock < 0:
        raise UlamError(f"the layout needs {deck.size - stock} cards, but the deck has {deck.size}")
    if stock and Kind.STOCK not in table:
        raise UlamError(f"the layout has no place for {stock} of {deck.size} cards")
    heights = Counter(facts.get("laid_on", ()))
    dealt: list[Place] = []
    for name in order:
        dealt.append((name, heights[name]))
        heights[name] += 1
    places = [pile for pile in table.values() if pile.kind == Kind.PLACE]
    rows = [tuple(pile.name for pile in row) for _, row in groupby(places, lambda pile: pile.y)]
    return Shape(
        pack=cards.pack(deck.suits, deck.ranks, deck.copies),
        piles=table,
        depths=tuple(heights[name] for name, pile in table.items() if pile.kind == Kind.TABLEAU),
        stock=stock,
        dealt=(*dealt, *[(Kind.STOCK.value, height) for height in reversed(range(stock))]),
        rows=tuple(rows),
        **facts,
    )


def require_mask(count: int, what: str) -> None:
    require(count <= MOST_IN_A_MASK, f"{count} {what} are past the limit of {MOST_IN_A_MASK}")


def why_not_dealt_so(shape: Shape, piles: Piles) -> str | None:
    """Cards leave the stock for good, and a place only once it is uncovered."""
    in_stock = len(piles.get(Kind.STOCK, ())) + len(piles.get(Kind.WASTE, ()))
    if in_stock > shape.stock:
        return f"a stock of {in_stock} cards, but the game has {shape.stock}"
    for name, pile in shape.piles.items():
        if not piles[name] and (covers := [each for each in pile.covered_by if piles[each]]):
            return f"{name} is empty, though {covers[0]} still covers it"
    return None


def passes_in_words(rules: CommonRules) -> str:
    passes = rules.stock.passes
    return "one pass" if passes == 1 else f"{passes} passes"

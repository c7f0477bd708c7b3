"""What follows from the rules: how many cards go where, and the order of the foundations."""

from dataclasses import dataclass
from functools import lru_cache

from ulam import cards
from ulam.cards import Card
from ulam.errors import UlamError
from ulam.rules.schema import Rules


@dataclass(frozen=True)
class Shape:
    pack: tuple[Card, ...]
    laid_out: tuple[Card, ...]  # Taken from the pack for the foundations or the hole.
    starter: bool  # Does a dealt card start a foundation or the hole?
    depths: tuple[int, ...]
    stock: int
    sequences: tuple[tuple[int, ...], ...]  # The ranks of each suit's foundations.
    names: dict[str, tuple[str, ...]]  # The piles of each kind, by their first letter.


def is_captive(rules: Rules) -> bool:
    """Is the waste the only place where a card can wait?"""
    return not (rules.tableau.piles or rules.cells.count or rules.reserve.size)


def suits_fit(build: str, upper: Card, lower: Card) -> bool:
    """Leaving ranks aside, may `upper` be built on `lower`?"""
    match build:
        case "red-black":
            return cards.is_red(upper) != cards.is_red(lower)
        case "same-colour":
            return cards.is_red(upper) == cards.is_red(lower)
        case "same-suit":
            return cards.suit(upper) == cards.suit(lower)
        case "other-suit":
            return cards.suit(upper) != cards.suit(lower)
    return build == "any-suit"


@lru_cache(maxsize=256)
def shape_of(rules: Rules) -> Shape:
    deck = rules.deck
    pack = cards.pack(deck.suits, deck.ranks, deck.copies)
    sequences = _sequences(rules)
    laid_out = _laid_out(rules, pack, sequences)
    starter = "dealt" in (rules.foundations.base, rules.hole.start)
    aside = len(laid_out) + starter + rules.cells.filled + rules.reserve.size
    depths, stock = _share_out(rules, aside)
    foundations = deck.suits * deck.copies * len(sequences)
    has_hole = rules.foundations.kind == "hole"
    names = {
        "T": _numbered("T", rules.tableau.piles),
        "C": _numbered("C", rules.cells.count),
        "R": _numbered("R", 1 if rules.reserve.stacked else rules.reserve.size),
        "F": _numbered("F", 0 if has_hole else foundations),
        "H": ("H",) * has_hole,
        "S": ("S",) * (rules.stock.to != "none"),
        "W": ("W",) * (rules.stock.to == "waste"),
    }
    return Shape(pack, laid_out, starter, depths, stock, sequences, names)


def _numbered(letter: str, count: int) -> tuple[str, ...]:
    return tuple(f"{letter}{i + 1}" for i in range(count))


def _ranks(key: str, text: str) -> tuple[int, ...]:
    try:
        return tuple(cards.parse_rank(word) for word in text.replace(",", " ").split())
    except UlamError as error:
        raise UlamError(f"{key}: {error}") from None


def _sequences(rules: Rules) -> tuple[tuple[int, ...], ...]:
    every_rank = tuple(range(1, rules.deck.ranks + 1))
    text = rules.foundations.sequences
    if not text:
        return (every_rank,)
    sequences = tuple(_ranks("foundations.sequences", part) for part in text.split("/"))
    if tuple(sorted(sum(sequences, ()))) != every_rank or not all(sequences):
        raise UlamError(
            f"foundations.sequences must name each of the deck's {len(every_rank)} ranks once. "
            "For plain piles at any size, use captive-nulls."
        )
    return sequences


def _laid_out(
    rules: Rules, pack: tuple[Card, ...], sequences: tuple[tuple[int, ...], ...]
) -> tuple[Card, ...]:
    if rules.foundations.kind == "hole" and rules.hole.start == "ace":
        return (cards.card(cards.ACE, rules.deck.suits - 1),)
    ranks = set(_ranks("foundations.laid_out", rules.foundations.laid_out))
    if stray := ranks - {sequence[0] for sequence in sequences}:
        raise UlamError(f"foundations.laid_out: no pile starts with {cards.rank_name(min(stray))}")
    return tuple(card for card in pack if cards.rank(card) in ranks)


def _share_out(rules: Rules, aside: int) -> tuple[tuple[int, ...], int]:
    """The depth of each pile and the size of the stock."""
    piles, depth, size = rules.tableau.piles, rules.tableau.depth, rules.deck.size
    stock = 0 if rules.stock.to == "none" else rules.stock.size
    if isinstance(depth, int):
        wanted = [depth] * piles
    else:
        wanted = [0] * piles if depth == "rest" else list(range(1, piles + 1))
    if stock == "rest":
        if piles and depth == "rest":
            raise UlamError("tableau.depth and stock.size can't both be 'rest'")
        needed = aside + sum(wanted)
        stock = size - needed
    else:
        needed = aside + stock
    if needed > size:
        raise UlamError(f"the layout needs {needed} cards, but the deck has {size}")
    left = size - aside - stock
    if isinstance(depth, int) or not piles:
        if left > sum(wanted):
            raise UlamError(f"the layout has no place for {left - sum(wanted)} of {size} cards")
        if piles and left <= sum(wanted[1:]) and left < sum(wanted):
            raise UlamError(
                f"the layout needs {needed + sum(wanted)} cards, but the deck has {size}"
            )
        return tuple(min(d, left - i * d) for i, d in enumerate(wanted)), stock
    depths = [0] * piles
    for pile in dealing_order(piles, depth != "rest", left):
        depths[pile] += 1
    return tuple(reversed(depths) if depth == "reverse-stair" else depths), stock


def dealing_order(piles: int, stair: bool, count: int) -> list[int]:
    """The pile that gets each card: a stair from the right, if any, then rows from the left."""
    order = [p for row in range(piles * stair) for p in range(piles - 1, row - 1, -1)][:count]
    return order + [i % piles for i in range(count - len(order))]
